import json
import math

import numpy as np
import pytest
from scipy import stats

from occam_core.elicit import previews
from occam_core.elicit.previews import DrawStore
from occam_core.elicit.weigh import weigh_ranges
from occam_core.errors import InputError
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.predictive.simulate import prior_predictive

TWO = {"sparse": ErdosRenyi(density=0.1), "dense": ErdosRenyi(density=0.13)}


def test_probabilities_and_factor_match_the_binomial_law_of_edges():
    result = weigh_ranges({"edges": (38, 46)}, TWO, n_nodes=30, draws=8000)
    exact = {
        name: stats.binom.pmf(range(38, 47), 435, p).sum()
        for name, p in [("sparse", 0.1), ("dense", 0.13)]
    }
    for name, probability in exact.items():
        assert result.probability(name).value == pytest.approx(probability, abs=0.015)
    factor = result.factor("dense", "sparse")
    assert factor.favoured == "sparse"
    assert factor.log_low < math.log(exact["sparse"] / exact["dense"]) < factor.log_high


def test_all_at_once_counts_joint_draws_and_is_not_a_product():
    # On 30 nodes these two ranges hold 30 to 40 edges and 45 to 60, so never both.
    result = weigh_ranges({"edges": (30, 40), "mean_degree": (3, 4)}, TWO, n_nodes=30)
    assert result.probability("sparse", "edges").value > 0.2
    assert result.probability("sparse", "mean_degree").value > 0.2
    assert result.probability("sparse").hits == 0
    assert "under 1 in" in result.verdict
    json.dumps(result.to_dict(), allow_nan=False)


def test_an_open_end_counts_every_draw_beyond_the_other():
    below, above = ({"edges": ends} for ends in [(None, 43), (44, math.inf)])
    results = [weigh_ranges(ranges, TWO, n_nodes=30) for ranges in (below, above)]
    assert sum(result.probability("sparse").hits for result in results) == 2000
    assert "edges 44 or more" in str(results[1])


def test_draws_grown_in_stages_equal_one_run():
    result = weigh_ranges({"degree_entropy": (1, 2)}, TWO, n_nodes=30, draws=300, seed=5)
    whole = prior_predictive(TWO["dense"], 30, features=["degree_entropy"], draws=300, seed=5)
    assert np.array_equal(
        result.draws["dense"].features["degree_entropy"], whole.features["degree_entropy"]
    )


def test_only_the_changed_model_is_simulated_again(monkeypatch):
    store, simulated = DrawStore(), set()
    weigh_ranges({"edges": (30, 40)}, TWO, n_nodes=30, store=store)

    def spy(model, *arguments, **options):
        simulated.add(model)
        return prior_predictive(model, *arguments, **options)

    monkeypatch.setattr(previews, "prior_predictive", spy)
    weigh_ranges({"edges": (20, 50)}, TWO | {"dense": BarabasiAlbert()}, n_nodes=30, store=store)
    assert simulated == {BarabasiAlbert()}


def test_a_model_that_cannot_be_drawn_is_skipped_with_its_reason():
    result = weigh_ranges({"edges": (30, 40)}, TWO | {"full": ErdosRenyi(50)}, n_nodes=30)
    assert list(result.draws) == ["sparse", "dense"]
    assert "mean_degree" in result.skipped["full"]


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ({"entropy": (1, 2)}, "no feature called"),
        ({"edges": (2, 1)}, "the lower first"),
        ({"edges": (math.nan, 1)}, "finite"),
        ({"edges": "12"}, "finite"),
        ({"edges": 3}, "pair"),
        ("edges", "as a dict"),
        (None, "as a dict"),
        ({}, "No feature"),
    ],
)
def test_bad_ranges_are_refused_with_the_cause(ranges, cause):
    with pytest.raises(InputError, match=cause):
        weigh_ranges(ranges)
