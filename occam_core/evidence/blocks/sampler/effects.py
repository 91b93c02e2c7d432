"""The degree-corrected model's likelihood and parameters: logit p_ij = B_kl + u_i + u_j.

Every pair has a probability of its own, so a sweep is quadratic in the nodes. The terms 1 + odds
are multiplied together, and one logarithm serves many of them.
"""

import math

import numpy as np

from occam_core.evidence.blocks.objective import Cells
from occam_core.evidence.blocks.sampler.state import CORRECTED, Chain, set_log_odds
from occam_core.evidence.blocks.sampler.variates import accepts, jitter, softplus
from occam_core.evidence.blocks.sampler.visit import Visit
from occam_core.evidence.blocks.ties import Ties
from occam_core.evidence.vectors import WIDTH, Floats, floats, keep, log, read
from occam_core.features.lanes import less, select, total
from occam_core.kernel import borrowing, inline, inner, signed

_LARGE = 1e80


@inner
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
    """Take a node off its block's list."""
    last, place = int(chain.size[block]) - 1, chain.place[node]
    moved = chain.members[block, place] = chain.members[block, last]
    chain.factors[block, place] = chain.factors[block, last]
    chain.place[moved] = place


@borrowing
def join(chain: Chain, node: int, block: int, place: int) -> None:
    """Put a node on a block's list, which has `place` others."""
    chain.place[node] = place
    chain.members[block, place] = node
    chain.factors[block, place] = math.exp(chain.effect[node])


@borrowing
def _multiply(
    factors: np.ndarray, block: int, count: int, scale: float, logs: Floats, product: Floats
) -> tuple[Floats, Floats]:
    """Multiply exp(logs) × product by 1 + scale · factor, for a block's first `count` factors."""
    for at in range(0, count, WIDTH):
        product *= 1.0 + keep(scale * read(factors, block, at), count - at)
        if less(floats(_LARGE), product):
            logs, product = logs + log(product), floats(1.0)
    return logs, product


@borrowing
def node_likelihood(
    ties: Ties, chain: Chain, node: int, block: int, factor: float, visit: Visit
) -> float:
    """The log likelihood of the pairs of a node that is in no block, were it to join this one.

    `factor` is the exponential of its effect. The term degree × effect is left out.
    """
    odds, logs, product = chain.per_pair, floats(0.0), floats(1.0)
    value = ties.loop[node] * chain.per_edge[block, block]
    for i in range(chain.n_blocks[0]):
        other = signed(chain.slots[i])
        if not ties.two_mode or chain.side[other] != ties.side[node]:
            count, scale = int(visit.others[other]), factor * odds[block, other]
            logs, product = _multiply(chain.factors, other, count, scale, logs, product)
            value += visit.links[other] * chain.per_edge[block, other]
    spared = 1.0 / (1.0 + ties.own_pair * odds[block, block] * factor * factor)
    for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
        theirs, place = chain.labels[ties.hidden[slot]], chain.place[ties.hidden[slot]]
        spared *= 1.0 + factor * odds[block, theirs] * chain.factors[theirs, place]
        if spared > _LARGE:
            value, spared = value + math.log(spared), 1.0
    return value - total(logs + log(product / select(1, floats(spared), floats(1.0))))


@borrowing
def draw_effect(
    ties: Ties,
    chain: Chain,
    node: int,
    block: int,
    likelihood: float,
    visit: Visit,
    stream: np.ndarray,
) -> None:
    """A Metropolis step on the effect of a node that is about to join a block."""
    degree = ties.indptr[node + 1] - ties.indptr[node] + 2.0 * ties.loop[node]
    precision, effect = chain.spread[ties.side[node]] ** -2.0, chain.effect[node]
    trial = effect + 1.5 * jitter(stream) / math.sqrt(precision + 0.7 * degree)
    change = node_likelihood(ties, chain, node, block, math.exp(trial), visit) - likelihood
    change += (trial - effect) * (degree - 0.5 * precision * (trial + effect))
    if accepts(stream, change):
        chain.effect[node] = trial


@inline
def draw_corrected(ties: Ties, chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Metropolis steps on B, along the ridges between B and the effects, and on the spreads."""
    _slide_ridges(chain, cells, stream)
    for side in range(1 + ties.two_mode):
        _draw_spread(ties, chain, side, stream)
    list_members(chain)
    misses = _draw_log_odds(ties, chain, cells, stream)
    _stretch(ties, chain, int(ties.two_mode and jitter(stream) > 0.0), misses, stream)


@inner
def log_odds_prior(cells: Cells, log_odds: float) -> float:
    """The density of a Beta variate's logit, up to `cells.constant`."""
    return cells.a * log_odds - (cells.a + cells.b) * softplus(log_odds)


@borrowing
def _cell(slots: np.ndarray, i: int, j: int) -> tuple[int, int]:
    first, second = signed(slots[i]), signed(slots[j])
    return max(first, second), min(first, second)


@inner
def _misses(ties: Ties, chain: Chain) -> np.ndarray:
    """Σ ln(1 + odds) over the pairs of each two blocks, indexed by slot, the larger first."""
    odds, factors, sums = chain.per_pair, chain.factors, np.zeros(chain.per_pair.shape)
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            own, other = _cell(chain.slots, i, j)
            if not ties.two_mode or chain.side[own] != chain.side[other]:
                few, many = (own, other) if chain.size[own] < chain.size[other] else (other, own)
                logs, product = floats(0.0), floats(1.0)
                for place in range(int(chain.size[few])):
                    count = place if i == j else int(chain.size[many])
                    scale = factors[few, place] * odds[own, other]
                    logs, product = _multiply(factors, many, count, scale, logs, product)
                sums[own, other] = total(logs + log(product))
    for node in range(len(chain.labels)):
        own = signed(chain.labels[node])
        factor = factors[own, chain.place[node]]
        if ties.own_pair:
            sums[own, own] += math.log(1.0 + odds[own, own] * factor * factor)
        for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
            if ties.hidden[slot] < node:
                other = signed(chain.labels[ties.hidden[slot]])
                pair = factor * odds[own, other] * factors[other, chain.place[ties.hidden[slot]]]
                sums[max(own, other), min(own, other)] -= math.log(1.0 + pair)
    return sums


@inline
def _draw_log_odds(ties: Ties, chain: Chain, cells: Cells, stream: np.ndarray) -> float:
    """All of B is proposed at once, since its entries are independent. Returns Σ ln(1 + odds)."""
    family, slots = signed(CORRECTED), chain.slots
    before, previous = _misses(ties, chain), np.zeros(chain.edges.shape)
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = _cell(slots, i, j)
            edges, pairs = chain.edges[row, column], chain.pairs[row, column]
            scale = 1.5 * math.sqrt(1.0 / (cells.a + edges) + 1.0 / (cells.b + pairs - edges))
            value = previous[row, column] = chain.log_odds[row, column]
            set_log_odds(chain, family, row, column, value + scale * jitter(stream))
            previous[column, row] = value
    after, misses = _misses(ties, chain), 0.0
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = _cell(slots, i, j)
            trial, seen = chain.log_odds[row, column], chain.per_edge[row, column]
            set_log_odds(chain, family, row, column, previous[row, column])
            change = chain.edges[row, column] * (seen - chain.per_edge[row, column])
            change += log_odds_prior(cells, trial) - log_odds_prior(cells, previous[row, column])
            if accepts(stream, change + before[row, column] - after[row, column]):
                set_log_odds(chain, family, row, column, trial)
                misses += after[row, column]
            else:
                misses += before[row, column]
    return misses


@inline
def _slide_ridges(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Raise a block's effects and lower its row of B alike, which only the priors notice."""
    sums, shifts = np.zeros(len(chain.size)), np.zeros(len(chain.size))
    for node in range(len(chain.labels)):
        sums[chain.labels[node]] += chain.effect[node]
    for i in range(chain.n_blocks[0]):
        block = signed(chain.slots[i])
        size, precision = chain.size[block], chain.spread[int(chain.side[block])] ** -2.0
        shift = 1.5 * jitter(stream) / math.sqrt(size * precision + 1.0)
        change = -precision * shift * (sums[block] + 0.5 * size * shift)
        for j in range(chain.n_blocks[0]):
            value = chain.log_odds[block, chain.slots[j]]
            change += log_odds_prior(cells, value - shift * (1 + (i == j)))
            change -= log_odds_prior(cells, value)
        shifts[block] = shift if accepts(stream, change) else 0.0
        for j in range(chain.n_blocks[0]):
            other = signed(chain.slots[j])
            value = chain.log_odds[block, other] - shifts[block] * (1 + (i == j))
            set_log_odds(chain, signed(CORRECTED), block, other, value)
    for node in range(len(chain.labels)):
        chain.effect[node] += shifts[chain.labels[node]]


@inline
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


@inline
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


@inner
def _scale(ties: Ties, chain: Chain, side: int, ratio: float) -> None:
    chain.spread[side] *= ratio
    for node in range(len(chain.labels)):
        if ties.side[node] == side:
            chain.effect[node] *= ratio
    list_members(chain)
