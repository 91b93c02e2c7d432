"""The number of detectable blocks, from the Bethe Hessian (Saade, Krzakala and Zdeborová, 2014).

It is the number of negative eigenvalues of H = (r² − 1)I ∓ rA + D. The minus sign finds blocks
that keep to themselves, and the plus sign blocks that avoid themselves.
"""

import math
from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.elimination import count_by_elimination, elimination_plan
from occam_core.features.lanczos import count_by_lanczos
from occam_core.features.structure import (
    all_nodes,
    by_degree,
    components,
    degree,
    entries,
    subgraph,
)
from occam_core.kernel import inline, kernel

# An eigenvalue that is zero, as regular graphs can have, must not turn negative by rounding.
_MARGIN = 1e-7
# Lanczos is tried only where elimination would cost more than this many of its steps.
_FEWEST_STEPS = 150
# A front this wide takes 256 MB.
_WIDEST_FRONT = 4000


def n_blocks(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """At least 1. In a two-mode graph, a block is a group from each side."""
    return {"n_blocks": _n_blocks(batch.indptr, batch.indices, batch.first_side)}


@kernel
def _n_blocks(indptr: np.ndarray, indices: np.ndarray, first_side: int) -> np.ndarray:
    n = indptr.shape[1] - 1
    counts, numbers = np.zeros(len(indptr)), np.zeros(n, np.uint32)
    for g in range(len(indptr)):
        ptr = indptr[g]
        r_squared = _branching(ptr, first_side, n)
        if first_side:
            # A walk alternates between the sides. Their pooled mean would overstate its growth.
            r_squared = math.sqrt(r_squared * _branching(ptr, 0, first_side))
        # Where walks die out, no block is detectable, and every tree would count as two.
        if r_squared > 1:
            core = by_degree(ptr, _two_core(ptr, indices))
            core_ptr, core_indices = subgraph(ptr, indices, core, numbers)
            order, starts = components(core_ptr, core_indices, all_nodes(core_ptr))
            for part in range(len(starts) - 1):
                members = order[starts[part] : starts[part + 1]]
                minus, plus = _count(core_ptr, core_indices, members, r_squared, numbers)
                # On two sides the plus sign only mirrors the minus sign.
                counts[g] += minus if first_side else minus + plus
        counts[g] = max(counts[g], 1.0)
    return counts


@inline
def _branching(ptr: np.ndarray, start: int, stop: int) -> float:
    """Σd² / Σd − 1: the mean number of further edges at a node that was reached along one."""
    ends = onward = 0
    for node in range(start, stop):
        ends += degree(ptr, node)
        onward += degree(ptr, node) * (degree(ptr, node) - 1)
    return onward / max(ends, 1)


@kernel
def _two_core(ptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """The nodes left when leaves are removed over and over.

    Eliminating a leaf has the positive pivot r² and lowers its neighbour's diagonal by exactly 1,
    so the core's own Bethe Hessian has as many negative eigenvalues as the graph's.
    """
    n = len(ptr) - 1
    left, nodes = np.empty(n, np.int64), np.empty(n + 1, np.uint32)
    size = 0
    for node in range(n):
        left[node], nodes[size] = degree(ptr, node), node
        size += left[node] == 1
    while size:
        size -= 1
        for entry in entries(ptr, nodes[size]):
            other = nodes[size] = indices[entry]
            left[other] -= 1
            size += left[other] == 1
    for node in range(n):
        nodes[size] = node
        size += left[node] > 1
    return nodes[:size]


@inline
def _count(
    ptr: np.ndarray, indices: np.ndarray, members: np.ndarray, r_squared: float, numbers: np.ndarray
) -> tuple[int, int]:
    """Both signs' counts on one component, given breadth first, by the cheaper method."""
    r, shift = math.sqrt(r_squared), r_squared * (1 + _MARGIN) - 1
    width, work, size = elimination_plan(ptr, indices, members, numbers)
    steps = work / (size + 6 * len(members))
    minus = plus = -1
    if steps > _FEWEST_STEPS:
        own_ptr, own_indices = subgraph(ptr, indices, by_degree(ptr, members), numbers)
        limit = steps if width <= _WIDEST_FRONT else math.inf
        minus, plus = count_by_lanczos(own_ptr, own_indices, r, shift, limit)
    if minus < 0:
        minus, plus = count_by_elimination(ptr, indices, members, r, shift, width, numbers)
    return minus, plus
