"""Betweenness: how many of the shortest paths between other nodes pass through a node."""

from collections.abc import Collection
from functools import partial, reduce

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError
from occam_core.features.distances import centralization
from occam_core.features.lanes import (
    aligned_empty,
    aligned_zeros,
    load,
    repeat,
    select,
    store,
    total,
)
from occam_core.features.sources import Deal, in_one
from occam_core.features.structure import all_nodes, components, entries, subgraph, two_core
from occam_core.kernel import inline, inner, kernel, signed, unsigned

_SOURCES = 16
_FEWEST_SOURCES = 8 * _SOURCES
# Only ratios of path counts matter. Counting from here leaves room for 10⁶⁰⁰ paths, not 10³⁰⁸.
_ONE_PATH = 2.0**-990


def betweenness_centralization(
    batch: Batch, names: Collection[str], deal: Deal = in_one
) -> dict[str, np.ndarray]:
    """Freeman's index, which is 1 for a star."""
    values = centralization(node_betweenness(batch, deal), batch.n_nodes - 1)
    return {"betweenness_centralization": values}


def node_betweenness(batch: Batch, deal: Deal = in_one) -> np.ndarray:
    """Each node's betweenness, as a share of the pairs of other nodes."""
    n = batch.n_nodes
    sums = reduce(np.add, deal(partial(_betweenness, batch.indptr, batch.indices), _FEWEST_SOURCES))
    if not np.isfinite(sums).all():
        raise InputError(
            "Two nodes are joined by over 10⁶⁰⁰ shortest paths, which are too many to count. "
            "Leave betweenness out."
        )
    return sums / ((n - 1) * (n - 2))


@kernel
def _betweenness(indptr: np.ndarray, indices: np.ndarray, share: int, n_shares: int) -> np.ndarray:
    """One share of the sums over ordered pairs.

    Only the two-core is searched. Paths in the trees that hang from it are counted from the trees'
    sizes, and a core node stands for all its load.
    """
    n = indptr.shape[1] - 1
    result = np.zeros((len(indptr), n))
    nodes, numbers = all_nodes(indptr[0]), np.zeros(n, np.uint32)
    in_core, weights = np.zeros(n, np.uint32), np.zeros(n + _SOURCES)
    for g in range(len(indptr)):
        core, loads, pairs = two_core(indptr[g], indices)
        for node in core:
            in_core[node] = 1
        order, starts = components(indptr[g], indices, nodes)
        for part in range(len(starts) - 1):
            members, size = order[starts[part] : starts[part + 1]], 0
            for node in members:
                outward = (loads[node] - 1) * (len(members) - loads[node])
                result[g, node] = 2 * (pairs[node] + outward) * (share == 0)
                members[size], weights[size] = node, float(loads[node])
                size += signed(in_core[node])
                in_core[node] = 0
            if size > max(share * _SOURCES, 3):
                ptr, own_indices = subgraph(indptr[g], indices, members[:size], numbers)
                sums = _brandes(ptr, own_indices, weights, share, n_shares)
                for member in range(size):
                    result[g, members[member]] += sums[member]
    return result


@inner
def _brandes(
    ptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, share: int, n_shares: int
) -> np.ndarray:
    """Brandes (2001) on a connected graph, with a source in each lane. O(nm).

    A visit is a node, with the mask of the sources that lie at one distance from it. Sources that
    are numbered breadth first lie close together, so a node gets few visits, and never more than
    it would from one source at a time.
    """
    n = len(ptr) - 1
    sums = np.zeros(n)
    visits, masks = np.empty(n * _SOURCES + 1, np.uint32), np.empty(n * _SOURCES + 1, np.uint32)
    levels = np.empty(n + 2, np.uint32)
    seen, arriving = np.zeros(n, np.uint32), np.zeros(n, np.uint32)
    paths, onward = aligned_zeros(n * _SOURCES), aligned_zeros(n * _SOURCES)
    # A level's values are held back until it is complete. A sum over all of a node's neighbours
    # then meets those of the adjoining level only, and needs no test.
    held = aligned_empty(n * _SOURCES)
    zero, one = repeat(0.0, _SOURCES), repeat(1.0, _SOURCES)
    for first in range(share * _SOURCES, n, n_shares * _SOURCES):
        start, stop = 0, min(_SOURCES, n - first)
        for lane in range(stop):
            visits[lane], masks[lane] = first + lane, 1 << lane
            seen[first + lane] = 1 << lane
            paths[(first + lane) * _SOURCES + lane] = _ONE_PATH
        in_use, depth = (1 << stop) - 1, 0
        while start < stop:
            levels[depth], end = start, stop
            for visit in range(unsigned(start), unsigned(stop)):
                mask, count = masks[visit], zero
                for entry in entries(ptr, visits[visit]):
                    other = indices[entry]
                    count = count + load(paths, other * _SOURCES, _SOURCES)
                    earlier, fresh = arriving[other], mask & ~seen[other]
                    visits[unsigned(end)], arriving[other] = other, earlier | fresh
                    end += (earlier == 0) & (fresh != 0)
                store(held, (visit - start) * _SOURCES, count)
            if depth > 0:
                _release(held, paths, visits, masks, start, stop)
            start, stop, depth = stop, end, depth + 1
            for visit in range(unsigned(start), unsigned(stop)):
                here = visits[visit]
                masks[visit], arriving[here] = arriving[here], 0
                seen[here] |= masks[visit]

        # `onward` is a node's weight plus its dependency, over its number of paths.
        for node in range(n):
            at = node * _SOURCES
            store(paths, at, repeat(weights[node], _SOURCES) / load(paths, at, _SOURCES))
        for level in range(depth - 1, 0, -1):
            start, stop = signed(levels[level]), start
            for visit in range(unsigned(start), unsigned(stop)):
                flow = load(paths, visits[visit] * _SOURCES, _SOURCES)
                for entry in entries(ptr, visits[visit]):
                    flow = flow + load(onward, indices[entry] * _SOURCES, _SOURCES)
                store(held, (visit - start) * _SOURCES, flow)
            _release(held, onward, visits, masks, start, stop)
        sources = load(weights, first, _SOURCES)
        for node in range(n):
            at = node * _SOURCES
            dependency = load(onward, at, _SOURCES) / load(paths, at, _SOURCES) - one
            itself = 1 << (node - first) if first <= node < first + _SOURCES else 0
            sums[node] += weights[node] * total(
                select(in_use & ~itself, dependency * sources, zero)
            )
            store(paths, at, zero)
            store(onward, at, zero)
            seen[node] = 0
    return sums


@inline
def _release(
    held: np.ndarray,
    values: np.ndarray,
    visits: np.ndarray,
    masks: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for visit in range(unsigned(start), unsigned(stop)):
        at, new = visits[visit] * _SOURCES, load(held, (visit - start) * _SOURCES, _SOURCES)
        store(values, at, select(masks[visit], new, load(values, at, _SOURCES)))
