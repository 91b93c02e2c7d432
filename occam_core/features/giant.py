"""The size of the largest component."""

from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.structure import entries
from occam_core.kernel import kernel, unsigned


def giant_fraction(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The share of nodes in the largest component."""
    return {"giant_fraction": _largest_component(batch.indptr, batch.indices) / batch.n_nodes}


@kernel
def _largest_component(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Breadth-first search that reads few of a giant component's edges. O(n + m).

    Once a search holds half the nodes it has found the largest component, and stops. Each other
    node then searches only until it meets that component, as a rule at its first or second edge.
    """
    n = indptr.shape[1] - 1
    largest = np.zeros(len(indptr))
    queue, marks = np.empty(n + 1, np.uint32), np.empty(n, np.uint32)
    for g in range(len(indptr)):
        ptr, size, root = indptr[g], 0, 0
        for node in range(n):
            marks[node] = 0
        while root < n and 2 * size < n:
            if marks[root] == 0:
                queue[0], marks[root], head, tail = root, 1, 0, 1
                while head < tail and 2 * tail < n:
                    is_thread = tail - head < 3 and head > 32
                    for entry in entries(ptr, queue[unsigned(head)]):
                        other = queue[unsigned(tail)] = indices[entry]
                        # Along a thread of nodes, a branch lets the processor guess and run ahead.
                        if is_thread:
                            if marks[other]:
                                continue
                            tail += 1
                        else:
                            tail += 1 - marks[other]
                        marks[other] = 1
                    head += 1
                size = max(size, tail)
            root += 1
        for start in range(root, n):
            if marks[start]:
                continue
            # This search marks its own nodes 2. A 1 next to them can only be the giant's.
            queue[0], marks[start], head, tail, joined = start, 2, 0, 1, False
            while head < tail and not joined:
                for entry in entries(ptr, queue[unsigned(head)]):
                    other = indices[entry]
                    if marks[other] == 1:
                        joined = True
                        break
                    if marks[other] == 0:
                        queue[unsigned(tail)], marks[other] = other, 2
                        tail += 1
                head += 1
            for place in range(tail):
                marks[queue[place]] = 1
            size += tail * joined
        largest[g] = size
    return largest
