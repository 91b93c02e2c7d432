import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core.charts.histograms import histogram_panel, histograms

NORMAL = np.random.default_rng(0).normal(10, 1, 2000)


@given(st.lists(st.floats(-1e6, 1e6).map(lambda x: round(x, 6)), min_size=1, max_size=50))
def test_a_small_sample_is_drawn_whole(values):
    panel = histogram_panel("x", {"a": np.array(values)})
    assert panel.shares["a"].sum() == pytest.approx(1)
    assert panel.shares["a"].max() <= panel.top


@given(st.integers(1, 5000))
def test_every_bin_holds_as_many_whole_values(highest):
    panel = histogram_panel("x", {"a": np.arange(highest + 1.0)}, integer=True)
    assert len(set(np.diff(panel.edges))) == 1
    assert (panel.edges % 1 == 0.5).all()


def test_values_on_a_lattice_do_not_draw_a_comb():
    shares = histogram_panel("x", {"a": np.arange(70, 200) * 2 / 34}).shares["a"]
    assert len(set(shares[shares > 0][1:-1])) == 1


def test_a_range_that_is_open_at_one_end_does_not_squeeze_the_draws():
    assert histogram_panel("x", {"a": NORMAL}, span=(11, 1e30)).edges[-1] < 30


def test_axes_stay_for_a_small_change_and_follow_a_large_one():
    first = histogram_panel("x", {"a": NORMAL})
    nudged = histogram_panel("x", {"a": NORMAL + 0.2}, previous=first)
    moved = histogram_panel("x", {"a": NORMAL + 20}, previous=first)
    assert np.array_equal(nudged.edges, first.edges)
    assert nudged.top == first.top
    assert moved.shares["a"].sum() > 0.99


def test_the_axis_reaches_the_range_and_the_observed_value():
    panel = histogram_panel("x", {"a": NORMAL}, span=(1, 2), observed=50)
    assert panel.edges[0] <= 1
    assert panel.edges[-1] >= 50


def test_steps_sit_at_the_centres_of_their_bins():
    panel = histogram_panel("x", {"<b>a": np.array([3.0, 3, 3, 5])}, integer=True)
    (trace,) = histograms([panel]).data
    drawn = {trace.x0 + trace.dx * step: share for step, share in enumerate(trace.y) if share}
    assert drawn == {3: 0.75, 5: 0.25}
    assert trace.name == "&lt;b&gt;a"
