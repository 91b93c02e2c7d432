"""Evidence and flexibility of an exponential family with its conjugate prior.

This is section 2 of Wang, Pisano and Priebe (arXiv 2305.06465). An observation is a row of k
independent values, with density h(x) exp(⟨θ, x⟩ − A(θ)). The prior is H(τ, m) exp(⟨τ, θ⟩ − m A(θ)):
as if m earlier observations had summed to τ. A nested model sets θ = Mᵀη.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit, gammaln, logit

from occam_core.errors import InputError, look_up
from occam_core.evidence.integrate import find_peak, quadrature
from occam_core.results import format_table, plain

Elementwise = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class ExponentialFamily:
    """For one value: ln h (−∞ where x is impossible), A, the inverse of A′, A″ and −ln H(τ, m)."""

    log_base: Elementwise
    log_partition: Elementwise
    canonical: Elementwise
    variance: Elementwise
    log_integral: Callable[[np.ndarray, np.ndarray], np.ndarray]


EXPONENTIAL_FAMILIES = {
    "bernoulli": ExponentialFamily(
        lambda x: np.log((x == 0) | (x == 1), dtype=float),
        lambda theta: np.logaddexp(0, theta),
        logit,
        lambda theta: expit(theta) * expit(-theta),
        lambda total, size: betaln(total, size - total),
    ),
    "poisson": ExponentialFamily(
        lambda x: np.log(x == np.floor(x), dtype=float) - gammaln(x + 1),
        np.exp,
        np.log,
        np.exp,
        lambda total, size: gammaln(total) - total * np.log(size),
    ),
    "normal": ExponentialFamily(
        lambda x: -(x**2 + math.log(2 * math.pi)) / 2,
        lambda theta: theta**2 / 2,
        lambda mean: mean,
        np.ones_like,
        lambda total, size: (total**2 / size + np.log(2 * math.pi / size)) / 2,
    ),
}


@dataclass(frozen=True)
class ConjugatePrior:
    """`total` is τ, with one value for each parameter, and `size` is m."""

    total: tuple[float, ...]
    size: float

    def to_nested(self, nesting: ArrayLike) -> "ConjugatePrior":
        """The nearest prior of the model θ = Mᵀη: (Mτ, m), by the paper's Theorem 2.2."""
        matrix = _nesting(nesting, n_columns=len(self.total))
        return ConjugatePrior(tuple((matrix @ self.total).tolist()), self.size)

    def to_full(self, nesting: ArrayLike) -> "ConjugatePrior":
        """The full model's prior (M⁺τ, m), which has this one as its nearest.

        Of all that do, it is the nearest in turn when M ties parameters together, as Erdős–Rényi
        does within independent edges. For a general M it need not be.
        """
        matrix = _nesting(nesting, n_rows=len(self.total))
        return ConjugatePrior(tuple((np.linalg.pinv(matrix) @ self.total).tolist()), self.size)


@dataclass(frozen=True)
class ConjugateEvidence:
    """ln E = fit − flexibility, at the posterior mode, and three approximations to ln E."""

    mode: tuple[float, ...]
    log_evidence: float
    fit: float
    flexibility: float
    bic: float
    prior_corrected_bic: float
    kashyap: float

    def to_dict(self) -> dict[str, Any]:
        return plain(self)

    def __str__(self) -> str:
        rows = [(name, f"{value:,.3f}") for name, value in vars(self).items() if name != "mode"]
        return format_table(["Quantity", "Nats"], rows)


def conjugate_evidence(
    family: str, data: ArrayLike, prior: ConjugatePrior, *, nesting: ArrayLike | None = None
) -> ConjugateEvidence:
    """The evidence of n observations, and its split into fit and flexibility.

    Parameters
    ----------
    family
        "bernoulli", "poisson", or "normal" with unit variance.
    data
        An n × k array, or n values when k is 1.
    prior
        On the model's own parameters: θ, or η when there is a nesting.
    nesting
        The ℓ × k matrix M. One that only ties parameters together (a single 1 in each column) has
        a closed form. Any other is integrated numerically, for ℓ up to 3.

    Examples
    --------
    >>> result = conjugate_evidence("bernoulli", [1, 0, 0], ConjugatePrior((1,), 2))
    >>> round(math.exp(-result.log_evidence))
    12
    """
    law = look_up(EXPONENTIAL_FAMILIES, family, "exponential family")
    if not isinstance(prior, ConjugatePrior):
        raise InputError(f"The prior must be a ConjugatePrior(total, size), not {prior!r}.")
    values = _numbers(data, "The data")
    values = values.reshape(len(values), -1)
    (n, k), total = values.shape, _numbers(prior.total, "The prior's total")
    matrix = None if nesting is None else _nesting(nesting, len(total), k)
    if matrix is None and len(total) != k:
        raise InputError(
            f"The prior has {len(total)} values for {k} parameters. Give one for each."
        )
    seen = values.sum(axis=0) if matrix is None else matrix @ values.sum(axis=0)
    with np.errstate(all="ignore"):
        log_base = law.log_base(values).sum()
        before = _normalise(law, matrix, total, prior.size)[0]
    if not np.isfinite(log_base):
        raise InputError(f"The data hold a value that a {family} variable cannot take. Check them.")
    if not np.isfinite(before):
        raise InputError(
            f"The prior needs a size above 0, and total / size a possible {family} mean."
        )
    after, mode = _normalise(law, matrix, total + seen, prior.size + n)
    theta = mode if matrix is None else mode @ matrix
    partition, variances = law.log_partition(theta).sum(), law.variance(theta) / (2 * math.pi)
    volume = (
        np.log(variances).sum()
        if matrix is None
        else np.linalg.slogdet(matrix * variances @ matrix.T)[1]
    )
    log_evidence, fit = log_base + after - before, log_base + mode @ seen - n * partition
    bic = fit - len(mode) / 2 * math.log(n)
    corrected = bic + mode @ total - prior.size * partition - before
    figures = (log_evidence, fit, fit - log_evidence, bic, corrected, corrected - volume / 2)
    return ConjugateEvidence(tuple(mode.tolist()), *map(float, figures))


def _normalise(
    law: ExponentialFamily, matrix: np.ndarray | None, total: np.ndarray, size: float
) -> tuple[float, np.ndarray]:
    """ln ∫ exp(⟨total, η⟩ − size × A(Mᵀη)) dη, NaN if it diverges, and the integrand's mode."""
    if matrix is None or (np.isin(matrix, (0, 1)).all() and (matrix.sum(axis=0) == 1).all()):
        sizes = size * (np.ones(len(total)) if matrix is None else matrix.sum(axis=1))
        mode = law.canonical(total / sizes)
        is_proper = size > 0 and np.isfinite(mode).all()
        return law.log_integral(total, sizes).sum() if is_proper else math.nan, mode
    if len(matrix) > 3:
        raise InputError("A nesting that does more than tie parameters may have at most 3 rows.")

    def log_density(points: np.ndarray) -> np.ndarray:
        return points @ total - size * law.log_partition(points @ matrix).sum(axis=1)

    with np.errstate(over="ignore"):
        mode, covariance = find_peak(log_density, np.zeros(len(total)))
        integral = quadrature(log_density, mode, covariance, tolerance=1e-4)
    return integral.log_value if integral.error < 0.01 else math.nan, mode


def _numbers(values: ArrayLike, what: str) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size:
        raise InputError(f"{what} must be a list or a table of numbers, and not empty.")
    return array.astype(float)


def _nesting(
    values: ArrayLike, n_rows: int | None = None, n_columns: int | None = None
) -> np.ndarray:
    matrix = np.atleast_2d(_numbers(values, "The nesting"))
    fits = matrix.shape == (n_rows or len(matrix), n_columns or matrix.shape[1])
    if not fits or not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix) < len(matrix):
        raise InputError(
            "The nesting needs an independent row for each nested parameter, and a column for each "
            f"full one; this one is {matrix.shape[0]} × {matrix.shape[1]}."
        )
    return matrix
