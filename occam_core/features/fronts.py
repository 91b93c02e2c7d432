"""An order in which to eliminate a graph's nodes, and the simplest way to make one.

Eliminating a node ties all its neighbours to one another. That clique is a *front*, and the cost of
an order is in the widths of its fronts.
"""

from typing import NamedTuple

import numpy as np

from occam_core.features.structure import degree, entries
from occam_core.kernel import inner, kernel, signed, unsigned

# Levels of fewer nodes are not worth a front of their own.
_NARROWEST = 8


class Fronts(NamedTuple):
    """Front f has the nodes `members[starts[f] : starts[f + 1]]`, in the order of elimination.

    It eliminates the first `pivots[f]`, and hands the rest to the later front `parents[f]`.
    """

    members: np.ndarray
    starts: np.ndarray
    pivots: np.ndarray
    parents: np.ndarray


@inner
def front_nanoseconds(width: int, rest: int) -> float:
    """The rough cost of a front that hands on `rest` nodes: its entries, and the arithmetic."""
    arithmetic = 0.004 * (float(width) ** 3 - float(rest) ** 3) * (1 + width / 10_000)
    return 40 + width * (4 + 0.15 * width) + arithmetic


@kernel
def by_levels(ptr: np.ndarray, indices: np.ndarray, order: np.ndarray, marks: np.ndarray) -> Fronts:
    """From the farthest level of a breadth-first `order` inward: good on small or thin graphs.

    `marks` is scratch: a uint32 zero for each node, left as it was found.
    """
    n = len(order)
    for place in range(n):
        marks[order[place]] = place + 1
    bounds, count = np.empty(n + 1, np.uint32), 1
    bounds[0], bounds[1] = 0, min(_NARROWEST, n)
    while bounds[count] < n:
        farthest = unsigned(min(bounds[count] + _NARROWEST, n))
        for place in range(bounds[count - 1], bounds[count]):
            for entry in entries(ptr, order[place]):
                farthest = max(farthest, marks[indices[entry]])
        count += 1
        bounds[count] = farthest
    members, starts = np.empty(2 * n, np.uint32), np.zeros(count + 1, np.uint32)
    pivots, parents = np.empty(count, np.uint32), np.empty(count, np.uint32)
    size = 0
    for front in range(count):
        level = count - 1 - front
        for place in range(signed(bounds[level + 1]), signed(bounds[max(level - 1, 0)]), -1):
            members[size], marks[order[place - 1]] = order[place - 1], 0
            size += 1
        starts[front + 1], pivots[front] = size, degree(bounds, level)
        parents[front] = min(front + 1, count - 1)
    return Fronts(members, starts, pivots, parents)
