"""The block model whose edge probabilities share a Beta prior of unknown mean and strength.

The Beta's parameters are s / (1 − μ) and 1 + s / μ. Its mean is about μ, which has Erdős–Rényi's
prior, and 1 / s ~ Gamma(3, rate 4.5) is about the variance of logit p between pairs of blocks. That
is as broad for a sparse graph as for a dense one. The added 1 and the thin tail at small s keep the
prior on the overall density near Erdős–Rényi's: without them, any labels would win on a complete
or an empty graph. The thin tail at large s keeps the family from being Erdős–Rényi in disguise.
"""

import math
from functools import partial

import numpy as np
from scipy.special import betaln, log_expit

from occam_core.evidence.families.closed import log_likelihood
from occam_core.evidence.integrate import Integral, find_peak, quadrature
from occam_core.evidence.problem import Chances, Fit, Problem
from occam_core.kernel import kernel

_VARIANCE_SHAPE, _VARIANCE_RATE = 3.0, 4.5


def fit_pooled(problem: Problem, labels: np.ndarray) -> Fit:
    counts = problem.counts(labels)
    edges, pairs = counts.by_cell()
    integral = _integrate(edges, pairs, problem.prior, problem.rough)
    a, b = shapes(integral.points.mean(axis=0))
    fit = log_likelihood(edges, pairs, (a + edges) / (a + b + pairs))
    draw = partial(_draw, integral.points, edges, pairs, counts.numbers)
    return Fit(integral.log_value, integral.error, "estimate", fit, draw)


def shapes(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The Beta's parameters at points (logit μ, ln s)."""
    log_odds, log_precision = points.T
    a = np.exp(log_precision - log_expit(-log_odds))
    return a, 1 + a * np.exp(-log_odds)


def log_hyperprior(points: np.ndarray, prior: tuple[float, float]) -> np.ndarray:
    """The log prior density at points (logit μ, ln s)."""
    (a, b), (log_odds, log_precision) = prior, points.T
    mean = a * log_expit(log_odds) + b * log_expit(-log_odds) - betaln(a, b)
    scaled = np.minimum(math.log(_VARIANCE_RATE) - log_precision, 300)
    return mean + _VARIANCE_SHAPE * scaled - np.exp(scaled) - math.lgamma(_VARIANCE_SHAPE)


def _integrate(
    edges: np.ndarray, pairs: np.ndarray, prior: tuple[float, float], rough: bool
) -> Integral:
    # Small blocks repeat the same few counts, so each distinct count is computed once.
    tallies = [np.unique(part, return_counts=True) for part in (edges, pairs - edges, pairs)]

    def log_density(points: np.ndarray) -> np.ndarray:
        a, b = shapes(points.clip(-200, 200))
        present, absent, total = map(_log_rising, (a, b, a + b), *zip(*tallies, strict=True))
        return present + absent - total + log_hyperprior(points, prior)

    log_odds = np.log((edges.sum() + prior[0]) / ((pairs - edges).sum() + prior[1]))
    peak = find_peak(log_density, np.array([log_odds, 0.0]))
    return quadrature(log_density, *peak, tolerance=0.5 if rough else 0.005)


@kernel
def _log_rising(starts: np.ndarray, counts: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """For each start, Σ repeats × ln Γ(start + count) / Γ(start)."""
    totals = np.zeros(len(starts))
    for i, start in enumerate(starts):
        base = math.lgamma(start)
        for j, count in enumerate(counts):
            if start < 1e6:
                term = math.lgamma(start + count) - base
            else:  # Stirling's series, since the difference of huge log-gammas is all rounding.
                term = (start - 0.5) * math.log1p(count / start)
                term += count * (math.log(start + count) - 1.0)
            totals[i] += repeats[j] * term
    return totals


def _draw(
    points: np.ndarray,
    edges: np.ndarray,
    pairs: np.ndarray,
    numbers: np.ndarray,
    random: np.random.Generator,
) -> Chances:
    a, b = shapes(random.choice(points))
    return Chances(random.beta(a + edges, b + pairs - edges)[numbers])
