"""What sliders, fitting and input checks need to know about one parameter."""

from dataclasses import dataclass

import numpy as np

from occam_core.errors import InputError
from occam_core.models.prior import Prior
from occam_core.models.size import MAX_EDGES, Size


@dataclass(frozen=True)
class Parameter:
    """One parameter of a family, for graphs of one size.

    Attributes
    ----------
    label, explanation
        In a scientist's words.
    limits
        The least and greatest values allowed; `above_limit` excludes the least itself.
    span
        A finite part of `limits`, for a slider or a search.
    default
        The default prior; None for an option that is not in use unless it is given.
    log, integer
        Whether it is best spread on a log scale, and whether it is a whole number.
    """

    label: str
    explanation: str
    limits: tuple[float, float]
    span: tuple[float, float]
    default: Prior | None
    log: bool = False
    integer: bool = False
    above_limit: bool = False

    def between(self, low: float, high: float) -> Prior:
        """The even prior from `low` to `high`, on this parameter's own scale."""
        if self.integer:
            low, high = round(low), round(high)
        if low == high:
            return Prior.fixed(low)
        scale = "log_uniform" if self.log and low != 0 else "uniform"
        return Prior("integers" if self.integer else scale, (low, high))

    def check(self, name: str, prior: Prior) -> None:
        """Refuse a value, or the end of an interval, that no size of graph allows."""
        low, high = prior.support
        outside = prior.is_interval and (low < self.limits[0] or high > self.limits[1])
        if outside or (self.above_limit and high <= self.limits[0]):
            raise InputError(f"{name} must be {self._allowed()}, not {prior}.")
        if self.integer and low == high and not low.is_integer():
            raise InputError(f"{name} must be a whole number, not {prior}.")
        self.shares_allowed(name, prior, "")

    def shares_allowed(self, name: str, prior: Prior, where: str) -> tuple[float, float]:
        """The quantiles of `prior` at the limits, where it is cut; refused if most is lost."""
        low, high = self.limits
        first, last = prior.cdf(np.nextafter(low, -np.inf)), prior.cdf(high)
        if last - first < 0.5:
            raise InputError(
                f"{where}{name} must be {self._allowed()}, but {1 - last + first:.0%} of its "
                f"prior, {prior}, lies outside that. Move the prior inside."
            )
        return first, last

    def _allowed(self) -> str:
        low, high = self.limits
        return f"above {low:g}" if self.above_limit else f"from {low:g} to {high:,.6g}"


def mean_degree(size: Size) -> Parameter:
    """The parameter that every family has."""
    complete = 2 * size.n_pairs / size.n_nodes
    low, high = min(2, complete / 4), min(20, complete * 3 / 4)
    return Parameter(
        "Neighbours per node",
        "The mean degree: how many ties a node has, on average.",
        limits=(0, complete),
        span=(low / 4, min(complete, 100, 2 * MAX_EDGES / size.n_nodes)),
        default=Prior.log_uniform(low, high),
        log=True,
    )
