"""What the search climbs: ln P(graph, partition), as a sum over pairs of blocks."""

import math
from typing import NamedTuple

import numpy as np

from occam_core.evidence.blocks.ties import Tally, Ties, blocks_by_side, can_tie
from occam_core.kernel import inline, kernel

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


@kernel
def log_gamma(x: float) -> float:
    """ln Γ(x) to 1e-9 by Stirling's series, at a third of the cost of `math.lgamma`."""
    shift = 0.0
    if x < 7.0:
        shift = math.log(x * (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5) * (x + 6))
        x += 7.0
    inverse = 1.0 / x
    square = inverse * inverse
    series = inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260)))
    return (x - 0.5) * math.log(x) - x + _HALF_LOG_TWO_PI + series - shift


@kernel
def cell_evidence(cells: Cells, edges: float, pairs: float) -> float:
    """The log evidence of one pair of blocks."""
    if pairs < 1e-6:
        return 0.0
    edges, pairs = cells.boost * edges, cells.boost * pairs
    shared = cells.constant + log_gamma(cells.a + edges)
    if cells.poisson:
        return shared - (cells.a + edges) * math.log(cells.b + pairs)
    return shared + log_gamma(cells.b + pairs - edges) - log_gamma(cells.a + cells.b + pairs)


@kernel
def cell_evidences(cells: Cells, counts: Tally) -> np.ndarray:
    """`cell_evidence` for every pair of blocks, as a symmetric matrix."""
    n_slots = len(counts.size)
    values = np.zeros((n_slots, n_slots))
    for row in range(n_slots):
        for column in range(row + 1):
            value = cell_evidence(cells, counts.edges[row, column], counts.pairs[row, column])
            values[row, column] = values[column, row] = value
    return values


@kernel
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


@kernel
def plug_in(ties: Ties, cells: Cells, counts: Tally) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Log likelihoods at the posterior means, for judging a node's move in O(degree).

    Returns what each edge adds, what each possible pair adds, and the latter summed for a node of
    weight 1 in each block.
    """
    n_slots = len(counts.size)
    per_edge, per_pair = np.zeros((n_slots, n_slots)), np.zeros((n_slots, n_slots))
    for row in range(n_slots):
        for column in range(row + 1):
            if not can_tie(ties.two_mode, counts.side[row], counts.side[column]):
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
