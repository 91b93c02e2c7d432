"""Each peer's fastest call for each feature, giving the value as Occam defines it."""

import warnings
from collections.abc import Callable
from math import comb
from typing import Any

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
from scipy import sparse
from scipy.sparse.linalg import splu

from occam_core.graph import Graph

# igraph's own generator is much quicker than its default, which calls Python's.
ig.set_random_number_generator(None)
nk.setNumberOfThreads(1)
warnings.filterwarnings("ignore", "Some eigenvector centralities are nearly zero|ARPACK solver")


def convert(graph: Graph, peer: str) -> Any:
    """The graph in a peer's own type."""
    edges = list(map(tuple, graph.edges.tolist()))
    if peer == "igraph":
        return ig.Graph(graph.n_nodes, edges)
    if peer == "rustworkx":
        rusty: Any = rx.PyGraph()
        rusty.add_nodes_from(range(graph.n_nodes))
        rusty.add_edges_from_no_data(edges)
        return rusty
    if peer == "NetworKit":
        kit = nk.Graph(graph.n_nodes)
        for i, j in edges:
            kit.addEdge(i, j)
        return kit
    plain = nx.empty_graph(graph.n_nodes)
    plain.add_edges_from(edges)
    return plain


DEGREES: dict[str, Callable[[Any], list[int]]] = {
    "igraph": ig.Graph.degree,
    "rustworkx": lambda g: list(map(g.degree, range(len(g)))),
    "NetworKit": lambda g: list(map(g.degree, range(g.numberOfNodes()))),
    "networkx": lambda g: [k for _, k in g.degree],
}

# Each gives how many pairs lie at distance 0, 1, 2, …, or a multiple of that.
DISTANCE_COUNTS: dict[str, Callable[[Any], np.ndarray]] = {
    "igraph": lambda g: np.array([0, *(count for *_, count in g.path_length_hist().bins())]),
    "rustworkx": lambda g: np.bincount(rx.distance_matrix(g).astype(np.intp).ravel()),
    "NetworKit": lambda g: _finite_counts(nk.distance.APSP(g).run().getDistances(asarray=True)),
    "networkx": lambda g: np.bincount(
        [d for _, row in nx.all_pairs_shortest_path_length(g) for d in row.values()]
    ),
}


def _finite_counts(distances: np.ndarray) -> np.ndarray:
    return np.bincount(distances[distances < len(distances)].astype(np.intp))


def entropy(degrees: list[int]) -> float:
    shares = np.bincount(degrees) / len(degrees)
    shares = shares[shares > 0]
    return float(-shares @ np.log(shares))


def mean_distance(counts: np.ndarray) -> float:
    return counts @ np.arange(len(counts)) / counts[1:].sum()


def _shortfall(values: Any) -> float:
    return max(values) * len(values) - sum(values)


def _closeness(values: Any) -> float:
    return _shortfall(values) / ((len(values) - 2) / 2)


def _betweenness(values: Any) -> float:
    return _shortfall(values) / (len(values) - 1)


def _eigenvector(values: Any) -> float:
    return _shortfall(values) / max(values) / (len(values) - 2)


def _networkit_louvain(graph: Any) -> float:
    partition = nk.community.PLM(graph, par="none").run().getPartition()
    return nk.community.Modularity().getQuality(partition, graph)


def count_blocks_by_scipy(graph: Graph) -> int:
    """The same count as Occam's, from the pivots of SuperLU in a minimum-degree order."""
    adjacency, degrees = graph.to_sparse().tocsc(), graph.degrees.astype(float)
    r_squared = degrees @ degrees / max(degrees.sum(), 1) - 1
    diagonal, count = sparse.diags_array(degrees + r_squared * (1 + 1e-7) - 1, format="csc"), 0
    for sign in (-1, 1) if r_squared > 1 else ():
        hessian = diagonal + sign * r_squared**0.5 * adjacency
        factors = splu(hessian, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        count += (factors.U.diagonal() < 0).sum()
    return max(count, 1)


_PATH = ig.Graph([(0, 1), (1, 2), (2, 3)]).isoclass()
_LOUVAIN = {
    "igraph": lambda g: g.community_leiden("modularity", n_iterations=1).quality,
    "NetworKit": _networkit_louvain,
    "networkx": lambda g: nx.community.modularity(g, nx.community.louvain_communities(g, seed=0)),
}

CALLS: dict[str, dict[str, Callable[[Any], float]]] = {
    "degree_entropy": {
        peer: lambda g, degrees=degrees: entropy(degrees(g))  # type: ignore[misc]
        for peer, degrees in DEGREES.items()
    },
    "assortativity": {
        "igraph": lambda g: g.assortativity_degree(directed=False),
        "networkx": nx.degree_pearson_correlation_coefficient,
    },
    # The coarsest precision spends the least on a p-value, which cannot be switched off.
    "tail_exponent": {"igraph": lambda g: ig.power_law_fit(g.degree(), p_precision=0.5).alpha},
    "transitivity": {
        "igraph": lambda g: g.transitivity_undirected("zero"),
        "rustworkx": rx.graph_transitivity,
        "NetworKit": nk.globals.ClusteringCoefficient.exactGlobal,
        "networkx": nx.transitivity,
    },
    "mean_clustering": {
        "igraph": lambda g: g.transitivity_avglocal_undirected("zero"),
        "NetworKit": lambda g: (
            sum(nk.centrality.LocalClusteringCoefficient(g, True).run().scores())
            / g.numberOfNodes()
        ),
        "networkx": nx.average_clustering,
    },
    # Each of the six counts comes with the others, on both sides.
    "path4": {"igraph": lambda g: g.motifs_randesu(4)[_PATH]},
    "giant_fraction": {
        "igraph": lambda g: max(g.connected_components().sizes()) / g.vcount(),
        "rustworkx": lambda g: max(map(len, rx.connected_components(g))) / len(g),
        "NetworKit": lambda g: (
            max(nk.components.ConnectedComponents(g).run().getComponentSizes().values())
            / g.numberOfNodes()
        ),
        "networkx": lambda g: max(map(len, nx.connected_components(g))) / len(g),
    },
    "mean_path_length": {
        "igraph": ig.Graph.average_path_length,
        "rustworkx": lambda g: rx.unweighted_average_shortest_path_length(g, disconnected=True),
        "NetworKit": lambda g: mean_distance(DISTANCE_COUNTS["NetworKit"](g)),
        "networkx": lambda g: mean_distance(DISTANCE_COUNTS["networkx"](g)),
    },
    "closeness_centralization": {
        "igraph": lambda g: _closeness(g.harmonic_centrality()),
        "NetworKit": lambda g: _closeness(nk.centrality.HarmonicCloseness(g, True).run().scores()),
        "networkx": lambda g: _closeness(nx.harmonic_centrality(g).values()) / (len(g) - 1),
    },
    "betweenness_centralization": {
        "igraph": lambda g: _betweenness(g.betweenness()) / comb(g.vcount() - 1, 2),
        "rustworkx": lambda g: _betweenness(list(rx.graph_betweenness_centrality(g).values())),
        "NetworKit": lambda g: _betweenness(nk.centrality.Betweenness(g, True).run().scores()),
        "networkx": lambda g: _betweenness(nx.betweenness_centrality(g).values()),
    },
    # These are handed the largest component, and keep their default, looser tolerances.
    "eigenvector_centralization": {
        "igraph": lambda g: _eigenvector(g.eigenvector_centrality()),
        "rustworkx": lambda g: _eigenvector(list(rx.graph_eigenvector_centrality(g).values())),
        "NetworKit": lambda g: _eigenvector(nk.centrality.EigenvectorCentrality(g).run().scores()),
        "networkx": lambda g: _eigenvector(nx.eigenvector_centrality(g).values()),
    },
    "modularity": _LOUVAIN,
    # No peer counts detectable blocks. What people do instead is count Louvain's communities.
    "n_blocks": _LOUVAIN,
}
