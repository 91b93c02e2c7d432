import numpy as np
import pytest
from scipy import stats

from occam_core import ConjugatePrior, InputError, conjugate_evidence, score_models

PRIOR = ConjugatePrior((1.5,), 4)


def test_evidences_match_their_known_marginals():
    poisson = conjugate_evidence("poisson", [3], PRIOR).log_evidence
    assert poisson == pytest.approx(stats.nbinom(1.5, 4 / 5).logpmf(3))
    normal = stats.multivariate_normal([1.5 / 4] * 3, np.eye(3) + 1 / 4).logpdf([0.3, -1, 2])
    assert conjugate_evidence("normal", [0.3, -1, 2], PRIOR).log_evidence == pytest.approx(normal)
    bernoulli = stats.betabinom(3, 1.5, 2.5).logpmf(1) - np.log(3)
    assert conjugate_evidence("bernoulli", [0, 1, 0], PRIOR).log_evidence == pytest.approx(
        bernoulli
    )


def test_flexibility_is_the_log_ratio_of_posterior_to_prior_at_the_mode():
    result = conjugate_evidence("poisson", [3, 0, 2], PRIOR)
    rate = np.exp(result.mode[0])
    ratio = stats.gamma(6.5, scale=1 / 7).logpdf(rate) - stats.gamma(1.5, scale=1 / 4).logpdf(rate)
    assert rate == pytest.approx(6.5 / 7)
    assert result.flexibility == pytest.approx(ratio)
    assert result.fit == pytest.approx(stats.poisson(rate).logpmf([3, 0, 2]).sum())


def test_the_gap_to_bic_tends_to_the_log_prior_less_half_the_log_information():
    result = conjugate_evidence("bernoulli", np.arange(100_000) % 5 == 0, PRIOR)
    log_prior = stats.beta(1.5, 2.5).logpdf(0.2) + np.log(0.16)
    limit = log_prior - np.log(0.16 / (2 * np.pi)) / 2
    assert result.log_evidence - result.bic == pytest.approx(limit, abs=1e-3)
    assert result.kashyap == pytest.approx(result.log_evidence, abs=1e-3)


def test_matched_priors_give_the_graph_evidences_of_er_and_ie(random_graph):
    graph = random_graph(8, 0.3, 0)
    pairs, tie_all = graph.to_sparse().toarray()[np.triu_indices(8, 1)][None], np.ones((1, 28))
    nested = ConjugatePrior((2.0,), 7 / 28)
    full = nested.to_full(tie_all)
    scores = score_models(graph, families=["er", "ie"], prior=(2, 5))
    er = conjugate_evidence("bernoulli", pairs, nested, nesting=tie_all)
    assert er.log_evidence == pytest.approx(scores["er"].log_evidence)
    ie = conjugate_evidence("bernoulli", pairs, full)
    assert (ie.log_evidence, ie.fit) == pytest.approx((scores["ie"].log_evidence, scores["ie"].fit))
    assert full.to_nested(tie_all).total == pytest.approx(nested.total)


def test_a_general_nesting_matches_the_normal_linear_model():
    matrix, data = np.array([[1, 1, 1], [0, 1, 2.5]]), np.array([[0.2, 1.0, 2.9]])
    prior = ConjugatePrior((0.5, 1.0), 2)
    spread = np.linalg.inv(2 * matrix @ matrix.T)
    marginal = stats.multivariate_normal(
        prior.total @ spread @ matrix, np.eye(3) + matrix.T @ spread @ matrix
    )
    result = conjugate_evidence("normal", data, prior, nesting=matrix)
    assert result.log_evidence == pytest.approx(marginal.logpdf(data[0]), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("gamma", [1], PRIOR), "no exponential family"),
        (("bernoulli", [2], PRIOR), "cannot take"),
        (("poisson", [-1], PRIOR), "cannot take"),
        (("normal", [np.nan], PRIOR), "cannot take"),
        (("normal", [], PRIOR), "not empty"),
        (("normal", [[1, 2]], PRIOR), "one for each"),
        (("normal", [1], (1, 2)), "ConjugatePrior"),
        (("bernoulli", [1], ConjugatePrior((5,), 4)), "possible bernoulli mean"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(InputError, match=message):
        conjugate_evidence(*arguments)
