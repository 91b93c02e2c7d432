"""Growth by preferential attachment, in one or two modes, with or without triad closure."""

import numpy as np

from occam_core.kernel import kernel
from occam_core.models.edges import Edges
from occam_core.models.size import Size
from occam_core.streams import bits_at, uniform_at

_TRIES_AT_A_TRIAD = 8


def grow(
    keys: np.ndarray, size: Size, counts: np.ndarray, exponents: np.ndarray, closure: np.ndarray
) -> Edges:
    """Graphs with exactly `counts` edges, whose degrees have power-law tails of `exponents`."""
    edges = Edges.empty(counts)
    most = int(counts.max())
    # The sides' nodes arrive interleaved, each side at a steady pace.
    sides = size.sides or (size.n_nodes,)
    times = np.concatenate([(np.arange(nodes) + 0.5) / nodes for nodes in sides])
    arrivals = np.argsort(times, kind="stable").astype(np.uint32)
    receivers = np.zeros((len(sides), most + 1), np.uint32)
    chosen_by = np.empty(size.n_nodes, np.uint32)
    lists = np.empty((size.n_nodes, 2), np.int64)
    neighbours = np.empty(8 * most if closure.any() else 0, np.uint32)
    workspace = (receivers, chosen_by, lists, neighbours)
    offsets = (exponents - 2).clip(1e-12, 1e12)
    _grow(keys, arrivals, size.first_side, offsets, closure, edges.offsets, edges.ends, *workspace)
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
    receivers: np.ndarray,
    chosen_by: np.ndarray,
    lists: np.ndarray,
    neighbours: np.ndarray,
) -> None:
    """Each arrival picks distinct earlier nodes, by edges received plus an appeal that all share.

    `receivers` lists a node once for each edge received, so a pick is O(1). The edges still to be
    placed are spread over the arrivals still to come, which lands on the total exactly.
    """
    n = len(arrivals)
    for graph in range(len(keys)):
        key, edge, last = keys[graph], offsets[graph], offsets[graph + 1]
        total, closing = last - edge, closure[graph]
        room = first_side * (n - first_side) if first_side else n * (n - 1) // 2
        for node in range(n):
            chosen_by[node] = n
            lists[node, 1] = 0
        position = used = np.int64(0)
        # What the next arrival picks from, and the same for the side that it does not.
        side, start, present, received = 0, 0, 0, 0
        other_start, other_present, other_received = first_side, 0, 0
        appeal = other_appeal = excess[graph] * total / n
        if first_side:
            appeal *= (n - first_side) / first_side
            other_appeal *= first_side / (n - first_side)
        for step in range(n):
            node = arrivals[step]
            if first_side and (node < first_side) == (side == 0):
                side, start, other_start = 1 - side, other_start, start
                present, other_present = other_present, present
                received, other_received = other_received, received
                appeal, other_appeal = other_appeal, appeal
            room -= present
            position += 1
            quota = int((last - edge) / (n - step) + uniform_at(key, position))
            quota = min(max(quota, last - edge - room), present, last - edge)
            weight, anchor, failures = received + appeal * present, -1, 0
            per_appeal, placed = 1 / appeal, 0
            while placed < quota:
                position += 1
                u = uniform_at(key, position)
                target = -1
                if quota == present:
                    target = start + placed
                elif anchor >= 0 and failures == 0 and u < closing:
                    target = _open_neighbour(
                        bits_at(key, -position), anchor, node, lists, neighbours, chosen_by
                    )
                if target < 0:
                    if closing > 0:
                        u = uniform_at(key, -position - (1 << 40))
                    if failures > present + 16:
                        target = _by_scan(
                            u, receivers[side], received, start, present, appeal, node, chosen_by
                        )
                    else:
                        point = u * weight
                        popular = receivers[np.uint64(side), np.uint64(min(point, received))]
                        anyone = start + min(int((point - received) * per_appeal), present - 1)
                        target = popular if point < received else anyone
                    if chosen_by[np.uint64(target)] == node:
                        failures += 1
                        continue
                    failures = 0
                    anchor = target if closing > 0 else -1
                chosen_by[np.uint64(target)] = node
                receivers[np.uint64(side), np.uint64(received + placed)] = target
                ends[np.uint64(edge + placed), 0] = node
                ends[np.uint64(edge + placed), 1] = target
                placed += 1
            if closing > 0:
                used = _record(ends, edge, edge + quota, lists, neighbours, used)
            edge += quota
            received += quota
            other_present += 1
            present += first_side == 0


@kernel
def _by_scan(
    u: float,
    receivers: np.ndarray,
    received: int,
    start: int,
    present: int,
    appeal: float,
    node: int,
    chosen_by: np.ndarray,
) -> int:
    """The same pick among the nodes not yet chosen, for when they hold almost no weight."""
    weights = np.zeros(present)
    for index in range(received):
        weights[receivers[index] - start] += 1
    total = 0.0
    for index in range(present):
        if chosen_by[start + index] != node:
            total += weights[index] + appeal
        weights[index] = total
    index = 0
    while weights[index] < u * total:
        index += 1
    return start + index


@kernel
def _open_neighbour(
    key: np.uint64,
    anchor: int,
    node: int,
    lists: np.ndarray,
    neighbours: np.ndarray,
    chosen_by: np.ndarray,
) -> int:
    """A random neighbour of `anchor` that `node` has not chosen yet, or −1 if none is left."""
    first, degree = lists[anchor, 0], lists[anchor, 1]
    for attempt in range(min(degree, _TRIES_AT_A_TRIAD)):
        neighbour = np.int64(neighbours[first + int(uniform_at(key, attempt) * degree)])
        if chosen_by[neighbour] != node:
            return neighbour
    picked, seen = -1, 0
    for index in range(first, first + degree):
        if chosen_by[neighbours[index]] != node:
            seen += 1
            if uniform_at(key, _TRIES_AT_A_TRIAD + seen) * seen < 1:
                picked = np.int64(neighbours[index])
    return picked


@kernel
def _record(
    ends: np.ndarray, first: int, last: int, lists: np.ndarray, neighbours: np.ndarray, used: int
) -> int:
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
