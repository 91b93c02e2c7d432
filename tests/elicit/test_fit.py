import json
import math
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from occam_core import BarabasiAlbert, BlockModel, ErdosRenyi, Prior, fit_prior, fit_priors
from occam_core.errors import InputError
from occam_core.models.table import MODELS
from occam_core.predictive.simulate import prior_predictive

ENTROPY = {"degree_entropy": (1.8, 2.3)}
CLUSTERED = {"mean_degree": (4, 8), "transitivity": (0.2, 0.4)}


def fresh_masses(fit):
    features = [item.feature for item in fit.ranges]
    draws = prior_predictive(fit.model, fit.n_nodes, features=features, draws=5000, seed=99)
    return np.array([item.holds(draws.features[item.feature]).mean() for item in fit.ranges])


def test_an_er_fit_is_as_broad_as_the_binomial_law_allows():
    degrees = np.geomspace(0.5, 99, 2000)
    law = stats.binom(4950, degrees / 99)
    inside = np.concatenate([[0], np.cumsum(law.cdf(400) - law.cdf(199))])
    widest = max(w for w in range(1, 2000) if (inside[w:] - inside[:-w]).max() / w >= 0.9)
    fit = fit_prior(ErdosRenyi, {"edges": (200, 400)})
    low, high = fit.model.mean_degree.support
    assert math.log(high / low) == pytest.approx(widest / 2000 * math.log(198), rel=0.05)
    assert fit.breadth == pytest.approx(widest / 2000, rel=0.05)


@pytest.mark.parametrize("family", MODELS)
def test_every_family_reaches_the_mass_of_three_ranges_on_fresh_draws(family):
    priors = MODELS[family]().priors(60)
    middle = MODELS[family](**{name: float(prior.ppf(0.5)) for name, prior in priors.items()})
    features = ["mean_degree", "degree_entropy", "transitivity"]
    values = prior_predictive(middle, 60, features=features, draws=500, seed=7).features
    ranges = {name: (0.95 * values[name].min(), 1.05 * values[name].max()) for name in features}
    mass = dict(zip(features, [0.9, 0.8, 0.95], strict=True))
    fit = fit_prior(family, ranges, n_nodes=60, mass=mass)
    assert fit.feasible
    assert (fresh_masses(fit) - list(mass.values())).min() == pytest.approx(0, abs=0.03)


def test_the_reported_mass_is_that_of_the_fitted_models_own_draws():
    fit = fit_prior(BarabasiAlbert, ENTROPY, seed=3)
    draws = prior_predictive(
        fit.model, features=ENTROPY, draws=len(fit.check), seed=3, start=fit.check.start
    )
    values = draws.features["degree_entropy"]
    assert fit.achieved["degree_entropy"] == ((values >= 1.8) & (values <= 2.3)).mean()
    assert json.loads(json.dumps(fit.to_dict(), allow_nan=False))["feasible"] is True


def test_the_fit_does_not_depend_on_the_executor():
    with ThreadPoolExecutor(3) as executor:
        assert fit_prior("BA", ENTROPY, executor=executor).model == fit_prior("BA", ENTROPY).model


def test_a_range_narrower_than_chance_is_impossible():
    fit = fit_prior(ErdosRenyi, {"degree_entropy": (2.2, 2.25)}, n_nodes=120, suggest=False)
    assert not fit.feasible
    assert fit.conflicts == (("degree_entropy",),)
    assert 0.15 < fit.achieved["degree_entropy"] < 0.4


def test_a_conflict_names_its_ranges_and_a_family_that_can_meet_them():
    fit = fit_prior(ErdosRenyi, CLUSTERED | {"degree_centralization": (0, 0.9)}, n_nodes=60)
    assert not fit.feasible
    assert fit.conflicts == (("mean_degree", "transitivity"),)
    assert "cannot combine your mean degree with transitivity" in fit.verdict
    assert "WS" in fit.alternatives
    assert (fresh_masses(fit.alternatives["WS"]) > 0.87).all()


def test_a_request_that_no_graph_meets_is_impossible_for_every_family():
    found = fit_priors(["ER"], {"edges": (100, 120), "mean_degree": (20, 25)}, n_nodes=30)
    assert found.verdict.startswith("No family can")
    assert found.to_dict()["model"] is None


def test_a_range_beyond_the_sliders_reach_of_mean_degree_is_still_met():
    assert fit_prior(ErdosRenyi, {"mean_degree": (0.1, 0.3)}, n_nodes=400).feasible


def test_parameters_that_a_model_fixes_are_held():
    fit = fit_prior(BlockModel(n_blocks=4, mixing=Prior.uniform(0, 1)), {"mean_degree": (4, 8)})
    assert fit.model.n_blocks == Prior.fixed(4)
    assert fit.model.mixing.support[1] - fit.model.mixing.support[0] > 0.95
    assert fit_prior(ErdosRenyi(6), {"mean_degree": (4, 8)}).model == ErdosRenyi(6)


def test_two_mode_fits_skip_the_families_with_no_such_form():
    found = fit_priors(["BA", "WS"], {"first_side_entropy": (1.4, 2.2)}, n_nodes=(20, 40))
    assert found.fits["BA"].feasible
    assert "no two-mode form" in found.skipped["WS"]


def test_the_listener_can_cancel_a_fit():
    def cancel(progress):
        if progress.done > 0.2:
            raise CancelledError

    with pytest.raises(CancelledError):
        fit_prior("SBM", CLUSTERED, progress=cancel)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("XX", ENTROPY), "no family called"),
        ((int, ENTROPY), "Give a model"),
        (("ER", {}), "no range"),
        (("ER", ENTROPY, 2), "n_nodes"),
        (("ER", ENTROPY, 100, 90), "above 0 and below 1"),
        (("ER", ENTROPY, 100, {"edges": 0.5}), "no range called"),
        (("ER", ENTROPY, 100, 0.9, -1), "seed"),
        (("ER", CLUSTERED, (10, 10)), "two-mode"),
        (("WS", ENTROPY, (10, 10)), "no two-mode form"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        fit_prior(*arguments)
