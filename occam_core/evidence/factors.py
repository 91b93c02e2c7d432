"""Mean-field factors: one free-form distribution of a node effect for each class of like nodes.

What a node feels from the others is smooth, so it is kept on a coarse, even grid. A factor can be
far narrower than that grid. It is integrated on points of its own, and its mass is handed to the
grid by 8-point Lagrange weights, so that `weights @ f(grid)` is the mean of any smooth f.
"""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.evidence.problem import Problem
from occam_core.evidence.vectors import WIDTH, Floats, read, write
from occam_core.features.lanes import load, total
from occam_core.kernel import inner, kernel

_TAPS = WIDTH
# A tap's Lagrange weight is a product over the other taps, which are its column here.
_OTHERS = (np.arange(_TAPS) + np.arange(1.0, _TAPS)[:, None]) % _TAPS
_SCALES = 1 / (np.arange(_TAPS) - _OTHERS).prod(axis=0)
# A factor is followed until its density has fallen by this many nats.
_DEPTH = 17.0


@dataclass(frozen=True, eq=False)
class Mixture:
    """A sparse matrix, as its entries. Building SciPy's would take a quarter of a small fit."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    n_rows: int

    def times(self, weights: np.ndarray, margin: int = 0) -> np.ndarray:
        """The matrix product, with `margin` zeros at each end of each row."""
        product = np.zeros((self.n_rows, weights.shape[1] + 2 * margin))
        _add_rows(self.rows, self.columns, self.values, weights, margin, product)
        return product


@kernel
def _add_rows(
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    margin: int,
    product: np.ndarray,
) -> None:
    for entry in range(len(values)):
        target, source = product[rows[entry], margin:], weights[columns[entry]]
        value = values[entry]
        for point in range(len(source)):
            target[point] += value * source[point]


@dataclass(frozen=True, eq=False)
class Classes:
    """Nodes that share a factor. `members` gives each node's class; the rest is for each class.

    `degrees` counts a self-loop twice, and `loops` is 1 where there is one that counts. `excluded`
    holds the number of ordered pairs between two classes that are left out of a sum over all pairs.
    """

    members: np.ndarray
    sizes: np.ndarray
    blocks: np.ndarray
    degrees: np.ndarray
    loops: np.ndarray
    excluded: Mixture


def node_classes(problem: Problem, labels: np.ndarray, left_out: np.ndarray) -> Classes:
    """Group nodes of equal block and degree, whose `left_out` partners weigh about the same.

    Sharing a factor lowers the evidence. The bins are narrow enough to keep that near 0.05 nats.
    """
    graph, n_nodes = problem.graph, problem.graph.n_nodes
    loops = np.bincount(graph.loops, minlength=n_nodes) * problem.self_loops
    degrees = graph.degrees + 2 * loops
    ends, others = (
        np.concatenate(sides, dtype=np.intp) for sides in (left_out.T, left_out.T[::-1])
    )
    shares = np.bincount(ends, ((degrees + 0.5) / (degrees + 0.5).sum())[others], n_nodes)
    bins = np.rint(shares * math.sqrt(2 * graph.n_edges + 1000)).astype(np.int64)
    keys = ((labels * (degrees.max() + 1) + degrees) * 2 + loops) * (bins.max() + 1) + bins
    _, first, members, sizes = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    n_classes = len(sizes)
    pairs = np.concatenate([members[ends] * n_classes + members[others], members * (n_classes + 1)])
    pairs, repeats = np.unique(pairs, return_counts=True)
    excluded = Mixture(*np.divmod(pairs, n_classes), repeats.astype(float), n_classes)
    return Classes(
        members,
        sizes.astype(float),
        labels[first],
        degrees[first].astype(float),
        loops[first],
        excluded,
    )


@dataclass(frozen=True, eq=False)
class Factors:
    """For each class: its weights on `grid`, and its mean, variance and entropy."""

    grid: np.ndarray
    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    entropies: np.ndarray

    def log_prior(self, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """Each class's mean log density under a normal prior."""
        squares = (self.means - centres) ** 2 + self.variances
        return -squares / (2 * spreads**2) - np.log(spreads * math.sqrt(2 * math.pi))


def grid_spacing(n_edges: int) -> float:
    """Interpolation is off by about 0.001 × spacing⁸ for each edge; this keeps the sum to 0.01."""
    return min(0.4, (10 / (n_edges + 1)) ** (1 / 8))


def normal_factors(means: np.ndarray, spreads: np.ndarray, spacing: float) -> Factors:
    """Normal factors, on a grid that holds them."""
    reach = 6 * spreads.max() + _TAPS * spacing
    grid = np.arange(means.min() - reach, means.max() + reach, spacing)
    return fit_factors(grid, np.zeros((len(means), len(grid))), means, spreads)


def fit_factors(
    grid: np.ndarray, log_likelihoods: np.ndarray, centres: np.ndarray, spreads: np.ndarray
) -> Factors:
    """Each class's posterior under a normal prior, on a grid moved to leave room around them."""
    spacing = grid[1] - grid[0]
    steps = (centres - grid[0]) / spacing + np.zeros_like(spreads), spreads / spacing
    weights, moments, low, high = _integrate_factors(log_likelihoods, *steps)
    means, variances = grid[0] + spacing * moments[0], spacing**2 * moments[1]
    reach = np.minimum(6 * spreads, 13 * np.sqrt(variances)) + 0.5 + _TAPS / 2 * spacing
    first = min(math.floor(((means - reach).min() - grid[0]) / spacing), low)
    last = max(math.ceil(((means + reach).max() - grid[0]) / spacing), high)
    moved = np.zeros((len(means), last + 1 - first))
    moved[:, low - first : high + 1 - first] = weights[:, low : high + 1]
    grid = grid[0] + spacing * np.arange(first, last + 1)
    return Factors(grid, moved, means, variances, moments[2] + math.log(spacing))


@inner
def _interpolate(values: np.ndarray, x: float) -> tuple[float, Floats]:
    """The value at index x, and the weights of the points from int(x) − 3 onwards."""
    offset, taps = x - int(x) + 3, load(_SCALES, 0, WIDTH)
    for other in range(_TAPS - 1):
        taps *= offset - read(_OTHERS, other, 0)
    return total(taps * load(values, int(x) - 3, WIDTH)), taps


@kernel
def _integrate_factors(
    log_likelihoods: np.ndarray, centres: np.ndarray, spreads: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int, int]:
    """By trapezoids about each mode, with every length in steps of the grid.

    Returns the weights, the (mean, variance, entropy), and the first and last points with weight.
    """
    n_classes, n_points = log_likelihoods.shape
    weights, moments = np.zeros((n_classes, n_points)), np.zeros((3, n_classes))
    row, highest, low, high = np.zeros(n_points), n_points - 5.0, n_points, 0
    for c in range(n_classes):
        for point in range(n_points):
            distance = (point - centres[c]) / spreads[c]
            row[point] = log_likelihoods[c, point] - distance * distance / 2
        peak = 4
        for point in range(4, n_points - 5):
            if row[point] > row[peak]:
                peak = point
        mode, step = float(peak), 1.0
        for _ in range(3):
            left, right = _interpolate(row, mode - step)[0], _interpolate(row, mode + step)[0]
            bend = max(2 * _interpolate(row, mode)[0] - left - right, 1e-9)
            mode += min(max(step * (right - left) / (2 * bend), -1.0), 1.0)
            mode = min(max(mode, 4.0), highest - 1)
            step = min(0.9 * step / math.sqrt(bend), 1.0)
        top = _interpolate(row, mode)[0]
        whole = first = second = depth = 0.0
        for direction in (-1, 1):
            x = mode + step * min(direction, 0)
            while 3 <= x <= highest:
                value, taps = _interpolate(row, x)
                if not top - value < _DEPTH:
                    break
                mass, at = math.exp(value - top), int(x) - 3
                whole += mass
                first += mass * (x - mode)
                second += mass * (x - mode) * (x - mode)
                depth += mass * (top - value)
                write(weights, c, at, read(weights, c, at) + mass * taps)
                low, high = min(low, at), max(high, at + _TAPS - 1)
                x += direction * step
        for point in range(n_points):
            weights[c, point] /= whole
        moments[0, c] = mode + first / whole
        moments[1, c] = second / whole - (first / whole) * (first / whole)
        moments[2, c] = math.log(whole * step) + depth / whole
    return weights, moments, low, high
