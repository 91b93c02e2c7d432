"""Growth by preferential attachment, in one or two modes, with or without triad closure."""

import numpy as np

from occam_core.kernel import kernel
from occam_core.models.edges import Edges
from occam_core.models.size import Size
from occam_core.streams import Whole, bits_at, uniform_at

_TRIES_AT_A_TRIAD = 8
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)


def grow(
    keys: np.ndarray, size: Size, counts: np.ndarray, exponents: np.ndarray, closure: np.ndarray
) -> Edges:
    """Graphs with exactly `counts` edges, whose degrees have power-law tails of `exponents`."""
    edges = Edges.empty(counts)
    n, most = size.n_nodes, int(counts.max())
    sides = size.sides or (n,)
    urn = np.empty(n + len(sides) * (most + 1), np.uint32)
    urn[:n] = arrivals = np.arange(n, dtype=np.uint32)
    if size.sides:
        # The sides' nodes arrive interleaved, each side at a steady pace.
        times = np.concatenate([(np.arange(nodes) + 0.5) / nodes for nodes in sides])
        arrivals = arrivals[np.argsort(times, kind="stable")]
    chosen_by = np.empty(n, np.uint32)
    lists = np.empty((n, 2), np.int64)
    neighbours = np.empty(8 * most if closure.any() else 0, np.uint32)
    excess = (exponents - 2).clip(1e-12, 1e12)
    workspace = (urn, chosen_by, lists, neighbours)
    _grow(keys, arrivals, size.first_side, excess, closure, edges.offsets, edges.ends, *workspace)
    return edges


@kernel
def _grow(
    keys: np.ndarray,
    arrivals: np.ndarray,
    first_side: int,
    excess: np.ndarray,
    closure: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    urn: np.ndarray,
    chosen_by: np.ndarray,
    lists: np.ndarray,
    neighbours: np.ndarray,
) -> None:
    """Each arrival picks distinct earlier nodes, by edges received plus an appeal that all share.

    The urn lists every node once, and then again for each edge that it has received, so a pick is
    O(1). The edges still to be placed are spread over the arrivals still to come, which lands on
    the total exactly.
    """
    n, one = len(arrivals), np.uint64(1)
    flat = ends.reshape(-1)
    for graph in range(len(keys)):
        key, edge, last = keys[graph], offsets[graph], offsets[graph + 1]
        closing = closure[graph]
        room = first_side * (n - first_side) if first_side else n * (n - 1) // 2
        for node in range(n):
            chosen_by[node] = n
            lists[node, 1] = 0
        position: Whole = np.int64(0)
        used = position
        # The side that an arrival picks from: its first node, nodes present, place in the urn and
        # edges received. In two modes the other side's are kept beside them.
        start, present, base, received = 0, 0, n, 0
        other = (first_side, 0, (n + len(urn)) // 2, 0)
        appeal = other_appeal = excess[graph] * (last - edge) / n
        if first_side:
            appeal *= (n - first_side) / first_side
            other_appeal *= first_side / (n - first_side)
        # Edges an arrival, and the fraction carried over, both in units of 2⁻³².
        pace, owed = ((last - edge) << 32) // n, np.int64(bits_at(key, -1) >> _HALF)
        for step in range(n):
            node = arrivals[step]
            if first_side and (node < first_side) == (start == 0):
                (start, present, base, received), other = other, (start, present, base, received)
                appeal, other_appeal = other_appeal, appeal
            room -= present
            owed += pace
            quota, owed = owed >> 32, owed & (2**32 - 1)
            if not last - edge - room <= quota <= min(present, last - edge):
                quota = min(max(quota, last - edge - room), present, last - edge)
                pace = ((last - edge - quota) << 32) // max(n - step - 1, 1)
            by_edges = np.uint64(int(2.0**32 * received / (received + appeal * present + 1e-300)))
            slot, stop = np.uint64(base + received), np.uint64(base + received + quota)
            if quota == present:
                for index in range(quota):
                    urn[base + received + index] = start + index
                slot = stop
            while slot < stop:
                until, give_up = slot + one if closing > 0 else stop, position + present + 16
                while slot < until and position < give_up:
                    bits = bits_at(key, position)
                    position += 1
                    is_popular = bits & _LOW_HALF < by_edges
                    first, count = (base, received) if is_popular else (start, present)
                    target = urn[np.uint64(first) + ((bits >> _HALF) * np.uint64(count) >> _HALF)]
                    urn[slot] = target
                    slot += np.uint64(chosen_by[target] != node)
                    chosen_by[target] = node
                if slot < until:
                    u = uniform_at(key, position)
                    position += 1
                    urn[slot] = _by_scan(
                        u, urn, base, received, start, present, appeal, node, chosen_by
                    )
                    slot += one
                if closing > 0:
                    triads = bits_at(key, position)
                    position += 1
                    slot = _close_triads(
                        triads, closing, node, urn, slot, stop, lists, neighbours, chosen_by
                    )
            for index in range(quota):
                at = np.uint64(2 * (edge + index))
                flat[at], flat[at + one] = node, urn[np.uint64(base + received + index)]
            if closing > 0:
                used = _record(ends, edge, edge + quota, lists, neighbours, used)
            edge += quota
            received += quota
            present += first_side == 0
            other = (other[0], other[1] + 1, other[2], other[3])


@kernel
def _by_scan(
    u: float,
    urn: np.ndarray,
    base: int,
    received: int,
    start: int,
    present: int,
    appeal: float,
    node: int,
    chosen_by: np.ndarray,
) -> int:
    """The same pick among the nodes not yet chosen, for when they hold almost no weight."""
    weights = np.zeros(present)
    for index in range(base, base + received):
        weights[urn[index] - start] += 1
    total = 0.0
    for index in range(present):
        if chosen_by[start + index] != node:
            total += weights[index] + appeal
        weights[index] = total
    index = 0
    while weights[index] < u * total:
        index += 1
    chosen_by[start + index] = node
    return start + index


@kernel
def _close_triads(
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


@kernel
def _record(
    ends: np.ndarray, first: int, last: int, lists: np.ndarray, neighbours: np.ndarray, used: Whole
) -> Whole:
    """Add edges to the neighbour lists. A full list moves to twice the room, at the end."""
    for edge in range(first, last):
        for end in range(2):
            node = ends[edge, end]
            degree = lists[node, 1]
            if degree & (degree - 1) == 0:
                for index in range(degree):
                    neighbours[used + index] = neighbours[lists[node, 0] + index]
                lists[node, 0] = used
                used += max(2 * degree, 1)
            neighbours[lists[node, 0] + degree] = ends[edge, 1 - end]
            lists[node, 1] = degree + 1
    return used
