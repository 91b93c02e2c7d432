"""Features of the shortest paths between all pairs."""

from collections.abc import Collection
from functools import partial

import numpy as np

from occam_core.batch import Batch
from occam_core.features.lanes import aligned_empty, count_ones, load, repeat, store, total
from occam_core.features.sources import Deal, in_one
from occam_core.features.structure import (
    all_nodes,
    by_degree,
    components,
    entries,
    signed,
    subgraph,
    unsigned,
)
from occam_core.kernel import kernel

_WORDS = 8
_SOURCES = 64 * _WORDS
_FEWEST_SOURCES = 8 * _SOURCES
# Searching from many sources at once costs a pass over the edges for each step of distance. Past
# this depth, as on a long ring, one source at a time is faster.
_DEEP = 250


def path_features(
    batch: Batch, names: Collection[str], deal: Deal = in_one
) -> dict[str, np.ndarray]:
    """The mean path length, the diameter and the closeness centralization."""
    n = batch.n_nodes
    shares = iter(deal(partial(_distances, batch.indptr, batch.indices), _FEWEST_SOURCES))
    pairs, length, diameter, harmonic = next(shares)
    for share in shares:
        pairs, length, harmonic = pairs + share[0], length + share[1], harmonic + share[3]
        diameter = np.maximum(diameter, share[2])
    values = {"mean_path_length": length / np.maximum(pairs, 1), "diameter": diameter}
    if "closeness_centralization" in names:
        values["closeness_centralization"] = centralization(harmonic, (n - 1) * (n - 2) / 2)
    return values


def node_closeness(batch: Batch) -> np.ndarray:
    """Each node's mean of 1 / distance to the others, with 0 for those it cannot reach."""
    return _distances(batch.indptr, batch.indices, 0, 1)[3] / (batch.n_nodes - 1)


def centralization(centralities: np.ndarray, star: float) -> np.ndarray:
    """Freeman's: the shortfall of each row from its largest value, over that of a star."""
    shortfall = (centralities.max(axis=1, keepdims=True) - centralities).sum(axis=1)
    # Rounding would give a ring 1e-16 and a star just over 1.
    return (shortfall / star).round(13)


@kernel
def _distances(
    indptr: np.ndarray, indices: np.ndarray, share: int, n_shares: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """From one share of the sources: each graph's number of connected pairs, their total distance
    and the greatest; and each node's sum of 1 / distance.
    """
    n = indptr.shape[1] - 1
    pairs, length, diameter = np.zeros(len(indptr)), np.zeros(len(indptr)), np.zeros(len(indptr))
    harmonic = np.zeros((len(indptr), n))
    reach = aligned_empty(2 * n * _WORDS).view(np.int64)
    nodes, numbers = all_nodes(indptr[0]), np.zeros(n, np.uint32)
    for g in range(len(indptr)):
        ptr = indptr[g]
        if n <= _SOURCES and n_shares == 1:
            # A graph that fits in one search is not worth splitting or sorting.
            found = _search_from_many(ptr, indices, signed(0), n, reach, harmonic[g])
            pairs[g], length[g], diameter[g] = found
            continue
        order, starts = components(ptr, indices, nodes)
        for part in range(len(starts) - 1):
            members = order[starts[part] : starts[part + 1]]
            size = len(members)
            if size <= max(share * _SOURCES, 1):
                continue
            # In order of degree, the processor foresees where each node's neighbours end.
            members = by_degree(ptr, members)
            own_ptr, own_indices = subgraph(ptr, indices, members, numbers)
            sums = np.zeros(size)
            deep = (
                size > _SOURCES
                and _search_from_one(own_ptr, own_indices, signed(0), np.empty(1))[2] > _DEEP
            )
            for block in range(share * _SOURCES, size, n_shares * _SOURCES):
                last = min(block + _SOURCES, size)
                for first in range(block, last, 1 if deep else _SOURCES):
                    if deep:
                        found = _search_from_one(own_ptr, own_indices, first, sums)
                    else:
                        found = _search_from_many(own_ptr, own_indices, first, last, reach, sums)
                    pairs[g] += found[0]
                    length[g] += found[1]
                    diameter[g] = max(diameter[g], found[2])
            for member in range(size):
                harmonic[g, members[member]] = sums[member]
    return pairs, length, diameter, harmonic


@kernel
def _search_from_many(
    ptr: np.ndarray, indices: np.ndarray, first: int, last: int, reach: np.ndarray, sums: np.ndarray
) -> tuple[int, int, int]:
    """Breadth first from the nodes `first` to `last`, a bit for each. O(depth × (n + m)).

    Adds 1 / distance to the `sums` of the nodes reached. Returns the number of (source, node)
    pairs, their total distance, and the greatest.
    """
    n = len(ptr) - 1
    known = np.zeros(n, np.int64)
    before, after = 0, n * _WORDS
    for node in range(n):
        store(reach, node * _WORDS, repeat(0, _WORDS))
    for bit in range(last - first):
        reach[(first + bit) * _WORDS + (bit >> 6)] = 1 << (bit & 63)
        known[first + bit] = 1
    # The search is over once every pair without an isolated node is joined.
    linked = linked_sources = 0
    for node in range(n):
        linked += ptr[node] < ptr[node + 1]
        linked_sources += known[node] * (ptr[node] < ptr[node + 1])
    pairs = length = depth = 0
    while pairs < linked_sources * (linked - 1):
        reached, weight = 0, 1 / (depth + 1)
        for node in range(n):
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
    return pairs, length, depth


@kernel
def _search_from_one(
    ptr: np.ndarray, indices: np.ndarray, source: int, sums: np.ndarray
) -> tuple[int, int, int]:
    """The same for one source, whose own sum is set. O(n + m)."""
    queue, seen = np.empty(len(ptr), np.uint32), np.zeros(len(ptr), np.uint32)
    queue[0], seen[source] = source, 1
    head, tail, length, depth, harmonic = 0, 1, 0, 0, 0.0
    while head < tail:
        level = tail
        for place in range(unsigned(head), unsigned(level)):
            for entry in entries(ptr, queue[place]):
                other = indices[entry]
                if not seen[other]:
                    queue[unsigned(tail)], seen[other] = other, 1
                    tail += 1
        head = level
        depth += 1
        length += (tail - level) * depth
        harmonic += (tail - level) / depth
    sums[source] = harmonic
    return tail - 1, length, depth - 1
