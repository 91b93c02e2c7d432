"""Round values at which a parameter's slider can stop."""

import math

import numpy as np

from occam_core.models.parameter import Parameter

_MOST_NOTCHES = 120
_IN_A_DECADE = np.concatenate([np.arange(1, 2, 0.1), np.arange(2, 5, 0.25), np.arange(5, 10, 0.5)])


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
