"""Features of the degrees alone."""

import math
from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.kernel import kernel, signed, unsigned


def node_degrees(batch: Batch) -> np.ndarray:
    """Each node's number of neighbours."""
    return np.diff(batch.indptr).astype(float)


def size_features(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """Edges, density and mean degree. Two-mode density is over the pairs across the sides."""
    n, first = batch.n_nodes, batch.first_side
    edges = (batch.indptr[:, -1] - batch.indptr[:, 0]) / 2
    pairs = first * (n - first) if first else n * (n - 1) // 2
    return {"edges": edges, "density": edges / pairs, "mean_degree": 2 * edges / n}


def spread_features(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The largest degree, the degree entropy and the degree centralization."""
    n = batch.n_nodes
    largest, entropy = _largest_and_entropy(batch.indptr, 0, n)
    total = batch.indptr[:, -1] - batch.indptr[:, 0]
    return {
        "max_degree": largest,
        "degree_entropy": entropy,
        "degree_centralization": (n * largest - total) / ((n - 1) * (n - 2)),
    }


def side_features(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The degree entropy within each side of a two-mode graph."""
    first = _largest_and_entropy(batch.indptr, 0, batch.first_side)[1]
    second = _largest_and_entropy(batch.indptr, batch.first_side, batch.n_nodes)[1]
    return {"first_side_entropy": first, "second_side_entropy": second}


def assortativity(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The correlation of the degrees at the two ends of an edge (Newman, 2002)."""
    return {"assortativity": _assortativity(batch.indptr, batch.indices)}


@kernel
def _largest_and_entropy(
    indptr: np.ndarray, start: int, stop: int
) -> tuple[np.ndarray, np.ndarray]:
    """From a histogram of the degrees of the nodes from `start` to `stop`. O(n)."""
    largest, entropy = np.empty(len(indptr)), np.empty(len(indptr))
    counts = np.zeros(indptr.shape[1], np.uint32)
    # Graphs of one batch repeat the same few counts, so each logarithm is taken once.
    terms = np.zeros(indptr.shape[1])
    for g in range(len(indptr)):
        ptr = indptr[g, start : stop + 1]
        top = unsigned(0)
        for node in range(stop - start):
            degree = unsigned(ptr[node + 1] - ptr[node])
            counts[degree] += 1
            top = max(top, degree)
        total = 0.0
        for k in range(top + 1):
            count = counts[k]
            if count and terms[count] == 0:
                share = count / (stop - start)
                terms[count] = -share * math.log(share)
            total += terms[count]
            counts[k] = 0
        largest[g], entropy[g] = top, total
    return largest, entropy


@kernel
def _assortativity(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Centred on the mean degree at an edge's end, so that near-regular graphs lose no digits."""
    n = indptr.shape[1] - 1
    result, longest = np.zeros(len(indptr)), 0
    for g in range(len(indptr)):
        longest = max(longest, signed(indptr[g, n] - indptr[g, 0]))
    degrees, running = np.empty(n, np.uint32), np.zeros(longest + 1, np.uint32)
    for g in range(len(indptr)):
        ptr, squares = indptr[g], 0
        for node in range(n):
            degrees[node] = ptr[node + 1] - ptr[node]
            squares += signed(degrees[node]) * signed(degrees[node])
        others = indices[ptr[0] : ptr[n]]
        # One running sum over all rows has no loop ends to mispredict. It may wrap around, and a
        # row's share of it is still right.
        so_far = unsigned(0)
        for entry in range(len(others)):
            so_far = running[entry + 1] = unsigned(so_far + degrees[others[entry]])
        mean, first, before = squares / max(len(others), 1), ptr[0], unsigned(0)
        covariance = variance = 0.0
        for node in range(n):
            after, k = running[ptr[node + 1] - first], float(degrees[node])
            covariance += (k - mean) * (unsigned(after - before) - k * mean)
            variance += (k - mean) ** 2 * k
            before = after
        if variance > 0:
            result[g] = min(max(covariance / variance, -1.0), 1.0)
    return result
