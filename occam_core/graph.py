"""A simple undirected graph, and which of its pairs could have had an observed edge."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.errors import InputError
from occam_core.pairs import (
    adjacency,
    distinct_pairs,
    is_among,
    looped_nodes,
    merge_repeats,
    pack_unordered,
    sort_keys,
)

if TYPE_CHECKING:
    import networkx as nx
    from scipy import sparse


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An immutable graph on nodes 0 … n − 1. Build one with `Graph.from_edges`.

    Attributes
    ----------
    indptr, indices
        CSR adjacency (int32): each edge in both directions, rows sorted, no self-loops.
    names
        One string a node.
    attributes
        One array of n values for each node attribute; a missing value is None or NaN.
    loops
        The nodes that have a self-loop.
    weights
        One weight for each row of `edges`, or None. Only thresholding reads them.
    sides
        For two-mode data, 0 or 1 for each node; otherwise None.
    unobserved
        Pairs (i < j, sorted) that could have had an edge, but were not fully observed. One may
        still hold an edge, reported by one end alone; statistics use `observed`, which has none.
    discarded
        Sentences on what was dropped to make the graph simple, to repeat beside a verdict.
    """

    indptr: np.ndarray
    indices: np.ndarray
    names: tuple[str, ...]
    loops: np.ndarray
    unobserved: np.ndarray
    attributes: Mapping[str, np.ndarray] = field(default_factory=dict)
    weights: np.ndarray | None = None
    sides: np.ndarray | None = None
    discarded: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for value in (*vars(self).values(), *self.attributes.values()):
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays come back from a cluster writeable, and kernels would compile again for that type.
        vars(self).update(state)
        self.__post_init__()

    @classmethod
    def from_edges(
        cls,
        n_nodes: int,
        edges: ArrayLike,
        *,
        names: Iterable[object] | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        weights: ArrayLike | None = None,
        sides: ArrayLike | None = None,
        unobserved: ArrayLike = (),
        discarded: Iterable[str] = (),
    ) -> Graph:
        """Build a graph from pairs of node numbers, in any order and direction.

        Repeated pairs become one edge, with the sum of their weights. A pair (i, i) is a self-loop.
        """
        ends = _pairs(edges, n_nodes)
        values = None if weights is None else np.array(weights, float)
        keys, is_loop = pack_unordered(ends, n_nodes), ends[:, 0] == ends[:, 1]
        if len(loops := looped_nodes(ends, is_loop)):
            keys, values = keys[~is_loop], None if values is None else values[~is_loop]
        keys, values = merge_repeats(*sort_keys(keys, values))
        graph = cls(
            *adjacency(keys, n_nodes),
            names=tuple([f"{name!s}" for name in (range(n_nodes) if names is None else names)]),
            loops=loops,
            unobserved=distinct_pairs(_pairs(unobserved, n_nodes), n_nodes),
            attributes={name: np.array(column) for name, column in (attributes or {}).items()},
            weights=values,
            sides=None if sides is None else np.array(sides, np.int8),
            discarded=tuple(discarded),
        )
        graph._check()
        return graph

    def _check(self) -> None:
        columns: dict[str, Any] = {"names": self.names, "sides": self.sides, **self.attributes}
        for name, column in columns.items():
            if column is not None and len(column) != self.n_nodes:
                raise InputError(
                    f"{name!r} has {len(column):,} values for {self.n_nodes:,} nodes. "
                    "Give one for each node."
                )
        if self.sides is not None:
            pairs = np.concatenate([self.edges, self.unobserved])
            within = (self.sides[pairs[:, 0]] == self.sides[pairs[:, 1]]).sum() + len(self.loops)
            if within or not np.isin(self.sides, (0, 1)).all():
                raise InputError(
                    "In a two-mode network each node is on side 0 or 1 and every tie joins the "
                    f"sides, but {within:,} lie within a side. Check the sides, or leave them out."
                )

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_edges(self) -> int:
        """The number of edges; self-loops are counted apart, in `n_self_loops`."""
        return len(self.indices) // 2

    @property
    def n_self_loops(self) -> int:
        return len(self.loops)

    @property
    def side_sizes(self) -> tuple[int, int] | None:
        if self.sides is None:
            return None
        second = int(self.sides.sum())
        return self.n_nodes - second, second

    @property
    def n_pairs(self) -> int:
        """The number of pairs of distinct nodes that could have had an observed edge."""
        sizes = self.side_sizes
        possible = sizes[0] * sizes[1] if sizes else self.n_nodes * (self.n_nodes - 1) // 2
        return possible - len(self.unobserved)

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.indptr)

    @property
    def edges(self) -> np.ndarray:
        """Each edge once, as sorted rows (i, j) with i < j."""
        rows = np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)
        upper = rows < self.indices
        return np.column_stack([rows[upper], self.indices[upper]])

    @cached_property
    def digest(self) -> str:
        """A hash of everything that the graph holds; the key for any cache."""
        digest = hashlib.sha256()
        arrays = (self.indptr, self.indices, self.loops, self.unobserved, self.weights, self.sides)
        for array in arrays:
            digest.update(b"none" if array is None else b"%d:" % array.size + array.tobytes())
        columns = {name: column.tolist() for name, column in self.attributes.items()}
        digest.update(ascii((self.names, columns, self.discarded)).encode())
        return digest.hexdigest()

    @property
    def observed(self) -> Graph:
        """The graph without the edges that lie on unobserved pairs: what statistics may count.

        Where one end of a pair did not answer, a tie from the other end is known but its absence
        never is. To count the pair only when it holds a tie would make the silent look popular.
        """
        return self if self._observed is None else self._observed

    @cached_property
    def _observed(self) -> Graph | None:
        # None stands for the graph itself, which would otherwise be a reference cycle.
        if not len(self.unobserved):
            return None
        edges, hidden = (pack_unordered(own, self.n_nodes) for own in (self.edges, self.unobserved))
        is_hidden = is_among(edges, hidden)
        return self.keeping(~is_hidden) if is_hidden.any() else None

    def keeping(self, kept: np.ndarray) -> Graph:
        """The same nodes, with only the rows of `edges` that the mask `kept` marks."""
        indptr, indices = adjacency(pack_unordered(self.edges, self.n_nodes)[kept], self.n_nodes)
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, indptr=indptr, indices=indices, weights=weights)

    def with_sides(self, sides: ArrayLike) -> Graph:
        """The same graph as two-mode data, given 0 or 1 for each node."""
        sides = np.array(sides, np.int8)
        across = sides[self.unobserved[:, 0]] != sides[self.unobserved[:, 1]]
        graph = replace(self, sides=sides, unobserved=self.unobserved[across])
        graph._check()
        return graph

    def subgraph(self, nodes: ArrayLike) -> Graph:
        """The graph induced by `nodes` (numbers or a mask), renumbered in the order given."""
        kept = np.arange(self.n_nodes)[np.asarray(nodes)]
        number = np.full(self.n_nodes, -1)
        number[kept] = np.arange(len(kept))
        edges = number[np.concatenate([self.edges, np.column_stack([self.loops] * 2)])]
        inside = edges.min(axis=1) >= 0
        hidden = number[self.unobserved]
        weights = None
        if self.weights is not None:
            weights = np.concatenate([self.weights, np.ones(self.n_self_loops)])[inside]
        return Graph.from_edges(
            len(kept),
            edges[inside],
            names=[self.names[node] for node in kept],
            attributes={name: column[kept] for name, column in self.attributes.items()},
            weights=weights,
            sides=None if self.sides is None else self.sides[kept],
            unobserved=hidden[hidden.min(axis=1) >= 0],
            discarded=self.discarded,
        )

    def to_sparse(self) -> sparse.csr_array:
        """The 0/1 adjacency matrix, without self-loops."""
        from scipy import sparse

        return sparse.csr_array(
            (np.ones(len(self.indices)), self.indices, self.indptr), (self.n_nodes,) * 2
        )

    def to_networkx(self) -> nx.Graph:
        """The simple graph, with node names, attributes, weights and `bipartite` sides."""
        import networkx as nx

        columns = {name: column.tolist() for name, column in self.attributes.items()}
        if self.sides is not None:
            columns["bipartite"] = self.sides.tolist()
        graph: nx.Graph = nx.Graph()
        for node, name in enumerate(self.names):
            graph.add_nodes_from([(name, {key: column[node] for key, column in columns.items()})])
        pairs = [(self.names[i], self.names[j]) for i, j in self.edges.tolist()]
        graph.add_edges_from(pairs)
        if self.weights is not None:
            weights = dict(zip(pairs, self.weights.tolist(), strict=True))
            nx.set_edge_attributes(graph, weights, "weight")
        return graph

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes:,} nodes, {self.n_edges:,} edges)"


def _pairs(pairs: ArrayLike, n_nodes: int) -> np.ndarray:
    array = np.asarray(pairs)
    if array.size == 0:
        return np.empty((0, 2), np.int32)
    is_pairs = array.ndim == 2 and array.shape[1] == 2 and array.dtype.kind in "iu"
    if not is_pairs or array.min() < 0 or array.max() >= n_nodes:
        raise InputError(f"Give pairs of whole node numbers from 0 to {n_nodes - 1:,}.")
    return array.astype(np.int32, copy=False)
