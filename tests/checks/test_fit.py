import json

import networkx as nx
import numpy as np
import pytest

from occam_core import Graph, InputError, check_fit, example_network, score_models


def scored(graph, families=("er",), groups=None):
    return score_models(graph, groups, families, infer_blocks=False, shuffles=0)


def outcomes(fit):
    return {row.name: row.outcome for row in fit.statistics}


def test_observed_statistics_equal_networkx():
    graph = nx.Graph(nx.karate_club_graph().edges)
    fit = check_fit(graph, scored(graph), draws=20)
    degrees = np.array([degree for _, degree in graph.degree])
    expected = [degrees.std(), nx.transitivity(graph), nx.average_shortest_path_length(graph)]
    assert [row.observed for row in fit.statistics] == pytest.approx(expected)
    assert fit.degrees.observed == pytest.approx(
        [(degrees >= k).mean() for k in fit.degrees.degrees]
    )


def test_draws_have_the_moments_of_erdos_renyi():
    graph = nx.gnm_random_graph(80, 632, seed=0)
    spread, clustering, _ = check_fit(graph, scored(graph), draws=200).statistics
    assert spread.mean == pytest.approx(np.sqrt(78 * 0.2 * 0.8), rel=0.03)
    assert clustering.mean == pytest.approx(0.2, rel=0.03)


def test_a_true_model_is_seldom_said_to_fit_badly():
    graphs = [nx.gnp_random_graph(30, 0.12, seed=seed) for seed in range(40)]
    assert sum(not check_fit(graph, scored(graph), draws=60).fits for graph in graphs) <= 2


def test_erdos_renyi_misses_hubs_and_says_so():
    graph = example_network("hubs")
    fit = check_fit(graph, scored(graph), draws=40)
    assert outcomes(fit)["degree_spread"] == "missed"
    assert not fit.fits
    assert fit.sentence.startswith("The best model fits badly: it misses the spread of degrees")


def test_the_winner_is_checked_unless_another_model_is_named():
    graph = example_network("planted", strength=0.9)
    scores = scored(graph, ["er", "sbm"], "group")
    winner, other = (check_fit(graph, scores, model=name, draws=60) for name in (None, "er"))
    assert (winner.model, winner.fits) == ("sbm (group)", True)
    assert outcomes(other)["transitivity"] == "missed"
    assert other.sentence.startswith("This model")


def test_independent_edges_does_not_get_credit_for_learning_the_graph_by_heart():
    graph = nx.gnm_random_graph(20, 95, seed=1)
    scores = scored(graph, ["er", "ie"])
    assert scores.best == "ie"
    assert check_fit(graph, scores, draws=20).model == "er"


def test_two_mode_spread_is_within_sides_and_four_cycles_replace_clustering():
    complete = np.ones((3, 8))
    fit = check_fit(complete, scored(complete), draws=20)
    observed = {row.name: row.observed for row in fit.statistics}
    assert observed.keys() == {"degree_spread", "cycle4", "mean_path_length"}
    assert (observed["degree_spread"], observed["cycle4"]) == (0, 3 * 28)


def test_unobserved_rows_do_not_pass_for_uneven_degrees():
    matrix = nx.to_numpy_array(nx.gnp_random_graph(60, 0.3, seed=2))
    matrix[:12] = np.nan
    assert check_fit(matrix, scored(matrix), draws=60).fits


@pytest.mark.parametrize("edges", [[], [(0, 1), (0, 2), (1, 2)]])
def test_empty_and_complete_graphs_give_finite_json(edges):
    graph = Graph.from_edges(3, edges)
    fit = check_fit(graph, scored(graph), draws=20)
    assert fit.fits
    assert "null" not in json.dumps(fit.to_dict(), allow_nan=False)


@pytest.mark.parametrize("options", [{"draws": 3}, {"model": "nothing"}])
def test_bad_options_are_refused(options):
    graph = example_network("florentine")
    with pytest.raises(InputError):
        check_fit(graph, scored(graph), **options)
