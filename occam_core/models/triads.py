"""Triad closure in a growing graph: a newcomer ties to its new neighbour's neighbours."""

import numpy as np

from occam_core.kernel import borrowing
from occam_core.streams import Whole, uniform_at

_TRIES_AT_A_TRIAD = 8


@borrowing
def close_triads(
    key: np.uint64,
    closing: float,
    node: int,
    urn: np.ndarray,
    slot: np.uint64,
    stop: np.uint64,
    lists: np.ndarray,
    neighbours: np.ndarray,
    chosen_by: np.ndarray,
) -> np.uint64:
    """While a coin says so, pick an unchosen neighbour of the last pick. Returns the next slot."""
    anchor = urn[slot - np.uint64(1)]
    first, degree = lists[anchor, 0], lists[anchor, 1]
    position = np.int64(0)
    while slot < stop and degree and uniform_at(key, position) < closing:
        picked = -1
        for _ in range(_TRIES_AT_A_TRIAD):
            position += 1
            index = first + int(uniform_at(key, position) * degree)
            if chosen_by[neighbours[index]] != node:
                picked = index
                break
        seen = 0
        for index in range(first, first + degree if picked < 0 else first):
            if chosen_by[neighbours[index]] != node:
                position += 1
                seen += 1
                if uniform_at(key, position) * seen < 1:
                    picked = index
        if picked < 0:
            break
        urn[slot] = neighbours[picked]
        chosen_by[neighbours[picked]] = node
        slot += np.uint64(1)
        position += 1
    return slot


@borrowing
def record_neighbours(
    ends: np.ndarray,
    first: np.uint64,
    last: np.uint64,
    lists: np.ndarray,
    neighbours: np.ndarray,
    used: Whole,
) -> Whole:
    """Add the edges `ends[first:last]`, as flat pairs, to the lists of neighbours.

    `lists` has each one's start and length. A full list moves to twice the room, at the end.
    """
    for end in range(first, last):
        node = ends[end]
        degree = lists[node, 1]
        if degree & (degree - 1) == 0:
            for index in range(degree):
                neighbours[used + index] = neighbours[lists[node, 0] + index]
            lists[node, 0] = used
            used += max(2 * degree, 1)
        neighbours[lists[node, 0] + degree] = ends[end ^ np.uint64(1)]
        lists[node, 1] = degree + 1
    return used
