"""The priors that a fit chooses among: an even interval on each parameter, so a box."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from occam_core.elicit.ranges import Range
from occam_core.elicit.sliders import movable
from occam_core.models.model import Model
from occam_core.models.parameter import Parameter
from occam_core.models.size import MAX_EDGES, Size

# A continuous parameter's span is cut into this many equal steps, which 16 bits can number.
_STEPS = 60_000


@dataclass(frozen=True, eq=False)
class Space:
    """The free parameters of `model`, each numbered in equal steps along its own scale.

    A box is an integer array of two rows: the first and the last step on each parameter.
    """

    model: Model
    parameters: Mapping[str, Parameter]

    @classmethod
    def of(cls, model: Model, size: Size, ranges: Iterable[Range]) -> Space:
        """Every parameter in use is free, unless the model sets it to one number."""
        priors = model.priors(size.nodes)
        free = {
            name: _reaching(parameter, size, ranges) if name == "mean_degree" else parameter
            for name, parameter in movable(model, size.nodes).items()
            if name in priors
            and parameter.span[0] < parameter.span[1]
            and not (getattr(model, name) and priors[name].name == "fixed")
        }
        return cls(model, free)

    @property
    def n_steps(self) -> np.ndarray:
        return np.array([_n_steps(parameter) for parameter in self.parameters.values()], int)

    @property
    def whole(self) -> np.ndarray:
        return np.stack([0 * self.n_steps, self.n_steps - 1])

    def share(self, boxes: np.ndarray) -> np.ndarray:
        """The share of the space in each box. Its log is the prior's entropy, up to a constant."""
        return np.prod((boxes[..., 1, :] - boxes[..., 0, :] + 1) / self.n_steps, axis=-1)

    def steps(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """A row for each set of parameter values."""
        columns = [_step(parameter, values[name]) for name, parameter in self.parameters.items()]
        return np.column_stack(columns)

    def rounded(self, box: np.ndarray) -> tuple[Model, np.ndarray]:
        """The model of a box, with ends that a person would write, and the box that it fills."""
        ends = {
            name: _round_ends(parameter, *steps)
            for (name, parameter), steps in zip(self.parameters.items(), box.T, strict=True)
        }
        priors = {name: self.parameters[name].between(*pair) for name, pair in ends.items()}
        return self.model.replace(**priors), self.steps({n: np.array(e) for n, e in ends.items()})


def _reaching(parameter: Parameter, size: Size, ranges: Iterable[Range]) -> Parameter:
    """The mean degree, with a span that reaches any range stated on the number of ties."""
    per_edge = 2 / size.n_nodes
    to_degree = {"mean_degree": 1, "edges": per_edge, "density": per_edge * size.n_pairs}
    low, high = parameter.span
    for item in ranges:
        if factor := to_degree.get(item.feature):
            least = (item.low if item.low > 0 else item.high / 10) * factor / 2
            low = min(low, float(f"{least:.1g}")) if least > 0 else low
            high = max(high, math.ceil(min(2 * item.high * factor, MAX_EDGES * per_edge - 1)))
    return replace(parameter, span=(low, min(high, parameter.limits[1])))


def _n_steps(parameter: Parameter) -> int:
    return round(parameter.span[1] - parameter.span[0]) + 1 if parameter.integer else _STEPS


def _step(parameter: Parameter, values: np.ndarray) -> np.ndarray:
    if parameter.integer:
        return np.rint(values - parameter.span[0]).astype(int)
    scale = np.log if parameter.log else np.asarray
    low, high = scale(parameter.span)
    return ((scale(values) - low) / (high - low) * _STEPS).astype(int).clip(0, _STEPS - 1)


def _round_ends(parameter: Parameter, first: int, last: int) -> tuple[float, float]:
    least, most = parameter.span
    if parameter.integer:
        return float(least + first), float(least + last)
    low, high = parameter.between(least, most).ppf([first / _STEPS, (last + 1) / _STEPS]).tolist()

    def near(value: float) -> float:
        # An end moves by at most half a percent of the interval, on the parameter's own scale.
        width = value * math.log(high / low) if parameter.log else high - low
        return min(max(round(value, 2 - math.floor(math.log10(width))), least), most)

    return least if first == 0 else near(low), most if last == _STEPS - 1 else near(high)
