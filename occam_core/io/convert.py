"""Networks that are already in memory: networkx graphs, NumPy arrays and sparse matrices."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from scipy import sparse

from occam_core.errors import InputError
from occam_core.graph import Graph
from occam_core.io.options import ReadOptions, spell
from occam_core.io.records import Records
from occam_core.io.simplify import needs_threshold, simplify
from occam_core.io.ties import Ties, array_ties

if TYPE_CHECKING:
    import networkx as nx

GraphLike: TypeAlias = "Graph | nx.Graph | np.ndarray | sparse.sparray | sparse.spmatrix"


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
        graph = simplify(as_ties(graph, ReadOptions()), ReadOptions(), [])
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
    if isinstance(network, np.ndarray) or sparse.issparse(network):
        return array_ties(network, options)
    # Whoever holds a networkx graph has imported networkx already.
    if "networkx" in sys.modules and isinstance(network, sys.modules["networkx"].Graph):
        records = Records()
        records.directed = network.is_directed()
        for node, values in network.nodes(data=True):
            records.add_node(node, values)
        if network.is_multigraph():
            for source, target, values in network.edges(data=True):
                records.add_edge(source, target, values)
        else:
            records.add_adjacency(dict(network.adjacency()))
        return records.ties(options)
    raise InputError(
        "Give a Graph, a networkx graph, a NumPy array or a SciPy sparse matrix, not "
        f"{type(network).__name__}. For a file, call read_network first."
    )
