import networkx as nx
import numpy as np
import pytest
from scipy import stats

from occam_core import score_models
from occam_core.evidence.counts import block_counts
from occam_core.evidence.posterior import block_probabilities, posterior_graphs
from occam_core.io.convert import as_graph


@pytest.fixture(scope="module")
def karate():
    graph = as_graph(nx.karate_club_graph())
    return graph, score_models(graph, ["club"], infer_blocks=False, shuffles=0)


def test_block_intervals_match_the_beta_posterior(karate):
    graph, scores = karate
    found = block_probabilities(graph, scores["sbm (club)"], level=0.9)
    exact = stats.beta(1 + np.array([[35, 11], [11, 32]]), 1 + np.array([[101, 278], [278, 104]]))
    assert found.names == ("Mr. Hi", "Officer")
    np.testing.assert_allclose(found.mean, exact.mean(), atol=0.003)
    np.testing.assert_allclose([found.low, found.high], exact.interval(0.9), atol=0.006)


def test_every_models_graphs_have_the_edges_that_its_probabilities_say(karate):
    graph, scores = karate
    for row in scores.models:
        batch = posterior_graphs(graph, row, 100)
        counts = [block_counts(batch.graph(i), row.blocks.labels) for i in range(100)]
        drawn = np.mean([count.edges / count.pairs for count in counts], axis=0)
        np.testing.assert_allclose(drawn, block_probabilities(graph, row).mean, atol=0.02)
        assert len(batch.indices) / 200 == pytest.approx(graph.n_edges, rel=0.08), row.name


def test_a_draw_does_not_depend_on_its_batch(karate):
    graph, scores = karate
    whole = posterior_graphs(graph, scores["sbm (club)"], 4, seed=3)
    part = posterior_graphs(graph, scores["sbm (club)"], 2, seed=3, start=2)
    assert whole.graph(3).digest == part.graph(1).digest != part.graph(0).digest


def test_drawn_graphs_keep_to_the_observed_pairs(random_graph, observed_pairs):
    graph = random_graph(12, 0.7, 0, first_side=5, hidden=0.3)
    allowed = {(i, j) for i, j, _ in observed_pairs(graph).tolist()}
    for row in score_models(graph, infer_blocks=False).models:
        batch = posterior_graphs(graph, row, 20)
        drawn = {(i, j) for index in range(20) for i, j in batch.graph(index).edges.tolist()}
        assert set(map(tuple, graph.edges.tolist())) <= drawn <= allowed
