import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp, softmax

from occam_core.compare.mixture import Mixtures, fit_mixtures
from occam_core.compare.shares import moments_of, share_out

MEAN = np.array([0.3, -0.2, 0.1])
COVARIANCE = np.array([[1.0, 0.6, 0.3], [0.6, 2.0, -0.4], [0.3, -0.4, 0.5]])
NORMAL = stats.multivariate_normal(MEAN, COVARIANCE, seed=0)
GAUSSIAN = Mixtures(*(np.array([[[part]]]) for part in (1.0, MEAN, COVARIANCE)), np.empty((1, 0)))


def test_a_point_has_scipys_density_by_both_routes():
    points = np.random.default_rng(0).normal(size=(20, 3))
    assert GAUSSIAN.mass(points, points)[0, 0] == pytest.approx(NORMAL.pdf(points))
    assert GAUSSIAN.log_density(points)[0] == pytest.approx(NORMAL.logpdf(points))


@pytest.mark.parametrize(("low", "high"), [(-1, 0.5), (0.2, 0.205), (4, 5), (-5, -4)])
def test_an_interval_after_points_matches_quadrature(low, high):
    grid = np.linspace(low, high, 4001)
    line = np.column_stack([np.full_like(grid, 0.5), np.full_like(grid, -1.0), grid])
    mass = GAUSSIAN.mass(line[:1], line[-1:])[0, 0, 0]
    assert mass == pytest.approx(np.trapezoid(NORMAL.pdf(line), grid), rel=1e-4, abs=0)


def test_a_wide_box_is_close_to_scipys_probability():
    low, high = np.array([[-0.5, -1.0, 0.0]]), np.array([[2.0, 0.5, 3.0]])
    exact = NORMAL.cdf(high[0], lower_limit=low[0])
    assert GAUSSIAN.mass(low, high)[0, 0, 0] == pytest.approx(exact, rel=0.02)


def test_em_recovers_a_density_that_one_gaussian_cannot():
    rng = np.random.default_rng(0)
    parts = [stats.multivariate_normal([-2, 0], 0.2), stats.multivariate_normal([1, 1], [1, 0.1])]
    points = np.vstack([part.rvs(1500, random_state=rng) for part in parts])
    train, test = np.split(rng.permutation(points), [2000])
    truth = np.log(sum(part.pdf(test) for part in parts) / 2)
    fitted = np.log(fit_mixtures(train, np.full(2, 0.01), rng).mass(test, test)).mean(axis=(0, 1))
    single = stats.multivariate_normal(train.mean(axis=0), np.cov(train.T)).logpdf(test)
    assert abs((truth - fitted).mean()) < 0.03 < 0.3 < (truth - single).mean()


@pytest.mark.parametrize("n_points", [1, 64, 150])
def test_the_shares_are_scipys_softmax_from_near_to_far_components(n_points):
    rng = np.random.default_rng(n_points)
    points, coefficients = rng.normal(size=(3, n_points, 2)), rng.normal(0, 6, (3, 2, 5, 6))
    x, y = points.transpose(2, 0, 1)
    moments = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)[:, None]
    logs = coefficients @ moments
    sums, tops, totals = share_out(coefficients, moments_of(points))
    assert sums == pytest.approx(softmax(logs, axis=2) @ moments.mT, rel=1e-10, abs=1e-19)
    assert (tops + np.log(totals))[..., :n_points] == pytest.approx(logsumexp(logs, 2), rel=1e-12)
