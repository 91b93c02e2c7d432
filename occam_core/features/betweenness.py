"""Betweenness: how many of the shortest paths between other nodes pass through a node."""

from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.distances import centralization
from occam_core.features.lanes import aligned_zeros, load, repeat, select, store, total
from occam_core.features.structure import all_nodes, components, entries, subgraph
from occam_core.kernel import kernel

_SOURCES = 16


def betweenness_centralization(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """Freeman's index, which is 1 for a star."""
    values = centralization(node_betweenness(batch), batch.n_nodes - 1)
    return {"betweenness_centralization": values}


def node_betweenness(batch: Batch) -> np.ndarray:
    """Each node's betweenness, as a share of the pairs of other nodes."""
    n = batch.n_nodes
    return _betweenness(batch.indptr, batch.indices) / ((n - 1) * (n - 2))


@kernel
def _betweenness(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    n = indptr.shape[1] - 1
    result = np.zeros((len(indptr), n))
    nodes, numbers = all_nodes(indptr[0]), np.zeros(n, np.uint32)
    for g in range(len(indptr)):
        order, starts = components(indptr[g], indices, nodes)
        for part in range(len(starts) - 1):
            members = order[starts[part] : starts[part + 1]]
            if len(members) > 2:
                ptr, own_indices = subgraph(indptr[g], indices, members, numbers)
                sums = _brandes(ptr, own_indices)
                for member in range(len(members)):
                    result[g, members[member]] = sums[member]
    return result


@kernel
def _brandes(ptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Brandes (2001) on a connected graph, with a source in each lane. O(nm).

    A visit is a node, with the mask of the sources that lie at one distance from it. Sources that
    are numbered breadth first lie close together, so a node gets few visits, and never more than
    it would from one source at a time.
    """
    n = len(ptr) - 1
    sums = np.zeros(n)
    visits, masks = np.empty(n * _SOURCES + 1, np.uint32), np.empty(n * _SOURCES + 1, np.uint32)
    levels = np.empty(n + 2, np.uint32)
    seen, arriving = np.empty(n, np.uint32), np.zeros(n, np.uint32)
    paths, shares = aligned_zeros(n * _SOURCES), aligned_zeros(n * _SOURCES)
    # A level's values are held back until it is complete. A sum over all of a node's neighbours
    # then meets those of the adjoining level only, and needs no test.
    held = aligned_zeros(n * _SOURCES)
    zero, one = repeat(0.0, _SOURCES), repeat(1.0, _SOURCES)
    for first in range(0, n, _SOURCES):
        for node in range(n):
            seen[node] = 0
            store(paths, node * _SOURCES, zero)
            store(shares, node * _SOURCES, zero)
        start, stop = 0, min(_SOURCES, n - first)
        for lane in range(stop):
            visits[lane] = first + lane
            masks[lane] = seen[first + lane] = 1 << lane
            paths[(first + lane) * _SOURCES + lane] = 1.0

        depth = 0
        while start < stop:
            levels[depth] = start
            depth += 1
            end = stop
            for visit in range(np.uint32(start), np.uint32(stop)):
                mask = masks[visit]
                for entry in entries(ptr, visits[visit]):
                    other = indices[entry]
                    earlier, fresh = arriving[other], mask & ~seen[other]
                    visits[np.uint32(end)], arriving[other] = other, earlier | fresh
                    end += (earlier == 0) & (fresh != 0)
            start, stop = stop, end
            for visit in range(np.uint32(start), np.uint32(stop)):
                count = zero
                for entry in entries(ptr, visits[visit]):
                    count = count + load(paths, indices[entry] * _SOURCES, _SOURCES)
                store(held, (visit - start) * _SOURCES, count)
            for visit in range(np.uint32(start), np.uint32(stop)):
                here = visits[visit]
                mask = masks[visit] = arriving[here]
                seen[here] |= mask
                arriving[here] = 0
                count = load(held, (visit - start) * _SOURCES, _SOURCES)
                old = load(paths, here * _SOURCES, _SOURCES)
                store(paths, here * _SOURCES, select(mask, count, old))

        # A node's share is (1 + its dependency) / its number of paths.
        for level in range(depth - 1, 0, -1):
            start, stop = np.int64(levels[level]), start
            for visit in range(np.uint32(start), np.uint32(stop)):
                here, onward = visits[visit], zero
                for entry in entries(ptr, here):
                    onward = onward + load(shares, indices[entry] * _SOURCES, _SOURCES)
                count = load(paths, here * _SOURCES, _SOURCES)
                sums[here] += total(select(masks[visit], count * onward, zero))
                store(held, (visit - start) * _SOURCES, one / count + onward)
            for visit in range(np.uint32(start), np.uint32(stop)):
                here = visits[visit]
                share = load(held, (visit - start) * _SOURCES, _SOURCES)
                old = load(shares, here * _SOURCES, _SOURCES)
                store(shares, here * _SOURCES, select(masks[visit], share, old))
    return sums
