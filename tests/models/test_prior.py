import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from occam_core import BlockModel, ErdosRenyi, InputError, Prior, model_from_dict, prior_predictive

SHARES = np.linspace(0.013, 0.987, 41)


@pytest.mark.parametrize(
    "frozen",
    [
        stats.uniform(4, 4),
        stats.uniform(scale=3),
        stats.loguniform(2, 20),
        stats.loguniform(2, 20, loc=1),
        stats.randint(2, 11),
        stats.randint(high=5, low=1, loc=2),
        stats.beta(2, 18),
        stats.gamma(a=3, scale=2),
        stats.norm(6),
        stats.poisson(4, loc=1),
        stats.rv_discrete(values=([9, 2, 4], [0.2, 0.5, 0.3])),
    ],
)
def test_a_prior_has_the_law_of_the_scipy_distribution(frozen):
    prior = Prior.of(frozen)
    assert prior.ppf(SHARES) == pytest.approx(frozen.ppf(SHARES))
    assert prior.support == pytest.approx(frozen.support())
    for value in (-1, 0.1, 2, 4, 5.5, 30):
        assert prior.cdf(value) == pytest.approx(frozen.cdf(value))
    assert eval(repr(prior)) == prior


def test_two_ways_to_write_a_distribution_are_one_value():
    assert Prior.of(stats.uniform(4, 4)) == Prior.uniform(4, 8)
    assert Prior.of(stats.beta(b=18, a=2)) == Prior.of(stats.beta(2, 18, 0, 1))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Prior.uniform(8, 4),
        lambda: Prior.uniform(0, np.inf),
        lambda: Prior.log_uniform(0, 4),
        lambda: Prior.integers(1, 2.5),
        lambda: Prior.choice([1, 2], [1]),
        lambda: Prior.choice([1, 2], [0, 0]),
        lambda: Prior("stats.ttest_ind", (1, 2)),
        lambda: Prior("stats.beta", (1,)),
        lambda: Prior("triangle", (1, 2)),
        lambda: Prior.of(stats.beta(-1, 2)),
        lambda: Prior.of(stats.beta),
        lambda: Prior.of(stats.norm([1, 2])),
        lambda: Prior.of(stats.multivariate_normal([0, 0])),
        lambda: Prior.of(stats.Normal(mu=6, sigma=1)),
        lambda: model_from_dict({"family": "ER", "degree": 3}),
        lambda: model_from_dict({"family": "ER", "density": {"prior": "uniform", "args": ["a"]}}),
        lambda: model_from_dict(["ER"]),
    ],
)
def test_what_is_not_a_distribution_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_a_tail_beyond_the_limits_is_cut_off_not_piled_up(fit):
    draws = prior_predictive(ErdosRenyi(stats.norm(2, 3)), 8, None, "edges", 5000)
    truncated = stats.truncnorm(-2 / 3, 5 / 3, 2, 3)
    assert stats.kstest(draws.parameters["mean_degree"], truncated.cdf).pvalue > 0.001
    blocks = prior_predictive(BlockModel(stats.poisson(2)), 30, None, "edges", 5000).parameters
    assert fit(blocks["n_blocks"].astype(int), [0, *stats.poisson(2).pmf(range(1, 31))]) > 0.001


def test_a_prior_mostly_beyond_the_limits_of_a_size_is_refused():
    with pytest.raises(InputError, match="With 5 nodes, mean_degree must be from 0 to 4"):
        prior_predictive(ErdosRenyi(mean_degree=6), 5)


def test_parameters_are_drawn_independently():
    drawn = prior_predictive(BlockModel(), 30, None, "edges", 10_000).parameters
    correlations = np.corrcoef(list(drawn.values()))
    assert np.abs(correlations - np.eye(3)).max() < 0.04


def test_common_priors_do_not_import_scipy_stats():
    script = (
        "import sys; from occam_core import BlockModel, prior_predictive;"
        "prior_predictive(BlockModel(), draws=5); sys.exit('scipy.stats' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
