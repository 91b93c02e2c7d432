import igraph as ig
import networkx as nx
import pytest

from occam_core.features.measure import measure
from occam_core.features.table import MOTIFS

SHAPES = {
    "path4": [(0, 1), (1, 2), (2, 3)],
    "star4": [(0, 1), (0, 2), (0, 3)],
    "cycle4": [(0, 1), (1, 2), (2, 3), (3, 0)],
    "paw4": [(0, 1), (1, 2), (2, 0), (0, 3)],
    "diamond4": [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)],
    "clique4": [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3)],
}


def enumerated(graph):
    census = ig.Graph.from_networkx(graph).motifs_randesu(4)
    return {name: census[ig.Graph(edges).isoclass()] for name, edges in SHAPES.items()}


def test_motifs_match_enumeration(awkward, batch_of):
    found = measure(batch_of(awkward), MOTIFS)
    assert {name: found[name][0] for name in MOTIFS} == enumerated(awkward)


def test_every_graph_of_six_nodes_matches_enumeration(batch_of):
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) == 6]
    found = measure(batch_of(*graphs), MOTIFS)
    for index, graph in enumerate(graphs):
        assert {name: found[name][index] for name in MOTIFS} == enumerated(graph)


@pytest.mark.parametrize("n_isolated", [0, 430, 2000])
def test_neighbourhoods_wider_than_one_word_match_enumeration(n_isolated, batch_of):
    # Rows of bits take one vector, then two; with the most nodes, lists are used instead.
    graph = nx.disjoint_union(nx.empty_graph(n_isolated), nx.gnp_random_graph(90, 0.95, seed=1))
    found = measure(batch_of(graph), MOTIFS)
    assert {name: found[name][0] for name in MOTIFS} == enumerated(graph)


def test_a_large_hub_does_not_overflow(value):
    assert value(nx.star_graph(30_000), "star4") == 30_000 * 29_999 * 29_998 // 6


def test_triangle_features_match_networkx(awkward, value):
    assert value(awkward, "triangles") == sum(nx.triangles(awkward).values()) / 3
    assert value(awkward, "transitivity") == pytest.approx(nx.transitivity(awkward))
    assert value(awkward, "mean_clustering") == pytest.approx(nx.average_clustering(awkward))


@pytest.mark.parametrize("n", [513, 1500, 5000])
def test_triangles_of_large_graphs_match_igraph(n, value):
    graph = nx.powerlaw_cluster_graph(n, 4, 0.5, seed=1)
    peer = ig.Graph.from_networkx(graph)
    assert value(graph, "transitivity") == pytest.approx(peer.transitivity_undirected())
    assert value(graph, "mean_clustering") == pytest.approx(
        peer.transitivity_avglocal_undirected("zero")
    )
