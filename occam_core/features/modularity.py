"""The modularity of the partition that the Louvain method finds (Blondel and others, 2008)."""

from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.structure import all_nodes, degree, entries
from occam_core.kernel import inner, kernel, signed, unsigned
from occam_core.streams import below, open_stream


def modularity(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """Newman's modularity, from one pass with a fixed seed; 0 with no edges."""
    return {"modularity": louvain(batch.indptr, batch.indices)[0]}


@kernel
def louvain(indptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each graph's modularity, and each node's community. Gains are compared in whole numbers."""
    n = indptr.shape[1] - 1
    values, labels = np.zeros(len(indptr)), np.empty((len(indptr), n), np.uint32)
    for g in range(len(indptr)):
        start, ends = signed(indptr[g, 0]), signed(indptr[g, n]) - signed(indptr[g, 0])
        ptr, others = np.empty(n + 1, np.uint32), indices[start : start + ends]
        weights, volumes = np.empty(ends, np.uint32), np.empty(n, np.int64)
        for entry in range(ends):
            weights[entry] = 1
        for node in range(n):
            labels[g, node], volumes[node] = node, degree(indptr[g], node)
            ptr[node] = indptr[g, node] - start
        ptr[n] = ends
        stream = open_stream(signed(0), signed(0), signed(0))
        while True:
            communities, count = _move_nodes(ptr, others, weights, volumes, ends, stream)
            if count == len(volumes):
                break
            for node in range(n):
                labels[g, node] = communities[labels[g, node]]
            ptr, others, weights, volumes = _merge(
                ptr, others, weights, volumes, communities, count
            )
        inside, expected = ends, 0
        for entry in range(ptr[-1]):
            inside -= weights[entry]
        for volume in volumes:
            expected += volume * volume
        values[g] = (inside * ends - expected) / max(ends * ends, 1)
    return values, labels


@inner
def _move_nodes(
    ptr: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    ends: int,
    stream: np.ndarray,
) -> tuple[np.ndarray, int]:
    """Move nodes to their best neighbouring community; return the labels, from 0, and their count.

    After the first round only the neighbours of moved nodes are tried again, as in the Leiden
    method (Traag, Waltman and van Eck, 2019).
    """
    n = len(volumes)
    labels, totals = all_nodes(ptr), np.empty(n, np.int64)
    capacity = 2
    while capacity <= n:
        capacity *= 2
    queue, idle = np.zeros(capacity, np.uint32), np.zeros(n, np.uint32)
    ties, near = np.zeros(n, np.uint32), np.empty(n + 1, np.uint32)
    for node in range(n):
        place = below(stream, node + 1)
        queue[node] = queue[place]
        queue[place], totals[node] = node, volumes[node]
    head, tail = 0, n
    while head < tail:
        here = queue[unsigned(head & (capacity - 1))]
        head += 1
        idle[here], count = 1, 0
        for entry in entries(ptr, here):
            label = near[unsigned(count)] = labels[others[entry]]
            count += ties[label] == 0
            ties[label] += weights[entry]
        own = best = labels[here]
        volume = volumes[here]
        totals[own] -= volume
        most = ties[own] * ends - totals[own] * volume
        for place in range(count):
            label = near[place]
            gain = ties[label] * ends - totals[label] * volume
            best = label if gain > most else best
            most = max(most, gain)
            ties[label] = 0
        totals[best] += volume
        if best != own:
            labels[here] = best
            for entry in entries(ptr, here):
                other = queue[unsigned(tail & (capacity - 1))] = others[entry]
                wake = idle[other] & (labels[other] != best)
                idle[other] ^= wake
                tail += signed(wake)
    count = 0
    for node in range(n):
        if ties[labels[node]] == 0:
            count += 1
            ties[labels[node]] = count
        labels[node] = ties[labels[node]] - 1
    return labels, count


@inner
def _merge(
    ptr: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    labels: np.ndarray,
    count: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The graph with a node for each community. Edges inside one live on in its volume only."""
    n = len(volumes)
    # Each community's members, as a linked list of node + 1.
    first, following = np.zeros(count, np.uint32), np.empty(n, np.uint32)
    new_volumes = np.zeros(count, np.int64)
    for node in range(n):
        following[node], first[labels[node]] = first[labels[node]], node + 1
        new_volumes[labels[node]] += volumes[node]
    new_ptr, ties = np.zeros(count + 1, np.uint32), np.zeros(count, np.uint32)
    new_others = np.empty(signed(ptr[n]) + 1, np.uint32)
    new_weights = np.empty(len(new_others), np.uint32)
    size = 0
    for community in range(count):
        member, ties[community] = first[community], 1
        while member:
            for entry in entries(ptr, member - 1):
                label = new_others[unsigned(size)] = labels[others[entry]]
                size += ties[label] == 0
                ties[label] += weights[entry]
            member = following[member - 1]
        new_ptr[community + 1], ties[community] = size, 0
        for entry in entries(new_ptr, community):
            new_weights[entry], ties[new_others[entry]] = ties[new_others[entry]], 0
    return new_ptr, new_others, new_weights, new_volumes
