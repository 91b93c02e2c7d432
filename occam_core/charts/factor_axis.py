"""An axis for Bayes factors that is as readable at 1.2 as at 10⁶⁰⁰⁰⁰."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.charts.theme import GREY, translucent
from occam_core.evidence.verdict import SCALE
from occam_core.results import format_factor

_ROUND_FACTORS = [math.log(factor) for factor, _ in SCALE] + [
    math.log(10) * step * 10**power for power in range(1, 10) for step in (0.5, 1, 2)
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
        left, right = np.arcsinh(np.array([-values.min(), values.max()]) / knee)
        least = max(0.22 * max(left, right), math.asinh(_ROUND_FACTORS[1] / knee))
        return cls(knee, -1.06 * float(max(left, least)), 1.06 * float(max(right, least)))

    def position(self, log_factors: ArrayLike) -> np.ndarray:
        """Where factors fall. One that is off the scale stops at its end."""
        return np.clip(np.arcsinh(np.asarray(log_factors, float) / self.knee), self.low, self.high)

    def layout(self, *, reciprocals: bool = False) -> dict[str, Any]:
        """Plotly's axis. Both sides name factors above 1, unless the low one has `reciprocals`."""
        gap = (self.high - self.low) / _MOST_TICKS
        ticks = {0.0: "1"}
        for sign, end in ((1, self.high), (-1, -self.low)):
            last, prefix = 0.0, "1/" if reciprocals and sign < 0 else ""
            for log_factor in _ROUND_FACTORS:
                position = math.asinh(log_factor / self.knee)
                if last + gap <= position <= end:
                    ticks[sign * position] = prefix + factor_markup(log_factor)
                    last = position
        return {
            "range": [self.low, self.high],
            "tickvals": list(ticks),
            "ticktext": list(ticks.values()),
            "tickangle": 0,
            "fixedrange": True,
        }

    def slight_band(self, along: str, across: str) -> dict[str, Any]:
        """A grey band over the factors too near 1 to mention, given Plotly's names of two axes."""
        edge = math.asinh(_ROUND_FACTORS[0] / self.knee)
        extent = {f"{along[0]}ref": along, f"{along[0]}0": -edge, f"{along[0]}1": edge}
        extent |= {f"{across[0]}ref": f"{across} domain", f"{across[0]}0": 0, f"{across[0]}1": 1}
        style = {"fillcolor": translucent(GREY, 0.16), "line": {"width": 0}, "layer": "below"}
        return {"type": "rect", **extent, **style}


def factor_markup(log_factor: float) -> str:
    """A factor with its exponent in <sup>, which reads better than superscript characters."""
    return re.sub(
        "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+",
        lambda digits: f"<sup>{unicodedata.normalize('NFKC', digits[0])}</sup>",
        format_factor(log_factor).removeprefix("1.0 × "),
    )
