import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occam_core import Graph, InputError, example_network, prior_from_neighbours
from occam_core.evidence.neighbours import most_neighbours, neighbour_range

GRAPH = Graph.from_edges(1001, [(0, 1)])


@given(st.floats(0.01, 90), st.floats(1.1, 10))
def test_the_prior_leaves_five_percent_on_each_side_of_the_range(low, ratio):
    prior = prior_from_neighbours(GRAPH, low, low * ratio)
    tails = stats.beta(*prior).cdf([low / 1000, low * ratio / 1000])
    assert tails == pytest.approx([0.05, 0.95], abs=0.005)
    assert neighbour_range(GRAPH, prior) == pytest.approx((low, low * ratio), rel=0.005)


def test_the_middle_of_all_densities_is_the_flat_prior():
    assert prior_from_neighbours(GRAPH, 50, 950) == (1, 1)


def test_two_mode_nodes_can_only_have_neighbours_across_the_sides():
    assert most_neighbours(example_network("davis")) == 2 * 18 * 14 / 32


@pytest.mark.parametrize("ends", [(8, 4), (0, 4), (4, 1000), (4, float("nan")), (4, 4 + 1e-9)])
def test_an_impossible_range_is_refused(ends):
    with pytest.raises(InputError, match="neighbours"):
        prior_from_neighbours(GRAPH, *ends)
