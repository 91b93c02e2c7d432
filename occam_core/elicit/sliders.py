"""Which of a model's parameters can be moved, and the round values at which a slider stops."""

import math

import numpy as np

from occam_core.errors import InputError
from occam_core.models.model import Model
from occam_core.models.parameter import Parameter
from occam_core.models.size import Nodes

_MOST_NOTCHES = 120
_IN_A_DECADE = np.concatenate([np.arange(1, 2, 0.1), np.arange(2, 5, 0.25), np.arange(5, 10, 0.5)])


def movable(model: Model, n_nodes: Nodes) -> dict[str, Parameter]:
    """The parameters that can be given a new prior without upsetting the model's other settings.

    Those that are not among `model.priors` are options, such as unequal block sizes.
    """
    in_use, found = model.priors(n_nodes).keys(), {}
    for name, parameter in model.parameters(n_nodes).items():
        try:
            moved = model.replace(**{name: parameter.between(*parameter.span)})
        except InputError:
            continue
        if moved.priors(n_nodes).keys() >= in_use:
            found[name] = parameter
    return found


def loosened(model: Model, n_nodes: Nodes) -> Model:
    """The model with each of its sliders opened wide."""
    in_use = model.priors(n_nodes)
    parameters = movable(model, n_nodes).items()
    return model.replace(**{n: p.between(*p.span) for n, p in parameters if n in in_use})


def within_limits(model: Model, n_nodes: Nodes) -> Model:
    """The model with its intervals cut to what networks of this size allow."""
    changes = {}
    for name, parameter in model.parameters(n_nodes).items():
        prior = getattr(model, name)
        if prior and prior.is_interval and prior.support[1] > parameter.limits[1]:
            most = parameter.span[1]
            changes[name] = parameter.between(min(prior.support[0], most), most)
    return model.replace(**{n: p for n, p in changes.items() if n in movable(model, n_nodes)})


def notches(parameter: Parameter) -> list[float]:
    """Sorted values across the parameter's span, about evenly spaced on its own scale."""
    low, high = parameter.span
    if low == high:
        return [float(low)]
    if parameter.log:
        decades = np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        values = np.outer(10.0**decades, _IN_A_DECADE).ravel()
    else:
        finest = (high - low) / _MOST_NOTCHES
        decade = 10.0 ** math.floor(math.log10(finest))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= finest)
        values = step * np.arange(math.floor(low / step), math.ceil(high / step) + 1)
    values = np.rint(values) if parameter.integer else values
    rounded = {float(f"{value:.6g}") for value in values}
    return sorted({float(low), float(high), *(x for x in rounded if low < x < high)})
