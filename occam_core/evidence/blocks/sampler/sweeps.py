"""Gibbs sweeps over the nodes, pulled towards a reference partition.

The distribution is P(partition | graph) · exp(−pull · distance). The distance adds up the pairs of
nodes that one partition puts together and the other apart, each weighing 1 / √(n n′) for the sizes
of the two nodes' reference blocks, or three times that if wrongly together. So it ignores the names
of blocks, is 0 only at the reference, and rises by a few units when one node strays.
"""

import math

import numpy as np

from occam_core.evidence.blocks.borrowing import borrowing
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
from occam_core.evidence.blocks.sampler.state import (
    CORRECTED,
    PLAIN,
    POOLED,
    RANK1,
    Chain,
    Target,
)
from occam_core.evidence.blocks.ties import Ties, can_tie
from occam_core.kernel import kernel
from occam_core.streams import uniform

# A pair wrongly together weighs this much more than one wrongly apart. At 1, nothing would draw the
# first node out of two blocks that have run together.
_MIXED = 3.0
# A new block is the dearest option to weigh, so only this share of visits may open or close one.
_SHARE_OPENING = 0.25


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
        expected, actual = _sweep(
            ties, target, chain, cells, reference, scale, overlap, crowd, pulls[step], stream
        )
        trace[step, 0], trace[step, 1] = distance + expected, chain.n_blocks[0]
        distance += actual


@kernel
def _sweep(
    ties: Ties,
    target: Target,
    chain: Chain,
    cells: Cells,
    reference: np.ndarray,
    scale: np.ndarray,
    overlap: np.ndarray,
    crowd: np.ndarray,
    pull: float,
    stream: np.ndarray,
) -> tuple[float, float]:
    """Draw each node's block. Returns the expected and the actual change in the distance.

    The first leaves out the luck of each draw, and so estimates the mean distance far better.
    """
    indptr, indices, labels, family = ties.indptr, ties.indices, chain.labels, target.family
    slots, size, side = chain.slots, chain.size, chain.side
    per_edge, per_pair, n_slots = chain.per_edge, chain.per_pair, len(size)
    links, partners = np.zeros(n_slots), np.zeros(n_slots)
    likelihood, odds = np.zeros(n_slots), np.zeros(n_slots)
    expected = actual = 0.0
    for node in range(len(labels)):
        own, own_side = int(labels[node]), float(ties.side[node])
        may_open, is_alone = uniform(stream) < _SHARE_OPENING, size[own] == 1.0
        if is_alone and not may_open:
            continue
        home = reference[node]
        weight = scale[home]
        overlap[home, own] -= 1.0
        crowd[own] -= weight
        size[own] -= 1.0
        if is_alone:
            close_block(chain, own)
        if family == CORRECTED:
            leave(chain, node, own)
        n_blocks = chain.n_blocks[0]
        for i in range(n_blocks):
            block = slots[i]
            links[block] = 0.0
            partners[block] = size[block] if can_tie(ties.two_mode, own_side, side[block]) else 0.0
        for slot in range(indptr[node], indptr[node + 1]):
            links[labels[indices[slot]]] += 1.0
        for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
            partners[labels[ties.hidden[slot]]] -= 1.0

        n_options, opening = n_blocks + (may_open and n_blocks < n_slots), 0.0
        if n_options > n_blocks:
            opening = offer_block(
                ties, target, chain, cells, node, is_alone, links, partners, stream
            )
        factor = math.exp(chain.effect[node]) if family == CORRECTED else 1.0
        highest = -np.inf
        for i in range(n_options):
            block, value = slots[i], 0.0
            if side[block] != own_side:
                value = -np.inf
            elif family == CORRECTED:
                value = node_likelihood(ties, chain, node, int(block), factor, links)
            elif i < n_blocks or family == RANK1:
                value = ties.loop[node] * per_edge[block, block]
                value += ties.own_pair * per_pair[block, block]
                for j in range(n_blocks):
                    other = slots[j]
                    value += links[other] * per_edge[block, other]
                    value += partners[other] * per_pair[block, other]
            likelihood[i] = value
            value -= pull * _strain(weight, crowd[block], overlap[home, block])
            odds[i] = value + (opening if i == n_blocks else 0.0)
            highest = max(highest, odds[i])
        total = mean = 0.0
        for i in range(n_options):
            block, gap = slots[i], odds[i] - highest
            odds[i] = (size[block] + 1.0) * (
                1.0 if gap == 0.0 else math.exp(gap) if gap > -30.0 else 0.0
            )
            total += odds[i]
            mean += odds[i] * _strain(weight, crowd[block], overlap[home, block])
        choice, rest = 0, uniform(stream) * total - odds[0]
        while rest > 0.0 and choice < n_options - 1:
            choice += 1
            rest -= odds[choice]

        chosen = int(slots[choice])
        before = _strain(weight, crowd[own], overlap[home, own])
        expected += mean / total - before
        actual += _strain(weight, crowd[chosen], overlap[home, chosen]) - before
        if family == CORRECTED:
            draw_effect(ties, chain, node, chosen, likelihood[choice], links, stream)
            join(chain, node, chosen)
        if chosen != own:
            _count_in(ties, chain, node, own, -1.0, links, partners)
            _count_in(ties, chain, node, chosen, 1.0, links, partners)
        if choice == n_blocks:
            if family in (PLAIN, POOLED):
                draw_row(ties, chain, cells, family, node, 0.0, links, partners, stream)
            chain.n_blocks[0] += 1
        labels[node] = chosen
        overlap[home, chosen] += 1.0
        crowd[chosen] += weight
        size[chosen] += 1.0
    return expected, actual


@kernel
def _strain(weight: float, crowd: float, fellows: float) -> float:
    """The distance with a node in some block, less that with the node alone."""
    return weight * (_MIXED * (crowd - weight * fellows) - weight * fellows)


@borrowing
def _count_in(
    ties: Ties,
    chain: Chain,
    node: int,
    block: int,
    sign: float,
    links: np.ndarray,
    partners: np.ndarray,
) -> None:
    edges, pairs = chain.edges, chain.pairs
    for i in range(chain.n_blocks[0]):
        other = chain.slots[i]
        edges[block, other] = edges[other, block] = edges[block, other] + sign * links[other]
        pairs[block, other] = pairs[other, block] = pairs[block, other] + sign * partners[other]
    edges[block, block] += sign * ties.loop[node]
    pairs[block, block] += sign * ties.own_pair
