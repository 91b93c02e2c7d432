from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from occam_core import BarabasiAlbert
from occam_core.compare import run
from occam_core.elicit.candidates import Candidate
from occam_core.io.examples import load_example
from occam_core.models.table import MODELS
from occam_core.report.compare import CompareQuestion, TypedNetwork
from occam_core.report.priors import PriorsQuestion
from tests.ui.driving import labelled, settle, text

PAGE = Path(__file__).parents[2] / "pages" / "compare.py"
SMALL = CompareQuestion(draws=200, max_draws=200)


def open_page(example="karate", asked=SMALL, view="Features", others=()):
    app = AppTest.from_file(PAGE, default_timeout=120)
    app.session_state["occam-network"] = load_example(example)
    app.session_state["occam-cache-questions"] = {type(each): each for each in (asked, *others)}
    app.session_state["compare-view"] = view
    return settle(app)


def question(app):
    return app.session_state["occam-cache-questions"][CompareQuestion]


def test_weights_loss_and_priors_change_the_decision_without_simulating(monkeypatch):
    app = open_page()
    assert question(app) == SMALL
    before = [metric.value for metric in app.metric]
    monkeypatch.delattr(run, "gather_evidence")
    labelled(app.slider, "Four-node stars").set_value(5.0)
    labelled(app.selectbox, "Cost of a miss (loss)").set_value("absolute")
    labelled(app.number_input, "` BA `").set_value(4.0)
    after = [metric.value for metric in settle(app).metric]
    assert (after[0], after[1]) == ("4", before[1])
    assert after[2] != before[2]
    assert question(app).weights == (("star4", 5.0),)


def test_when_nothing_fits_one_click_tries_the_other_models():
    app = open_page("lattice")
    assert "None of these models reproduces your network" in text(app)
    labelled(app.button, "Try the other models").click()
    assert set(settle(app).dataframe[0].value["Model"]) == set(MODELS)


def test_the_priors_come_in_one_click_and_a_fitted_one_is_marked():
    fitted = Candidate("Mine", BarabasiAlbert(mean_degree=4), load_example("karate").graph.digest)
    app = open_page(others=[PriorsQuestion(candidates=(fitted,))])
    labelled(app.button, "Use the models from Priors").click()
    assert "Fitted to this very network: Mine" in text(settle(app))
    assert question(app).candidates == (fitted,)


def test_typed_values_start_from_the_networks_and_take_a_range():
    app = open_page(asked=replace(SMALL, features=("triangles",)))
    labelled(app.toggle, "Type the values instead").set_value(True)
    assert question(settle(app)).typed.values == (("triangles", 45, 45),)
    labelled(app.number_input, "Triangles, up to").set_value(60.0)
    assert "Typed values: 34 nodes, 78 edges" in text(settle(app))
    assert any(
        "in range: under 1 in" in cell for cell in app.dataframe[1].value["Where yours falls"]
    )


def test_a_long_run_says_how_long_and_waits(monkeypatch):
    monkeypatch.delattr(run, "gather_evidence")
    huge = TypedNetwork(200_000, 1_000_000, (("diameter", 9, 9),))
    app = open_page(asked=CompareQuestion(features=("diameter",), typed=huge))
    assert "This comparison will take about" in text(app)
    assert labelled(app.button, "Start")


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("Two models", "arithmetic mean"),
        ("Can I trust it?", "name the right model for"),
        ("Sensitivity", "would draw level"),
        ("Parameters", "Beforehand"),
    ],
)
def test_each_view_answers_its_question(view, words):
    assert words in text(open_page(view=view))
