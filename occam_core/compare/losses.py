"""The cost of a simulated feature value, given the observed one.

Every loss includes that of a small miss on the feature's own scale. Without it, two models that
nearly always match a feature would be ranked by a ratio of two numbers near zero.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_SMALL_MISS = 0.1
_TOLERANCE = 0.25


@dataclass(frozen=True, eq=False)
class Target:
    """One feature's observed range (or value), its sorted pooled draws, and its step, or 0."""

    low: float
    high: float
    pooled: np.ndarray
    step: float

    def miss(self, values: np.ndarray) -> np.ndarray:
        """How far each value is from the observed range."""
        return np.abs(values - np.clip(values, self.low, self.high))

    def margin(self, share: float) -> float:
        """A share of the pooled spread, and at least half a step."""
        return max(share * float(self.pooled.std()), self.step / 2, 1e-9)


def quadratic(values: np.ndarray, target: Target) -> np.ndarray:
    return target.miss(values) ** 2 + target.margin(_SMALL_MISS) ** 2


def absolute(values: np.ndarray, target: Target) -> np.ndarray:
    return target.miss(values) + target.margin(_SMALL_MISS)


def zero_one(values: np.ndarray, target: Target) -> np.ndarray:
    return (target.miss(values) > target.margin(_TOLERANCE)) + _SMALL_MISS


def intrinsic(values: np.ndarray, target: Target) -> np.ndarray:
    pooled = target.pooled
    low, high = mid_ranks(pooled, np.array([target.low, target.high]))
    ranks = mid_ranks(pooled, pooled)
    # On this scale a step leads to the nearest value that is not the observed one.
    others = ranks[(pooled < target.low) | (pooled > target.high)]
    step = np.abs(others - np.clip(others, low, high)).min() if len(others) else 1.0
    return quadratic(mid_ranks(pooled, values), Target(low, high, ranks, step))


def mid_ranks(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The share of `ordered` that lies below each value, counting ties as half."""
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2 / len(ordered)


@dataclass(frozen=True)
class Loss:
    """A loss's name and meaning for people, and its value for each simulated graph."""

    label: str
    explanation: str
    compute: Callable[[np.ndarray, Target], np.ndarray]


LOSSES = {
    "quadratic": Loss("Quadratic", "A miss twice as large costs four times as much.", quadratic),
    "absolute": Loss("Absolute", "A miss twice as large costs twice as much.", absolute),
    "zero_one": Loss(
        "0–1", "Every miss of more than a quarter of the feature's spread costs the same.", zero_one
    ),
    "intrinsic": Loss(
        "Intrinsic", "Quadratic, on ranks, so the feature's units do not matter.", intrinsic
    ),
}
