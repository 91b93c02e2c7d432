"""The power-law exponent of the degrees' upper tail (Clauset, Shalizi and Newman, 2009)."""

import math
from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.structure import degree
from occam_core.kernel import kernel

# Past this a tail is no power law, and with equal degrees the likelihood has no maximum at all.
STEEPEST = 20.0
_FEWEST_IN_TAIL = 10
# B(2j) / (2j)!, for the Euler–Maclaurin formula.
_BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)


def tail_exponent(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The maximum-likelihood exponent of a discrete power law, over the tail that it fits best.

    A tail is the nodes at or above some degree: at least ten nodes (or all that have an edge), of
    at least two different degrees. The best has the least Kolmogorov–Smirnov distance from its
    fit. The exponent is at most `STEEPEST`, which is also the value where there is no such tail.
    """
    return {"tail_exponent": _tail_exponents(batch.indptr)}


@kernel
def _tail_exponents(indptr: np.ndarray) -> np.ndarray:
    n = indptr.shape[1] - 1
    exponents = np.empty(len(indptr))
    counts, degrees, at_least = np.zeros(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    for g in range(len(indptr)):
        ptr, top = indptr[g], 0
        for node in range(n):
            counts[degree(ptr, node)] += 1
            top = max(top, degree(ptr, node))
        linked, counts[0] = n - counts[0], 0
        exponents[g], least = STEEPEST, math.inf
        distinct = size = 0
        log_sum = 0.0
        for lowest in range(top, 0, -1):
            if counts[lowest] == 0:
                continue
            size += counts[lowest]
            log_sum += counts[lowest] * math.log(lowest)
            degrees[distinct], at_least[distinct], counts[lowest] = lowest, size, 0
            distinct += 1
            if distinct < 2 or size < min(_FEWEST_IN_TAIL, linked):
                continue
            exponent = _most_likely(lowest, log_sum / size - math.log(lowest))
            whole, distance = _zeta(exponent, lowest)[0], 0.0
            for place in range(distinct - 2, -1, -1):
                k = degrees[place]
                fitted = (lowest / k) ** exponent * _zeta(exponent, k)[0] / whole
                distance = max(distance, abs(fitted - at_least[place] / size))
                if distance > least:
                    break
            if distance <= least:
                exponents[g], least = exponent, distance
    return exponents


@kernel
def _most_likely(lowest: int, mean_log: float) -> float:
    """The exponent at which ln(degree / lowest) has the mean `mean_log`, by the secant method.

    It starts from the continuous law's answer.
    """
    exponent = min(1 + 1 / (mean_log + math.log(lowest / (lowest - 0.5))), STEEPEST)
    previous = previous_miss = 0.0
    for step in range(50):
        value, weighted = _zeta(exponent, lowest)
        miss = math.log(weighted / (value * mean_log))
        slope = (miss - previous_miss) / (exponent - previous) if step else -1 / (exponent - 1)
        previous, previous_miss = exponent, miss
        exponent = min(max(exponent - miss / slope, (1 + exponent) / 2), STEEPEST)
        if abs(exponent - previous) < 1e-9:
            break
    return exponent


@kernel
def _zeta(s: float, lowest: int) -> tuple[float, float]:
    """Σ (k / lowest)^−s over k from `lowest` up, and the same sum weighted by ln(k / lowest)."""
    value = weighted = log = 0.0
    k, term = lowest, 1.0
    while k < s + 6:
        value += term
        weighted += term * log
        k += 1
        log = math.log(k / lowest)
        term = math.exp(-s * log)
    rest, derivative = k / (s - 1) + 0.5, -k / (s - 1) ** 2
    rising, rising_derivative, order = s / k, 1 / k, s
    for coefficient in _BERNOULLI:
        rest += coefficient * rising
        derivative += coefficient * rising_derivative
        factor = (order + 1) * (order + 2) / k**2
        rising_derivative = rising_derivative * factor + rising * (2 * order + 3) / k**2
        rising *= factor
        order += 2
    return value + term * rest, weighted + term * (rest * log - derivative)
