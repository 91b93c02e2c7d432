import numpy as np
import pytest
from scipy import stats
from scipy.special import digamma

from occam_core.evidence.matching import position_prior


def test_a_uniform_density_gives_the_papers_prior():
    assert position_prior((1.0, 1.0)) == (2, 1)
    assert position_prior((1.0, 1.000001)) == pytest.approx((2, 1), abs=1e-4)


@pytest.mark.parametrize("prior", [(0.5, 0.5), (2.0, 18.0), (25.0, 400.0), (0.3, 5.3), (9.0, 0.7)])
def test_the_matched_prior_has_the_log_moments_of_the_root(prior):
    a, b = position_prior(prior)
    density = stats.beta(*prior)
    assert digamma(a) - digamma(a + b) == pytest.approx(density.expect(np.log) / 2, rel=1e-4)
    expected = density.expect(lambda p: np.log1p(-np.sqrt(p)))
    assert digamma(b) - digamma(a + b) == pytest.approx(expected, rel=1e-4)
