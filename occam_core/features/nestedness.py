"""Nestedness of a two-mode graph."""

from collections.abc import Collection
from math import comb

import numpy as np

from occam_core.batch import Batch
from occam_core.features.structure import all_nodes, by_degree, degree, entries
from occam_core.kernel import kernel


def nodf(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """NODF (Almeida-Neto and others, 2008), from 0 to 100, with rows and columns sorted by degree.

    Each pair of nodes on one side scores the share of the smaller's partners that the larger also
    has, and 0 if their degrees are equal. NODF is the mean score.
    """
    pairs = comb(batch.first_side, 2) + comb(batch.n_nodes - batch.first_side, 2)
    return {"nodf": 100 * (_overlaps(batch.indptr, batch.indices) / pairs)}


@kernel
def _overlaps(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """O(n + m): taking nodes by falling degree, each partner knows how many larger ones it has."""
    scores = np.zeros(len(indptr))
    nodes = all_nodes(indptr[0])
    for g in range(len(indptr)):
        ptr = indptr[g]
        order = by_degree(ptr, nodes)
        larger = np.zeros(len(nodes), np.uint32)
        stop = len(nodes)
        while stop > 0 and degree(ptr, order[stop - 1]) > 0:
            k, start, shared = degree(ptr, order[stop - 1]), stop, 0
            while start > 0 and degree(ptr, order[start - 1]) == k:
                start -= 1
                for entry in entries(ptr, order[start]):
                    shared += larger[indices[entry]]
            for place in range(start, stop):
                for entry in entries(ptr, order[place]):
                    larger[indices[entry]] += 1
            scores[g] += shared / k
            stop = start
    return scores
