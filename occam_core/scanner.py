"""Passes over raw input: interpreted while that beats loading Numba, and then compiled."""

import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

# About as many items can be interpreted in the time it takes to load Numba, or one more kernel.
WORTH_NUMBA = 1_500_000
WORTH_A_KERNEL = 30_000

# Numba tests each index for a minus sign, which can double a tight loop's time. It drops the test
# for `index & NATURAL`, and under a condition such as `0 <= index < size`.
NATURAL = 2**62 - 1


class Scanner:
    """Decorates a function of flat arrays and whole numbers, whose first argument sets its cost.

    The function fills arrays that its caller provides, and calls no other function of ours.
    """

    _n_items_of_all = 0

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._n_items = 0

    def __call__(self, items: np.ndarray, *others: np.ndarray | int) -> Any:
        if self._is_worth_compiling(len(items)):
            return self._compiled(items, *others)
        # A memoryview yields Python's integers, which are quicker than NumPy's and do not wrap.
        views = (other.data if isinstance(other, np.ndarray) else other for other in others)
        return self._function(items.data, *views)

    def _is_worth_compiling(self, n_items: int) -> bool:
        self._n_items += n_items
        Scanner._n_items_of_all += n_items
        if "numba" in sys.modules:
            return self._n_items > WORTH_A_KERNEL
        # The passes that follow this one will cost about as much again.
        return Scanner._n_items_of_all + n_items > WORTH_NUMBA

    @cached_property
    def _compiled(self) -> Callable[..., Any]:
        from occam_core.kernel import kernel

        return kernel(self._function)
