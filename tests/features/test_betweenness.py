import igraph as ig
import networkx as nx
import numpy as np
import pytest

from occam_core.features.nodes import node_values


def test_betweenness_matches_networkx(awkward, value, batch_of):
    expected = np.array(list(nx.betweenness_centrality(awkward).values()))
    assert node_values(batch_of(awkward), "betweenness")[0] == pytest.approx(expected)
    assert value(awkward, "betweenness_centralization") == pytest.approx(
        (expected.max() - expected).sum() / (len(awkward) - 1)
    )


def test_a_large_graph_matches_igraph(batch_of):
    graph = nx.disjoint_union(nx.barabasi_albert_graph(700, 2, seed=1), nx.grid_2d_graph(10, 30))
    expected = np.array(ig.Graph.from_networkx(graph).betweenness()) / (999 * 998 / 2)
    assert node_values(batch_of(graph), "betweenness")[0] == pytest.approx(expected)
