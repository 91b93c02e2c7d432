"""Move single nodes to the block that raises the objective most."""

import math

import numpy as np

from occam_core.evidence.blocks.objective import (
    Cells,
    cell_evidence,
    cell_evidences,
    closing_gain,
    log_joint,
    plug_in,
)
from occam_core.evidence.blocks.ties import Tally, Ties, blocks_by_side, can_tie, compact, tally
from occam_core.evidence.vectors import WIDTH, floats, larger, largest, read, write
from occam_core.features.lanes import load, store, total
from occam_core.kernel import borrowing, inline, kernel, signed

# A move is checked exactly when its plug-in gain is above minus this many nats.
_BENEFIT_OF_DOUBT = 0.1
# Above the rounding error of ln Γ at billions of pairs, so that no node moves for ever.
_LEAST_GAIN = 1e-3


@kernel
def move_nodes(
    ties: Ties, cells: Cells, log_v: np.ndarray, labels: np.ndarray, sweeps: int, enough: float
) -> tuple[float, int]:
    """Sweep until a sweep gains under `enough`; return the objective and the number of blocks.

    Plug-in likelihoods pick each node's most promising block, in O(K · neighbouring blocks). Only
    that move is scored exactly, in O(K), so the objective never falls.
    """
    counts = tally(ties, labels, compact(labels))
    values = cell_evidences(cells, counts)
    for _ in range(sweeps):
        if _sweep(ties, cells, log_v, labels, counts, values) < enough:
            break
    return log_joint(values, counts, log_v), compact(labels)


@inline
def _sweep(
    ties: Ties,
    cells: Cells,
    log_v: np.ndarray,
    labels: np.ndarray,
    counts: Tally,
    values: np.ndarray,
) -> float:
    indptr, indices, weight = ties.indptr, ties.indices, ties.weight
    edges, size, side = counts.edges, counts.size, counts.side
    n_slots = len(size)
    per_edge, per_pair, all_pairs = plug_in(ties, cells, counts)
    first, second = blocks_by_side(counts)
    # A block of the other side, or an empty one, is closed to a node.
    log_size = np.zeros((2, n_slots))
    for block in range(n_slots):
        own_side = int(side[block])
        log_size[own_side, block] = math.log(size[block]) if size[block] > 0 else -np.inf
        log_size[1 - own_side, block] = -np.inf
    score, links, absent = np.zeros(n_slots), np.zeros(n_slots), np.zeros(n_slots)
    met = np.zeros(n_slots + 1, np.uint32)
    proposal = np.zeros((6, n_slots))
    gained = 0.0
    for node in range(len(labels)):
        own, own_weight, own_side = signed(labels[node]), weight[node], ties.side[node]
        n_met = 0
        for slot in range(indptr[node], indptr[node + 1]):
            block = labels[indices[slot]]
            met[n_met] = block
            n_met += links[block] == 0.0
            links[block] += 1.0
        itself = 0.0 if ties.two_mode else own_weight * own_weight
        for at in range(0, n_slots, WIDTH):
            lanes = own_weight * load(all_pairs, at, WIDTH) - itself * read(per_pair, own, at)
            lanes += read(log_size, own_side, at)
            for index in range(n_met):
                lanes += links[met[index]] * read(per_edge, met[index], at)
            store(score, at, lanes)
        # The node's own edges flatter its present block, by about this much.
        flattery = 0.0
        for index in range(n_met):
            count = links[met[index]]
            flattery += count * count / (edges[own, met[index]] + cells.a - 0.5 * count)
        has_hidden = ties.hidden_ptr[node + 1] > ties.hidden_ptr[node]
        if has_hidden:
            for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
                absent[labels[ties.hidden[slot]]] += weight[ties.hidden[slot]]
            for at in range(0, n_slots, WIDTH):
                lanes = load(score, at, WIDTH)
                for other in range(n_slots):
                    lanes -= own_weight * absent[other] * read(per_pair, other, at)
                store(score, at, lanes)
        if ties.own_pair:
            for block in range(n_slots):
                score[block] += ties.loop[node] * per_edge[block, block]
                score[block] += itself * per_pair[block, block]

        least = -np.inf if size[own] == 1 else score[own] - flattery - _BENEFIT_OF_DOUBT
        score[own] = -np.inf
        chosen = _first_highest(score, least)
        if chosen >= 0:
            absent[own] += own_weight
            gain = _propose(ties, cells, counts, values, node, own, chosen, links, absent, proposal)
            absent[own] = 0.0
            gain += math.log((size[chosen] + 1.0) / size[own])
            if size[own] == 1:
                gain += closing_gain(log_v, first, second, side[own])
            if gain > _LEAST_GAIN:
                gained += gain
                labels[node] = chosen
                _accept(counts, values, own, chosen, own_weight, proposal)
                if size[own] == 0:
                    first, second = blocks_by_side(counts)
                    log_size[own_side, own] = -np.inf
        for index in range(n_met):
            links[met[index]] = 0.0
        if has_hidden:
            for block in range(n_slots):
                absent[block] = 0.0
    return gained


@borrowing
def _first_highest(score: np.ndarray, least: float) -> int:
    """Where the highest score is, or −1 if it is not above `least`."""
    lanes = floats(least)
    for at in range(0, len(score), WIDTH):
        lanes = larger(load(score, at, WIDTH), lanes)
    highest, place = largest(lanes), 0
    if not highest > least:
        return -1
    while score[place] != highest:
        place += 1
    return place


@borrowing
def _propose(
    ties: Ties,
    cells: Cells,
    counts: Tally,
    values: np.ndarray,
    node: int,
    source: int,
    target: int,
    links: np.ndarray,
    absent: np.ndarray,
    proposal: np.ndarray,
) -> float:
    """Write both blocks' new edges, pairs and evidences into `proposal`; return the change."""
    weight, side = ties.weight[node], float(ties.side[node])
    edges, pairs, mass = counts.edges, counts.pairs, counts.mass
    for at in range(0, len(mass), WIDTH):
        partners = weight * (load(mass, at, WIDTH) - load(absent, at, WIDTH))
        partners *= can_tie(ties.two_mode, side, load(counts.side, at, WIDTH))
        write(proposal, 0, at, read(edges, source, at) - load(links, at, WIDTH))
        write(proposal, 1, at, read(pairs, source, at) - partners)
        write(proposal, 3, at, read(edges, target, at) + load(links, at, WIDTH))
        write(proposal, 4, at, read(pairs, target, at) + partners)
    proposal[0, target] += links[source]
    proposal[1, target] += pairs[source, source] - proposal[1, source]
    proposal[3, source], proposal[4, source] = proposal[0, target], proposal[1, target]
    proposal[0, source] -= ties.loop[node]
    proposal[3, target] += ties.loop[node]
    proposal[1, source] -= ties.own_pair * weight * weight
    proposal[4, target] += ties.own_pair * weight * weight
    gains = floats(0.0)
    for step in range(2):
        for at in range(0, len(mass), WIDTH):
            new = cell_evidence(
                cells, read(proposal, 3 * step, at), read(proposal, 3 * step + 1, at)
            )
            write(proposal, 3 * step + 2, at, new)
            gains += new - read(values, target if step else source, at)
    # The cell of the two blocks is in both rows.
    return total(gains) - (proposal[5, source] - values[target, source])


@borrowing
def _accept(
    counts: Tally, values: np.ndarray, source: int, target: int, weight: float, proposal: np.ndarray
) -> None:
    edges, pairs = counts.edges, counts.pairs
    for step in range(2):
        row = target if step else source
        for block in range(len(counts.size)):
            edges[row, block] = edges[block, row] = proposal[3 * step, block]
            pairs[row, block] = pairs[block, row] = proposal[3 * step + 1, block]
            values[row, block] = values[block, row] = proposal[3 * step + 2, block]
        counts.size[row] += 2 * step - 1
        counts.mass[row] += (2 * step - 1) * weight
