"""The rank-1 block model: p = x_k x_l, integrated over t = logit x.

In logit space the mode is never on the boundary, where a Laplace approximation in x fails.
"""

import math
from functools import partial

import numpy as np
from scipy.special import betaincinv, betaln, expit, ndtr

from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.integrate import Integral, importance, quadrature, student_points
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Chances, Fit, Problem
from occam_core.evidence.vectors import WIDTH, floats, larger, log, read
from occam_core.features.lanes import load, padded, total
from occam_core.kernel import kernel

_KNOTS = np.linspace(-4.5, 4.5, 46)


def fit_rank1(problem: Problem, labels: np.ndarray) -> Fit:
    counts = problem.counts(labels)
    mode, integral = _integrate(counts, problem.prior, problem.seed, problem.rough)
    degrees, absent = rank1_terms(counts)
    fit = log_kernel(mode[None], degrees, 0.0, absent).item()
    return Fit(integral.log_value, integral.error, "estimate", fit, partial(_draw, integral.points))


def rank1_evidence(counts: BlockCounts, prior: tuple[float, float]) -> float:
    """The log evidence, given the counts."""
    return _integrate(counts, prior, seed=0, rough=True)[1].log_value


def rank1_terms(counts: BlockCounts) -> tuple[np.ndarray, np.ndarray]:
    """The likelihood's powers: each block's total degree, and each two blocks' absent edges."""
    return counts.edges.sum(axis=0) + counts.edges.diagonal(), counts.pairs - counts.edges


def _integrate(
    counts: BlockCounts, prior: tuple[float, float], seed: int, rough: bool
) -> tuple[np.ndarray, Integral]:
    a, b = position_prior(prior)
    degrees, absent = rank1_terms(counts)
    powers, constant = degrees + a, counts.n_blocks * betaln(a, b)

    def log_density(points: np.ndarray) -> np.ndarray:
        return log_kernel(points, powers, b, absent) - constant

    mode, curvature = find_mode(powers, b, absent)
    covariance = np.linalg.inv(curvature)
    if counts.n_blocks <= (2 if rough else 3):
        return mode, quadrature(log_density, mode, covariance)
    points, log_proposal = _skewed_points(mode, covariance, 512 if rough else 4096, seed)
    return mode, importance(points, log_density(points) - log_proposal)


def find_mode(powers: np.ndarray, b: float, absent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where `log_kernel` peaks, and minus its Hessian there, both in logit space.

    The function is concave in ln x, so Newton's method with that curvature always climbs.
    """
    both = absent + np.diag(absent.diagonal())
    totals = both.sum(axis=0) + powers + b
    x = (powers / totals / np.sqrt(powers.sum() / totals.sum())).clip(max=powers / (powers + b))
    mode = np.log(x / (1 - x))
    lengths = 0.5 ** np.arange(10)[:, None]
    for _ in range(100):
        x, rest = expit(mode), expit(-mode)
        gap = rest[:, None] + np.outer(x, rest)
        pull = both * np.outer(x * rest, x) / gap
        slope = powers * rest - b * x - pull.sum(axis=1)
        curvature = pull * rest / gap + np.diag((pull / gap).sum(axis=1) * rest + b * x)
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 1e-8:
            break
        trials = mode + lengths * step / max(1.0, np.abs(step).max() / 3)
        mode = trials[log_kernel(trials, powers, b, absent).argmax()]
    return mode, curvature


def _skewed_points(
    mode: np.ndarray, covariance: np.ndarray, count: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Student-t points bent so that each x is about Beta, and their log density.

    A block with few edges has a skewed posterior, and without the bend the weights of many such
    blocks multiply into noise. It is piecewise linear, so its Jacobian is exact.
    """
    spread = np.sqrt(covariance.diagonal())
    a, b = 1 / (spread**2 * expit(-mode)), 1 / (spread**2 * expit(mode))
    with np.errstate(divide="ignore"):
        levels = ndtr(_KNOTS)[:, None]
        bent = np.log(betaincinv(a, b, levels)) - np.log(betaincinv(b, a, levels[::-1]))
    is_usable = np.isfinite(bent).all(axis=0) & (np.minimum(a, b) > 0.05)
    bent = np.where(is_usable, bent, mode + 2 * spread * _KNOTS[:, None])
    correlation = covariance / np.outer(spread, spread)
    points, log_density = student_points(correlation, 4.0 + 2 * len(mode), count, seed)
    width = _KNOTS[1] - _KNOTS[0]
    piece = ((points - _KNOTS[0]) / width).astype(int).clip(0, len(_KNOTS) - 2)
    blocks = np.arange(len(mode))
    slopes = (np.diff(bent, axis=0) / width)[piece, blocks]
    points = bent[piece, blocks] + slopes * (points - _KNOTS[piece])
    return points, log_density - np.log(slopes).sum(axis=1)


@kernel
def log_kernel(points: np.ndarray, powers: np.ndarray, b: float, absent: np.ndarray) -> np.ndarray:
    """ln Π x_k^powers[k] (1 − x_k)^b Π (1 − x_k x_l)^absent[k, l] at each row of logits. O(K²)."""
    n_points, n_blocks = points.shape
    width = padded(n_blocks, WIDTH)
    values, lower = np.zeros(n_points), np.zeros((n_blocks, width))
    x, rest = np.zeros(n_blocks), np.zeros(width)
    for k in range(n_blocks):
        for other in range(k + 1):
            lower[k, other] = absent[k, other]
    for point in range(n_points):
        value, lanes = 0.0, floats(0.0)
        for k in range(n_blocks):
            t = points[point, k]
            small = math.exp(-abs(t))
            x[k] = (1.0 if t > 0 else small) / (1.0 + small)
            rest[k] = (small if t > 0 else 1.0) / (1.0 + small)
            value += powers[k] * min(t, 0.0) - b * max(t, 0.0) - (powers[k] + b) * math.log1p(small)
        for k in range(n_blocks):
            for at in range(0, k + 1, WIDTH):
                gaps = larger(rest[k] + x[k] * load(rest, at, WIDTH), 1e-307)
                lanes += read(lower, k, at) * log(gaps)
        values[point] = value + total(lanes)
    return values


def _draw(points: np.ndarray, random: np.random.Generator) -> Chances:
    x = expit(random.choice(points))
    return Chances(np.outer(x, x))
