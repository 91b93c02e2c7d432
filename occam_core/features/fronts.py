"""Orders in which to eliminate a graph's nodes.

Eliminating a node ties all its neighbours to one another. That clique is a *front*, and the cost of
an order is in the widths of its fronts.
"""

from typing import NamedTuple

import numpy as np

from occam_core.features.structure import degree, entries
from occam_core.kernel import borrowing, inner, kernel, signed, unsigned

# Lists may take this many places for each node and each end of an edge.
_ROOM = 6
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


@kernel
def by_minimum_degree(ptr: np.ndarray, indices: np.ndarray) -> Fronts:
    """Always a node of least approximate degree next (Amestoy, Davis and Duff, 1996).

    Once the graph is small or dense enough, all that is left becomes the last front.
    """
    n, size = len(ptr) - 1, signed(ptr[-1])
    # A node's list holds its neighbours and its fronts. A front goes by the number of its first
    # pivot, and `reach` is how many nodes an entry stands for: 0 once it is eliminated or absorbed.
    lists, ends = np.empty(size, np.uint32), np.empty(n, np.uint32)
    reach, is_front = np.empty(n, np.uint32), np.zeros(n, np.uint32)
    front_of, touched = np.empty(n, np.uint32), np.empty(size + n, np.uint32)
    members = np.empty(_ROOM * (size + n) + 2 * n, np.uint32)
    starts, rests = np.zeros(n + 2, np.uint32), np.empty(n + 1, np.uint32)
    parents = np.empty(n + 1, np.uint32)
    # Nodes of one degree form a ring, which starts and ends at n + degree.
    after, before = np.empty(2 * n + 1, np.uint32), np.empty(2 * n + 1, np.uint32)
    for place in range(2 * n + 1):
        after[place] = before[place] = place
    for entry in range(size):
        lists[entry] = indices[entry]
    # Keeping a hub's list up to date would cost the square of its degree. It waits for the end.
    hub = 16 + int(8 * n**0.5)
    for node in range(n):
        ends[node], reach[node] = ptr[node + 1], 1
        if degree(ptr, node) < hub:
            _refile(after, before, unsigned(node), unsigned(n + degree(ptr, node)))
    left, least, count, stop = n, 0, 0, 0
    while stop < _ROOM * (size + n):
        while least < n and after[n + least] == n + least:
            least += 1
        if front_nanoseconds(least + 1, least) + 10 * least > 0.012 * left * left:
            break
        pivot, start = after[n + least], stop
        members[start], reach[pivot] = pivot, 0
        stop += 1
        for entry in range(ptr[pivot], ends[pivot]):
            other = lists[entry]
            if not is_front[other]:
                members[unsigned(stop)] = other
                stop += reach[other]
                reach[other] = 0
            elif reach[other]:
                child, reach[other] = front_of[other], 0
                parents[child], is_front[other] = count, 0
                for at in range(rests[child], starts[child + unsigned(1)]):
                    node = members[unsigned(stop)] = members[at]
                    stop += reach[node]
                    reach[node] = 0
        # Take this front's nodes off the reach of the others that hold them.
        hits = 0
        for at in range(unsigned(start + 1), unsigned(stop)):
            node = members[at]
            if degree(ptr, node) < hub:
                for entry in range(ptr[node], ends[node]):
                    other = touched[unsigned(hits)] = lists[entry]
                    hits += is_front[other]
                    reach[other] -= is_front[other]
        rest = start + 1
        for at in range(unsigned(start + 1), unsigned(stop)):
            node = members[at]
            if degree(ptr, node) < hub:
                end, beyond = ptr[node], 0
                for entry in range(ptr[node], ends[node]):
                    other = lists[end] = lists[entry]
                    end = unsigned(end + (reach[other] > 0))
                    beyond += reach[other]
                lists[end], ends[node], front_of[node] = pivot, end + 1, min(beyond, left)
                # With no tie beyond the front, it is eliminated at no further cost.
                if beyond == 0:
                    members[at], members[rest] = members[rest], node
                    rest += 1
        for hit in range(hits):
            other = touched[hit]
            if reach[other] == 0:
                parents[front_of[other]], is_front[other] = count, 0
            reach[other] += is_front[other]
        left -= rest - start
        for at in range(unsigned(start), unsigned(rest)):
            _refile(after, before, members[at], members[at])
        for at in range(unsigned(rest), unsigned(stop)):
            node = members[at]
            reach[node] = 1
            if degree(ptr, node) < hub:
                bound = min(stop - rest - 1 + signed(front_of[node]), left - 1)
                _refile(after, before, node, unsigned(n + bound))
                least = min(least, bound)
        reach[pivot], is_front[pivot], front_of[pivot] = stop - rest, 1, count
        rests[count], starts[count + 1], parents[count] = rest, stop, n
        count += 1
    for node in range(n):
        members[stop] = node
        stop += reach[node] * (1 - is_front[node])
    rests[count] = starts[count + 1] = stop
    parents[count] = n
    for front in range(count + 1):
        parents[front] = min(parents[front], count)
        rests[front] -= starts[front]
    fronts = Fronts(members, starts[: count + 2], rests[: count + 1], parents[: count + 1])
    _sort_members(fronts, n)
    return fronts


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
