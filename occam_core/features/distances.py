"""Features of the shortest paths between all pairs."""

from collections.abc import Collection
from functools import partial

import numpy as np

from occam_core.batch import Batch
from occam_core.features.lanes import aligned_empty, count_ones, load, padded, repeat, store, total
from occam_core.features.sources import Deal, in_one
from occam_core.features.structure import all_nodes, by_degree, components, entries, subgraph
from occam_core.kernel import inner, kernel, signed, unsigned

_WORDS = 8
_SOURCES = 64 * _WORDS
_FEWEST_SOURCES = 8 * _SOURCES
# Choosing a cluster of sources costs about this many passes over the edges.
_DEEP = 12


def path_features(
    batch: Batch, names: Collection[str], deal: Deal = in_one
) -> dict[str, np.ndarray]:
    """The mean path length, the diameter and the closeness centralization."""
    n = batch.n_nodes
    shares = iter(deal(partial(_distances, batch.indptr, batch.indices), _FEWEST_SOURCES))
    totals, harmonic = next(shares)
    for more, more_harmonic in shares:
        totals[:, :2] += more[:, :2]
        totals[:, 2] = np.maximum(totals[:, 2], more[:, 2])
        harmonic += more_harmonic
    pairs, length, diameter = totals.T
    values = {"mean_path_length": length / np.maximum(pairs, 1), "diameter": diameter.copy()}
    if "closeness_centralization" in names:
        values["closeness_centralization"] = centralization(harmonic, (n - 1) * (n - 2) / 2)
    return values


def node_closeness(batch: Batch) -> np.ndarray:
    """Each node's mean of 1 / distance to the others, with 0 for those it cannot reach."""
    return _distances(batch.indptr, batch.indices, 0, 1)[1] / (batch.n_nodes - 1)


def centralization(centralities: np.ndarray, star: float) -> np.ndarray:
    """Freeman's: the shortfall of each row from its largest value, over that of a star."""
    shortfall = (centralities.max(axis=1, keepdims=True) - centralities).sum(axis=1)
    # Rounding would give a ring 1e-16 and a star just over 1.
    return (shortfall / star).round(13)


@kernel
def _distances(
    indptr: np.ndarray, indices: np.ndarray, share: int, n_shares: int
) -> tuple[np.ndarray, np.ndarray]:
    """From one share of the sources: each graph's `totals`, and each node's sum of 1 / distance."""
    n = indptr.shape[1] - 1
    totals, harmonic = np.zeros((len(indptr), 3)), np.zeros((len(indptr), n))
    reach = aligned_empty(2 * n * _WORDS).view(np.int64)
    nodes, numbers = all_nodes(indptr[0]), np.zeros(n, np.uint32)
    for g in range(len(indptr)):
        ptr = indptr[g]
        if n <= _SOURCES and n_shares == 1:
            # A graph that fits in one search is not worth splitting or sorting.
            _search(ptr, indices, signed(0), n, n, reach, harmonic[g], totals[g])
            continue
        order, starts = components(ptr, indices, nodes)
        for part in range(len(starts) - 1):
            members = order[starts[part] : starts[part + 1]]
            size, blocks = len(members), padded(len(members), _SOURCES) // _SOURCES
            start = blocks * share // n_shares * _SOURCES
            stop = min(blocks * (share + 1) // n_shares * _SOURCES, size)
            if size == 1 or start >= stop:
                continue
            deep = size > _SOURCES and _is_deep(ptr, indices, members, numbers)
            # In order of degree, the processor foresees where each node's neighbours end.
            members = members if deep else by_degree(ptr, members)
            own_ptr, own_indices = subgraph(ptr, indices, members, numbers)
            sums = np.zeros(size)
            if deep:
                _search_by_clusters(own_ptr, own_indices, start, stop, reach, sums, totals[g])
            else:
                for first in range(start, stop, _SOURCES):
                    last = min(first + _SOURCES, stop)
                    _search(own_ptr, own_indices, first, last, size, reach, sums, totals[g])
            for member in range(size):
                harmonic[g, members[member]] = sums[member]
    return totals, harmonic


@inner
def _is_deep(ptr: np.ndarray, indices: np.ndarray, members: np.ndarray, places: np.ndarray) -> bool:
    """Whether a component, given breadth first, is much longer than a cluster of sources is wide.

    `places` is scratch: a uint32 zero for each node, left as it was found.
    """
    for place in range(len(members)):
        places[members[place]] = place
    place, depth = len(members) - 1, 0
    while place:
        for entry in entries(ptr, members[place]):
            place = min(place, signed(places[indices[entry]]))
        depth += 1
    for node in members:
        places[node] = 0
    return depth * (1 - (_SOURCES / len(members)) ** 0.5) > _DEEP


@inner
def _search_by_clusters(
    ptr: np.ndarray,
    indices: np.ndarray,
    start: int,
    stop: int,
    reach: np.ndarray,
    sums: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Search from the nodes `start` to `stop` of a long, thin graph, a tight cluster at a time.

    The searches from one cluster travel as a wave, and only the nodes under it are visited.
    """
    n = len(ptr) - 1
    nodes, numbers = all_nodes(ptr), np.zeros(n, np.uint32)
    taken, cluster = np.zeros(n, np.uint32), np.empty(_SOURCES, np.uint32)
    for seed in range(start, stop):
        if taken[seed]:
            continue
        size = signed(0)
        for node in _nearest_first(ptr, indices, nodes[seed : seed + 1]):
            if start <= node < stop and not taken[node] and size < _SOURCES:
                cluster[size], taken[node] = node, 1
                size += 1
        order = _nearest_first(ptr, indices, cluster[:size])
        own_ptr, own_indices = subgraph(ptr, indices, order, numbers)
        own_sums = np.zeros(n)
        _search(own_ptr, own_indices, signed(0), size, size, reach, own_sums, totals)
        for place in range(n):
            sums[order[place]] += own_sums[place]


@inner
def _nearest_first(ptr: np.ndarray, indices: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """The nodes of a connected graph, by their distance from the nearest root."""
    n = len(ptr) - 1
    order, seen = np.empty(n + 1, np.uint32), np.zeros(n, np.uint32)
    for place in range(len(roots)):
        order[place], seen[roots[place]] = roots[place], 1
    tail = len(roots)
    for head in range(n):
        for entry in entries(ptr, order[head]):
            other = order[unsigned(tail)] = indices[entry]
            tail += 1 - seen[other]
            seen[other] = 1
    return order[:n]


@inner
def _search(
    ptr: np.ndarray,
    indices: np.ndarray,
    first: int,
    last: int,
    front: int,
    reach: np.ndarray,
    sums: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Breadth first from the nodes `first` to `last`, a bit for each. O(depth × (n + m)) at most.

    Nodes from `front` on are left alone until a neighbour is under way. Adds 1 / distance to the
    `sums` of the nodes reached. `totals` has the number of (source, node) pairs, their total
    distance, and the greatest.
    """
    n = len(ptr) - 1
    known = np.zeros(n, np.int64)
    before, after = 0, n * _WORDS
    for at in range(0, (2 * n if front < n else n) * _WORDS, _WORDS):
        store(reach, at, repeat(0, _WORDS))
    for bit in range(last - first):
        reach[(first + bit) * _WORDS + (bit >> 6)] = 1 << (bit & 63)
        known[first + bit] = 1
    # The search is over once every pair without an isolated node is joined.
    linked = linked_sources = 0
    for node in range(n):
        linked += ptr[node] < ptr[node + 1]
        linked_sources += known[node] * (ptr[node] < ptr[node + 1])
    pairs = length = depth = back = scanned = 0
    while pairs < linked_sources * (linked - 1):
        if front < n:
            ends, scanned = indices[ptr[scanned] : ptr[front]], front
            for other in ends:
                front = max(front, signed(other) + 1)
        # Nodes that every source has reached are copied once more, and then left behind.
        start = back
        while known[back] == linked_sources and back < n - 1:
            back += 1
        reached, weight = 0, 1 / (depth + 1)
        for node in range(unsigned(start), unsigned(front)):
            sources = load(reach, before + node * _WORDS, _WORDS)
            if known[node] < linked_sources:
                for entry in entries(ptr, node):
                    sources = sources | load(reach, before + indices[entry] * _WORDS, _WORDS)
                fresh = total(count_ones(sources)) - known[node]
                known[node] += fresh
                sums[node] += fresh * weight
                reached += fresh
            store(reach, after + node * _WORDS, sources)
        if reached == 0:
            break
        depth += 1
        pairs += reached
        length += reached * depth
        before, after = after, before
    totals[0] += pairs
    totals[1] += length
    totals[2] = max(totals[2], depth)
