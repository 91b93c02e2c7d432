from collections import Counter

import networkx as nx
import pytest
from scipy import stats


def entropy(degrees):
    return stats.entropy(list(Counter(degrees).values()))


def test_degree_features_match_their_definitions(awkward, value):
    n, degrees = len(awkward), [k for _, k in awkward.degree]
    expected = {
        "edges": awkward.number_of_edges(),
        "density": nx.density(awkward),
        "mean_degree": sum(degrees) / n,
        "max_degree": max(degrees),
        "degree_entropy": entropy(degrees),
        "degree_centralization": sum(max(degrees) - k for k in degrees) / ((n - 1) * (n - 2)),
    }
    assert {name: value(awkward, name) for name in expected} == pytest.approx(expected)


def test_assortativity_matches_networkx_and_is_zero_where_that_is_undefined(awkward, value):
    varied = len({k for _, k in awkward.degree if k}) > 1
    expected = nx.degree_assortativity_coefficient(awkward) if varied else 0
    assert value(awkward, "assortativity") == pytest.approx(expected, abs=1e-12)


def test_two_mode_density_and_entropies_are_by_side(value):
    graph = nx.bipartite.random_graph(12, 30, 0.2, seed=1)
    degrees = [k for _, k in graph.degree]
    assert value(graph, "density", 12) == pytest.approx(nx.bipartite.density(graph, range(12)))
    assert value(graph, "first_side_entropy", 12) == pytest.approx(entropy(degrees[:12]))
    assert value(graph, "second_side_entropy", 12) == pytest.approx(entropy(degrees[12:]))
