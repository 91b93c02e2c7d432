"""The small-world, triad-closing, geometric and degree-corrected models against references."""

import math
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.spatial import KDTree

from occam_core import (
    DegreeCorrectedBlockModel,
    HolmeKim,
    RandomGeometric,
    WattsStrogatz,
    describe,
    prior_predictive,
    sample_graph,
)


def agree(model, n_nodes, references, features, n_edges=None):
    """The least p-value over features, of our draws against reference graphs."""
    ours = prior_predictive(model, n_nodes, n_edges, features, 3000).features
    theirs = [describe(graph, features) for graph in references]
    return min(stats.ks_2samp(ours[f], [row[f] for row in theirs]).pvalue for f in features)


def test_without_rewiring_it_is_the_ring_lattice():
    graph = sample_graph(WattsStrogatz(6, 0), 20)
    assert graph.edges.tolist() == sorted(map(sorted, nx.circulant_graph(20, [1, 2, 3]).edges))


def test_an_odd_mean_degree_is_spread_evenly_round_the_ring():
    degrees = sample_graph(WattsStrogatz(5, 0), 100).degrees
    assert degrees.reshape(10, 10).sum(axis=1).tolist() == [50] * 10


@pytest.mark.parametrize("n_nodes", [1500, 1501])
def test_shortcuts_within_and_beyond_the_reach_of_the_bits_never_repeat(n_nodes):
    for seed in range(20):
        assert sample_graph(WattsStrogatz(rewiring=0.7), n_nodes, 4000, seed).n_edges == 4000


def test_rewired_rings_match_networkx():
    references = [nx.watts_strogatz_graph(200, 6, 0.2, seed) for seed in range(150)]
    features = ["transitivity", "degree_entropy", "mean_path_length"]
    assert agree(WattsStrogatz(6, 0.2), 200, references, features) > 0.001
    assert agree(WattsStrogatz(6, 0.25), 200, references, features) < 1e-6


def holme_kim(n, m, closure, random):
    """The process in plain Python, from a clique of m + 1; it cannot start as networkx does."""
    graph = nx.complete_graph(m + 1)
    weights = np.append(np.arange(2 * m, m - 1, -1), np.full(n - m - 1, m)).astype(float)
    for node in range(m + 1, n):
        picks, anchor = [], None
        while len(picks) < m:
            friends = [v for v in graph[anchor] if v not in picks] if picks else []
            if friends and random.random() < closure:
                picks.append(friends[random.integers(len(friends))])
            else:
                free = np.where(np.isin(np.arange(node), picks), 0, weights[:node]).cumsum()
                anchor = int(np.searchsorted(free, random.random() * free[-1]))
                picks.append(anchor)
        graph.add_edges_from((node, pick) for pick in picks)
        weights[picks] += 1
    return graph


def test_triad_closure_matches_a_plain_simulation():
    random = np.random.default_rng(0)
    references = [holme_kim(40, 3, 0.6, random) for _ in range(200)]
    # 114 edges are a clique of four and three for each later node; the appeal is then 3.
    exponent, features = 2 + 3 * 40 / 114, ["mean_clustering", "max_degree", "triangles"]
    assert agree(HolmeKim(None, exponent, 0.6), 40, references, features, 114) > 0.001
    assert agree(HolmeKim(None, exponent, 0.4), 40, references, features, 114) < 1e-6


def test_triad_closure_gives_the_clustering_that_networkx_gets():
    ours = describe(sample_graph(HolmeKim(6, 3, 0.7), 3000), ["mean_clustering"])
    theirs = describe(nx.powerlaw_cluster_graph(3000, 3, 0.7, seed=0), ["mean_clustering"])
    assert ours["mean_clustering"] == pytest.approx(theirs["mean_clustering"], abs=0.025)


def test_geometric_transitivity_has_its_closed_form():
    graph = sample_graph(RandomGeometric(12), 20_000)
    expected = 1 - 3 * math.sqrt(3) / (4 * math.pi)
    assert describe(graph, ["transitivity"])["transitivity"] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("n_edges", [None, 120])
def test_geometric_graphs_match_a_periodic_kd_tree(n_edges):
    random, references = np.random.default_rng(0), []
    for _ in range(200):
        tree = KDTree(random.random((50, 2)), boxsize=1)
        radius = math.sqrt(5 / 49 / math.pi)
        if n_edges:
            radius = np.sort(tree.query(tree.data, 50)[0].ravel())[50 + 2 * n_edges - 1] + 1e-12
        references.append(nx.empty_graph(50))
        references[-1].add_edges_from(tree.query_pairs(radius))
    features = ["edges", "triangles", "giant_fraction"]
    assert agree(RandomGeometric(5), 50, references, features, n_edges) > 0.001


@pytest.mark.parametrize("n_edges", [2, 4])
def test_degree_corrected_edges_are_drawn_in_proportion_to_activity(n_edges, adjacency, fit):
    # Among four nodes, the chance of each largest degree, averaged over the activities.
    activity = np.exp(1.5 * np.random.default_rng(0).standard_normal((4, 100_000)))
    weight = {pair: activity[pair[0]] * activity[pair[1]] for pair in combinations(range(4), 2)}
    law, total = np.zeros(4), sum(weight.values())
    for order in permutations(weight, n_edges):
        picks = np.array([weight[pair] for pair in order])
        chance = (picks / (total - picks.cumsum(axis=0) + picks)).prod(axis=0).mean()
        law[np.bincount(np.ravel(order)).max()] += chance
    graphs = adjacency(DegreeCorrectedBlockModel(1, degree_spread=1.5), 4, n_edges, 15_000)
    assert fit(graphs.sum(axis=2).max(axis=1), law) > 0.001


def test_with_no_spread_it_is_the_block_model(adjacency, every_graph, codes, fit):
    graphs = every_graph(4)
    chances = np.where(np.kron(np.eye(2), np.ones((2, 2))), 0.75, 0.125)
    law = np.where(graphs, chances, 1 - chances)[:, *np.triu_indices(4, 1)].prod(axis=1)
    model = DegreeCorrectedBlockModel(2, 1, 0.25, degree_spread=0)
    assert fit(codes(adjacency(model, 4, None, 30_000)), law) > 0.001


def test_degrees_are_poisson_lognormal_in_every_block_and_mixing_is_kept():
    graph = sample_graph(DegreeCorrectedBlockModel(4, 10, 0.3, degree_spread=0.6), 40_000)
    blocks = graph.edges // 10_000
    assert (blocks[:, 0] != blocks[:, 1]).mean() == pytest.approx(0.3, abs=0.005)
    variances = graph.degrees.reshape(4, -1).var(axis=1)
    assert variances == pytest.approx([10 + 100 * math.expm1(0.36)] * 4, rel=0.1)
