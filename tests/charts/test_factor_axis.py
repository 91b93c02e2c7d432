import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from occam_core.charts.factor_axis import FactorAxis, factor_markup


def test_factors_from_near_one_to_astronomical_are_all_visible_and_apart():
    factors = [math.log(1.2), math.log(20), *(math.log(10) * e for e in (10, 1000, 60000))]
    axis = FactorAxis.holding(factors)
    shares = np.diff(axis.position([0, *factors])) / (axis.high - axis.low)
    assert shares.min() > 0.01


@given(st.lists(st.floats(-1e8, 1e8), max_size=6))
def test_the_axis_holds_every_factor_and_its_ticks_never_crowd(factors):
    axis = FactorAxis.holding(factors)
    assert all(axis.low < position < axis.high for position in axis.position([0, *factors]))
    ticks = np.sort(axis.layout()["tickvals"])
    assert len(ticks) >= 2
    assert np.diff(ticks).min() > (axis.high - axis.low) / 7


def test_exponents_become_superscripts():
    assert factor_markup(60000 * math.log(10)) == "10<sup>60000</sup>"
    assert factor_markup(math.log(3.1e8)) == "3.1 × 10<sup>8</sup>"
    assert factor_markup(math.log(1.2)) == "1.2"
