"""Eliminate a node of least approximate degree each time (Amestoy, Davis and Duff, 1996)."""

from typing import NamedTuple

import numpy as np

from occam_core.features.fronts import Fronts, front_nanoseconds
from occam_core.features.structure import degree, entries
from occam_core.kernel import borrowing, inner, kernel, signed, unsigned

# The fronts may take this many places for each node and each end of an edge.
_ROOM = 6


class _Remainder(NamedTuple):
    """The graph that is left, in which each clique made so far is one front.

    Node i's neighbours and fronts are `lists[ptr[i] : ends[i]]`, a front going by the number of its
    first pivot. `reach` is how many nodes such a number stands for: 0 once it is eliminated,
    absorbed, or in the front being made. `front_of` is a front's place in the order, or else −1.

    Keeping a hub's list up to date would cost the square of its degree, so it waits for the end.
    """

    ptr: np.ndarray
    lists: np.ndarray
    ends: np.ndarray
    reach: np.ndarray
    front_of: np.ndarray
    is_hub: np.ndarray


@kernel
def by_minimum_degree(ptr: np.ndarray, indices: np.ndarray) -> Fronts:
    """Once the graph is small or dense enough, all that is left becomes the last front."""
    n, size = len(ptr) - 1, signed(ptr[-1])
    graph = _Remainder(
        ptr,
        lists=np.empty(size, np.uint32),
        ends=np.empty(n, np.uint32),
        reach=np.empty(n, np.uint32),
        front_of=np.empty(n, np.int64),
        is_hub=np.empty(n, np.uint32),
    )
    _, lists, ends, reach, front_of, is_hub = graph
    members, starts = np.empty(_ROOM * (size + n) + 2 * n, np.uint32), np.zeros(n + 2, np.uint32)
    pivots, parents = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    fronts = Fronts(members, starts, pivots, parents)
    touched, beyond = np.empty(size + 1, np.uint32), np.empty(n, np.int64)
    # Nodes of one degree form a ring, which starts and ends at n + degree.
    after, before = np.empty(2 * n + 1, np.uint32), np.empty(2 * n + 1, np.uint32)
    for place in range(2 * n + 1):
        after[place] = before[place] = place
    for entry in range(size):
        lists[entry] = indices[entry]
    for node in range(n):
        ends[node], reach[node], front_of[node] = ptr[node + 1], 1, -1
        is_hub[node] = degree(ptr, node) > 16 + 8 * n**0.5
        if not is_hub[node]:
            _refile(after, before, unsigned(node), unsigned(n + degree(ptr, node)))

    left, least, count = n, signed(0), signed(0)
    while starts[count] < _ROOM * (size + n):
        while least < n and after[n + least] == n + least:
            least += 1
        # What one more front would cost, against what it would take off the last one.
        if front_nanoseconds(least + 1, least) + 10 * least > 0.012 * left * left:
            break
        pivot = after[n + least]
        _open_front(graph, fronts, count, pivot)
        _update_lists(graph, fronts, count, touched, beyond)
        rest, stop = starts[count] + pivots[count], signed(starts[count + 1])
        left -= pivots[count]
        for at in range(starts[count], rest):
            _refile(after, before, members[at], members[at])
        for at in range(rest, starts[count + 1]):
            node = members[at]
            reach[node] = 1
            if not is_hub[node]:
                bound = min(stop - signed(rest) - 1 + beyond[node], left - 1)
                _refile(after, before, node, unsigned(n + bound))
                least = min(least, bound)
        reach[pivot], front_of[pivot], parents[count] = stop - signed(rest), count, n
        count += 1

    stop = signed(starts[count])
    for node in range(n):
        members[stop] = node
        stop += reach[node] * (front_of[node] < 0)
    starts[count + 1], pivots[count], parents[count] = stop, left, count
    for front in range(count):
        parents[front] = min(parents[front], count)
    fronts = Fronts(members, starts[: count + 2], pivots[: count + 1], parents[: count + 1])
    _sort_members(fronts, n)
    return fronts


@borrowing
def _open_front(graph: _Remainder, fronts: Fronts, front: int, pivot: int) -> None:
    """Gather the pivot and all that it reaches. The fronts that held it become children."""
    members, starts, pivots, parents = fronts
    reach, stop = graph.reach, signed(starts[front]) + 1
    members[starts[front]], reach[pivot] = pivot, 0
    for entry in range(graph.ptr[pivot], graph.ends[pivot]):
        other = graph.lists[entry]
        child = graph.front_of[other]
        if child < 0:
            members[unsigned(stop)] = other
            stop += reach[other]
        elif reach[other]:
            parents[child] = front
            for at in range(starts[child] + pivots[child], starts[child + 1]):
                node = members[unsigned(stop)] = members[at]
                stop += reach[node]
                reach[node] = 0
        reach[other] = 0
    starts[front + 1] = stop


@borrowing
def _update_lists(
    graph: _Remainder, fronts: Fronts, front: int, touched: np.ndarray, beyond: np.ndarray
) -> None:
    """Let a new front stand for all that it covers, and bound each member's ties `beyond` it.

    A member with none joins the pivots, and a front that lies wholly inside becomes a child.
    """
    ptr, lists, ends, reach, front_of, is_hub = graph
    members, start, stop = fronts.members, fronts.starts[front], fronts.starts[front + 1]
    pivot, hits, rest = members[start], 0, signed(start) + 1
    for at in range(start + unsigned(1), stop):
        node = members[at]
        for entry in range(ptr[node], ptr[node] if is_hub[node] else ends[node]):
            other = touched[unsigned(hits)] = lists[entry]
            is_front = (front_of[other] >= 0) & (reach[other] > 0)
            hits += is_front
            reach[other] -= is_front
    for at in range(start + unsigned(1), stop):
        node = members[at]
        if is_hub[node]:
            continue
        end, ties = ptr[node], 0
        for entry in range(ptr[node], ends[node]):
            other = lists[end] = lists[entry]
            end = unsigned(end + (reach[other] > 0))
            ties += reach[other]
        lists[end], ends[node], beyond[node] = pivot, end + 1, ties
        if ties == 0:
            members[at], members[rest] = members[rest], node
            rest += 1
    fronts.pivots[front] = rest - signed(start)
    # Give back what was taken off each front's reach, unless nothing of it was left.
    for hit in range(hits):
        other = touched[hit]
        if reach[other]:
            reach[other] += 1
        else:
            fronts.parents[front_of[other]] = front


@borrowing
def _refile(after: np.ndarray, before: np.ndarray, node: int, ring: int) -> None:
    """Take a node out of its ring, and put it first in another."""
    ahead, behind = after[node], before[node]
    after[behind], before[ahead] = ahead, behind
    after[node] = node
    first = after[ring]
    after[node], before[node] = first, ring
    after[ring] = before[first] = node


@inner
def _sort_members(fronts: Fronts, n: int) -> None:
    """Put what each front hands on in the order of elimination, by a counting sort."""
    members, starts, pivots, _ = fronts
    places, holders = np.zeros(n + 2, np.uint32), np.empty(starts[-1], np.uint32)
    filled = np.empty(len(pivots), np.uint32)
    for front in range(len(pivots)):
        filled[front] = starts[front] + pivots[front]
        for at in range(filled[front], starts[front + 1]):
            places[members[at] + unsigned(2)] += 1
    for node in range(n):
        places[node + 2] += places[node + 1]
    for front in range(len(pivots)):
        for at in range(filled[front], starts[front + 1]):
            place = members[at] + unsigned(1)
            holders[places[place]] = front
            places[place] += 1
    for front in range(len(pivots)):
        for at in range(starts[front], starts[front] + pivots[front]):
            node = members[at]
            for entry in entries(places, node):
                members[filled[holders[entry]]] = node
                filled[holders[entry]] += 1
