from dataclasses import replace
from functools import cache
from itertools import product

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
    decision_sensitivity,
    model_recovery,
    parameter_posterior,
    prior_predictive,
    sample_graph,
)
from occam_core.checks.recovery import calibration_error


def evidence_of(observed, models, draws=2000, **options):
    return compare_models(observed, models, draws=draws, max_draws=draws, **options).evidence


@cache
def close_call():
    observed = Observation(40, {"degree_entropy": 1.95, "max_degree": 10, "triangles": 22}, 100)
    return evidence_of(observed, None, 400)


def test_recovery_reaches_the_bayes_rate_of_two_binomials_and_finds_the_useless_feature():
    models = {"a": ErdosRenyi(density=0.2), "b": ErdosRenyi(density=0.24)}
    recovery = model_recovery(
        evidence_of(Observation(30, {"edges": 90, "assortativity": 0}), models)
    )
    first, second = (stats.binom(435, p).pmf(np.arange(436)) for p in (0.2, 0.24))
    assert recovery.accuracy == pytest.approx(np.maximum(first, second).sum() / 2, abs=0.03)
    assert recovery.confusion.diagonal().mean() == pytest.approx(recovery.accuracy)
    assert recovery.calibration_error < 0.04
    work = {each.feature: each for each in recovery.features}
    assert work["assortativity"].alone < 0.58 < 0.8 < work["assortativity"].without
    assert "Most is lost without edges" in str(recovery)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    posterior = np.tile([0.9, 0.1], (10, 1))
    assert calibration_error(posterior, np.repeat([0, 1], [6, 4])) == pytest.approx(0.3)


def test_recovery_needs_two_models():
    with pytest.raises(InputError, match="two models"):
        model_recovery(evidence_of(Observation(20, {"edges": 30}), {"a": ErdosRenyi()}, 50))


def test_the_nearest_flip_is_a_tie_and_no_smaller_change_flips():
    result = decide(close_call())
    # Prior odds that leave the runner-up just behind, so that some weights must flip it.
    odds = {result.lead.second: np.exp(result.lead.log_odds - 0.05)}
    result = decide(close_call(), prior_probabilities=dict.fromkeys(result.priors, 1) | odds)
    flip = decision_sensitivity(result).flip
    assert replace(result, weights=flip.weights).pair(result.best, flip.rival).log_odds == (
        pytest.approx(0, abs=1e-9)
    )
    start, changes = np.array(list(result.weights.values())), []
    for first, second in product(np.linspace(0, 1, 41), repeat=2):
        weights = np.array([first, second, 1 - first - second])
        moved = replace(result, weights=dict(zip(result.weights, weights, strict=True)))
        if weights[2] >= 0 and moved.best != result.best:
            changes.append(np.abs(weights - start).sum() / 2)
    assert flip.moved <= min(changes) < flip.moved + 0.05


def test_a_lead_that_no_weights_can_undo_is_called_so():
    sensitivity = decision_sensitivity(decide(close_call(), prior_probabilities=[1e9, 1, 1]))
    assert sensitivity.flip is None
    assert {row.name for line in sensitivity.winners.values() for row in line.values()} == {"ER"}
    assert "no change of weights" in str(sensitivity)


@pytest.mark.parametrize("edges", [60, (55, 65)])
def test_the_posterior_of_the_density_is_the_conjugate_beta(edges):
    models = {"ER": ErdosRenyi(density=stats.beta(2, 8))}
    posterior = parameter_posterior(
        evidence_of(Observation(30, {"edges": edges}), models), "ER", "density"
    )
    counts = np.arange(np.min(edges), np.max(edges) + 1)
    weights = stats.betabinom(435, 2, 8).pmf(counts)

    def exact(x):
        return np.average(stats.beta(2 + counts, 8 + 435 - counts).cdf(x[:, None]), 1, weights)

    assert stats.kstest(posterior.values, exact).pvalue > 0.01
    assert stats.kstest(posterior.prior, exact).pvalue < 1e-9


def test_ninety_percent_intervals_of_the_exponent_cover_ninety_percent():
    features, model = ["max_degree", "degree_entropy"], BarabasiAlbert()
    observed = Observation(60, {"max_degree": 20, "degree_entropy": 2}, 180)
    evidence = evidence_of(observed, {"BA": model}, match_edges=True)
    fresh, covered = prior_predictive(model, 60, 180, features, draws=500, seed=1), 0
    for index, exponent in enumerate(fresh.parameters["exponent"]):
        seen = replace(observed, values={name: fresh.features[name][index] for name in features})
        moved = replace(evidence, simulation=replace(evidence.simulation, observation=seen))
        low, high = parameter_posterior(moved, "BA", "exponent").interval()
        covered += low <= exponent <= high
    assert 0.87 <= covered / 500 <= 0.93


def test_the_number_of_planted_blocks_is_the_likeliest():
    graph = sample_graph(BlockModel(n_blocks=4, mean_degree=8, mixing=0.1), 60)
    evidence = evidence_of(graph, {"SBM": BlockModel()}, 1000, match_edges=True)
    posterior = parameter_posterior(evidence, "SBM", "n_blocks")
    assert posterior.probability(4).value > 0.6 > 0.2 > (posterior.prior == 4).mean()
    with pytest.raises(InputError, match="no free parameter of SBM called 'mean_degree'"):
        parameter_posterior(evidence, "SBM", "mean_degree")
