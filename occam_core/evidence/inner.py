"""Kernels that only other kernels call. Python must not: they are built with no way in from it.

The code that would unpack their tuples of many arrays takes longer to compile than they do.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from occam_core.kernel import F, kernel

# Numba's `int` keeps a uint32 as it is, and a kernel is compiled again for each type of argument.
signed = cast(Callable[[Any], int], np.int64)


def inner(function: F) -> F:
    """A kernel that may allocate arrays."""
    compiled = kernel(function)
    cast(Any, compiled).targetoptions.update(no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return compiled


def borrowing(function: F) -> F:
    """A kernel that allocates nothing, compiled into its callers and without reference counts.

    Numba would otherwise count a reference to every array of each tuple at each call, which takes
    several times as long as the work.
    """
    compiled = inner(function)
    cast(Any, compiled).targetoptions.update(_nrt=False, forceinline=True)
    return compiled
