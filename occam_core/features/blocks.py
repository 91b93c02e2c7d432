"""The number of detectable blocks, from the Bethe Hessian (Saade, Krzakala and Zdeborová, 2014).

It is the number of negative eigenvalues of H = (r² − 1)I ∓ rA + D. The minus sign finds blocks
that keep to themselves, and the plus sign blocks that avoid themselves.
"""

import math
from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.elimination import Schedule, count_by_elimination, schedule
from occam_core.features.fronts import by_levels
from occam_core.features.lanczos import UNKNOWN, count_by_lanczos
from occam_core.features.minimum_degree import by_minimum_degree
from occam_core.features.products import weave, weaving_order
from occam_core.features.structure import (
    all_nodes,
    by_degree,
    components,
    degree,
    entries,
    subgraph,
    two_core,
)
from occam_core.kernel import inline, inner, kernel, signed

# An eigenvalue that is zero, as regular graphs can have, must not turn negative by rounding.
_MARGIN = 1e-7
# In steps of Lanczos: its usual need, and the usual cost of elimination by minimum degree.
_FEW_STEPS, _MANY_STEPS = 50, 150
# Neighbouring components with no more nodes than this between them are counted in one go.
_SMALL = 64
# 400 MB.
_MOST_NUMBERS = 50_000_000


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
            # Eliminating a leaf has the positive pivot r² and lowers its neighbour's diagonal by
            # exactly 1, so the core's own Bethe Hessian has as many negative eigenvalues.
            core = two_core(ptr, indices)[0]
            core_ptr, core_indices = subgraph(ptr, indices, core, numbers)
            roots = by_degree(core_ptr, all_nodes(core_ptr))
            order, starts = components(core_ptr, core_indices, roots)
            first = 0
            for part in range(1, len(starts)):
                if part == len(starts) - 1 or starts[part + 1] - starts[part - 1] > _SMALL:
                    members, first = order[starts[first] : starts[part]], part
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


@inner
def _count(
    ptr: np.ndarray, indices: np.ndarray, members: np.ndarray, r_squared: float, numbers: np.ndarray
) -> tuple[int, int]:
    """Both signs' counts on whole components, given breadth first, each by its cheapest method.

    Lanczos is quick where few eigenvalues lie near 0, and soon knows if it will not be.
    """
    r, shift = math.sqrt(r_squared), r_squared * (1 + _MARGIN) - 1
    mirrored = _is_bipartite(ptr, indices, members, numbers)
    counts, step = np.empty(2, np.int64), 0.0
    counts[0], counts[1] = UNKNOWN, 0 if mirrored else UNKNOWN
    for node in members:
        step += 0.2 * (degree(ptr, node) + 6)
    plan = schedule(by_levels(ptr, indices, members, numbers))
    if _steps(plan, step) > _FEW_STEPS:
        members, own_terms = weaving_order(ptr, members, numbers), np.empty(len(members))
        for row in range(len(members)):
            own_terms[row] = shift + degree(ptr, members[row])
        matrix = weave(ptr, indices, members, signed(2), numbers)
        patience = min(_steps(plan, step), _MANY_STEPS)
        count_by_lanczos(matrix, own_terms, r, patience, _steps(plan, step), counts)
        if min(counts[0], counts[1]) == UNKNOWN and _steps(plan, step) > _MANY_STEPS / 2:
            ptr, indices = subgraph(ptr, indices, members, numbers)
            plan = schedule(by_minimum_degree(ptr, indices))
            limit = _steps(plan, step)
            if limit > patience:
                count_by_lanczos(matrix, own_terms, r, limit, limit, counts)
    for sign in range(2):
        if counts[sign] == UNKNOWN:
            counts[sign] = count_by_elimination(
                ptr, indices, r if sign else -r, shift, plan, numbers
            )
    return counts[0], counts[0 if mirrored else 1]


@inner
def _is_bipartite(
    ptr: np.ndarray, indices: np.ndarray, members: np.ndarray, sides: np.ndarray
) -> bool:
    """If so, A and −A have the same eigenvalues. `sides` is scratch, left as zeros."""
    around = 0
    for node in members:
        around = 0
        for entry in entries(ptr, node):
            around |= sides[indices[entry]]
        if around == 3:
            break
        sides[node] = 2 if around == 1 else 1
    for node in members:
        sides[node] = 0
    return around != 3


@inner
def _steps(plan: Schedule, step_nanoseconds: float) -> float:
    """What an elimination costs, in steps of Lanczos; infinite if it would not fit in memory."""
    fits = plan.widest**2 + plan.stack <= _MOST_NUMBERS
    return plan.nanoseconds / step_nanoseconds if fits else math.inf
