"""Drivers, bands, pictures, sliders and the ties to a real network."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occam_core import BarabasiAlbert, BlockModel, ErdosRenyi, Prior, weigh_ranges
from occam_core.elicit.bands import node_bands
from occam_core.elicit.drivers import drivers
from occam_core.elicit.network import beta_prior, ranges_around
from occam_core.elicit.pictures import gallery, low_and_high
from occam_core.elicit.ranges import rounded_range
from occam_core.elicit.sliders import loosened, movable, notches, within_limits
from occam_core.models.table import MODELS
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import prior_predictive


def test_drivers_recover_known_shares_and_their_error_matches_repeats():
    generator, found = np.random.default_rng(0), []
    for _ in range(40):
        degree, exponent = generator.random((2, 2000))
        # Half the draws follow the degree downwards, so the mean rank given it has slope −½.
        feature = np.where(generator.random(2000) < 0.5, 1 - degree, generator.random(2000))
        parameters = {"mean_degree": degree, "exponent": exponent}
        found.append(drivers(Draws(BarabasiAlbert(), 100, None, 0, {"x": feature}, parameters)))
    shares = np.array([[driver.share for driver in pair] for pair in found])
    assert shares.mean(axis=0) == pytest.approx([0.25, 0], abs=0.01)
    assert found[0][0].error == pytest.approx(shares[:, 0].std(), rel=0.3)
    assert found[0][0].trend == pytest.approx(-0.5, abs=0.06)


def test_a_fixed_parameter_drives_nothing():
    draws = prior_predictive(BarabasiAlbert(exponent=3), features=["edges"], draws=400)
    (driver,) = drivers(draws)
    assert (driver.parameter, round(driver.share, 1)) == ("mean_degree", 1)


def test_the_degree_band_follows_the_binomial_quantiles():
    band = node_bands({"ER": ErdosRenyi(density=0.1)}, "degree", 301)["ER"]
    expected = stats.binom.ppf(band.ranks[5:-5], 300, 0.1)
    assert np.abs(band.middle[5:-5] - expected).max() <= 1
    assert (band.low[5:-5] <= expected).all()
    assert (band.high[5:-5] >= expected).all()


def test_the_gallery_shows_only_graphs_inside_the_ranges_and_turns_its_pages():
    result = weigh_ranges({"transitivity": (0.1, 0.14)}, n_nodes=40, draws=200)
    first, second = gallery(result, 2), gallery(result, 2, page=1)
    for name in ("ER", "SBM", "BA"):
        assert len({picture.index for picture in first[name] + second[name]}) == 4
        for picture in first[name]:
            assert 0.1 <= nx.transitivity(picture.graph.to_networkx()) <= 0.14


def test_low_and_high_pictures_differ_in_the_feature_and_are_small():
    low, high = low_and_high("transitivity", 5000)
    assert low.graph.n_nodes == high.graph.n_nodes == 120
    assert nx.transitivity(low.graph.to_networkx()) < 0.05
    assert nx.transitivity(high.graph.to_networkx()) > 0.5


@pytest.mark.parametrize("n_nodes", [3, 100, 1_000_000, (1, 2), (30, 50)])
@pytest.mark.parametrize("family", MODELS.values())
def test_every_notch_is_a_value_that_the_family_takes(family, n_nodes):
    for name, parameter in movable(family(), n_nodes).items():
        stops = notches(parameter)
        assert len({f"{stop:.6g}" for stop in stops}) == len(stops) < 200
        assert parameter.limits[0] <= stops[0] <= stops[-1] <= parameter.limits[1]
        family().replace(**{name: parameter.between(stops[0], stops[0])})


def test_an_explicit_matrix_has_no_sliders_and_explicit_sizes_keep_theirs():
    assert not movable(BlockModel(matrix=[[0.1, 0], [0, 0.2]]), 100)
    assert list(movable(BlockModel(sizes=[3, 1]), 100)) == ["mean_degree", "mixing"]
    assert loosened(BlockModel(sizes=[3, 1], mixing=0.1), 100).mixing == Prior.uniform(0, 1)


def test_a_smaller_size_cuts_a_prior_to_what_it_allows():
    assert within_limits(ErdosRenyi(Prior.log_uniform(4, 50)), 10).mean_degree.support == (4, 9)


@given(st.floats(-2, 2), st.floats(-2, 2))
def test_a_dragged_range_is_rounded_a_little_and_kept_in_bounds(first, second):
    first, second = round(first, 9), round(second, 9)
    low, high = np.clip(sorted([first, second]), 0, 1)
    rounded = rounded_range("transitivity", first, second)
    assert 0 <= rounded.low <= rounded.high <= 1
    assert max(abs(rounded.low - low), abs(rounded.high - high)) <= 0.051 * (high - low or 1)


def test_ranges_from_a_network_surround_its_values():
    club = nx.karate_club_graph()
    observed, (edges, triangles) = ranges_around(club, ["edges", "transitivity"])
    assert observed == pytest.approx({"edges": 78, "transitivity": nx.transitivity(club)})
    assert 50 < edges.low < 78 < edges.high < 110
    assert 0.1 < triangles.low < nx.transitivity(club) < triangles.high < 0.4


def test_the_prior_for_evidence_recovers_a_beta_and_matches_an_intervals_moments():
    assert beta_prior(ErdosRenyi(density=stats.beta(2, 18)), 50) == pytest.approx((2, 18), rel=0.01)
    beta = stats.beta(*beta_prior(ErdosRenyi(Prior.uniform(4, 8)), 101))
    assert (beta.mean(), beta.std()) == pytest.approx((0.06, 0.04 / 12**0.5), rel=0.001)
