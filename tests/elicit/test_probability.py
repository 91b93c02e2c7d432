import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occam_core.elicit.probability import Share, range_factor


def hits(count, draws=2000):
    return np.arange(draws) < count


@pytest.mark.parametrize("count", [0, 1, 37, 1999, 2000])
def test_interval_matches_scipys_exact_one(count):
    expected = stats.binomtest(count, 2000).proportion_ci(0.95, "exact")
    assert Share(count, 2000).interval == pytest.approx(tuple(expected), abs=1e-9)


def test_no_draws_in_range_is_a_bound_and_never_zero():
    assert str(Share(0, 2000)) == "under 1 in 542"
    assert Share(0, 2000).to_dict()["probability"] is None
    assert str(Share(2000, 2000)) == "over 99.8%"


def test_a_rival_with_no_draws_in_range_gives_a_lower_bound():
    factor = range_factor(("ER", hits(0)), ("BA", hits(1000)))
    assert (factor.favoured, factor.kind, factor.log_factor) == ("BA", "lower_bound", None)
    assert str(factor) == "at least 260"


def test_two_models_with_no_draws_in_range_have_no_factor():
    assert range_factor(("ER", hits(0)), ("BA", hits(0))).kind == "unknown"


@given(st.integers(1, 200), st.integers(1, 200))
def test_a_factor_is_the_ratio_of_counts_inside_a_finite_interval(first, second):
    factor = range_factor(("a", hits(first, 200)), ("b", hits(second, 200)))
    assert factor.log_factor == pytest.approx(abs(math.log(first / second)))
    assert -math.inf < factor.log_low < factor.log_factor < factor.log_high < math.inf


@pytest.mark.parametrize(("p", "q"), [(0.5, 0.4), (0.3, 0.01)])
@pytest.mark.parametrize("coupling", ["independent", "alike", "opposed"])
def test_factor_intervals_cover_the_truth_however_the_draws_are_coupled(p, q, coupling):
    generator, covered = np.random.default_rng(0), 0
    for _ in range(400):
        u, v = generator.random((2, 300))
        v = {"independent": v, "alike": u, "opposed": 1 - u}[coupling]
        factor = range_factor(("p", u < p), ("q", v < q))
        truth = math.log(p / q) * (1 if factor.favoured == "p" else -1)
        covered += factor.log_low <= truth <= (factor.log_high or math.inf)
    assert covered / 400 >= 0.93
