import math
from functools import cache

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import compare_models, decide
from occam_core.compare.losses import LOSSES, Target

FEATURES = ["degree_entropy", "max_degree", "degree_centralization", "assortativity"]


@cache
def evidence():
    graph = nx.karate_club_graph()
    return compare_models(graph, features=FEATURES, draws=300, max_draws=300).evidence


@pytest.mark.parametrize(("loss", "power"), [("quadratic", 2), ("absolute", 1)])
def test_expected_loss_is_the_weighted_geometric_mean_of_mean_losses(loss, power):
    weights = {"degree_entropy": 3, "max_degree": 0, "assortativity": 1}
    result, simulation = decide(evidence(), weights, loss), evidence().simulation
    for row in result.models:
        expected = 1
        for name, weight in weights.items():
            misses = abs(simulation.features[row.name][name] - simulation.observation.values[name])
            small_miss = simulation.pooled(name).std() / 10
            expected *= ((misses**power).mean() + small_miss**power) ** (weight / 4)
        assert row.expected_loss == pytest.approx(expected)


@given(
    st.lists(st.floats(0.01, 100), min_size=4, max_size=4),
    st.sampled_from(list(LOSSES)),
    st.lists(st.floats(0.01, 100), min_size=3, max_size=3),
)
def test_the_score_is_prior_times_density_over_loss(weights, loss, priors):
    result = decide(evidence(), weights, loss, priors)
    rows = [result[name] for name in ("ER", "SBM", "BA")]
    posterior = np.multiply(priors, [math.exp(row.log_evidence) for row in rows])
    score = posterior / [row.expected_loss for row in rows]
    assert [row.probability for row in rows] == pytest.approx(posterior / posterior.sum())
    assert [row.score for row in rows] == pytest.approx(score / score.sum())
    assert result.pair("ER", "BA").log_odds == pytest.approx(math.log(score[0] / score[2]))
    assert result.pair("BA", "ER").log_odds == pytest.approx(-result.pair("ER", "BA").log_odds)


def test_default_weights_are_equal_for_each_kind_of_feature():
    result = compare_models(nx.karate_club_graph(), draws=50, max_draws=50)
    assert list(result.weights.values()) == pytest.approx([1 / 3, 1 / 3, 1 / 9, 1 / 9, 1 / 9])


def test_the_arithmetic_rule_is_the_mean_of_the_ratios_and_equals_ours_on_one_feature():
    result = decide(evidence(), [1, 1, 0, 0])
    losses = {(r.feature, r.model): r.expected_loss for f in FEATURES for r in result.by_feature(f)}
    ratios = np.array([losses[name, "ER"] / losses[name, "BA"] for name in FEATURES[:2]])
    pair = result.pair("ER", "BA")
    assert pair.arithmetic_loss_ratio == pytest.approx(ratios.mean())
    assert pair.arithmetic_reversed == pytest.approx((1 / ratios).mean())
    single = decide(evidence(), [1, 0, 0, 0]).pair("ER", "BA")
    assert math.log(single.arithmetic_loss_ratio) == pytest.approx(single.log_loss_ratio)


def test_a_model_with_no_prior_probability_stays_in_the_table():
    result = decide(evidence(), prior_probabilities={"ER": 1, "SBM": 0, "BA": 0})
    assert [row.score for row in result.models] == [1, 0, 0]
    assert result.verdict in str(result)


def test_intrinsic_loss_is_unchanged_by_a_monotone_rescaling():
    values = np.random.default_rng(0).poisson(4, 300).astype(float)

    def losses(rescale):
        at = float(rescale(np.float64(6)))
        target = Target(at, at, np.sort(rescale(values)), step=1)
        return [LOSSES[name].compute(rescale(values[:99]), target).mean() for name in LOSSES]

    plain, *rescaled = map(losses, [lambda x: x, np.exp, lambda x: -(x**3)])
    assert [each[3] for each in rescaled] == pytest.approx([plain[3]] * 2)
    assert rescaled[0][0] != pytest.approx(plain[0])


def test_zero_one_loss_counts_the_misses_beyond_the_tolerance():
    values = np.array([1.0, 2, 2, 3])
    assert LOSSES["zero_one"].compute(values, Target(2, 2, values, 1)).mean() == pytest.approx(0.6)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_feature_that_two_models_nearly_always_match_is_a_tie(loss):
    always, nearly = np.ones(2000), np.append(np.ones(1995), [2] * 5)
    target = Target(1, 1, np.append(always, nearly), step=1)
    first, second = (LOSSES[loss].compute(values, target).mean() for values in (always, nearly))
    assert 1 < second / first < 1.05
