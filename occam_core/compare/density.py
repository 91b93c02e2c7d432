"""A model's joint density of features, allowing for the model being a little wrong.

    (1 − ε) × a Gaussian mixture + ε × the mean over draws of a Student-t kernel

Far from the draws a fitted mixture is noise. There the second term takes over: it is the same
kernel for every model, so it says which is nearest, and says it steadily.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occam_core.compare.mixture import Mixtures, fit_mixtures
from occam_core.compare.space import Axis, Columns
from occam_core.kernel import kernel

# ε is 1% for each feature, up to 10%: the more features, the sooner a mixture's tail is noise.
_WRONG_FOR_EACH_FEATURE = 0.01
_MOST_WRONG = 0.1
_KERNEL_DF = 4
_KERNEL_SCALE = 0.5
# On its own, the narrower kernel can rest on the one or two draws that happen to be nearest.
_NEARNESS_SCALE = 1.0
# No component is narrower than this, in pooled spreads, so a constant has a finite density.
_NARROWEST = 0.01
# With this many draws in a cell, counting them beats any smoothing.
_ENOUGH_TO_COUNT = 500
_TINY = 1e-300


@dataclass(frozen=True)
class Estimate:
    """A log density, its standard error, and its kind: "estimate", or "outside" the draws."""

    log_evidence: float
    error: float
    kind: str


@dataclass(frozen=True, eq=False)
class Density:
    """One model's density, with the log density of the draws that each mixture did not see.

    The kernel works on `axes`, which all models share; the mixtures, on the model's `own_axes`.
    """

    axes: tuple[Axis, ...]
    own_axes: tuple[Axis, ...]
    draws: Columns
    mixtures: Mixtures
    unseen_log_densities: np.ndarray

    def estimate(self, low: Columns, high: Columns) -> list[Estimate]:
        """The log density of each observation: for each feature, a value or a range."""
        points, (start, stop) = _place(self.axes, self.draws), _cells(self.axes, low, high)
        nearness = _nearness(points, start, stop, _KERNEL_SCALE)
        wrong = self._kernel_term(nearness, stop - start, _KERNEL_SCALE)

        trusted = 1 - share_wrong(len(self.axes))
        right = trusted * self.mixtures.mass(*_cells(self.own_axes, low, high))
        inside = nearness == 1
        n_inside = np.count_nonzero(inside, axis=1)
        is_crowded = (stop > start).all(axis=1) & (n_inside >= _ENOUGH_TO_COUNT)
        counted = is_crowded | self._is_range(low, high).all(axis=1)
        right[..., counted] = trusted * (self._halves @ inside[counted].T)[:, None]

        logs = np.log(right + wrong[:, None])
        # In the tails, a mean of fitted densities would follow whichever fit came out widest.
        means = logs.mean(axis=(0, 1))
        means[counted] = np.log(trusted * n_inside / len(points) + wrong.mean(axis=0))[counted]
        is_beyond = ((start > points.max(axis=0)) | (stop < points.min(axis=0))).any(axis=1)
        is_outside = is_beyond | ((wrong[:, None] > right).mean(axis=(0, 1)) > 0.5)
        return _estimates(means + self._log_unit(low, high), logs.mean(axis=1), is_outside)

    def nearness(self, low: Columns, high: Columns) -> list[Estimate]:
        """The second term alone, with a wider kernel: how near the model comes, and no more."""
        start, stop = _cells(self.axes, low, high)
        nearness = _nearness(_place(self.axes, self.draws), start, stop, _NEARNESS_SCALE)
        logs = np.log(self._kernel_term(nearness, stop - start, _NEARNESS_SCALE))
        means = logs.mean(axis=0) + self._log_unit(low, high)
        return _estimates(means, logs, np.full(len(means), True))

    def p_value(self, low: Columns, high: Columns) -> float:
        """The share of the model's own graphs that are as unusual as one observation.

        Each mixture ranks it among the draws that it did not see, so the test keeps its level
        however poor the fit. A range is judged by its likeliest point.
        """
        within, stop = _place(self.own_axes, low), _place(self.own_axes, high)
        if (within < stop).any():
            within = np.clip(_place(self.own_axes, self.draws), within, stop)
        observed = self.mixtures.log_density(within).max(axis=1, keepdims=True)
        n_draws = len(self.draws[self.axes[0].feature])
        return float((1 + n_draws * (self.unseen_log_densities <= observed).mean()) / (1 + n_draws))

    @cached_property
    def _halves(self) -> np.ndarray:
        """(half, draw): the weights that average over the draws that each mixture saw."""
        seen = np.ones((len(self.mixtures.unseen), len(self.draws[self.axes[0].feature])))
        np.put_along_axis(seen, self.mixtures.unseen, 0, axis=1)
        return seen / seen.sum(axis=1, keepdims=True)

    def _kernel_term(self, nearness: np.ndarray, widths: np.ndarray, scale: float) -> np.ndarray:
        """(half, observation): the value from all the draws, varied as each half's is."""
        mass = share_wrong(len(self.axes)) * nearness.mean(axis=1) * _kernel_height(widths, scale)
        swings = np.log(self._halves @ nearness.T + _TINY)
        return (mass + _TINY) * np.exp(swings - swings.mean(axis=0))

    def _is_range(self, low: Columns, high: Columns) -> np.ndarray:
        return np.column_stack([low[axis.feature] < high[axis.feature] for axis in self.axes])

    def _log_unit(self, low: Columns, high: Columns) -> np.ndarray:
        return ~self._is_range(low, high) @ np.array([axis.log_unit() for axis in self.axes])


def fit_density(axes: Sequence[Axis], draws: Columns, seed: int) -> Density:
    """Fit one model's density to its draws."""
    rng = np.random.default_rng(seed)
    # Half a cell's width of noise keeps a component from shrinking to a point, yet lets it fit
    # within one cell, so that a count that is nearly always 1 gets a mass of nearly 1.
    blurred = {
        axis.feature: rng.uniform(-0.25, 0.25, len(draws[axis.feature])) * axis.step
        + draws[axis.feature]
        for axis in axes
    }
    own_axes = tuple(axis.suited_to(blurred[axis.feature]) for axis in axes)
    points = _place(own_axes, blurred)
    floor = np.array([_NARROWEST / 10 if axis.step else _NARROWEST for axis in axes])
    mixtures = fit_mixtures(points, floor, rng)
    unseen = mixtures.log_density(points[mixtures.unseen])
    return Density(tuple(axes), own_axes, draws, mixtures, unseen)


def share_wrong(n_features: int) -> float:
    """The kernel's share of the density."""
    return min(_WRONG_FOR_EACH_FEATURE * n_features, _MOST_WRONG)


def _estimates(means: np.ndarray, by_half: np.ndarray, is_outside: np.ndarray) -> list[Estimate]:
    # An estimate from half of the draws strays from the whole's as that does from the truth.
    errors, kinds = by_half.std(axis=0, ddof=1), np.where(is_outside, "outside", "estimate")
    return list(map(Estimate, means.tolist(), errors.tolist(), kinds.tolist()))


def _place(axes: Sequence[Axis], values: Columns) -> np.ndarray:
    return np.column_stack([axis.place(values[axis.feature]) for axis in axes])


def _cells(axes: Sequence[Axis], low: Columns, high: Columns) -> tuple[np.ndarray, np.ndarray]:
    starts, stops = zip(*(a.cells(low[a.feature], high[a.feature]) for a in axes), strict=True)
    return np.column_stack(starts), np.column_stack(stops)


def _kernel_height(widths: np.ndarray, scale: float) -> np.ndarray:
    """What turns `_nearness` into a mass for each box: exact for points, and on one axis."""
    n_axes = widths.shape[1]
    log_peak = math.lgamma((_KERNEL_DF + n_axes) / 2) - math.lgamma(_KERNEL_DF / 2)
    height = math.exp(log_peak / n_axes) / (scale * math.sqrt(_KERNEL_DF * math.pi))
    return np.where(widths > 0, height * widths / (1 + height * widths), height).prod(axis=1)


@kernel
def _nearness(points: np.ndarray, low: np.ndarray, high: np.ndarray, scale: float) -> np.ndarray:
    """The Student-t kernel of the gap from each box to each point: 1 inside. O(boxes × points)."""
    n_points, n_axes = points.shape
    nearness, roots = np.empty((len(low), n_points)), np.empty(n_points)
    columns = np.empty((n_axes, n_points))
    for point in range(n_points):
        for axis in range(n_axes):
            columns[axis, point] = points[point, axis]
    # Each step is a pass over the points, so that it compiles to vector instructions.
    for box in range(len(low)):
        row = nearness[box]
        for point in range(n_points):
            row[point] = 0.0
        for axis in range(n_axes):
            start, stop, values = low[box, axis], high[box, axis], columns[axis]
            for point in range(n_points):
                row[point] += max(start - values[point], values[point] - stop, 0.0) ** 2
        for point in range(n_points):
            row[point] = roots[point] = 1 / math.sqrt(1 + row[point] / (_KERNEL_DF * scale**2))
        for _ in range(_KERNEL_DF + n_axes - 1):
            for point in range(n_points):
                row[point] *= roots[point]
    return nearness
