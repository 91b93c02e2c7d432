"""A distribution on one parameter, as a small value that can be compared, hashed and saved."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.errors import InputError

_INTERVALS = ("uniform", "log_uniform", "integers")


@dataclass(frozen=True, repr=False)
class Prior:
    """What is believed about one parameter before any network is seen.

    Models turn numbers and frozen SciPy distributions into priors by themselves. The constructors
    here give the common ones by their two ends, and need no SciPy.

    Attributes
    ----------
    name
        "fixed", "uniform", "log_uniform", "integers", "choice", or "stats." and a SciPy name.
    args
        The value; the two ends; values then weights; or SciPy's shapes, location and scale.

    Examples
    --------
    >>> Prior.uniform(4, 8).interval(0.5)
    (5.0, 7.0)
    """

    name: str
    args: tuple[float, ...]

    def __post_init__(self) -> None:
        given = self.args if isinstance(self.args, tuple | list) else [self.args]
        if not all(map(is_number, given)):
            raise InputError(f"A prior takes numbers, not {self.args!r}.")
        object.__setattr__(self, "args", tuple(map(float, given)))
        if remedy := self._fault():
            raise InputError(f"{self!r} is not a distribution. {remedy}")

    def _fault(self) -> str | None:
        args = self.args
        if str(self.name).startswith("stats."):
            return "Check its name and arguments." if self._scipy is None else None
        if not all(map(math.isfinite, args)):
            return "Give finite numbers."
        if self.name == "fixed":
            return None if len(args) == 1 else "Give one number."
        if self.name == "choice":
            weights = args[len(args) // 2 :]
            is_valid = args and len(args) % 2 == 0 and min(weights) >= 0 and sum(weights) > 0
            return None if is_valid else "Give one weight of 0 or more for each value."
        if self.name not in _INTERVALS:
            return f"Choose from: fixed, choice, {', '.join(_INTERVALS)}, or a SciPy distribution."
        if len(args) != 2 or args[0] > args[1]:
            return "Give the lower end, then the upper."
        if self.name == "log_uniform" and args[0] <= 0:
            return "On a log scale both ends must be above 0."
        if self.name == "integers" and not all(end.is_integer() for end in args):
            return "Give whole numbers."
        return None

    @classmethod
    def fixed(cls, value: float) -> Prior:
        """Always `value`."""
        return cls("fixed", (value,))

    @classmethod
    def uniform(cls, low: float, high: float) -> Prior:
        """Evenly spread from `low` to `high`."""
        return cls("uniform", (low, high))

    @classmethod
    def log_uniform(cls, low: float, high: float) -> Prior:
        """Evenly spread on a log scale from `low` to `high`."""
        return cls("log_uniform", (low, high))

    @classmethod
    def integers(cls, low: int, high: int) -> Prior:
        """Each whole number from `low` to `high`, both included, equally likely."""
        return cls("integers", (low, high))

    @classmethod
    def choice(cls, values: Iterable[float], weights: Iterable[float]) -> Prior:
        """Each of `values`, in proportion to its weight."""
        values, weights = tuple(values), tuple(weights)
        if len(values) != len(weights):
            raise InputError("Give one weight for each value of a prior.")
        return cls("choice", values + weights)

    @classmethod
    def of(cls, value: Any, what: str = "A parameter") -> Prior:
        """A prior from a number, a frozen SciPy distribution or a prior."""
        if isinstance(value, Prior):
            return value
        if is_number(value) and abs(value) <= sys.float_info.max:
            return cls.fixed(value)
        if type(value).__module__.startswith("scipy.stats") and (prior := _from_scipy(value)):
            return prior
        raise InputError(
            f"{what} must be a finite number, a Prior or one of SciPy's named distributions, "
            f"frozen, such as stats.uniform(4, 4); not {value!r}."
        )

    @property
    def is_interval(self) -> bool:
        """Whether `support` says everything: a fixed value, or an even spread between two."""
        return self.name == "fixed" or self.name in _INTERVALS

    @property
    def support(self) -> tuple[float, float]:
        """The least and greatest possible values."""
        if self.is_interval:
            return self.args[0], self.args[-1]
        low, high = self._table[0][[0, -1]] if self.name == "choice" else self._scipy.support()
        return float(low), float(high)

    def interval(self, mass: float) -> tuple[float, float]:
        """The central interval that holds `mass`."""
        low, high = self.ppf([(1 - mass) / 2, (1 + mass) / 2])
        return float(low), float(high)

    def ppf(self, shares: ArrayLike) -> np.ndarray:
        """The values below which these shares of the prior lie."""
        shares = np.asarray(shares, float)
        if self.name == "choice":
            values, cumulative = self._table
            return values[np.searchsorted(cumulative, shares)]
        if not self.is_interval:
            return np.asarray(self._scipy.ppf(shares), float)
        low, high = self.support
        if self.name == "log_uniform":
            return np.minimum(low * np.exp(shares * math.log(high / low)), high)
        if self.name == "integers":
            return np.maximum(low + np.ceil(shares * (high - low + 1)) - 1, low)
        return np.minimum(low + shares * (high - low), high)

    def cdf(self, value: float) -> float:
        """The share of the prior at or below `value`."""
        low, high = self.support
        if value < low or value >= high:
            return float(value >= high)
        if self.name == "choice":
            values, cumulative = self._table
            return float(cumulative[np.searchsorted(values, value, "right") - 1])
        if self.name == "log_uniform":
            return math.log(value / low) / math.log(high / low)
        if self.name == "integers":
            return (math.floor(value) - low + 1) / (high - low + 1)
        return (value - low) / (high - low) if self.is_interval else float(self._scipy.cdf(value))

    @property
    def _table(self) -> tuple[np.ndarray, np.ndarray]:
        values, weights = np.reshape(self.args, (2, -1))
        order = np.argsort(values)
        order = order[weights[order] > 0]
        cumulative = np.cumsum(weights[order])
        return values[order], cumulative / cumulative[-1]

    @cached_property
    def _scipy(self) -> Any:
        """The frozen SciPy distribution, or None if there is no such thing."""
        from scipy import stats

        family = getattr(stats, self.name.removeprefix("stats."), None)
        if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
            return None
        try:
            frozen = family(*self.args)
        except TypeError:
            return None
        return frozen if np.isfinite(frozen.median()) else None

    def __reduce__(self) -> tuple[type, tuple[str, tuple[float, ...]]]:
        return Prior, (self.name, self.args)

    def __repr__(self) -> str:
        args = tuple(int(x) if x.is_integer() and abs(x) < 1e15 else x for x in self.args)
        if self.is_interval:
            return f"Prior.{self.name}({', '.join(map(repr, args))})"
        return f"Prior({self.name!r}, {args!r})".replace("inf", "1e999")

    def __str__(self) -> str:
        """In words: "6", "4 to 8", "2 to 20 (log scale)", "beta(2, 18)"."""
        if not self.is_interval:
            return f"{self.name.removeprefix('stats.')}({', '.join(f'{x:g}' for x in self.args)})"
        low, high = self.support
        scale = " (log scale)" if self.name == "log_uniform" else ""
        return f"{low:.4g}" if low == high else f"{low:.4g} to {high:.4g}{scale}"


def is_number(value: object) -> bool:
    """Whether `value` is a real number, and neither NaN nor a truth value."""
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def numbers(value: Any) -> np.ndarray:
    """`value` as an array of floats, or one NaN if it is not that."""
    try:
        return np.array(value, float)
    except (TypeError, ValueError):
        return np.array(np.nan)


def _from_scipy(frozen: Any) -> Prior | None:
    from scipy import stats

    family = getattr(frozen, "dist", frozen)
    given = getattr(frozen, "kwds", {})
    if hasattr(family, "xk"):
        return Prior.choice(family.xk + (frozen.support()[0] - family.xk[0]), family.pk)
    # A subclass of the user's own could not be rebuilt from its name.
    is_named = type(family) is type(getattr(stats, str(getattr(family, "name", "")), None))
    if family is frozen or not is_named:
        return None
    names = [*(family.shapes or "").replace(",", " ").split(), "loc", "scale"]
    values = {"loc": 0, "scale": 1} | dict(zip(names, frozen.args, strict=False)) | given
    *shapes, loc, scale = (values[name] for name in names)
    if not all(map(is_number, (*shapes, loc, scale))):
        return None
    if family.name == "uniform":
        return Prior.uniform(loc, loc + scale)
    if family.name == "randint":
        return Prior.integers(shapes[0] + loc, shapes[1] + loc - 1)
    if family.name in ("loguniform", "reciprocal") and loc == 0:
        return Prior.log_uniform(shapes[0] * scale, shapes[1] * scale)
    placement = (loc, scale) if scale != 1 else (loc,) if loc != 0 else ()
    return Prior(f"stats.{family.name}", (*shapes, *placement))
