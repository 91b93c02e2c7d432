import json
import math
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from occam_core import (
    BarabasiAlbert,
    BlockModel,
    ErdosRenyi,
    InputError,
    Observation,
    compare_models,
    decide,
    sample_graph,
)
from occam_core.compare import simulation

KARATE = nx.karate_club_graph()
FEATURES = ["degree_entropy", "max_degree"]
MODELS = {"ER": ErdosRenyi(), "SBM": BlockModel(), "BA": BarabasiAlbert()}


def quick(graph=KARATE, **options):
    draws = options.get("draws", 300)
    return compare_models(graph, **{"draws": draws, "max_draws": draws} | options)


def numbers(comparison):
    return [{**row, "name": None} for row in comparison.to_dict()["models"]]


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("ER", ErdosRenyi(mean_degree=6)),
        ("SBM", BlockModel(n_blocks=4, mean_degree=8, mixing=0.15)),
        ("BA", BarabasiAlbert(mean_degree=6, exponent=2.8)),
    ],
)
def test_the_model_that_drew_the_graph_is_chosen(name, model):
    result = quick(sample_graph(model, 80, seed=1), draws=500)
    assert (result.best, result.none_fits, result[name].kind) == (name, False, "estimate")
    assert result.verdict.startswith(name)


def test_the_result_is_json_with_the_promised_fields_best_first():
    result = json.loads(json.dumps(quick().to_dict(), allow_nan=False))
    rows = result["models"]
    promised = {"name", "log_evidence", "error", "kind", "probability", "expected_loss", "score"}
    assert all(promised <= set(row) for row in rows)
    assert result["best"] == rows[0]["name"]
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert sum(row["probability"] for row in rows) == pytest.approx(1)


def test_a_lattice_fits_no_model_and_the_verdict_names_what_fails():
    result = quick(nx.grid_2d_graph(8, 8))
    assert result.none_fits
    assert [row.kind for row in result.models] == ["outside"] * 3
    assert result.verdict.startswith("None of these models reproduces your network")
    assert "below 99% of its draws in degree entropy" in result.notes[0]


def test_order_and_names_of_models_and_features_change_no_number():
    renamed = dict(zip("xyz", reversed(MODELS.values()), strict=True))
    first = quick(models=MODELS, features=FEATURES)
    assert numbers(first) == numbers(quick(models=renamed, features=FEATURES[::-1]))
    assert numbers(first) != numbers(quick(models=MODELS, features=FEATURES, seed=1))


def test_a_model_listed_twice_ties_with_itself_and_moves_no_density():
    once = quick(models=MODELS, features=FEATURES)
    twice = quick(models=MODELS | {"again": MODELS["BA"]}, features=FEATURES)
    assert twice["again"].score == twice["BA"].score
    assert all(twice[name].log_evidence == once[name].log_evidence for name in MODELS)


def test_any_executor_gives_the_same_numbers():
    with ThreadPoolExecutor(3) as executor:
        assert quick(executor=executor).to_dict() == quick().to_dict()


def test_edges_are_matched_for_the_default_models_and_not_for_given_ones():
    def edge_counts(**options):
        return set(quick(features=["edges"], **options).evidence.simulation.pooled("edges"))

    assert edge_counts() == edge_counts(models=MODELS, match_edges=True) == {78}
    assert len(edge_counts(models=MODELS)) > 50
    assert len(edge_counts(match_edges=False)) > 50


def test_deciding_again_simulates_nothing_and_equals_a_fresh_run(monkeypatch):
    options = {"weights": {"n_blocks": 4}, "loss": "absolute", "prior_probabilities": [5, 1, 1]}
    first, fresh = compare_models(KARATE, draws=200), compare_models(KARATE, draws=200, **options)
    monkeypatch.delattr(simulation, "prior_predictive")
    assert decide(first.evidence, **options).to_dict() == fresh.to_dict() != first.to_dict()


def test_draws_are_added_only_while_they_could_change_the_decision():
    def run(density, **options):
        models = {"a": ErdosRenyi(density=0.2), "b": ErdosRenyi(density=density)}
        return compare_models(Observation(30, {"edges": 87}), models, **options)

    close = run(0.201, draws=100, max_draws=800)
    assert "too close to call" in close.verdict
    assert close.to_dict() == run(0.201, draws=800, max_draws=800).to_dict()
    one_noisy = run(0.6, draws=500).evidence.simulation.draws
    assert one_noisy["a"] > one_noisy["b"] == 500


def test_progress_offers_partial_comparisons():
    partials = []
    compare_models(KARATE, draws=50, max_draws=100, progress=lambda s: partials.append(s.partial))
    assert next(filter(None, partials)).evidence.simulation.n_draws == 50


@pytest.mark.parametrize("graph", [nx.empty_graph(3), nx.complete_graph(6), nx.star_graph(4)])
def test_degenerate_graphs_get_finite_numbers_for_every_model(graph):
    result = quick(graph, draws=60)
    assert len(result.models) == 3
    assert all(math.isfinite(row.log_evidence + row.expected_loss) for row in result.models)
    assert result.verdict in str(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": ["entropy"]}, "no feature called 'entropy'"),
        ({"features": []}, "No feature was chosen"),
        ({"models": {}}, "No model was chosen"),
        ({"models": [ErdosRenyi()]}, "Give models by name"),
        ({"models": {"ER": stats.norm()}}, "Give a model"),
        ({"loss": "hinge"}, "no loss called 'hinge'"),
        ({"weights": {"diameter": 1}}, "no compared feature called 'diameter'"),
        ({"weights": {"n_blocks": -1}}, "0 or more"),
        ({"weights": {"n_blocks": np.nan}}, "0 or more"),
        ({"weights": [0] * 5}, "Every weight is 0"),
        ({"weights": 3}, "a weight for each feature"),
        ({"prior_probabilities": {"ER": 1}}, "'SBM' has no prior probability"),
        ({"match_edges": "yes"}, "True, False or None"),
        ({"draws": 3}, "draws must be a whole number"),
        ({"max_draws": 100}, "max_draws must be a whole number from 300"),
        ({"seed": -1}, "seed must be a whole number"),
    ],
)
def test_bad_input_is_refused_before_any_simulation(options, message, monkeypatch):
    monkeypatch.delattr(simulation, "prior_predictive")
    with pytest.raises(InputError, match=message):
        quick(**options)


def test_communities_just_outside_the_block_model_are_not_called_nearest_to_er():
    chances = np.where(np.eye(3), 0.3, 0.03).tolist()
    comparison = quick(nx.stochastic_block_model([25, 25, 20], chances, seed=5), draws=4000)
    assert comparison.none_fits
    assert comparison.best == "SBM"
