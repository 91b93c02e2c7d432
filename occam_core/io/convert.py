"""Networks that are already in memory: networkx graphs, NumPy arrays and sparse matrices."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import chain, compress
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from occam_core.errors import InputError
from occam_core.graph import Graph
from occam_core.io.options import ReadOptions, spell
from occam_core.io.records import Records, columns_of, scalar_columns
from occam_core.io.simplify import needs_threshold, simplify
from occam_core.io.ties import Ties, array_ties, is_sparse
from occam_core.pairs import rows_where

if TYPE_CHECKING:
    import networkx as nx
    from scipy import sparse

GraphLike: TypeAlias = "Graph | nx.Graph | np.ndarray | sparse.sparray | sparse.spmatrix"
_DEFAULTS = ReadOptions()


def as_graph(graph: GraphLike, *, as_reported: bool = False) -> Graph:
    """The simple graph that statistics may use.

    A matrix that is not square is two-mode, and NaN marks an unobserved tie. Ties in either
    direction make an edge; `read_network` takes the same objects, and offers the other choices.

    Parameters
    ----------
    as_reported
        For plain description. Keep the ties that lie on unobserved pairs (see `Graph.observed`),
        and accept a weighted graph that is nearly complete.
    """
    if not isinstance(graph, Graph):
        graph = simplify(as_ties(graph, _DEFAULTS), _DEFAULTS, [])
    if as_reported:
        return graph
    if needs_threshold(graph):
        raise InputError(
            "Nearly every pair of nodes has a weight, so the structure is in their sizes, which "
            f"the models do not see. Read it with {spell('threshold')} or {spell('density')}; a "
            "threshold of 0 keeps every tie."
        )
    return graph.observed


def as_ties(network: Any, options: ReadOptions) -> Ties:
    """The ties of a networkx graph or a matrix."""
    if isinstance(network, np.ndarray) or is_sparse(network):
        return array_ties(network, options)
    # Whoever holds a networkx graph has imported networkx already.
    if "networkx" in sys.modules and isinstance(network, sys.modules["networkx"].Graph):
        return _records(network).ties(options)
    raise InputError(
        "Give a Graph, a networkx graph, a NumPy array or a SciPy sparse matrix, not "
        f"{type(network).__name__}. For a file, call read_network first."
    )


def _records(network: nx.Graph) -> Records:
    """A networkx graph, read by iterators that run in C."""
    rows = dict(network.adjacency())
    owners: Iterable[Any] = rows
    neighbours: Iterable[Any] = chain.from_iterable(rows.values())
    if list(network) != list(range(len(rows))):
        number = dict(zip(network, range(len(rows)), strict=True)).__getitem__
        owners, neighbours = map(number, owners), map(number, neighbours)
    degrees = np.fromiter(map(len, rows.values()), np.intp, len(rows))
    sources = np.fromiter(owners, np.int32, len(rows)).repeat(degrees)
    targets = np.fromiter(neighbours, np.int32, len(sources))
    pairs = np.array([sources, targets]).T
    values = [*chain.from_iterable(row.values() for row in rows.values())]
    values = values if any(values) else []
    if not network.is_directed():
        is_first = sources <= targets
        pairs = rows_where(pairs, is_first)
        values = [*compress(values, is_first.tolist())] if values else []
    if network.is_multigraph():
        pairs = pairs.repeat([*map(len, values)], axis=0)
        values = [*chain.from_iterable(parallel.values() for parallel in values)]
    nodes = [*map(itemgetter(1), network.nodes(data=True))]
    return Records(
        [f"{node!s}" for node in network],
        pairs,
        network.is_directed(),
        scalar_columns(columns_of(nodes), nodes) if any(nodes) else {},
        columns_of(values) if values else {},
    )
