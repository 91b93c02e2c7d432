"""Integrals of a density over a few unbounded parameters, given as a function of many points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np
from scipy.special import gammaincinv, gammaln, ndtri

from occam_core.kernel import kernel

LogDensity = Callable[[np.ndarray], np.ndarray]

N_KEPT = 1000
_N_REPEATS = 8
# The quadrature's axis is z = 1.5 sinh(u / 1.5), out to 33 standard deviations: posteriors in logit
# space have exponential tails.
_BEND, _REACH = 1.5, 5.7


@dataclass(frozen=True, eq=False)
class Integral:
    """The log of an integral, its error, and equally weighted points from the density."""

    log_value: float
    error: float
    points: np.ndarray


def log_sum(terms: np.ndarray) -> np.ndarray:
    """ln Σ exp, over the last axis. SciPy's takes longer than a whole small integral."""
    top = terms.max(axis=-1)
    return top + np.log(np.exp(terms - top[..., None]).sum(axis=-1))


def find_peak(log_density: LogDensity, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mode and the covariance there, by Newton's method with finite differences."""
    size = len(start)
    stencil, to_terms = _stencil(size)
    lengths = 0.5 ** np.arange(12)[:, None]
    mode, axes = start, np.eye(size) * 0.1
    for _ in range(60):
        values = log_density(mode + 0.2 * stencil @ axes.T)
        terms = to_terms @ (values - values[len(values) // 2])
        slope, bend = terms[:size] / 0.2, terms[size:].reshape(size, size) / 0.2**2
        curvatures, directions = np.linalg.eigh(-bend)
        whiten = directions / np.sqrt(np.maximum(np.abs(curvatures), 0.1))
        axes, slope = axes @ whiten, slope @ whiten
        if slope @ slope < 1e-3 and np.abs(curvatures - 1).max() < 0.5:
            break
        step = axes @ slope
        trials = mode + lengths * step / max(1.0, np.abs(step).max() / 3)
        mode = trials[log_density(trials).argmax()]
    return mode, axes @ axes.T


@cache
def _stencil(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The points {−1, 0, 1}^size, and the map from values there to a gradient and a Hessian."""
    points = np.array(list(product((-1.0, 0.0, 1.0), repeat=size)))
    squares = (points[:, :, None] * points[:, None, :]).reshape(len(points), -1) / 2
    return points, np.linalg.pinv(np.column_stack([np.ones(len(points)), points, squares]))[1:]


def quadrature(
    log_density: LogDensity, mode: np.ndarray, covariance: np.ndarray, *, tolerance: float = 0.005
) -> Integral:
    """The sinh-trapezoid rule, for up to three parameters.

    The grid is refined until dropping every second point changes the log of the integral by less
    than `tolerance`. That change is the stated error, and is far above the true one.
    """
    root = np.linalg.cholesky(covariance)
    for n_points in (13, 25, 49, 97)[0 if tolerance > 0.1 else 1 : 3 if len(mode) == 3 else 4]:
        grid, points, log_weights, coarse = _sinh_grid(len(mode), n_points)
        terms = log_density(mode + points @ root.T) + log_weights
        total = log_sum(terms)
        error = abs(total - log_sum(terms[coarse]) - len(mode) * np.log(2))
        if error < tolerance:
            break
    kept = grid[resample(terms, N_KEPT)] + _jitter(len(mode)) * 2 * _REACH / (n_points - 1)
    points = mode + _BEND * np.sinh(kept / _BEND) @ root.T
    return Integral(float(total + np.log(root.diagonal()).sum()), float(error), points)


@cache
def _sinh_grid(size: int, n_points: int) -> tuple[np.ndarray, ...]:
    steps = np.indices((n_points,) * size).reshape(size, -1).T
    spacing = 2 * _REACH / (n_points - 1)
    grid = steps * spacing - _REACH
    log_weights = np.log(spacing * np.cosh(grid / _BEND)).sum(axis=1)
    coarse = np.flatnonzero((steps % 2 == 0).all(axis=1))
    return grid, _BEND * np.sinh(grid / _BEND), log_weights, coarse


@cache
def _jitter(size: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(-0.5, 0.5, (N_KEPT, size))


def resample(log_weights: np.ndarray, count: int) -> np.ndarray:
    """Indices in proportion to the weights, at evenly spaced quantiles."""
    return pick_evenly(np.exp(log_weights - log_weights.max()), count, 0.5)


@kernel
def pick_evenly(weights: np.ndarray, count: int, offset: float) -> np.ndarray:
    """Systematic resampling: indices at the quantiles (offset + 0, 1, …) / count of the weights."""
    picks, whole = np.zeros(count, np.int64), 0.0
    for weight in weights:
        whole += weight
    index, passed = 0, weights[0]
    for pick in range(count):
        while passed < (pick + offset) * (whole / count) and index < len(weights) - 1:
            index += 1
            passed += weights[index]
        picks[pick] = index
    return picks


def student_points(
    covariance: np.ndarray, freedom: float, count: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Quasi-random points from a Student-t about zero, and its log density at each."""
    root = np.linalg.cholesky(covariance)
    points, log_density = _standard_student(len(root), freedom, count, seed)
    return points @ root.T, log_density - np.log(root.diagonal()).sum()


@lru_cache(maxsize=8)
def _standard_student(
    size: int, freedom: float, count: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    from scipy.stats import qmc

    # Independent random shifts of one net make independent estimates, whose spread is the error.
    random = np.random.default_rng(seed)
    net = qmc.Sobol(size + 1, rng=random).random(count // _N_REPEATS)
    cube = (net + random.random((_N_REPEATS, 1, size + 1))).reshape(count, -1) % 1
    scale = np.sqrt(freedom / 2 / gammaincinv(freedom / 2, cube[:, :1]))
    points = ndtri(cube[:, 1:]) * scale
    power = (freedom + size) / 2
    constant = gammaln(power) - gammaln(freedom / 2) - size / 2 * np.log(freedom * np.pi)
    return points, constant - power * np.log1p((points**2).sum(axis=1) / freedom)


def importance(points: np.ndarray, log_weights: np.ndarray) -> Integral:
    """The importance-sampling estimate from `student_points`, or from a map of them."""
    repeats = log_sum(log_weights.reshape(_N_REPEATS, -1)) - np.log(len(points) / _N_REPEATS)
    return Integral(*pool_repeats(repeats), points[resample(log_weights, N_KEPT)])


def pool_repeats(log_values: np.ndarray) -> tuple[float, float]:
    """The log of the mean of independent estimates, and its jackknife standard error."""
    count = len(log_values)
    without_one = log_sum(np.where(np.eye(count, dtype=bool), -np.inf, log_values))
    return float(log_sum(log_values) - np.log(count)), float(without_one.std() * np.sqrt(count - 1))
