"""What the search climbs: ln P(graph, partition), as a sum over pairs of blocks."""

import math
from typing import NamedTuple

import numpy as np

from occam_core.evidence.blocks.ties import Tally, Ties, blocks_by_side
from occam_core.evidence.vectors import WIDTH, Floats, floats, largest, log, read, write
from occam_core.features.lanes import less, select
from occam_core.kernel import borrowing, inline, inner, kernel

_HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


class Cells(NamedTuple):
    """The prior of each pair of blocks: Beta(a, b) on a probability, or Gamma(a, b) on a rate.

    The second, with nodes weighted by degree, is a quick stand-in for a degree-corrected model.
    It counts every edge and pair `boost` times, since a Poisson count tells less than a yes or no.
    """

    a: float
    b: float
    poisson: bool
    constant: float
    boost: float


def beta_cells(a: float, b: float) -> Cells:
    """Bernoulli edges with a Beta(a, b) probability."""
    constant = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return Cells(float(a), float(b), False, constant, 1.0)


def gamma_cells(shape: float, rate: float, boost: float) -> Cells:
    """Poisson edges with a Gamma(shape, rate) intensity."""
    constant = shape * math.log(rate) - math.lgamma(shape)
    return Cells(float(shape), float(rate), True, constant, float(boost))


@inner
def _log_gammas(x: Floats) -> Floats:
    """ln Γ(x) to 1e-9, by Stirling's series."""
    is_small, shift = less(x, floats(7.0)), floats(0.0)
    if is_small:
        rising = x * (x + 1.0) * ((x + 2.0) * (x + 3.0)) * ((x + 4.0) * (x + 5.0) * (x + 6.0))
        x, shift = select(is_small, x + 7.0, x), select(is_small, log(rising), shift)
    inverse = 1.0 / x
    square = inverse * inverse
    series = inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260)))
    return (x - 0.5) * log(x) - x + _HALF_LOG_TWO_PI + series - shift


@kernel
def log_gamma(x: float) -> float:
    """ln Γ(x), as the evidence of a cell has it."""
    return largest(_log_gammas(floats(x)))


@borrowing
def cell_evidence(cells: Cells, edges: Floats, pairs: Floats) -> Floats:
    """The log evidence of a pair of blocks in each lane; 0 where it has no pairs."""
    hits, trials = cells.a + cells.boost * edges, cells.boost * pairs
    value = cells.constant + _log_gammas(hits)
    if cells.poisson:
        value -= hits * log(cells.b + trials)
    else:
        value += _log_gammas(cells.b + pairs - edges)
        value -= _log_gammas(cells.a + cells.b + pairs)
    return select(less(pairs, floats(1e-6)), floats(0.0), value)


@borrowing
def fill_row(cells: Cells, counts: Tally, values: np.ndarray, row: int, end: int) -> None:
    """Put the evidence of one block with each block before `end` in the symmetric `values`."""
    for at in range(0, end, WIDTH):
        edges, pairs = read(counts.edges, row, at), read(counts.pairs, row, at)
        write(values, row, at, cell_evidence(cells, edges, pairs))
    for column in range(end):
        values[column, row] = values[row, column]


@inner
def cell_evidences(cells: Cells, counts: Tally) -> np.ndarray:
    """`cell_evidence` for every pair of blocks, as a symmetric matrix."""
    values = np.zeros(counts.edges.shape)
    for row in range(len(values)):
        fill_row(cells, counts, values, row, row + 1)
    return values


@borrowing
def log_joint(values: np.ndarray, counts: Tally, log_v: np.ndarray) -> float:
    """The objective, from `cell_evidences` and the prior on the number of blocks."""
    first, second = blocks_by_side(counts)
    total = log_v[first, second]
    for row in range(len(counts.size)):
        total += log_gamma(counts.size[row] + 1.0)
        for column in range(row + 1):
            total += values[row, column]
    return total


@inline
def closing_gain(log_v: np.ndarray, first: int, second: int, side: float) -> float:
    """The change in ln V when one block of this side closes."""
    return log_v[first - 1 + int(side), second - int(side)] - log_v[first, second]


@inner
def plug_in(ties: Ties, cells: Cells, counts: Tally) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Log likelihoods at the posterior means, for judging a node's move in O(degree).

    Returns what each edge adds, what each possible pair adds, and the latter summed for a node of
    weight 1 in each block.
    """
    n_slots = len(counts.size)
    per_edge, per_pair = np.zeros((n_slots, n_slots)), np.zeros((n_slots, n_slots))
    for row in range(n_slots):
        for column in range(row + 1):
            if ties.two_mode and counts.side[row] == counts.side[column]:
                continue
            hits, trials = cells.a + counts.edges[row, column], cells.b + counts.pairs[row, column]
            if cells.poisson:
                edge, pair = cells.boost * math.log(hits / trials), -cells.boost * hits / trials
            else:
                p = hits / (trials + cells.a)
                pair = math.log(1.0 - p)
                edge = math.log(p) - pair
            per_edge[row, column] = per_edge[column, row] = edge
            per_pair[row, column] = per_pair[column, row] = pair
    all_pairs = np.zeros(n_slots)
    for row in range(n_slots):
        for column in range(n_slots):
            all_pairs[column] += counts.mass[row] * per_pair[row, column]
    return per_edge, per_pair, all_pairs
