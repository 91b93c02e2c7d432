"""Edges and possible pairs between blocks: the one place that decides which pairs count."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occam_core.graph import Graph
from occam_core.kernel import kernel


@dataclass(frozen=True, eq=False)
class BlockCounts:
    """Symmetric K × K float arrays. The diagonal counts each pair within a block once.

    `pairs` holds the pairs that could have had an observed edge: none within a side of a two-mode
    network, none that was unobserved, and a node with itself only when self-loops count.
    """

    edges: np.ndarray
    pairs: np.ndarray

    @property
    def n_blocks(self) -> int:
        return len(self.edges)

    @cached_property
    def cells(self) -> np.ndarray:
        """A mask of the pairs of blocks (k ≤ l) that hold any possible pair."""
        blocks = np.arange(self.n_blocks)
        return (self.pairs > 0) & (blocks[:, None] <= blocks)

    @property
    def numbers(self) -> np.ndarray:
        """Each pair of blocks' place in `edges[cells]`, in either order; 0 if it has none."""
        cells = self.cells
        upper = (np.cumsum(cells).reshape(cells.shape) - 1) * cells
        return np.maximum(upper, upper.T)

    def by_cell(self) -> tuple[np.ndarray, np.ndarray]:
        """The edges and the pairs of each of `cells`."""
        cells = self.cells
        return self.edges[cells], self.pairs[cells]

    def planted(self) -> tuple[np.ndarray, np.ndarray]:
        """The edges and the pairs, each as (within blocks, between blocks)."""
        edges, pairs = ([part.trace(), np.triu(part, 1).sum()] for part in (self.edges, self.pairs))
        return np.array(edges), np.array(pairs)


def total_counts(graph: Graph, *, self_loops: bool = False) -> tuple[int, int]:
    """The numbers of edges and of pairs that could have had an observed edge."""
    if self_loops:
        return graph.n_edges + graph.n_self_loops, graph.n_pairs + graph.n_nodes
    return graph.n_edges, graph.n_pairs


def block_counts(graph: Graph, labels: np.ndarray, *, self_loops: bool = False) -> BlockCounts:
    """Count edges and possible pairs, given a block number from 0 for each node."""
    labels = np.array(labels, np.int64)
    sizes = np.bincount(labels).astype(float)
    n_blocks = len(sizes)
    ends = _count_ends(graph.indptr, graph.indices, labels, n_blocks)
    edges = ends - np.diag(ends.diagonal() / 2)
    if graph.sides is None:
        pairs = np.outer(sizes, sizes)
        np.fill_diagonal(pairs, sizes * (sizes + (1 if self_loops else -1)) / 2)
    else:
        second = np.bincount(labels, graph.sides)
        pairs = _fold(np.outer(sizes - second, second))
    if len(graph.unobserved):
        first, other = labels[graph.unobserved.T]
        hidden = np.bincount(first * n_blocks + other, minlength=n_blocks**2)
        pairs -= _fold(hidden.reshape(n_blocks, n_blocks))
    if self_loops:
        edges += np.diag(np.bincount(labels[graph.loops], minlength=n_blocks))
    return BlockCounts(edges, pairs)


def _fold(ordered: np.ndarray) -> np.ndarray:
    return ordered + ordered.T - np.diag(ordered.diagonal())


@kernel
def _count_ends(
    indptr: np.ndarray, indices: np.ndarray, labels: np.ndarray, n_blocks: int
) -> np.ndarray:
    ends = np.zeros((n_blocks, n_blocks), np.uint32)
    for node in range(len(labels)):
        own = np.uint64(labels[node])
        for slot in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            ends[own, np.uint64(labels[np.uint64(indices[slot])])] += 1
    return ends
