"""Many graphs of one size in two flat arrays: what models fill and features read."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from occam_core.graph import Graph


@dataclass(frozen=True, eq=False)
class Batch:
    """Node i of graph g has the neighbours `indices[indptr[g, i] : indptr[g, i + 1]]`.

    Both arrays are C-contiguous, writeable uint32, so that each kernel compiles once and indexes
    without a check for negative numbers. Rows need not be sorted. In two-mode graphs the nodes
    below `first_side` are one side; it is 0 otherwise.
    """

    indptr: np.ndarray
    indices: np.ndarray
    first_side: int = 0

    @classmethod
    def of(cls, graph: Graph) -> Batch:
        """A batch of one. The nodes of a two-mode graph are renumbered, first side first."""
        if graph.sides is not None and (np.diff(graph.sides) < 0).any():
            graph = graph.subgraph(np.argsort(graph.sides, kind="stable"))
        first_side = graph.side_sizes[0] if graph.side_sizes else 0
        return cls(
            graph.indptr.astype(np.uint32)[None], graph.indices.astype(np.uint32), first_side
        )

    @property
    def n_nodes(self) -> int:
        return self.indptr.shape[1] - 1

    def __len__(self) -> int:
        return len(self.indptr)

    def graph(self, index: int) -> Graph:
        """One member, as a Graph."""
        offsets = self.indptr[index].astype(np.int64)
        rows = np.repeat(np.arange(self.n_nodes), np.diff(offsets))
        edges = np.column_stack([rows, self.indices[offsets[0] : offsets[-1]]])
        sides = np.arange(self.n_nodes) >= self.first_side if self.first_side else None
        return Graph.from_edges(self.n_nodes, edges, sides=sides)
