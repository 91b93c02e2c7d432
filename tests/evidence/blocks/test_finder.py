import networkx as nx
import numpy as np
import pytest

from occam_core.evidence.blocks.finder import BlockFinder, find_blocks
from occam_core.evidence.blocks.partitions import in_order, log_partition_prior
from occam_core.evidence.blocks.spectral import spectral_labels
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph
from occam_core.io.convert import as_graph

SHAPES = {
    "assortative": ([30] * 4, 0.03 + 0.45 * np.eye(4)),
    "disassortative": ([40] * 3, 0.4 - 0.38 * np.eye(3)),
    "core-periphery": ([25, 95], [[0.7, 0.3], [0.3, 0.04]]),
}


def agreement(found, planted):
    """The share of pairs of nodes that two partitions treat alike."""
    return np.mean((found[:, None] == found) == (planted[:, None] == planted))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("silent", [0, 30])
def test_planted_blocks_are_recovered_with_their_number(plant, shape, silent):
    right = 0
    for seed in range(20):
        graph, planted = plant(*SHAPES[shape], seed, silent=silent)
        labels = find_blocks(graph)
        right += labels.max() == planted.max()
        assert agreement(labels, planted) > 0.95
    assert right >= 19


def test_two_mode_blocks_are_recovered_within_their_sides(plant):
    chances = np.full((5, 5), 0.05)
    chances[[0, 1, 0, 1], [2, 3, 4, 4]] = 0.5
    graph, planted = plant([30, 30, 25, 25, 25], chances, first_side=60)
    assert agreement(find_blocks(graph), planted) > 0.99


def test_many_small_cliques_are_all_found():
    labels = find_blocks(nx.ring_of_cliques(20, 12))
    assert agreement(labels, np.arange(240) // 12) == 1


@pytest.mark.parametrize("family", ["sbm", "rank1_sbm"])
def test_bound_is_the_best_of_all_partitions_of_a_tiny_graph(partitions, family):
    graph = as_graph(nx.complete_multipartite_graph(1, 1, 4))
    problem = Problem(graph, rough=True)
    best = max(
        FAMILIES[family].fit(problem, labels).log_evidence + log_partition_prior(graph, labels)
        for labels in partitions(graph)
    )
    assert BlockFinder(problem).bound(family).bound == pytest.approx(best, abs=0.05)


def test_rank1_finds_planted_tiers_of_activity(plant):
    positions = np.array([0.15, 0.45, 0.85])
    graph, planted = plant([50] * 3, np.outer(positions, positions))
    found = BlockFinder(Problem(graph)).bound("rank1_sbm")
    assert found.n_blocks == 3
    assert agreement(found.labels, planted) > 0.97


def test_bound_rarely_finds_blocks_in_random_graphs_where_plugged_in_labels_always_do(plant):
    plugged_in = bounded = 0
    for seed in range(30):
        graph, one_block = plant([80], [[0.2]], seed)
        problem = Problem(graph)
        er = FAMILIES["er"].fit(problem, one_block).log_evidence
        plugged_in += FAMILIES["rank1_sbm"].fit(problem, spectral_labels(graph)).log_evidence > er
        bounded += any(BlockFinder(problem).bound(f).bound > er for f in ("sbm", "rank1_sbm"))
    assert plugged_in == 30
    assert bounded <= 1


def test_spectral_labels_cut_the_leading_eigenvector(plant):
    graph, planted = plant([70, 40], np.outer([0.2, 0.8], [0.2, 0.8]))
    assert (spectral_labels(graph) == in_order(graph, planted)).all()


@pytest.mark.parametrize("family", ["sbm", "rank1_sbm"])
def test_a_fixed_number_of_blocks_is_never_exceeded(family):
    finder = BlockFinder(Problem(as_graph(nx.les_miserables_graph())), n_blocks=2)
    found = finder.bound(family)
    assert found.n_blocks == 2
    assert [count for count, _ in found.by_count] == [1, 2]


@pytest.mark.parametrize("family", ["sbm", "rank1_sbm"])
@pytest.mark.parametrize(
    "graph", [Graph.from_edges(2, [(0, 1)]), Graph.from_edges(9, []), nx.complete_graph(9)]
)
def test_graphs_without_structure_get_one_block(family, graph):
    graph = graph if isinstance(graph, Graph) else as_graph(graph)
    assert BlockFinder(Problem(graph)).bound(family).n_blocks == 1


def test_a_listener_can_cancel_the_search():
    def cancel(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_blocks(nx.karate_club_graph(), progress=cancel)
