"""Gibbs sweeps over the nodes, pulled towards a reference partition.

The distribution is P(partition | graph) · exp(−pull · distance). The distance adds up the pairs of
nodes that one partition puts together and the other apart, each weighing 1 / √(n n′) for the sizes
of the two nodes' reference blocks, or three times that if wrongly together. So it ignores the names
of blocks, is 0 only at the reference, and rises by a few units when one node strays.
"""

import math
from typing import NamedTuple

import numpy as np

from occam_core.evidence.blocks.objective import Cells
from occam_core.evidence.blocks.sampler.effects import (
    draw_corrected,
    draw_effect,
    join,
    leave,
    node_likelihood,
)
from occam_core.evidence.blocks.sampler.opening import close_block, draw_row, offer_block
from occam_core.evidence.blocks.sampler.parameters import (
    cells_at,
    draw_pooled_prior,
    draw_positions,
    draw_probabilities,
)
from occam_core.evidence.blocks.sampler.state import CORRECTED, POOLED, RANK1, Chain, Target, reach
from occam_core.evidence.blocks.sampler.visit import Visit, count_by_slot, look_around, tell_of_move
from occam_core.evidence.blocks.ties import Ties
from occam_core.evidence.vectors import WIDTH, Floats, exp, floats, lane_of, larger, largest, read
from occam_core.features.lanes import less, load, select, store, total
from occam_core.kernel import borrowing, inline, kernel, signed
from occam_core.streams import uniform

# A pair wrongly together weighs this much more than one wrongly apart. At 1, nothing would draw the
# first node out of two blocks that have run together.
_MIXED = 3.0
# A new block is the dearest option to weigh, so only this share of visits may open or close one.
_SHARE_OPENING = 0.25


class Anchor(NamedTuple):
    """The reference partition, and how the chain's differs from it.

    A node weighs the `scale` of its reference block. `overlap` counts the nodes of each reference
    block in each slot, and `crowd` is the weight of each slot.
    """

    labels: np.ndarray
    scale: np.ndarray
    overlap: np.ndarray
    crowd: np.ndarray


@kernel
def run_sweeps(
    ties: Ties,
    target: Target,
    chain: Chain,
    reference: np.ndarray,
    pulls: np.ndarray,
    stream: np.ndarray,
    trace: np.ndarray,
) -> None:
    """One sweep for each pull. `trace` gets each sweep's expected distance and number of blocks."""
    n_slots = len(chain.size)
    scale, overlap = np.zeros(n_slots), np.zeros((n_slots, n_slots))
    for node in range(len(reference)):
        scale[reference[node]] += 1.0
        overlap[reference[node], chain.labels[node]] += 1.0
    crowd, distance = np.zeros(n_slots), 0.0
    for home in range(n_slots):
        distance += 0.5 * scale[home]
        scale[home] = 1.0 / math.sqrt(max(scale[home], 1.0))
        for block in range(n_slots):
            crowd[block] += scale[home] * overlap[home, block]
            distance -= 0.5 * (1.0 + _MIXED) * (scale[home] * overlap[home, block]) ** 2
    for block in range(n_slots):
        distance += 0.5 * _MIXED * crowd[block] ** 2
    labels, n_hidden = chain.labels, len(reference) if len(ties.hidden) else 0
    neighbours = count_by_slot(ties.indptr, ties.indices, labels, len(labels), n_slots)
    unobserved = count_by_slot(ties.hidden_ptr, ties.hidden, labels, n_hidden, n_slots)
    visit = Visit(np.zeros(n_slots), np.zeros(n_slots), np.zeros(n_slots), neighbours, unobserved)
    anchor = Anchor(reference, scale, overlap, crowd)
    for step in range(len(pulls)):
        if target.family == POOLED:
            draw_pooled_prior(chain, target, stream)
        cells = cells_at(target.grid, chain.point[0], chain.point[1])
        if target.family == RANK1:
            draw_positions(chain, cells, stream)
        elif target.family == CORRECTED:
            draw_corrected(ties, chain, cells, stream)
        else:
            draw_probabilities(chain, cells, stream)
        expected, actual = _sweep(ties, target, chain, cells, anchor, visit, pulls[step], stream)
        trace[step, 0], trace[step, 1] = distance + expected, chain.n_blocks[0]
        distance += actual


@inline
def _sweep(
    ties: Ties,
    target: Target,
    chain: Chain,
    cells: Cells,
    anchor: Anchor,
    visit: Visit,
    pull: float,
    stream: np.ndarray,
) -> tuple[float, float]:
    """Draw each node's block. Returns the expected and the actual change in the distance.

    The first leaves out the luck of each draw, and so estimates the mean distance far better.
    """
    labels, slots, size, family = chain.labels, chain.slots, chain.size, target.family
    likelihood, odds, strains = np.zeros(len(size)), np.zeros(len(size)), np.zeros(len(size))
    is_drawn = family in (RANK1, CORRECTED)
    expected, actual, end = 0.0, 0.0, reach(chain)
    for node in range(len(labels)):
        own, own_side = signed(labels[node]), float(ties.side[node])
        may_open, is_alone = uniform(stream) < _SHARE_OPENING, size[own] == 1.0
        if is_alone:
            if not may_open:
                continue
            close_block(chain, own)
        if family == CORRECTED:
            leave(chain, node, own)
        look_around(ties, visit, size, chain.side, node, own, end)
        n_options = n_blocks = chain.n_blocks[0]
        spare, opening = -1, 0.0
        if may_open and n_blocks < len(slots):
            n_options, spare = n_blocks + 1, signed(slots[n_blocks])
            opening = offer_block(ties, target, chain, cells, node, is_alone, end, visit, stream)
        if family == CORRECTED:
            factor = math.exp(chain.effect[node])
            for i in range(n_options):
                block = signed(slots[i])
                if chain.side[block] == own_side:
                    likelihood[block] = node_likelihood(ties, chain, node, block, factor, visit)
        else:
            _likelihoods(ties, chain, node, end, visit, likelihood)

        highest, none = floats(-np.inf), floats(0.0)
        for at in range(0, end, WIDTH):
            value, is_new = load(likelihood, at, WIDTH), lane_of(spare, at)
            # A conjugate family's `opening` already holds the likelihood.
            value = select(is_new, opening + (value if is_drawn else none), value)
            strain, across = _strains(anchor, node, own, at), load(chain.side, at, WIDTH) - own_side
            is_open = less(none, load(visit.others, at, WIDTH)) | is_new
            is_open &= less(across * across, floats(0.5))
            value = select(is_open, value - pull * strain, floats(-np.inf))
            store(strains, at, strain)
            store(odds, at, value)
            highest = larger(value, highest)
        top, masses, mean = largest(highest), none, none
        for at in range(0, end, WIDTH):
            gap, shares = load(odds, at, WIDTH) - top, load(visit.others, at, WIDTH) + 1.0
            mass = select(less(floats(-30.0), gap), shares * exp(gap), none)
            store(odds, at, mass)
            masses, mean = masses + mass, mean + mass * load(strains, at, WIDTH)
        choice, rest = 0, uniform(stream) * total(masses)
        for i in range(n_options - 1):
            rest -= odds[slots[i]]
            choice += rest > 0.0

        chosen = signed(slots[choice])
        expected += total(mean) / total(masses) - strains[own]
        if family == CORRECTED:
            draw_effect(ties, chain, node, chosen, likelihood[chosen], visit, stream)
            join(chain, node, chosen, int(visit.others[chosen]))
        if chosen != own:
            actual += strains[chosen] - strains[own]
            _move(ties, chain, anchor, visit, node, chosen)
        if choice == n_blocks:
            if not is_drawn:
                draw_row(ties, chain, cells, family, node, 0.0, visit, stream)
            chain.n_blocks[0] += 1
            end = reach(chain)
    return expected, actual


@borrowing
def _likelihoods(
    ties: Ties, chain: Chain, node: int, end: int, visit: Visit, likelihood: np.ndarray
) -> None:
    """Without degree correction, the log likelihood of a node's pairs in each slot before `end`."""
    per_edge, per_pair = chain.per_edge, chain.per_pair
    for at in range(0, end, WIDTH):
        lanes = floats(0.0)
        for i in range(chain.n_blocks[0]):
            other = chain.slots[i]
            of_edges = visit.links[other] * read(per_edge, other, at)
            lanes += of_edges + visit.partners[other] * read(per_pair, other, at)
        store(likelihood, at, lanes)
    for block in range(end if ties.own_pair else 0):
        likelihood[block] += ties.loop[node] * per_edge[block, block] + per_pair[block, block]


@borrowing
def _strains(anchor: Anchor, node: int, own: int, at: int) -> Floats:
    """The distance with a node in each of some slots, less that with the node alone."""
    home = anchor.labels[node]
    weight, itself = anchor.scale[home], select(lane_of(own, at), floats(1.0), floats(0.0))
    fellows = read(anchor.overlap, home, at)
    strangers = load(anchor.crowd, at, WIDTH) - weight * fellows
    return weight * (_MIXED * strangers - weight * (fellows - itself))


@borrowing
def _move(ties: Ties, chain: Chain, anchor: Anchor, visit: Visit, node: int, chosen: int) -> None:
    edges, pairs, own, home = chain.edges, chain.pairs, chain.labels[node], anchor.labels[node]
    for step in range(2):
        block, sign = np.uint32(chosen) if step else own, 2.0 * step - 1.0
        for i in range(chain.n_blocks[0]):
            other = chain.slots[i]
            edges[block, other] += sign * visit.links[other]
            pairs[block, other] += sign * visit.partners[other]
            edges[other, block], pairs[other, block] = edges[block, other], pairs[block, other]
        edges[block, block] += sign * ties.loop[node]
        pairs[block, block] += sign * ties.own_pair
        chain.size[block] += sign
        anchor.overlap[home, block] += sign
        anchor.crowd[block] += sign * anchor.scale[home]
    chain.labels[node] = chosen
    tell_of_move(ties, visit, node, signed(own), chosen)
