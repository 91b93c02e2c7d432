"""The smallest few of many numbers, without a sort."""

import numpy as np

from occam_core.kernel import kernel


@kernel
def cut_for_smallest(values: np.ndarray, length: int, wanted: int) -> float:
    """A number with exactly `wanted` of `values[:length]` at or below it; more only if they tie.

    By bisection, in about log2(length) passes.
    """
    low, high = np.inf, -np.inf
    for index in range(length):
        low, high = min(low, values[index]), max(high, values[index])
    low -= 1
    while True:
        middle = (low + high) / 2
        if middle <= low or middle >= high:
            return high
        count = 0
        for index in range(length):
            count += values[index] <= middle
        if count == wanted:
            return middle
        low, high = (middle, high) if count < wanted else (low, middle)
