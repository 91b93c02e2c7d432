"""The prior on partitions, with the number of labels summed out.

Given K labels with Dirichlet(1, …, 1) shares, a partition of n nodes into k blocks of sizes n_j has
probability Γ(K) / Γ(n + K) · K! / (K − k)! · Π n_j!. With P(K) = 1 / (K (K − 1)) for K ≥ 2, the sum
over K is V(k) Π n_j!, as in Miller and Harrison (2018), "Mixture models with a prior on the number
of components".

Each side of a two-mode network has its own K ≥ 1, with P(K) ∝ 1 / (K (K + 1)), except that they are
not both 1. A fixed number of blocks is shared between the sides in every way, equally often.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from occam_core.errors import whole_number
from occam_core.graph import Graph
from occam_core.kernel import kernel

MAX_BLOCKS = 256
"""The most blocks in a result. The search holds up to twice as many between a split and a merge."""

_MAX_TERMS = 20_000


def check_n_blocks(graph: Graph, n_blocks: int | None) -> int | None:
    """Return `n_blocks`, if the graph can have that many."""
    if n_blocks is None:
        return None
    fewest = 1 if graph.sides is None else 2
    return whole_number(n_blocks, "The number of blocks", fewest, min(graph.n_nodes, MAX_BLOCKS))


def count_prior(graph: Graph, n_blocks: int | None = None) -> np.ndarray:
    """ln V, indexed by each side's number of blocks; a one-mode graph has only a first side."""
    first, second = graph.side_sizes or (graph.n_nodes, 0)
    return _count_prior(first, second, n_blocks)


def log_partition_prior(graph: Graph, labels: np.ndarray, n_blocks: int | None = None) -> float:
    """ln P(partition), for labels from 0 that lie within the sides."""
    sizes = np.bincount(labels)
    second = 0 if graph.sides is None else np.count_nonzero(np.bincount(labels, graph.sides))
    log_v = count_prior(graph, n_blocks)[np.count_nonzero(sizes) - second, second]
    return float(log_v + gammaln(sizes + 1).sum())


def in_order(graph: Graph, labels: np.ndarray) -> np.ndarray:
    """The same partition, numbered by side, then by falling size, then by first member."""
    _, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    sides = np.zeros(len(first)) if graph.sides is None else graph.sides[first]
    return np.argsort(np.lexsort((first, -sizes, sides)))[inverse]


def draw_partition(graph: Graph, n_blocks: int | None, random: np.random.Generator) -> np.ndarray:
    """Labels from the prior."""
    sides = np.zeros(graph.n_nodes, int) if graph.sides is None else graph.sides
    if graph.sides is None:
        counts = [n_blocks or math.ceil(1 / (1 - random.random()))]
    elif n_blocks is None:
        counts = [1, 1]
        while counts == [1, 1]:
            counts = [int(1 / (1 - u)) for u in random.random(2)]
    else:
        counts = [first := int(random.integers(1, n_blocks)), n_blocks - first]
    labels = np.zeros(graph.n_nodes, np.int64)
    for side, count in enumerate(counts):
        # The gaps between K − 1 uniform cuts are Dirichlet shares.
        cuts = np.sort(random.random(min(count, 10**5) - 1))
        labels[sides == side] = 2 * cuts.searchsorted(random.random((sides == side).sum())) + side
    return in_order(graph, labels)


@lru_cache(maxsize=8)
def _count_prior(first: int, second: int, n_blocks: int | None) -> np.ndarray:
    if second == 0:
        return (_summed(first, -1) if n_blocks is None else _given(first, n_blocks))[:, None].copy()
    if n_blocks is None:
        table = np.add.outer(_summed(first, 1), _summed(second, 1))
        both_one = _given(first, 1)[1] + _given(second, 1)[1] - math.log(4)
        table[1, 1] += math.log(-math.expm1(both_one - table[1, 1]))
        return table - math.log(0.75)
    table = np.add.outer(_given(first, 1), _given(second, n_blocks - 1))
    for share in range(2, n_blocks):
        part = table[: share + 1, : n_blocks - share + 1]
        rows, columns = _given(first, share), _given(second, n_blocks - share)
        term = np.add.outer(rows[: part.shape[0]], columns[: part.shape[1]])
        np.logaddexp(part, term, out=part)
    return table - math.log(n_blocks - 1)


def _given(n_nodes: int, n_labels: int) -> np.ndarray:
    table = np.full(min(n_nodes, 2 * MAX_BLOCKS) + 1, -np.inf)
    occupied = np.arange(1, min(n_labels, n_nodes) + 1)
    relabellings = gammaln(n_labels + 1) - gammaln(n_labels - occupied + 1)
    table[occupied] = gammaln(n_labels) - gammaln(n_nodes + n_labels) + relabellings
    return table


def _summed(n_nodes: int, shift: int) -> np.ndarray:
    table = np.full(min(n_nodes, 2 * MAX_BLOCKS) + 1, -np.inf)
    _sum_over_labels(n_nodes, shift, table)
    return table


@kernel
def _sum_over_labels(n_nodes: int, shift: int, table: np.ndarray) -> None:
    """Fill in ln V(k) for P(K) = 1 / (K (K + shift)), by the ratio of successive terms."""
    for k in range(1, len(table)):
        labels = float(max(k, 1 - shift))
        scale = math.lgamma(labels) - math.lgamma(n_nodes + labels) + math.lgamma(labels + 1)
        scale -= math.lgamma(labels - k + 1) + math.log(labels * (labels + shift))
        term = total = 1.0
        for _ in range(_MAX_TERMS):
            above = labels * labels * (labels + shift)
            term *= above / ((n_nodes + labels) * (labels + 1 - k) * (labels + 1 + shift))
            total += term
            labels += 1.0
            if total > 1e200:
                scale, term, total = scale + math.log(total), term / total, 1.0
            if term < 1e-13 * total:
                break
        # The terms end as K^(k − n − 2), which is slow when nearly every node is alone.
        table[k] = scale + math.log(total + term * labels / (n_nodes + 1 - k))
