import numpy as np
import pytest
from scipy import stats

from occam_core import BarabasiAlbert, ErdosRenyi, Observation, compare_models
from occam_core.compare.density import fit_density
from occam_core.compare.space import Axis, fit_axis

N_NODES, N_PAIRS = 30, 435
PRIORS = {"sparse": (4, 36), "dense": (6, 24)}
MODELS = {name: ErdosRenyi(density=stats.beta(*prior)) for name, prior in PRIORS.items()}
EXACT = {name: stats.betabinom(N_PAIRS, *prior) for name, prior in PRIORS.items()}


def assert_same_numbers(first, second):
    for ours, theirs in zip(first.to_dict()["models"], second.to_dict()["models"], strict=True):
        assert ours == pytest.approx(theirs)


def on(values, models=MODELS, **options):
    return compare_models(Observation(N_NODES, values), models, max_draws=2000, **options)


@pytest.mark.parametrize("edges", [40, 60, 80])
def test_the_edge_count_has_its_beta_binomial_mass_in_the_bulk(edges):
    result = compare_models(Observation(N_NODES, {"edges": edges}), MODELS)
    misses = [result[name].log_evidence - EXACT[name].logpmf(edges) for name in PRIORS]
    assert max(*map(abs, misses), abs(misses[0] - misses[1])) < 0.2
    assert [row.kind for row in result.models] == ["estimate"] * 2


def test_the_far_tail_is_outside_and_the_nearer_model_leads():
    result = on({"edges": 400})
    assert [(row.name, row.kind) for row in result.models] == [
        ("dense", "outside"),
        ("sparse", "outside"),
    ]
    assert result.none_fits


def test_as_every_model_is_rejected_the_density_gives_way_to_nearness():
    result = on({"edges": 190})
    dense = result.evidence.models["dense"]
    assert result.none_fits
    assert dense.nearness.log_evidence < result["dense"].log_evidence < dense.density.log_evidence
    assert result["dense"].kind == "outside"
    beyond = on({"edges": 400})
    assert beyond["dense"].log_evidence == beyond.evidence.models["dense"].nearness.log_evidence


def test_a_range_has_its_exact_probability():
    result = on({"edges": (50, 80)})
    for name, law in EXACT.items():
        exact = law.cdf(80) - law.cdf(49)
        assert np.exp(result[name].log_evidence) == pytest.approx(exact, abs=0.035)


def test_a_count_in_disguise_has_a_density_in_its_own_units():
    result = on({"density": 60 / N_PAIRS})
    for name, law in EXACT.items():
        assert result[name].log_evidence == pytest.approx(np.log(law.pmf(60) * N_PAIRS), abs=0.2)


def test_duplicated_features_count_once():
    values = {"edges": 60, "degree_entropy": 1.9}
    repeated = on(values | {"density": 60 / N_PAIRS, "mean_degree": 4})
    assert_same_numbers(repeated, on(values))
    assert "Density repeats edges, so it counts once." in repeated.notes


def test_a_linear_function_of_other_features_counts_once():
    values = {"edges": 60, "max_degree": 9}
    centralization = (N_NODES * 9 - 120) / (29 * 28)
    assert_same_numbers(on(values | {"degree_centralization": centralization}), on(values))


def test_a_feature_that_is_constant_under_one_model_has_a_mass_of_one_there():
    models = {"BA": BarabasiAlbert(mean_degree=4), "ER": ErdosRenyi(mean_degree=4)}
    hit, miss = on({"edges": 60}, models), on({"edges": 61}, models)
    assert hit["BA"].log_evidence == pytest.approx(0, abs=0.02)
    assert (miss.best, miss["BA"].kind, miss["BA"].fits) == ("ER", "outside", False)
    both = on({"edges": 60, "degree_entropy": 1.8}, models)
    alone = on({"degree_entropy": 1.8}, models)
    assert both["BA"].log_evidence == pytest.approx(alone["BA"].log_evidence, abs=0.25)


def test_a_feature_that_is_constant_under_every_model_changes_nothing():
    observed = Observation(N_NODES, {"edges": 60, "degree_entropy": 1.8}, n_edges=60)
    results = [
        compare_models(observed, features=features, draws=200, max_draws=200)
        for features in (["degree_entropy"], ["edges", "degree_entropy"], ["edges"])
    ]
    assert_same_numbers(results[0], results[1])
    assert "cannot tell them apart" in results[2].verdict


def test_far_from_the_draws_the_density_is_a_small_share_of_scipys_student_t():
    rng = np.random.default_rng(0)
    draws = {"degree_entropy": rng.normal(size=200), "assortativity": rng.normal(size=200)}
    density = fit_density([Axis(name, 0, 0, 1) for name in draws], draws, seed=0)
    far = {"degree_entropy": np.array([15.0]), "assortativity": np.array([-9.0])}
    kernel = stats.multivariate_t([15, -9], 0.5**2, df=4).pdf(np.column_stack([*draws.values()]))
    (estimate,) = density.estimate(far, far)
    assert estimate.log_evidence == pytest.approx(np.log(0.02 * kernel.mean()))
    wider = stats.multivariate_t([15, -9], df=4).pdf(np.column_stack([*draws.values()]))
    assert density.nearness(far, far)[0].log_evidence == pytest.approx(np.log(0.02 * wider.mean()))


def test_the_fit_test_keeps_its_level_and_the_error_is_honest():
    rng = np.random.default_rng(1)

    def sample(size):
        first = rng.gamma(2, size=size)
        return {"degree_entropy": first, "triangles": rng.poisson(2 * first).astype(float)}

    def fit(seed):
        draws = sample(1000)
        return fit_density([fit_axis(name, draws[name]) for name in draws], draws, seed)

    density, fresh = fit(0), sample(400)
    points = [{name: fresh[name][[i]] for name in fresh} for i in range(400)]
    assert stats.kstest([density.p_value(p, p) for p in points], "uniform").statistic < 0.1

    at = {"degree_entropy": np.array([2.0]), "triangles": np.array([4.0])}
    estimates = [fit(seed).estimate(at, at)[0] for seed in range(20)]
    exact = stats.gamma(2).logpdf(2) + stats.poisson(4).logpmf(4)
    misses = [(each.log_evidence - exact) / each.error for each in estimates]
    assert 0.3 < np.sqrt(np.mean(np.square(misses))) < 1.5
