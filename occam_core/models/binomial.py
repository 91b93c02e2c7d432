"""How many edges fall in each of several sets of pairs, with the total free or fixed."""

import math

import numpy as np

from occam_core.kernel import kernel
from occam_core.streams import bits_at, uniform_at


@kernel
def binomial(key: np.uint64, trials: int, probability: float) -> int:
    """One binomial draw in constant time."""
    p = min(probability, 1 - probability)
    if trials == 0 or p <= 0:
        count = 0
    elif trials * p < 10:
        count = _by_inversion(key, trials, p)
    else:
        count = _by_rejection(key, trials, p)
    return trials - count if probability > 0.5 else count


@kernel
def _by_inversion(key: np.uint64, trials: int, p: float) -> int:
    mass = math.exp(trials * math.log1p(-p))
    left, odds, count = uniform_at(key, 0) - mass, p / (1 - p), 0
    while left > 0 and mass > 0 and count < trials:
        mass *= odds * (trials - count) / (count + 1)
        left -= mass
        count += 1
    return count


@kernel
def _by_rejection(key: np.uint64, trials: int, p: float) -> int:
    """Hörmann's transformed rejection with a squeeze (BTRS, 1993)."""
    spread = math.sqrt(trials * p * (1 - p))
    b = 1.15 + 2.53 * spread
    a = -0.0873 + 0.0248 * b + 0.01 * p
    position = np.int64(0)
    while True:
        u, v = uniform_at(key, position) - 0.5, uniform_at(key, position + 1)
        position += 2
        margin = 0.5 - abs(u)
        count = math.floor((2 * a / margin + b) * u + trials * p + 0.5)
        if count < 0 or count > trials:
            continue
        if margin >= 0.07 and v <= 0.92 - 4.2 / b:
            return count
        hat = (2.83 + 5.1 / b) * spread / (a / (margin * margin) + b)
        if math.log(v * hat) <= _log_share_of_mode(count, trials, p):
            return count


@kernel
def _log_share_of_mode(count: int, trials: int, p: float) -> float:
    mode = min(math.floor((trials + 1) * p), trials)
    if count == mode:
        return 0.0
    return (
        (math.lgamma(mode + 1.0) - math.lgamma(count + 1.0))
        + (math.lgamma(trials - mode + 1.0) - math.lgamma(trials - count + 1.0))
        + (count - mode) * math.log(p / (1 - p))
    )


@kernel
def count_edges(
    keys: np.ndarray,
    offsets: np.ndarray,
    pairs: np.ndarray,
    probabilities: np.ndarray,
    totals: np.ndarray,
) -> np.ndarray:
    """Independent binomial counts for the sets `offsets[g] : offsets[g + 1]` of each graph g.

    Where `totals[g]` is not negative they are conditioned on that sum, which must be near their
    mean. The most variable set takes what the others leave, and the draw is accepted by that
    count's probability against its mode's: exact, in about √sets attempts.
    """
    counts = np.empty(len(pairs), np.int64)
    for graph in range(len(keys)):
        first, last, key = offsets[graph], offsets[graph + 1], keys[graph]
        pivot, widest = -1, -1.0
        if totals[graph] >= 0:
            for tile in range(first, last):
                variance = pairs[tile] * probabilities[tile] * (1 - probabilities[tile])
                if variance > widest:
                    pivot, widest = tile, variance
        position = np.int64(0)
        while True:
            left = totals[graph]
            for tile in range(first, last):
                position += 1
                if tile != pivot:
                    counts[tile] = binomial(
                        bits_at(key, position), pairs[tile], probabilities[tile]
                    )
                    left -= counts[tile]
            if pivot < 0:
                break
            counts[pivot] = left
            position += 1
            if 0 <= left <= pairs[pivot]:
                share = _log_share_of_mode(left, pairs[pivot], probabilities[pivot])
                if share >= 0 or math.log(uniform_at(key, position)) <= share:
                    break
    return counts
