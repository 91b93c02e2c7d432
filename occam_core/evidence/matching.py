"""The one prior that the user sets, on Erdős–Rényi's p, and the priors matched to it."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import betaincinv, digamma, polygamma

from occam_core.errors import InputError

PRIOR_LIMITS = (1e-4, 1e9)


def check_prior(prior: Any) -> tuple[float, float]:
    """Return the two parameters of a Beta prior as floats."""
    low, high = PRIOR_LIMITS
    values = list(prior) if isinstance(prior, tuple | list | np.ndarray) else []
    if len(values) != 2 or not all(isinstance(v, Real) and low <= float(v) <= high for v in values):
        raise InputError(
            f"The prior must be the two parameters of a Beta distribution, each from {low:g} to "
            f"{high:,.0f}, not {prior!r}. (1, 1) makes every density equally probable."
        )
    return float(values[0]), float(values[1])


@lru_cache(maxsize=64)
def position_prior(prior: tuple[float, float]) -> tuple[float, float]:
    """The Beta distribution nearest to that of √p: it matches E ln √p and E ln(1 − √p)."""
    a, b = prior
    if b == 1:
        return 2 * a, 1.0
    # ln(1 − √p) = ln(1 − p) − ln(1 + √p), and the last term is bounded, so it is easy to average.
    nodes, weights = np.polynomial.legendre.leggauss(200)
    bounded = weights @ np.log1p(np.sqrt(betaincinv(a, b, (nodes + 1) / 2))) / 2
    target = np.array([(digamma(a) - digamma(a + b)) / 2, digamma(b) - digamma(a + b) - bounded])
    shapes = np.array([a, min(b, np.sqrt(b * (a + b)))]) / 4
    for _ in range(200):
        gap = digamma(shapes) - digamma(shapes.sum()) - target
        slope = np.diag(polygamma(1, shapes)) - polygamma(1, shapes.sum())
        step = np.linalg.solve(slope, gap)
        shapes = np.maximum(shapes - step, shapes / 2)
        if np.abs(step / shapes).max() < 1e-9:
            break
    return float(shapes[0]), float(shapes[1])
