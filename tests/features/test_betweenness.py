import igraph as ig
import networkx as nx
import numpy as np
import pytest

from occam_core.errors import InputError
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


def chain_of_diamonds(length):
    """2^length shortest paths join its ends."""
    steps = ((0, 1), (0, 2), (1, 3), (2, 3))
    return nx.Graph((3 * k + i, 3 * k + j) for k in range(length) for i, j in steps)


def test_more_shortest_paths_than_a_float_holds_are_counted(batch_of):
    sums = node_values(batch_of(chain_of_diamonds(1100)), "betweenness")[0] * (3300 * 3299 / 2)
    # The middle node parts the halves, and has half the paths across each diamond beside it.
    assert sums[1650] == pytest.approx(1650**2 + 1)


def test_too_many_shortest_paths_are_refused_rather_than_miscounted(batch_of):
    with pytest.raises(InputError, match="too many"):
        node_values(batch_of(chain_of_diamonds(2050)), "betweenness")
