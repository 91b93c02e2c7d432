"""Kernels that are called once a node, with tuples of many arrays."""

from typing import Any, cast

from occam_core.kernel import F, kernel


def borrowing(function: F) -> F:
    """A kernel that allocates nothing, compiled into its callers and without reference counts.

    Numba would otherwise count a reference to every array of each tuple at each call, which takes
    several times as long as the work.
    """
    compiled = kernel(function)
    cast(Any, compiled).targetoptions.update(_nrt=False, forceinline=True)
    return compiled
