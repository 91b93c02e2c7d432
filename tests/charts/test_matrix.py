import networkx as nx
import numpy as np
import pytest

from occam_core.charts.matrix import MOST_CELLS, matrix_figure
from occam_core.evidence.groups import no_blocks, numbered_blocks
from occam_core.io.convert import as_graph
from occam_core.models.graphon import Graphon


def heatmaps(graph, blocks=None):
    figure = matrix_figure(graph, blocks or no_blocks(graph))
    return [np.asarray(trace.z, float) for trace in figure.data if trace.type == "heatmap"]


def test_a_small_matrix_is_the_adjacency_ordered_by_block_then_degree():
    graph, labels = nx.Graph(nx.gnp_random_graph(12, 0.4, seed=3)), np.arange(12) % 3
    order = sorted(graph, key=lambda node: (labels[node], -graph.degree[node]))
    (cells,) = heatmaps(as_graph(graph), numbered_blocks(labels))
    assert (cells == nx.to_numpy_array(graph, order)).all()


def test_two_mode_data_is_a_rectangle_with_its_unobserved_cells_marked():
    ties, hidden = heatmaps(as_graph(np.array([[1, 1, 1], [1, 0, np.nan]])))
    assert ties.tolist() == [[1, 1, 1], [1, 0, 0]]
    assert hidden.tolist() == [[0, 0, 0], [0, 0, 1]]


def test_a_large_matrix_is_pooled_and_keeps_every_edge():
    step = 10
    graph = as_graph(nx.random_regular_graph(4, step * MOST_CELLS, seed=0))
    (roots,) = heatmaps(graph)
    assert roots.shape == (MOST_CELLS, MOST_CELLS)
    pairs = step**2 - step * np.eye(MOST_CELLS)
    assert (roots**3 * pairs).sum() == pytest.approx(2 * graph.n_edges, rel=1e-5)


@pytest.mark.parametrize("shape", [(45, 45), (25, 60)])
def test_the_graphon_covers_the_matrix_and_expects_as_many_edges(shape):
    ties = np.random.default_rng(0).random(shape) < 0.3
    is_square = shape[0] == shape[1]
    graph = as_graph(np.triu(ties, 1) | np.triu(ties, 1).T if is_square else ties)
    blocks = no_blocks(graph)
    trace = matrix_figure(graph, blocks, Graphon.from_blocks(graph, blocks.labels)).data[0]
    assert (trace.y[-1], trace.x[-1]) == shape
    expected = np.diff(trace.y) @ np.asarray(trace.z) ** 3 @ np.diff(trace.x)
    assert expected / (1 + is_square) == pytest.approx(graph.n_edges, rel=0.04)
