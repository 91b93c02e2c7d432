import igraph as ig
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core.features.betweenness import node_betweenness
from occam_core.features.describe import describe
from occam_core.features.distances import path_features

PIECES = nx.disjoint_union_all(
    [nx.gnm_random_graph(1300, 1500, seed=1), nx.cycle_graph(700), nx.lollipop_graph(9, 20)]
)


def in_shares(count):
    return lambda search, fewest_sources: [search(share, count) for share in range(count)]


@pytest.mark.parametrize("count", [2, 3, 200])
def test_shares_of_the_distances_add_up_to_igraphs(count, batch_of):
    peer, n = ig.Graph.from_networkx(PIECES), len(PIECES)
    closeness = np.array(peer.harmonic_centrality())
    found = path_features(batch_of(PIECES), ["closeness_centralization"], in_shares(count))
    assert {name: column[0] for name, column in found.items()} == pytest.approx(
        {
            "mean_path_length": peer.average_path_length(),
            "diameter": peer.diameter(),
            "closeness_centralization": (closeness.max() - closeness).sum() / ((n - 2) / 2),
        }
    )


@given(st.integers(3, 90), st.floats(0.3, 1.6), st.integers(1, 4), st.integers(0, 999))
def test_shares_of_betweenness_add_up_to_igraphs_with_trees_too(batch_of, n, edges, count, seed):
    graph = nx.gnm_random_graph(n, int(edges * n), seed=seed)
    expected = np.array(ig.Graph.from_networkx(graph).betweenness()) / ((n - 1) * (n - 2) / 2)
    assert node_betweenness(batch_of(graph), in_shares(count))[0] == pytest.approx(expected)


def test_one_large_graph_reports_progress_within_its_betweenness():
    reports = []
    graph = nx.gnm_random_graph(1500, 4000, seed=1)
    describe(graph, ["betweenness_centralization"], progress=reports.append)
    assert len({report.done for report in reports}) > 8
