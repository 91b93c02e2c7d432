"""Probabilities by counting draws, and their ratios, each with a 95% interval."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import betaincinv

from occam_core.results import format_factor, plain

_TAIL = 0.025


@dataclass(frozen=True)
class Share:
    """`hits` of `draws` fell in a range."""

    hits: int
    draws: int

    @classmethod
    def of(cls, inside: np.ndarray) -> Share:
        return cls(int(np.count_nonzero(inside)), len(inside))

    @property
    def value(self) -> float:
        return self.hits / self.draws

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's exact interval."""
        hits, misses = self.hits, self.draws - self.hits
        low = betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
        high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0
        return float(low), float(high)

    @property
    def headline(self) -> str:
        """The probability; or a bound, when no draw or every draw was in range."""
        low, high = self.interval
        if self.hits == 0:
            return f"under 1 in {math.floor(1 / high):,}"
        if self.hits == self.draws:
            return f"over {math.floor(1000 * low) / 10:g}%"
        return _percent(self.value)

    def __str__(self) -> str:
        if self.hits in (0, self.draws):
            return self.headline
        low, high = map(_percent, self.interval)
        return f"{self.headline} ({low} to {high})"

    def to_dict(self) -> dict[str, Any]:
        """`probability` is None when no draw was in range: only the bound `high` is known."""
        low, high = self.interval
        probability = self.value if self.hits else None
        return {"probability": probability, "low": low, "high": high} | plain(self)


def _percent(share: float) -> str:
    """To a tenth of a percent, or as finely as it takes not to read as 0% or 100%."""
    decimals = max(1, -math.floor(math.log10(100 * min(share, 1 - share))))
    return f"{share:.{decimals}%}"


@dataclass(frozen=True)
class RangeFactor:
    """A Bayes factor for `favoured` over `over`, in natural logs.

    When `over` has no draw in range, `kind` is "lower_bound" and only `log_low` is known. When
    neither has, it is "unknown".
    """

    favoured: str
    over: str
    kind: Literal["estimate", "lower_bound", "unknown"]
    log_factor: float | None = None
    log_low: float | None = None
    log_high: float | None = None

    @property
    def is_clear(self) -> bool:
        """Whether the draws rule out a factor of 1, and it is 3 or more: worth a mention."""
        if self.log_low is None:
            return False
        return self.log_low > 0 and (self.log_factor or self.log_low) >= math.log(3)

    @property
    def headline(self) -> str:
        if self.log_factor is not None:
            return _times(self.log_factor)
        if self.log_low is not None:
            return f"at least {_times(self.log_low)}"
        return "unknown: neither has a draw in range"

    def __str__(self) -> str:
        if self.log_low is None or self.log_high is None:
            return self.headline
        return f"{self.headline} ({_times(self.log_low)} to {_times(self.log_high)})"


def _times(log_factor: float) -> str:
    """Near 1, two figures would print an interval as 1 to 1."""
    is_near_one = abs(log_factor) < math.log(1.5)
    return f"{math.exp(log_factor):.2f}" if is_near_one else format_factor(log_factor)


def range_factor(first: tuple[str, np.ndarray], second: tuple[str, np.ndarray]) -> RangeFactor:
    """The ratio of two models' probabilities of a range, the larger on top.

    Each argument is a model's name, and whether each of its draws was in range. The interval
    combines the two exact ones on the log scale (the method of variance estimates recovery). Draws
    of the same number share a seed, so it allows for their correlation.
    """
    (favoured, above), (over, below) = sorted((first, second), key=lambda pair: -pair[1].mean())
    top, bottom = Share.of(above), Share.of(below)
    if top.hits == 0:
        return RangeFactor(favoured, over, "unknown")
    if bottom.hits == 0:
        bound = math.log(top.interval[0] / bottom.interval[1])
        return RangeFactor(favoured, over, "lower_bound", log_low=bound)
    top_down, top_up = np.abs(np.log(np.divide(top.interval, top.value)))
    bottom_down, bottom_up = np.abs(np.log(np.divide(bottom.interval, bottom.value)))
    # A positive correlation would narrow the interval, but few hits estimate it too poorly.
    opposed = max(-_correlation(above, below), 0)
    down = math.sqrt(top_down**2 + bottom_up**2 + 2 * opposed * top_down * bottom_up)
    up = math.sqrt(top_up**2 + bottom_down**2 + 2 * opposed * top_up * bottom_down)
    log_factor = math.log(top.value / bottom.value)
    return RangeFactor(favoured, over, "estimate", log_factor, log_factor - down, log_factor + up)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    shared = min(len(first), len(second))
    first, second = first[:shared], second[:shared]
    p, q = first.mean(), second.mean()
    spread = math.sqrt(p * (1 - p) * q * (1 - q))
    return float(((first & second).mean() - p * q) / spread) if spread else 0.0
