"""Gaussian mixtures, fitted to random halves of a model's draws, twice to each.

Their mean is smoother than any one fit, their spread gives its Monte Carlo error, and the halves
left out say how unusual an observation is. All are fitted at once, by EM on the points' moments.
"""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.compare.shares import moments_of, share_out, upper_triangle
from occam_core.kernel import kernel

_N_HALVES = 8
_N_STARTS = 2
_ITERATIONS = 20
# More would fit the bulk no better, and make the tails noisier.
_MOST_COMPONENTS = 7
_DRAWS_PER_PARAMETER = 6
# Each covariance gets one pseudo-draw with this share of the model's variance.
_PRIOR_VARIANCE = 0.1


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Arrays with the leading axes (half, start, component). `unseen` is (half, draw left out)."""

    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    unseen: np.ndarray

    def log_density(self, points: np.ndarray) -> np.ndarray:
        """As (half, point), for `points` that are (point, axis) or (half, point, axis)."""
        coefficients = _coefficients(self.weights, self.means, self.covariances)
        _, tops, totals = share_out(coefficients, moments_of(points))
        return (tops + np.log(totals)).mean(axis=1)[:, : points.shape[-2]]

    def mass(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Each box's probability, as (half, start, box); a density along axes of no width."""
        return _box_mass(self.weights, self.means, self.covariances, low, high)


def fit_mixtures(points: np.ndarray, floor: np.ndarray, rng: np.random.Generator) -> Mixtures:
    """Fit the mixtures to `points` (draw, axis), no narrower than `floor` on any axis."""
    n_draws, n_axes = points.shape
    order = rng.permuted(np.tile(np.arange(n_draws), (_N_HALVES, 1)), axis=1)
    seen, unseen = np.array_split(order, 2, axis=1)
    moments = moments_of(points[seen])
    affordable = seen.shape[1] // (_DRAWS_PER_PARAMETER * moments.shape[-2])
    n_components = int(np.clip(affordable, 1, _MOST_COMPONENTS))

    prior, narrowest = np.diag(_PRIOR_VARIANCE * (points.var(axis=0) + floor**2)), np.diag(floor**2)
    means = points[seen[:, : _N_STARTS * n_components].reshape(_N_HALVES, _N_STARTS, -1)]
    weights = np.full(means.shape[:-1], 1 / n_components)
    covariances = np.tile(prior, (*weights.shape, 1, 1))
    rows, columns = upper_triangle(n_axes + 1)
    sums = np.empty((*weights.shape, n_axes + 1, n_axes + 1))
    for _ in range(_ITERATIONS):
        expected, _, _ = share_out(_coefficients(weights, means, covariances), moments)
        sums[..., rows, columns] = sums[..., columns, rows] = expected
        counts = sums[..., :1, :1]
        weights = counts[..., 0, 0] / seen.shape[1]
        means = sums[..., 0, 1:] / counts[..., 0]
        scatter = sums[..., 1:, 1:] - counts * means[..., :, None] * means[..., None, :]
        covariances = (scatter + prior) / (counts + 1) + narrowest
    return Mixtures(weights, means, covariances, unseen)


def _coefficients(weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """What multiplies `moments_of` to give the log of each component's weighted density."""
    precisions = np.linalg.inv(covariances)
    linear = (precisions @ means[..., None])[..., 0]
    log_volume = np.linalg.slogdet(2 * np.pi * covariances).logabsdet
    constant = np.log(weights) - (log_volume + (linear * means).sum(axis=-1)) / 2
    rows, columns = upper_triangle(means.shape[-1])
    quadratic = precisions[..., rows, columns] * np.where(rows == columns, -0.5, -1.0)
    return np.concatenate([constant[..., None], linear, quadratic], axis=-1)


@kernel
def _box_mass(
    weights: np.ndarray,
    means: np.ndarray,
    covariances: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> np.ndarray:
    """Condition on one axis after another, matching moments (Mendell and Elston, 1974).

    Exact for points, and for one interval after any points. O(axes³) for each component and box.
    The boxes are the innermost loops, which compile to vector instructions.
    """
    n_boxes, n_axes = low.shape
    total = np.zeros((len(weights), weights.shape[1], n_boxes))
    mean, covariance = np.empty((n_axes, n_boxes)), np.empty((n_axes, n_axes, n_boxes))
    mass, pull, shrink = np.empty(n_boxes), np.empty(n_boxes), np.empty(n_boxes)
    for half, start, part in np.ndindex(weights.shape):
        _fill(mass, float(weights[half, start, part]))
        for i in range(n_axes):
            _fill(mean[i], means[half, start, part, i])
            for j in range(i + 1):
                _fill(covariance[i, j], covariances[half, start, part, i, j])
        for axis in range(n_axes):
            for box in range(n_boxes):
                pull[box] = shrink[box] = 0.0
                if mass[box] == 0:
                    continue
                scale, centre = 1 / math.sqrt(covariance[axis, axis, box]), mean[axis, box]
                share, shift, left = _truncate(
                    (low[box, axis] - centre) * scale, (high[box, axis] - centre) * scale
                )
                mass[box] *= share if high[box, axis] > low[box, axis] else share * scale
                pull[box], shrink[box] = shift * scale, (1 - left) * scale**2
            for i in range(axis + 1, n_axes):
                for box in range(n_boxes):
                    mean[i, box] += covariance[i, axis, box] * pull[box]
                for j in range(axis + 1, i + 1):
                    target, one, other = covariance[i, j], covariance[i, axis], covariance[j, axis]
                    for box in range(n_boxes):
                        target[box] -= one[box] * other[box] * shrink[box]
        for box in range(n_boxes):
            total[half, start, box] += mass[box]
    return total


@kernel
def _fill(array: np.ndarray, value: float) -> None:
    for index in range(len(array)):
        array[index] = value


@kernel
def _truncate(low: float, high: float) -> tuple[float, float, float]:
    """Mass, mean and variance of a standard normal within limits; its density if they meet."""
    if low > 20 or high < -20:
        return 0.0, 0.0, 0.0
    peak, width = 1 / math.sqrt(2 * math.pi), high - low
    if width < 0.02:
        middle = (low + high) / 2
        return peak * math.exp(-middle * middle / 2) * (width if width > 0 else 1.0), middle, 0.0
    # erfc keeps its precision in the upper tail only.
    near, far = (low, high) if low + high > 0 else (-high, -low)
    mass = (math.erfc(near / math.sqrt(2)) - math.erfc(far / math.sqrt(2))) / 2
    at_low, at_high = peak * math.exp(-low * low / 2), peak * math.exp(-high * high / 2)
    mean = (at_low - at_high) / mass
    return mass, mean, max(1 + (low * at_low - high * at_high) / mass - mean * mean, 0.0)
