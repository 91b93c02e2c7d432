"""Count the negative eigenvalues of shift·I + D ∓ rA as the negative pivots of an LDLᵀ factoring.

The counts are equal by Sylvester's law of inertia. Nodes are eliminated in the reverse of a
breadth-first order. Only the *front*, the nodes that adjoin an eliminated one, is held as a dense
matrix (Irons, 1970), so the cost is the sum of its squared widths: small on small or thin graphs.
"""

import numpy as np

from occam_core.features.lanes import aligned_zeros, load, padded, repeat, store
from occam_core.features.structure import degree, entries, unsigned
from occam_core.kernel import inline, kernel

# Each entry is held for both signs, side by side.
_COLUMNS = 8
_WIDTH = 2 * _COLUMNS


@kernel
def elimination_plan(
    ptr: np.ndarray, indices: np.ndarray, members: np.ndarray, marks: np.ndarray
) -> tuple[int, float, int]:
    """The widest front, the work in units of one edge of a Lanczos step, and the sum of degrees.

    `marks` is scratch: a uint32 zero for each node, left as it was found.
    """
    width = widest = size = 0
    work = 0.0
    for place in range(len(members) - 1, -1, -1):
        node = members[place]
        width += marks[node] == 0
        marks[node] = 1
        for entry in entries(ptr, node):
            width += marks[indices[entry]] == 0
            marks[indices[entry]] = 1
        widest = max(widest, width)
        work += width * (width + 24) / 8
        size += degree(ptr, node)
        width -= 1
    for node in members:
        marks[node] = 0
    return widest, work, size


@inline
def _at(row: int, column: int, stride: int) -> int:
    """Where an entry of the symmetric front is kept: in its lower triangle."""
    return max(row, column) * stride + 2 * min(row, column)


@kernel
def count_by_elimination(
    ptr: np.ndarray,
    indices: np.ndarray,
    members: np.ndarray,
    r: float,
    shift: float,
    widest: int,
    slots: np.ndarray,
) -> tuple[int, int]:
    """The counts for the minus and the plus sign. `slots` is scratch, like `marks` above."""
    # Rows that are an odd number of cache lines apart do not evict one another.
    stride = 2 * padded(widest, _COLUMNS) + 8
    front, column = aligned_zeros(padded(widest, _COLUMNS) * stride), aligned_zeros(stride)
    holders, pair = np.empty(widest + 1, np.uint32), np.empty(2)
    gone, zero = unsigned(len(slots) + 1), repeat(0.0, 2)
    size = minus = plus = 0
    for place in range(len(members) - 1, -1, -1):
        node = members[place]
        if slots[node] == 0:
            holders[size], slots[node] = node, size + 1
            size += 1
        slot = slots[node] - 1
        for entry in entries(ptr, node):
            other = holders[size] = indices[entry]
            enters = slots[other] == 0
            size += enters
            slots[other] += size * enters

        # Take out the node's column, and move the last slot into its place.
        last = size - 1
        for row in range(size):
            store(column, 2 * row, load(front, _at(row, slot, stride), 2))
        pivot_minus = column[2 * slot] + shift + degree(ptr, node)
        pivot_plus = column[2 * slot + 1] + shift + degree(ptr, node)
        for entry in entries(ptr, node):
            if slots[indices[entry]] != gone:
                column[2 * slots[indices[entry]] - 2] -= r
                column[2 * slots[indices[entry]] - 1] += r
        corner = load(front, _at(last, last, stride), 2)
        for row in range(last):
            store(front, _at(row, slot, stride), load(front, last * stride + 2 * row, 2))
        store(front, _at(slot, slot, stride), corner)
        for at in range(0, 2 * size, _WIDTH):
            store(front, last * stride + at, repeat(0.0, _WIDTH))
        store(column, 2 * slot, load(column, 2 * last, 2))
        store(column, 2 * last, zero)
        holders[slot] = holders[last]
        slots[holders[slot]] = slot + 1
        slots[node], size = gone, last

        minus += pivot_minus < 0
        plus += pivot_plus < 0
        pair[0], pair[1] = 1 / pivot_minus, 1 / pivot_plus
        inverse = repeat(load(pair, 0, 2), _COLUMNS)
        for top in range(0, size, _COLUMNS):
            for first in range(0, top + 1, _COLUMNS):
                scaled = load(column, 2 * first, _WIDTH) * inverse
                for down in range(_COLUMNS):
                    at = (top + down) * stride + 2 * first
                    factor = repeat(load(column, 2 * (top + down), 2), _COLUMNS)
                    store(front, at, load(front, at, _WIDTH) - factor * scaled)
    for node in members:
        slots[node] = 0
    return minus, plus
