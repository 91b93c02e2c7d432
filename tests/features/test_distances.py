import igraph as ig
import networkx as nx
import numpy as np
import pytest

from occam_core.features.nodes import node_values


def test_path_features_match_networkx(awkward, value):
    n = len(awkward)
    lengths = [d for _, row in nx.shortest_path_length(awkward) for d in row.values() if d] or [0]
    closeness = np.array(list(nx.harmonic_centrality(awkward).values())) / (n - 1)
    expected = {
        "mean_path_length": np.mean(lengths),
        "diameter": max(lengths),
        "giant_fraction": max(map(len, nx.connected_components(awkward))) / n,
        "closeness_centralization": (closeness.max() - closeness).sum() / ((n - 2) / 2),
    }
    assert {name: value(awkward, name) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "graph",
    [
        nx.gnm_random_graph(512, 900, seed=1),
        nx.gnm_random_graph(513, 2000, seed=1),
        nx.gnm_random_graph(1700, 1500, seed=1),
        nx.disjoint_union_all([nx.cycle_graph(700), nx.star_graph(600), nx.path_graph(400)]),
        nx.random_labeled_tree(3000, seed=1),
        nx.grid_2d_graph(30, 90),
    ],
    ids=["one full search", "one node more", "fragments", "deep and shallow", "tree", "lattice"],
)
def test_large_graphs_match_igraph(graph, value, batch_of):
    peer = ig.Graph.from_networkx(graph)
    assert value(graph, "mean_path_length") == pytest.approx(peer.average_path_length())
    assert value(graph, "diameter") == peer.diameter()
    assert node_values(batch_of(graph), "closeness")[0] == pytest.approx(peer.harmonic_centrality())
