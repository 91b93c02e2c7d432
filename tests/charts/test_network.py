import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core.charts.network import network_figure, thumbnails
from occam_core.charts.network_layout import node_positions
from occam_core.graph import Graph


def as_graph(graph, **options):
    return Graph.from_edges(len(graph), np.array(graph.edges, int), **options)


@given(st.integers(1, 30), st.floats(0, 1), st.integers(1, 4))
def test_positions_are_finite_distinct_and_inside_the_square(n, p, n_blocks):
    positions = node_positions(as_graph(nx.gnp_random_graph(n, p, seed=1)), np.arange(n) % n_blocks)
    assert np.abs(positions).max() <= 1 + 1e-12
    assert len(np.unique(positions.round(3), axis=0)) == n


@pytest.mark.parametrize("size", [20, 400])
def test_communities_are_drawn_apart_even_when_no_labels_are_given(size):
    positions = node_positions(
        as_graph(nx.planted_partition_graph(2, size, 8 / size, 0.3 / size, 1))
    )
    sides = positions[:, 0] > np.median(positions[:, 0])
    assert abs(sides[:size].mean() - sides[size:].mean()) > 0.9


def test_a_small_network_shows_every_node_and_edge_in_its_block():
    graph = as_graph(nx.karate_club_graph())
    edges, *blocks = network_figure(graph, np.arange(34) // 30, ["most", "few"]).data
    assert np.isnan(edges.x).sum() == 78
    assert [(trace.name, len(trace.x)) for trace in blocks] == [("most (30)", 30), ("few (4)", 4)]


def test_a_large_network_is_sampled_and_says_so():
    figure = network_figure(as_graph(nx.cycle_graph(5000)))
    assert len(figure.data[1].x) == 3000
    assert "3,000 of 5,000 nodes and 4,000 of 5,000 edges" in figure.layout.annotations[0].text


def test_names_that_look_like_markup_stay_text():
    graph = as_graph(nx.path_graph(3), names=["<a href='x'>a</a>", "%{x}", "c"])
    _, block, _ = network_figure(graph, np.array([0, 0, 1]), ["<i>one</i>", "two"]).data
    for text in (block.name, *block.text, *block.hovertext):
        assert not any(live in text for live in ("<a", "<i>", "%{"))


def test_each_thumbnail_has_its_own_panel():
    graphs = [as_graph(nx.path_graph(n)) for n in (3, 4, 5, 6)]
    nodes = thumbnails(graphs, list("abcd"), ["#112233"] * 4).data[1::2]
    assert [(trace.xaxis, len(trace.x)) for trace in nodes] == [
        ("x", 3),
        ("x2", 4),
        ("x3", 5),
        ("x4", 6),
    ]
