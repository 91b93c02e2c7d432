import networkx as nx
import numpy as np
import pytest

from occam_core.features.modularity import louvain


def test_the_value_is_networkxs_for_the_partition_found(awkward, value, batch_of):
    batch = batch_of(awkward)
    labels = louvain(batch.indptr, batch.indices)[1][0]
    parts = [set(np.flatnonzero(labels == label)) for label in set(labels)]
    expected = nx.community.modularity(awkward, parts, weight=None) if awkward.edges else 0
    assert value(awkward, "modularity") == pytest.approx(expected)


def test_partitions_are_as_good_as_networkxs_louvain_on_average(value):
    graphs = [nx.gnm_random_graph(100, 300, seed=seed) for seed in range(30)]
    theirs = [
        nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
        for graph in graphs
    ]
    assert np.mean([value(graph, "modularity") for graph in graphs]) > np.mean(theirs) - 0.003


def test_separate_cliques_reach_the_known_maximum(value):
    cliques = nx.disjoint_union_all([nx.complete_graph(6)] * 10)
    assert value(cliques, "modularity") == pytest.approx(0.9)
