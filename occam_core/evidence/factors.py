"""Mean-field factors: one free-form distribution of a node effect for each class of like nodes.

What a node feels from the others is smooth, so it is kept on a coarse, even grid. A factor can be
far narrower than that grid. It is integrated on points of its own, and its mass is handed to the
grid by 8-point Lagrange weights, so that `weights @ f(grid)` is the mean of any smooth f.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from occam_core.evidence.problem import Problem
from occam_core.kernel import kernel

_TAPS = 8
_SCALES = np.array(
    [1 / math.prod(tap - other for other in range(_TAPS) if other != tap) for tap in range(_TAPS)]
)
# A factor is followed until its density has fallen by this many nats.
_DEPTH = 17.0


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
    excluded: sparse.csr_array


def node_classes(problem: Problem, labels: np.ndarray, left_out: np.ndarray) -> Classes:
    """Group nodes of equal block and degree, whose `left_out` partners weigh about the same.

    Sharing a factor lowers the evidence. The bins are narrow enough to keep that near 0.05 nats.
    """
    graph, n_nodes = problem.graph, problem.graph.n_nodes
    loops = np.bincount(graph.loops, minlength=n_nodes) * problem.self_loops
    degrees = graph.degrees + 2 * loops
    ends, others = np.concatenate([left_out, left_out[:, ::-1]]).T
    shares = np.bincount(ends, (degrees[others] + 0.5) / (degrees + 0.5).sum(), n_nodes)
    bins = np.rint(shares * math.sqrt(2 * graph.n_edges + 1000)).astype(np.int64)
    keys = ((labels * (degrees.max() + 1) + degrees) * 2 + loops) * (bins.max() + 1) + bins
    _, first, members, sizes = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    pairs = np.concatenate([members[ends], members]), np.concatenate([members[others], members])
    excluded = sparse.csr_array((np.ones(len(pairs[0])), pairs), (len(sizes),) * 2)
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
    log_densities = log_likelihoods - ((grid - centres[:, None]) / spreads[:, None]) ** 2 / 2
    weights, moments = _integrate_factors(log_densities)
    means, variances = grid[0] + spacing * moments[0], spacing**2 * moments[1]
    reach = np.minimum(6 * spreads, 13 * np.sqrt(variances)) + 0.5 + _TAPS / 2 * spacing
    used = np.flatnonzero(weights.any(axis=0))
    first = min(math.floor(((means - reach).min() - grid[0]) / spacing), used[0])
    last = max(math.ceil(((means + reach).max() - grid[0]) / spacing), used[-1])
    moved = np.zeros((len(means), last + 1 - first))
    moved[:, used - first] = weights[:, used]
    grid = grid[0] + spacing * np.arange(first, last + 1)
    return Factors(grid, moved, means, variances, moments[2] + math.log(spacing))


@kernel
def _interpolate(values: np.ndarray, x: float, taps: np.ndarray) -> float:
    """The value at index x. `taps` gets the weights of the points from int(x) − 3 onwards."""
    offset, product = x - int(x) + 3, 1.0
    for tap in range(_TAPS):
        taps[tap] = product * _SCALES[tap]
        product *= offset - tap
    product, value = 1.0, 0.0
    for tap in range(_TAPS - 1, -1, -1):
        taps[tap] *= product
        product *= offset - tap
        value += taps[tap] * values[int(x) - 3 + tap]
    return value


@kernel
def _integrate_factors(log_densities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights, and (mean, variance, entropy) in grid steps, by trapezoids about each mode."""
    n_classes, n_points = log_densities.shape
    weights, moments = np.zeros((n_classes, n_points)), np.empty((3, n_classes))
    taps, highest = np.empty(_TAPS), n_points - 5.0
    for c in range(n_classes):
        row, peak = log_densities[c], 4
        for point in range(4, n_points - 5):
            if row[point] > row[peak]:
                peak = point
        mode, step = float(peak), 1.0
        for _ in range(3):
            left, right = _interpolate(row, mode - step, taps), _interpolate(row, mode + step, taps)
            bend = max(2 * _interpolate(row, mode, taps) - left - right, 1e-9)
            mode += min(max(step * (right - left) / (2 * bend), -1.0), 1.0)
            mode = min(max(mode, 4.0), highest - 1)
            step = min(0.9 * step / math.sqrt(bend), 1.0)
        top = _interpolate(row, mode, taps)
        total = first = second = depth = 0.0
        for direction in (-1, 1):
            x = mode + step * min(direction, 0)
            while 3 <= x <= highest:
                drop = top - _interpolate(row, x, taps)
                if not drop < _DEPTH:
                    break
                mass = math.exp(-drop)
                total += mass
                first += mass * (x - mode)
                second += mass * (x - mode) ** 2
                depth += mass * drop
                for tap in range(_TAPS):
                    weights[c, int(x) - 3 + tap] += mass * taps[tap]
                x += direction * step
        for point in range(n_points):
            weights[c, point] /= total
        moments[0, c] = mode + first / total
        moments[1, c] = second / total - (first / total) ** 2
        moments[2, c] = math.log(total * step) + depth / total
    return weights, moments
