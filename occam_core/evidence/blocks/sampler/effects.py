"""The degree-corrected model's likelihood and parameters: logit p_ij = B_kl + u_i + u_j.

Every pair has a probability of its own, so a sweep is quadratic in the nodes. The terms 1 + odds
are multiplied together, and one logarithm serves many of them.
"""

import math

import numpy as np

from occam_core.evidence.blocks.borrowing import borrowing
from occam_core.evidence.blocks.objective import Cells
from occam_core.evidence.blocks.sampler.state import CORRECTED, Chain, set_log_odds
from occam_core.evidence.blocks.sampler.variates import accepts, jitter, softplus
from occam_core.evidence.blocks.ties import Ties, can_tie
from occam_core.kernel import kernel

_LARGE = 1e80


@kernel
def list_members(chain: Chain) -> None:
    """Fill in `members`, `factors` and `place`."""
    filled = np.zeros(len(chain.size), np.uint32)
    for node in range(len(chain.labels)):
        block = chain.labels[node]
        chain.place[node] = filled[block]
        chain.members[block, filled[block]] = node
        chain.factors[block, filled[block]] = math.exp(chain.effect[node])
        filled[block] += 1


@borrowing
def leave(chain: Chain, node: int, block: int) -> None:
    """Take a node off its block's list, once the block's size has been lowered."""
    last, place = int(chain.size[block]), chain.place[node]
    moved = chain.members[block, place] = chain.members[block, last]
    chain.factors[block, place] = chain.factors[block, last]
    chain.place[moved] = place


@borrowing
def join(chain: Chain, node: int, block: int) -> None:
    """Put a node on a block's list, before the block's size is raised."""
    place = chain.place[node] = int(chain.size[block])
    chain.members[block, place] = node
    chain.factors[block, place] = math.exp(chain.effect[node])


@borrowing
def _multiply(
    factors: np.ndarray, block: int, count: int, scale: float, product: float
) -> tuple[float, float]:
    """`product` × Π (1 + scale · factor) over a block's first `count` factors, as (ln a, b)."""
    total, row = 0.0, np.uint64(block)
    for group in range(count // 4):
        at = np.uint64(4 * group)
        first = (1.0 + scale * factors[row, at]) * (1.0 + scale * factors[row, at + np.uint64(1)])
        at += np.uint64(2)
        second = (1.0 + scale * factors[row, at]) * (1.0 + scale * factors[row, at + np.uint64(1)])
        product *= first * second
        if product > _LARGE:
            total, product = total + math.log(product), 1.0
    for last in range(count - count % 4, count):
        product *= 1.0 + scale * factors[row, last]
    return (total + math.log(product), 1.0) if product > _LARGE else (total, product)


@borrowing
def node_likelihood(
    ties: Ties, chain: Chain, node: int, block: int, factor: float, links: np.ndarray
) -> float:
    """The log likelihood of the pairs of a node that is in no block, were it to join this one.

    `factor` is the exponential of its effect. The term degree × effect is left out.
    """
    odds, side = chain.per_pair, float(ties.side[node])
    total = ties.loop[node] * chain.per_edge[block, block]
    product = 1.0 + ties.own_pair * odds[block, block] * factor * factor
    for i in range(chain.n_blocks[0]):
        other = int(chain.slots[i])
        if can_tie(ties.two_mode, side, chain.side[other]):
            count, scale = int(chain.size[other]), factor * odds[block, other]
            logged, product = _multiply(chain.factors, other, count, scale, product)
            total += links[other] * chain.per_edge[block, other] - logged
    product = 1.0 / product
    for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
        theirs, place = chain.labels[ties.hidden[slot]], chain.place[ties.hidden[slot]]
        product *= 1.0 + factor * odds[block, theirs] * chain.factors[theirs, place]
        if product > _LARGE:
            total, product = total + math.log(product), 1.0
    return total + math.log(product)


@borrowing
def draw_effect(
    ties: Ties,
    chain: Chain,
    node: int,
    block: int,
    likelihood: float,
    links: np.ndarray,
    stream: np.ndarray,
) -> None:
    """A Metropolis step on the effect of a node that is about to join a block."""
    degree = ties.indptr[node + 1] - ties.indptr[node] + 2.0 * ties.loop[node]
    precision, effect = chain.spread[ties.side[node]] ** -2.0, chain.effect[node]
    trial = effect + 1.5 * jitter(stream) / math.sqrt(precision + 0.7 * degree)
    change = node_likelihood(ties, chain, node, block, math.exp(trial), links) - likelihood
    change += (trial - effect) * (degree - 0.5 * precision * (trial + effect))
    if accepts(stream, change):
        chain.effect[node] = trial


@kernel
def draw_corrected(ties: Ties, chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Metropolis steps on B, along the ridges between B and the effects, and on the spreads."""
    _slide_ridges(chain, cells, stream)
    for side in range(1 + ties.two_mode):
        _draw_spread(ties, chain, side, stream)
    list_members(chain)
    misses = _draw_log_odds(ties, chain, cells, stream)
    _stretch(ties, chain, int(ties.two_mode and jitter(stream) > 0.0), misses, stream)


@kernel
def log_odds_prior(cells: Cells, log_odds: float) -> float:
    """The density of a Beta variate's logit, up to `cells.constant`."""
    return cells.a * log_odds - (cells.a + cells.b) * softplus(log_odds)


@kernel
def _misses(ties: Ties, chain: Chain) -> np.ndarray:
    """Σ ln(1 + odds) over the pairs of each two blocks, indexed by slot, the larger first."""
    odds, factors, slots = chain.per_pair, chain.factors, chain.slots
    sums, products = np.zeros(odds.shape), np.ones(odds.shape)
    for node in range(len(chain.labels)):
        own, place = int(chain.labels[node]), int(chain.place[node])
        factor = factors[own, place]
        if ties.own_pair:
            sums[own, own] += math.log(1.0 + odds[own, own] * factor * factor)
        for i in range(chain.n_blocks[0]):
            other = int(chain.slots[i])
            if other <= own and can_tie(ties.two_mode, chain.side[own], chain.side[other]):
                count = place if other == own else int(chain.size[other])
                scale, product = factor * odds[own, other], products[own, other]
                logged, products[own, other] = _multiply(factors, other, count, scale, product)
                sums[own, other] += logged
        for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
            if ties.hidden[slot] < node:
                other = int(chain.labels[ties.hidden[slot]])
                pair = factor * odds[own, other] * factors[other, chain.place[ties.hidden[slot]]]
                sums[max(own, other), min(own, other)] -= math.log(1.0 + pair)
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            own, other = int(max(slots[i], slots[j])), int(min(slots[i], slots[j]))
            sums[own, other] += math.log(products[own, other])
    return sums


@kernel
def _draw_log_odds(ties: Ties, chain: Chain, cells: Cells, stream: np.ndarray) -> float:
    """All of B is proposed at once, since its entries are independent. Returns Σ ln(1 + odds)."""
    family, slots = np.int64(CORRECTED), chain.slots
    before, previous = _misses(ties, chain), np.zeros(chain.edges.shape)
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = int(max(slots[i], slots[j])), int(min(slots[i], slots[j]))
            edges, pairs = chain.edges[row, column], chain.pairs[row, column]
            scale = 1.5 * math.sqrt(1.0 / (cells.a + edges) + 1.0 / (cells.b + pairs - edges))
            value = previous[row, column] = chain.log_odds[row, column]
            set_log_odds(chain, family, row, column, value + scale * jitter(stream))
            previous[column, row] = value
    after, total = _misses(ties, chain), 0.0
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = int(max(slots[i], slots[j])), int(min(slots[i], slots[j]))
            trial, seen = chain.log_odds[row, column], chain.per_edge[row, column]
            set_log_odds(chain, family, row, column, previous[row, column])
            change = chain.edges[row, column] * (seen - chain.per_edge[row, column])
            change += log_odds_prior(cells, trial) - log_odds_prior(cells, previous[row, column])
            if accepts(stream, change + before[row, column] - after[row, column]):
                set_log_odds(chain, family, row, column, trial)
                total += after[row, column]
            else:
                total += before[row, column]
    return total


@kernel
def _slide_ridges(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Raise a block's effects and lower its row of B alike, which only the priors notice."""
    sums, shifts = np.zeros(len(chain.size)), np.zeros(len(chain.size))
    for node in range(len(chain.labels)):
        sums[chain.labels[node]] += chain.effect[node]
    for i in range(chain.n_blocks[0]):
        block = int(chain.slots[i])
        size, precision = chain.size[block], chain.spread[int(chain.side[block])] ** -2.0
        shift = 1.5 * jitter(stream) / math.sqrt(size * precision + 1.0)
        change = -precision * shift * (sums[block] + 0.5 * size * shift)
        for j in range(chain.n_blocks[0]):
            value = chain.log_odds[block, chain.slots[j]]
            change += log_odds_prior(cells, value - shift * (1 + (i == j)))
            change -= log_odds_prior(cells, value)
        shifts[block] = shift if accepts(stream, change) else 0.0
        for j in range(chain.n_blocks[0]):
            other = int(chain.slots[j])
            value = chain.log_odds[block, other] - shifts[block] * (1 + (i == j))
            set_log_odds(chain, np.int64(CORRECTED), block, other, value)
    for node in range(len(chain.labels)):
        chain.effect[node] += shifts[chain.labels[node]]


@kernel
def _draw_spread(ties: Ties, chain: Chain, side: int, stream: np.ndarray) -> None:
    """A step on ln σ with the effects held, under σ ~ HalfNormal(1)."""
    count = squares = 0.0
    for node in range(len(chain.labels)):
        if ties.side[node] == side:
            count, squares = count + 1.0, squares + chain.effect[node] ** 2
    step, spread = jitter(stream) / math.sqrt(count), chain.spread[side]
    trial = spread * math.exp(step)
    change = (1.0 - count) * step - 0.5 * squares * (trial**-2.0 - spread**-2.0)
    if squares > 0.0 and accepts(stream, change - 0.5 * (trial * trial - spread * spread)):
        chain.spread[side] = trial


@kernel
def _stretch(ties: Ties, chain: Chain, side: int, misses: float, stream: np.ndarray) -> None:
    """Scale σ and its effects together, which mixes when σ is small and `_draw_spread` cannot."""
    spread = chain.spread[side]
    trial = abs(spread + 2.0 * jitter(stream) / math.sqrt(len(ties.indices) + 2.0))
    change = misses - 0.5 * (trial * trial - spread * spread)
    for node in range(len(chain.labels)):
        if ties.side[node] == side:
            degree = ties.indptr[node + 1] - ties.indptr[node] + 2.0 * ties.loop[node]
            change += degree * chain.effect[node] * (trial / spread - 1.0)
    _scale(ties, chain, side, trial / spread)
    after = _misses(ties, chain)
    for i in range(chain.n_blocks[0]):
        for j in range(chain.n_blocks[0]):
            change -= after[chain.slots[i], chain.slots[j]]
    if not accepts(stream, change):
        _scale(ties, chain, side, spread / trial)


@kernel
def _scale(ties: Ties, chain: Chain, side: int, ratio: float) -> None:
    chain.spread[side] *= ratio
    for node in range(len(chain.labels)):
        if ties.side[node] == side:
            chain.effect[node] *= ratio
    list_members(chain)
