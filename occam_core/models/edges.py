"""Edge lists of many graphs, as generators write them, and their conversion to a Batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.kernel import kernel
from occam_core.models.size import Size


@dataclass(frozen=True, eq=False)
class Edges:
    """Graph g has the edges `ends[offsets[g] : offsets[g + 1]]`, each once, in any direction."""

    ends: np.ndarray
    offsets: np.ndarray

    @classmethod
    def empty(cls, counts: np.ndarray) -> Edges:
        """Room for `counts[g]` edges in each graph, for a kernel to fill."""
        offsets = offsets_of(counts)
        return cls(np.empty((offsets[-1], 2), np.uint32), offsets)

    @classmethod
    def of(cls, graphs: Sequence[np.ndarray]) -> Edges:
        """From one array of pairs for each graph."""
        ends = np.concatenate(graphs).astype(np.uint32, copy=False)
        return cls(ends, offsets_of(np.array([len(graph) for graph in graphs])))

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    def __getitem__(self, index: int) -> np.ndarray:
        return self.ends[self.offsets[index] : self.offsets[index + 1]]

    def to_batch(self, size: Size) -> Batch:
        indptr = np.zeros((len(self.offsets) - 1, size.n_nodes + 1), np.uint32)
        indices = np.empty(self.ends.size, np.uint32)
        _sort_by_node(self.ends.reshape(-1), self.offsets, indptr, indices)
        return Batch(indptr, indices, size.first_side)


def offsets_of(counts: np.ndarray) -> np.ndarray:
    """Where each of several runs of these lengths starts, and where the last one ends."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


@kernel
def _sort_by_node(
    ends: np.ndarray, offsets: np.ndarray, indptr: np.ndarray, indices: np.ndarray
) -> None:
    """Counting sort, O(nodes + edges). Rows fill from their ends, which leaves their starts."""
    one = np.uint64(1)
    for graph in range(len(indptr)):
        row = indptr[graph]
        first, last = np.uint64(offsets[graph]), np.uint64(offsets[graph + 1])
        for edge in range(first, last):
            row[ends[edge + edge]] += 1
            row[ends[edge + edge + one]] += 1
        total = first + first
        for node in range(len(row)):
            total += row[node]
            row[node] = total
        for edge in range(first, last):
            i, j = ends[edge + edge], ends[edge + edge + one]
            at_i, at_j = row[i] - one, row[j] - one
            row[i], row[j] = at_i, at_j
            indices[at_i], indices[at_j] = j, i
