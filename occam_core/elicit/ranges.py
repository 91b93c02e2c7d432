"""What a scientist says of the networks in their field: a range for a feature, and how sure."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.features.table import FEATURES
from occam_core.models.size import Nodes

DEFAULT_MASS = 0.9
# Stands for an open end, since JSON and number fields have no infinity.
_OPEN = 1e30

RangesLike = Mapping[str, tuple[float, float]] | Iterable["Range"]


@dataclass(frozen=True)
class Range:
    """A share `mass` of networks have `feature` from `low` to `high`, both included.

    Features depend on size, so `n_nodes` may record the size that the range was stated for.
    """

    feature: str
    low: float
    high: float
    mass: float = DEFAULT_MASS
    n_nodes: Nodes | None = None

    def __post_init__(self) -> None:
        look_up(FEATURES, self.feature, "feature")
        if not (_is_finite(self.low) and _is_finite(self.high) and self.low <= self.high):
            raise InputError(
                f"The range for {self.feature} is {self.low!r} to {self.high!r}. "
                "Give two finite numbers, the lower first."
            )
        if not (_is_finite(self.mass) and 0 < self.mass < 1):
            raise InputError(
                f"The mass for {self.feature} is {self.mass!r}. "
                "Give a probability above 0 and below 1, such as 0.9."
            )
        for name in ("low", "high", "mass"):
            object.__setattr__(self, name, float(getattr(self, name)))

    @property
    def label(self) -> str:
        """The feature's name, for the middle of a sentence."""
        return feature_phrase(self.feature)

    def holds(self, values: np.ndarray) -> np.ndarray:
        # A mean degree of 6 can come out of a division as 6.000000000000001.
        slack = 1e-12 * np.abs(values)
        return (values + slack >= self.low) & (values - slack <= self.high)

    def __str__(self) -> str:
        if self.high == _OPEN:
            return f"{self.label} {self.low:,.10g} or more"
        return f"{self.label} {self.low:,.10g} to {self.high:,.10g}"


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) <= _OPEN


def feature_phrase(feature: str) -> str:
    """A feature's label, for the middle of a sentence."""
    label = FEATURES[feature].label
    return label[0].lower() + label[1:]


def as_ranges(
    ranges: RangesLike, mass: float | Mapping[str, float] = DEFAULT_MASS
) -> tuple[Range, ...]:
    """Ranges from `{feature: (low, high)}`, None for an open end. A `Range` keeps its mass."""
    if isinstance(ranges, Mapping):
        masses = mass if isinstance(mass, Mapping) else dict.fromkeys(ranges, mass)
        for feature in masses:
            look_up(ranges, feature, "range")
        ranges = [
            Range(feature, *_ends(feature, ends), masses.get(feature, DEFAULT_MASS))
            for feature, ends in ranges.items()
        ]
    given = tuple(ranges) if isinstance(ranges, Iterable) else (ranges,)
    if not all(isinstance(item, Range) for item in given):
        raise InputError("Give the ranges as a dict, such as {'transitivity': (0.1, 0.3)}.")
    if len({item.feature for item in given}) < len(given):
        raise InputError("A feature has two ranges. Give one for each feature.")
    return given


def _ends(feature: str, ends: object) -> tuple[float, float]:
    pair = tuple(ends) if isinstance(ends, Iterable) else ()
    if len(pair) != 2:
        raise InputError(f"The range for {feature} is {ends!r}. Give a pair, (low, high).")
    least, most = look_up(FEATURES, feature, "feature").bounds
    low, high = pair
    is_open_below = low is None or (isinstance(low, float) and low == -math.inf)
    is_open_above = high is None or (isinstance(high, float) and high == math.inf)
    return least if is_open_below else low, min(most, _OPEN) if is_open_above else high


def inside_all(ranges: Iterable[Range], features: Mapping[str, np.ndarray]) -> np.ndarray:
    """Whether each draw is in every range."""
    inside = np.ones(len(next(iter(features.values()))), bool)
    for item in ranges:
        inside &= item.holds(features[item.feature])
    return inside


def rounded_range(feature: str, low: float, high: float, mass: float = DEFAULT_MASS) -> Range:
    """A dragged or suggested range as a person would write it, within the feature's bounds."""
    described = FEATURES[feature]
    low, high = np.clip(sorted([low, high]), *described.bounds).tolist()
    width = high - low or abs(high) or 1
    digits = 1 - math.floor(math.log10(width))
    digits = min(digits, 0) if described.integer else digits
    return Range(feature, round(low, digits), round(high, digits), mass)
