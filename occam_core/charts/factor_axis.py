"""An axis for Bayes factors that is as readable at 1.2 as at 10⁶⁰⁰⁰⁰."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.results import format_factor

_LN10 = math.log(10)
_ROUND_FACTORS = [math.log(factor) for factor in (3, 20, 150)] + [
    _LN10 * step * 10**power for power in range(10) for step in (1, 3) if step * 10**power > 3
]
_MOST_TICKS = 6


@dataclass(frozen=True)
class FactorAxis:
    """Position is asinh(log factor / knee): linear in the log up to the knee, then in its log.

    `low` and `high` are the positions of the axis's ends. It always holds a factor of 1.
    """

    knee: float
    low: float
    high: float

    @classmethod
    def holding(cls, log_factors: ArrayLike) -> "FactorAxis":
        """The axis whose knee is at the smallest factor, so that no bar is too short to see."""
        values = np.append(np.asarray(log_factors, float), 0.0)
        knee = max(float(min(np.abs(values[values != 0]), default=0)), 1.0)
        reach = math.log(4)
        low, high = np.arcsinh(
            np.array([min(values.min(), -reach), max(values.max(), reach)]) / knee
        )
        margin = 0.04 * (high - low)
        return cls(knee, float(low - margin), float(high + margin))

    def position(self, log_factors: ArrayLike) -> np.ndarray:
        return np.arcsinh(np.asarray(log_factors, float) / self.knee)

    def layout(self) -> dict[str, Any]:
        """Plotly's axis. Ticks on both sides name factors above 1; the side gives the direction."""
        gap = (self.high - self.low) / _MOST_TICKS
        ticks = {0.0: "1"}
        for sign, end in ((1, self.high), (-1, -self.low)):
            last = 0.0
            for log_factor in _ROUND_FACTORS:
                position = float(self.position(log_factor))
                if last + gap <= position <= end:
                    ticks[sign * position] = factor_markup(log_factor)
                    last = position
        return {
            "range": [self.low, self.high],
            "tickvals": list(ticks),
            "ticktext": list(ticks.values()),
            "tickangle": 0,
            "fixedrange": True,
        }


def factor_markup(log_factor: float) -> str:
    """A factor with its exponent in <sup>, which reads better than superscript characters."""
    return re.sub(
        "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+",
        lambda digits: f"<sup>{unicodedata.normalize('NFKC', digits[0])}</sup>",
        format_factor(log_factor).removeprefix("1.0 × "),
    )
