import re
from dataclasses import replace

import numpy as np
import pytest

from occam_core import example_network, score_models
from occam_core.charts.evidence import factor_figure, razor_figure
from occam_core.charts.evidence_blocks import block_count_figure, probability_figure
from occam_core.evidence.posterior import block_probabilities
from occam_core.results import format_factor


@pytest.fixture(scope="module")
def scores():
    graph = example_network("planted", strength=0.4)
    return score_models(graph, "group", ["er", "ie", "sbm"], infer_blocks=False, shuffles=0)


def captions(figure):
    return [re.sub("</?b>", "", note.text) for note in figure.layout.annotations]


def test_each_factor_says_which_explanation_it_favours_over_which(scores):
    grouping, plain, pairs = captions(factor_figure(scores))
    assert grouping.startswith("Grouping by group over No structure: ")
    assert grouping.split(": ")[1][:3] == format_factor(scores.winner.log_bayes_factor)[:3]
    assert plain == "No structure (the reference)"
    assert pairs.startswith("No structure over Every pair its own: 10<sup>")
    assert np.sign(factor_figure(scores).data[0].x).tolist() == [1, 0, -1]


def test_any_explanation_can_be_the_reference(scores):
    figure = factor_figure(scores, "Grouping by group")
    assert captions(figure)[2].startswith("Grouping by group over Every pair its own")
    assert np.sign(figure.data[0].x).tolist() == [0, -1, -1]


def test_the_razor_goes_out_by_the_fit_and_back_by_the_flexibility(scores):
    gain, cost, net, _ = razor_figure(scores).data
    blocks, plain = scores["sbm (group)"], scores["er"]
    assert gain.x[0] == cost.base[0] == pytest.approx(blocks.fit - plain.fit)
    assert cost.x[0] == pytest.approx(plain.flexibility - blocks.flexibility)
    assert net.x[0] == pytest.approx(blocks.log_bayes_factor)


def test_two_mode_block_probabilities_have_one_side_on_each_axis():
    graph = example_network("davis")
    model = score_models(graph, families="er").models[0]
    figure = probability_figure(block_probabilities(graph, model))
    assert (figure.layout.yaxis.ticktext, figure.layout.xaxis.ticktext) == (
        ("First side",),
        ("Second side",),
    )
    # 89 ties among 18 × 14 pairs: the central 95% of Beta(90, 164).
    assert "30 to 41%" in figure.layout.annotations[0].text


def test_numbers_of_blocks_that_have_only_a_bound_are_hollow(scores):
    by_blocks = ((2, -9.0), (3, -4.0), (4, -6.0))
    model = replace(scores.models[0], evidence_by_blocks=by_blocks, summed_counts=(3, 4))
    (curve,) = block_count_figure(model).data
    assert curve.marker.symbol == ("circle-open", "circle", "circle")
    assert curve.y[0] < curve.y[2] < curve.y[1] == 0
