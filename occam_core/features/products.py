"""Products of the adjacency matrix with vectors, for iterations that take many of them."""

from typing import NamedTuple

import numpy as np

from occam_core.features.lanes import load, padded, repeat, store
from occam_core.features.structure import by_degree, degree, entries
from occam_core.kernel import inline, inner, kernel, unsigned

_ROWS = 4
# A vector's entries for this many nodes stay in a near cache.
_RUN = 4096
_HALF, _ONE = np.uint64(32), np.uint64(1)


class Woven(NamedTuple):
    """Rows in groups of four: their first neighbours, then their second, for `lengths` of a group.

    Two neighbours share a word, which saves a load. Short rows are filled out with the node n.
    """

    words: np.ndarray
    lengths: np.ndarray


@inner
def weaving_order(ptr: np.ndarray, members: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """By degree within runs of the nodes' own order, in which neighbours often lie close.

    `marks` is scratch: a uint32 zero for each node, left as it was found.
    """
    if len(members) <= _RUN:
        return by_degree(ptr, members)
    ordered, size = np.empty(len(members) + 1, np.uint32), 0
    for node in members:
        marks[node] = 1
    for node in range(len(ptr) - 1):
        ordered[size] = node
        size += marks[node]
        marks[node] = 0
    for start in range(0, size, _RUN):
        run = by_degree(ptr, ordered[start : min(start + _RUN, size)])
        for place in range(len(run)):
            ordered[start + place] = run[place]
    return ordered[:size]


@kernel
def weave(
    ptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, width: int, numbers: np.ndarray
) -> Woven:
    """Whole components, renumbered in the order of `nodes`, for vectors of `width` floats a node.

    Little is filled out in the `weaving_order`. `numbers` is scratch, like `marks` there.
    """
    n, size = len(nodes), 0
    lengths = np.zeros(padded(n, _ROWS) // _ROWS, np.int64)
    for row in range(n):
        numbers[nodes[row]] = width * row
        lengths[row // _ROWS] = max(lengths[row // _ROWS], degree(ptr, nodes[row]))
    for group in range(len(lengths)):
        size += _ROWS * lengths[group]
    places, start = np.empty(size, np.uint32), 0
    for place in range(size):
        places[place] = width * n
    for row in range(n):
        at = np.uint64(start + row % _ROWS)
        for entry in entries(ptr, nodes[row]):
            places[at] = numbers[indices[entry]]
            at += np.uint64(_ROWS)
        start += _ROWS * lengths[row // _ROWS] * (row % _ROWS == _ROWS - 1)
    for node in nodes:
        numbers[node] = 0
    return Woven(places.view(np.uint64), lengths)


@inline
def sum_neighbours(matrix: Woven, values: np.ndarray, sums: np.ndarray, width: int) -> None:
    """`sums` = A · `values`. Both go on to a whole group, and `values` has zeros for the node n.

    Four rows are added up at once, since each addition in a row must wait for the one before.
    """
    words, lengths = matrix
    at = np.uint64(0)
    for group in range(len(lengths)):
        one = two = three = four = repeat(0.0, width)
        for _ in range(lengths[group]):
            first, second = words[at], words[at + _ONE]
            one = one + load(values, unsigned(first), width)
            two = two + load(values, first >> _HALF, width)
            three = three + load(values, unsigned(second), width)
            four = four + load(values, second >> _HALF, width)
            at += _ONE + _ONE
        store(sums, width * _ROWS * group, one)
        store(sums, width * (_ROWS * group + 1), two)
        store(sums, width * (_ROWS * group + 2), three)
        store(sums, width * (_ROWS * group + 3), four)
