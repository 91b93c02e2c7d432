import igraph as ig
import networkx as nx
import numpy as np
import pytest

from occam_core.features.nodes import node_values


def by_dense_solver(graph):
    vector = np.abs(np.linalg.eigh(nx.to_numpy_array(graph, weight=None))[1][:, -1])
    return (1 - vector / vector.max()).sum() / max(len(graph) - 2, 1)


def test_centralization_matches_a_dense_solver_on_the_most_centralized_largest_component(
    awkward, value
):
    parts = list(nx.connected_components(awkward))
    largest = [awkward.subgraph(part) for part in parts if len(part) == max(map(len, parts))]
    expected = max(map(by_dense_solver, largest))
    assert value(awkward, "eigenvector_centralization") == pytest.approx(expected, abs=1e-8)


def test_centralities_match_igraph_and_are_zero_outside_the_largest_component(batch_of):
    giant = nx.barabasi_albert_graph(600, 2, seed=1)
    found = node_values(batch_of(nx.disjoint_union(nx.complete_graph(30), giant)), "eigenvector")
    expected = [0] * 30 + ig.Graph.from_networkx(giant).eigenvector_centrality()
    assert found[0] == pytest.approx(expected, abs=1e-8)


def test_a_long_path_has_its_sine_wave(batch_of):
    wave = np.sin(np.pi * np.arange(1, 2002) / 2002)
    assert node_values(batch_of(nx.path_graph(2001)), "eigenvector")[0] == pytest.approx(wave)
