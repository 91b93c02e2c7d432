"""Growth by preferential attachment, in one or two modes, with or without triad closure.

Each arrival picks distinct earlier nodes, by edges received plus an appeal that all share. An *urn*
lists every node once, and then again for each edge that it has received, so a pick is O(1).
"""

from typing import NamedTuple

import numpy as np

from occam_core.kernel import borrowing, kernel
from occam_core.models.edges import Edges
from occam_core.models.size import Size
from occam_core.models.triads import close_triads, record_neighbours
from occam_core.streams import Whole, bits_at, uniform_at

# Random bits are made this many at a time, which the processor does in vectors.
_AHEAD = 128
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_ONE = np.uint64(1)


class _Steps(NamedTuple):
    """At each step a `node` arrives with a `quota` of edges, and picks from one side.

    That side has the nodes from `start`, `present` of them so far. The edges that they have
    `received` are in the urn from `base`, and a pick takes one of those with `odds` in 2³². The
    last three fields are filled in for each graph.
    """

    node: np.ndarray
    start: np.ndarray
    present: np.ndarray
    base: np.ndarray
    quota: np.ndarray
    received: np.ndarray
    odds: np.ndarray


class _Workspace(NamedTuple):
    """`tally` counts each node's entries among the first `tallied` of its side in the urn."""

    urn: np.ndarray
    chosen_by: np.ndarray
    bits: np.ndarray
    tally: np.ndarray
    tallied: np.ndarray
    running: np.ndarray
    lists: np.ndarray
    neighbours: np.ndarray


def grow(
    keys: np.ndarray, size: Size, counts: np.ndarray, exponents: np.ndarray, closure: np.ndarray
) -> Edges:
    """Graphs with exactly `counts` edges, whose degrees have power-law tails of `exponents`."""
    edges = Edges.empty(counts)
    n, first, room = size.n_nodes, size.first_side, int(counts.max()) + 1
    nodes = np.arange(n, dtype=np.uint32)
    columns = np.zeros((6, n), np.uint32)
    columns[0], columns[2], columns[3] = nodes, nodes, n
    appeals = np.outer((exponents - 2).clip(1e-12, 1e12) * counts / n, [1, 1])
    if size.sides:
        # The sides' nodes arrive interleaved, each side at a steady pace.
        times = np.concatenate([(np.arange(side) + 0.5) / side for side in size.sides])
        order = np.argsort(times, kind="stable")
        is_first = order < first
        present = nodes - np.where(is_first, order, order - first)
        columns[:4] = order, first * is_first, present, n + room * is_first
        appeals *= (n - first) / first, first / (n - first)
    steps = _Steps._make([*columns, np.empty(n, np.uint64)])
    work = _Workspace(
        urn=np.empty(n + room * (2 if first else 1), np.uint32),
        chosen_by=np.empty(n, np.uint32),
        bits=np.empty(_AHEAD, np.uint64),
        tally=np.empty(n, np.uint32),
        tallied=np.empty(2, np.uint32),
        running=np.empty(n),
        lists=np.empty((n, 2), np.int64),
        neighbours=np.empty(8 * room if closure.any() else 0, np.uint32),
    )
    work.urn[:n] = nodes
    _grow(keys, steps, int(steps.present.sum()), appeals, closure, edges.offsets, edges.ends, work)
    return edges


@kernel
def _grow(
    keys: np.ndarray,
    steps: _Steps,
    pairs: int,
    appeals: np.ndarray,
    closure: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    work: _Workspace,
) -> None:
    n = len(steps.node)
    for graph in range(len(keys)):
        key, own = keys[graph], ends[offsets[graph] : offsets[graph + 1]]
        _share_out(key, len(own), pairs, steps)
        first, second = appeals[graph, 0], appeals[graph, 1]
        for step in range(n):
            received = steps.received[step]
            even = (second if steps.start[step] else first) * steps.present[step]
            steps.odds[step] = int(2.0**32 * received / (received + even + 1e-300))
            work.chosen_by[step], work.tally[step] = n, 0
        work.tallied[0] = work.tallied[1] = 0
        # The copy made for the constant leaves closure out, and keeps its loop in registers.
        if closure[graph] > 0:
            for node in range(n):
                work.lists[node, 1] = 0
            _attach(key, steps, appeals[graph], closure[graph], own, work)
        else:
            _attach(key, steps, appeals[graph], 0.0, own, work)


@borrowing
def _share_out(key: np.uint64, left: int, room: int, steps: _Steps) -> None:
    """Spread the edges `left` over the arrivals to come, which lands on the total exactly."""
    n = len(steps.node)
    # Edges an arrival, and the fraction carried over, both in units of 2⁻³².
    pace, owed = (left << 32) // n, int(np.int64(bits_at(key, -1) >> _HALF))
    to_first = to_second = 0
    for step in range(n):
        present = int(np.int64(steps.present[step]))
        room -= present
        owed += pace
        quota, owed = owed >> 32, owed & (2**32 - 1)
        if quota < left - room or quota > present or quota > left:
            quota = min(max(quota, left - room), present, left)
            pace = ((left - quota) << 32) // max(n - step - 1, 1)
        left -= quota
        steps.quota[step] = quota
        if steps.start[step]:
            steps.received[step], to_second = to_second, to_second + quota
        else:
            steps.received[step], to_first = to_first, to_first + quota


@borrowing
def _attach(
    key: np.uint64,
    steps: _Steps,
    appeals: np.ndarray,
    closing: float,
    ends: np.ndarray,
    work: _Workspace,
) -> None:
    """Make every arrival's picks, and write them to `ends`."""
    nodes, starts, presents, bases, quotas, receipts, odds = steps
    urn, chosen_by, bits, _, _, _, lists, neighbours = work
    flat = ends.reshape(-1)
    position = origin = at = np.uint64(0)
    used: Whole = np.int64(0)
    _fill(bits, key, origin)
    for step in range(len(nodes)):
        node, start, present = nodes[step], np.uint64(starts[step]), np.uint64(presents[step])
        base, received = np.uint64(bases[step]), np.uint64(receipts[step])
        slot, stop = base + received, base + received + quotas[step]
        first = at
        if quotas[step] == present:
            for everyone in range(start, start + present):
                slot, at = _tie(node, np.uint32(everyone), urn, slot, flat, at)
        while slot < stop:
            until = slot + _ONE if closing > 0 else stop
            give_up = position + present + np.uint64(16)
            while slot < until and position < give_up:
                if position - origin >= _AHEAD:
                    origin = position
                    _fill(bits, key, origin)
                drawn = bits[position - origin]
                position += _ONE
                low, span = (base, received) if drawn & _LOW_HALF < odds[step] else (start, present)
                other = urn[low + ((drawn >> _HALF) * span >> _HALF)]
                # Always written and only sometimes kept, which spares an unpredictable branch.
                is_new, chosen_by[other] = np.uint64(chosen_by[other] != node), node
                _tie(node, other, urn, slot, flat, at)
                slot, at = slot + is_new, at + is_new + is_new
            if slot < until:
                other = _by_scan(uniform_at(key, position), steps, step, appeals, work)
                slot, at = _tie(node, other, urn, slot, flat, at)
                position += _ONE
            if closing > 0:
                triads = bits_at(key, position)
                position += _ONE
                closed = close_triads(
                    triads, closing, node, urn, slot, stop, lists, neighbours, chosen_by
                )
                while slot < closed:
                    slot, at = _tie(node, urn[slot], urn, slot, flat, at)
        if closing > 0:
            used = record_neighbours(flat, first, at, lists, neighbours, used)


@borrowing
def _tie(
    node: Whole, other: Whole, urn: np.ndarray, slot: np.uint64, flat: np.ndarray, at: np.uint64
) -> tuple[np.uint64, np.uint64]:
    urn[slot], flat[at], flat[at + _ONE] = other, node, other
    return slot + _ONE, at + _ONE + _ONE


@borrowing
def _fill(bits: np.ndarray, key: np.uint64, origin: np.uint64) -> None:
    for place in range(len(bits)):
        bits[place] = bits_at(key, np.int64(origin) + place)


@borrowing
def _by_scan(
    u: float, steps: _Steps, step: int, appeals: np.ndarray, work: _Workspace
) -> np.uint32:
    """The same pick among the nodes not yet chosen, for when they hold almost no weight."""
    node, start, present = steps.node[step], np.int64(steps.start[step]), steps.present[step]
    side, base = 1 if start else 0, steps.base[step]
    tally, chosen_by = work.tally[start:], work.chosen_by[start:]
    for slot in range(base + work.tallied[side], base + steps.received[step]):
        work.tally[work.urn[slot]] += 1
    work.tallied[side] = steps.received[step]
    running, total = work.running[:present], 0.0
    for index in range(len(running)):
        if chosen_by[index] != node:
            total += tally[index] + appeals[side]
        running[index] = total
    index = 0
    while running[index] < u * total:
        index += 1
    chosen_by[index] = node
    return np.uint32(start + index)
