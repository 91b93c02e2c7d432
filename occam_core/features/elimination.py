"""Count the negative eigenvalues of shift·I + D + tie·A as the negative pivots of LDLᵀ.

The counts are equal by Sylvester's law of inertia. Each front is a small dense matrix, which takes
the sum of what its children left (the multifrontal method of Duff and Reid, 1983).
"""

from typing import NamedTuple

import numpy as np

from occam_core.features.fronts import Fronts, front_nanoseconds
from occam_core.features.lanes import aligned_empty, load, multiply_add, padded, repeat, store
from occam_core.features.structure import degree, entries
from occam_core.kernel import inline, inner, kernel, signed, unsigned

# A tile of the matrix stays in registers while a panel of pivots is applied to it.
_ROWS, _COLUMNS, _PANEL = 4, 16, 64
_LINE = 8


class Schedule(NamedTuple):
    """The fronts with each subtree together, so that what they leave can wait on a stack."""

    fronts: Fronts
    order: np.ndarray
    widest: int
    stack: int
    nanoseconds: float


@inline
def _left_over(fronts: Fronts, front: int) -> int:
    return degree(fronts.starts, front) - signed(fronts.pivots[front])


@kernel
def schedule(fronts: Fronts) -> Schedule:
    count = len(fronts.pivots)
    places, order = np.zeros(count, np.uint32), np.empty(count, np.uint32)
    for front in range(count - 1):
        places[fronts.parents[front]] += places[front] + 1
    # `places` turns from the number of descendants into the last place still free among them.
    order[count - 1] = count - 1
    for front in range(count - 2, -1, -1):
        parent, descendants = fronts.parents[front], places[front]
        places[front] = places[parent] - 1
        order[places[front]] = front
        places[parent] -= descendants + 1
    waiting, widest, height, stack, nanoseconds = np.zeros(count, np.int64), 0, 0, 0, 0.0
    for place in range(count):
        front = order[place]
        width, rest = degree(fronts.starts, front), _left_over(fronts, front)
        height += rest * (rest + 1) // 2 - waiting[front]
        waiting[fronts.parents[front]] += rest * (rest + 1) // 2
        widest, stack = max(widest, width), max(stack, height)
        nanoseconds += front_nanoseconds(width, rest)
    return Schedule(fronts, order, widest, stack, nanoseconds)


@inline
def _stride(width: int) -> int:
    """Rows that are an odd number of cache lines apart do not evict one another."""
    return padded(width, _COLUMNS) + _LINE


@kernel
def count_by_elimination(
    ptr: np.ndarray,
    indices: np.ndarray,
    tie: float,
    shift: float,
    plan: Schedule,
    places: np.ndarray,
) -> int:
    """`places` is scratch: a uint32 zero for each node, left as it was found."""
    fronts = plan.fronts
    members, starts, pivots, parents = fronts
    matrix = aligned_empty((plan.widest + _ROWS) * _stride(plan.widest))
    stack, stacked = np.empty(plan.stack + _LINE), np.empty(len(pivots), np.uint32)
    within, scratch = np.empty(plan.widest, np.uint32), aligned_empty((_ROWS + 1) * _PANEL)
    negative = height = depth = 0
    for front in plan.order:
        start, width, count = starts[front], degree(starts, front), signed(pivots[front])
        stride = _stride(width)
        # The front starts from its pivots' own entries.
        for row in range(padded(width, _ROWS)):
            at = row & -_LINE
            while at < width:
                store(matrix, row * stride + at, repeat(0.0, _COLUMNS))
                at += _COLUMNS
        for row in range(width):
            places[members[start + unsigned(row)]] = row
        for row in range(count):
            node, corner = members[start + unsigned(row)], np.uint64(row * stride)
            # Ties to nodes eliminated before land on the diagonal, which is then overwritten.
            for entry in entries(ptr, node):
                matrix[corner + max(places[indices[entry]], unsigned(row))] = tie
            matrix[corner + unsigned(row)] = shift + degree(ptr, node)
        # Its children's leftovers are on top of the stack, as packed triangles.
        while depth and parents[stacked[depth - 1]] == front:
            depth -= 1
            rest, end = _left_over(fronts, stacked[depth]), starts[stacked[depth] + unsigned(1)]
            height -= rest * (rest + 1) // 2
            for row in range(unsigned(rest)):
                within[row] = places[members[unsigned(end - rest + row)]]
            source = np.uint64(height)
            for row in range(unsigned(rest)):
                corner = np.uint64(within[row] * stride)
                for column in range(row, unsigned(rest)):
                    matrix[corner + within[column]] += stack[source]
                    source += np.uint64(1)
        for row in range(count):
            places[members[start + unsigned(row)]] = 0
        negative += _eliminate(matrix, stride, width, count, scratch)
        # Its own leftover takes their place.
        for row in range(count, width):
            at = row
            while at < width:
                store(stack, height + at - row, load(matrix, row * stride + at, _LINE))
                at += _LINE
            height += width - row
        stacked[depth] = front
        depth += 1
    return negative


@inner
def _eliminate(matrix: np.ndarray, stride: int, width: int, count: int, scratch: np.ndarray) -> int:
    """Eliminate the first `count` rows of an upper triangle; return how many pivots are negative.

    `scratch` holds −1 / pivot for a panel, and then the multipliers for the rows of one tile.
    """
    negative = 0
    for panel in range(0, count, _PANEL):
        last = min(panel + _PANEL, count)
        for top in range(panel, width, _ROWS):
            done = min(top, last) - panel
            for step in range(done):
                ties = load(matrix, (panel + step) * stride + top, _ROWS)
                inverse = repeat(scratch[unsigned(step)], _ROWS)
                store(scratch, _PANEL + _ROWS * step, ties * inverse)
            for column in range(top & -_LINE, width if done else 0, _COLUMNS):
                at = top * stride + column
                one, two = load(matrix, at, _COLUMNS), load(matrix, at + stride, _COLUMNS)
                three = load(matrix, at + 2 * stride, _COLUMNS)
                four = load(matrix, at + 3 * stride, _COLUMNS)
                for step in range(done):
                    above = load(matrix, (panel + step) * stride + column, _COLUMNS)
                    by = _PANEL + _ROWS * step
                    one = multiply_add(repeat(load(scratch, by, 1), _COLUMNS), above, one)
                    two = multiply_add(repeat(load(scratch, by + 1, 1), _COLUMNS), above, two)
                    three = multiply_add(repeat(load(scratch, by + 2, 1), _COLUMNS), above, three)
                    four = multiply_add(repeat(load(scratch, by + 3, 1), _COLUMNS), above, four)
                store(matrix, at, one)
                store(matrix, at + stride, two)
                store(matrix, at + 2 * stride, three)
                store(matrix, at + 3 * stride, four)
            for row in range(top, min(top + _ROWS, last)):
                pivot = matrix[np.uint64(row * stride + row)]
                negative += pivot < 0
                scale = scratch[unsigned(row - panel)] = -1 / pivot
                for below in range(row + 1, top + _ROWS):
                    factor = repeat(matrix[np.uint64(row * stride + below)] * scale, _COLUMNS)
                    for column in range(top & -_LINE, width, _COLUMNS):
                        at = below * stride + column
                        above = load(matrix, row * stride + column, _COLUMNS)
                        store(matrix, at, multiply_add(factor, above, load(matrix, at, _COLUMNS)))
    return negative
