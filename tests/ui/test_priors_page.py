from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from occam_core import Concordance, Prior
from occam_core.elicit.ranges import Range
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.priors import PriorsQuestion
from tests.ui.driving import settle, text

PAGE = Path(__file__).parents[2] / "pages" / "priors.py"
SMALL = replace(PriorsQuestion(), draws=300)


def open_page(asked=SMALL, **state):
    app = AppTest.from_file(PAGE, default_timeout=120)
    app.session_state["occam-cache-questions"] = {PriorsQuestion: asked}
    for name, value in state.items():
        app.session_state[f"priors-{name}"] = value
    return settle(app)


def question(app, kind=PriorsQuestion):
    return app.session_state["occam-cache-questions"][kind]


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click()
    return settle(app)


def test_undo_takes_back_a_slider_and_then_a_range():
    app = open_page()
    settle(app.number_input(key="priors-degree_entropy-high").set_value(2.6).run())
    settle(app.select_slider(key="priors-ER-mean_degree").set_range(4.0, 8.0).run())
    assert question(app).models()["ER"].mean_degree == Prior.log_uniform(4, 8)
    assert "Dotted" in text(app)
    assert press(app, "Undo").select_slider(key="priors-ER-mean_degree").value == (2, 20)
    assert question(app).range_of("degree_entropy").high == 2.6
    assert question(press(app, "Undo")) == SMALL


def test_typing_a_low_end_past_the_high_one_moves_the_range():
    app = open_page()
    settle(app.number_input(key="priors-degree_entropy-low").set_value(2.5).run())
    assert question(app).range_of("degree_entropy") == Range("degree_entropy", 2.5, 3.1, 0.9, 100)


def test_a_fit_moves_the_sliders_and_shows_the_mass_reached():
    app = press(open_page(replace(SMALL, candidates=SMALL.candidates[2:])), "Fit priors")
    fitted = question(app).models()["BA"]
    assert app.select_slider(key="priors-BA-mean_degree").value == fitted.mean_degree.support
    assert "BA (hubs) can meet your ranges" in text(app)
    assert list(app.dataframe[0].value["Meets them"]) == ["", "yes"]


def test_a_costly_run_states_its_time_and_waits():
    costly = PriorsQuestion().with_features(["betweenness_centralization"]).with_size(50_000)
    app = open_page(costly)
    assert "will take about" in text(app)
    assert "costliest feature is betweenness" in text(app)
    assert not app.dataframe


@pytest.mark.parametrize(
    ("tab", "words"),
    [
        ("Gallery", "Above each picture"),
        ("Two features", "the box is your ranges"),
        ("Node by node", "the band holds 90%"),
        ("What drives what", "accounts for alone"),
    ],
)
def test_a_deeper_view_is_computed_only_when_its_tab_is_open(tab, words):
    tiny = replace(SMALL.with_size(20), candidates=SMALL.candidates[2:])
    assert words not in text(open_page(tiny))
    assert words in text(open_page(tiny, tab=tab))


def test_a_tilt_is_previewed_and_becomes_a_prior():
    app = open_page(replace(SMALL, draws=1000, candidates=SMALL.candidates[2:]), tab="Tilt")
    assert "effective sample size" in text(app)
    app.session_state["priors-tab"] = "Tilt"
    tilted = question(press(app, "Add as a prior")).models()["BA tilted"]
    assert isinstance(tilted, Concordance)
    assert dict(tilted.ranges)["degree_entropy"] == (1.8, 2.4)


def test_a_bad_model_gets_a_message_and_loses_nothing():
    app = open_page(add=True)
    app.session_state["priors-add"] = True
    app.text_input(key="priors-written").set_value("BA(exponent=1)").run()
    assert "exponent must be above 2" in text(app)
    assert question(app) == SMALL


def test_an_er_prior_goes_to_evidence_at_the_networks_size(monkeypatch):
    visited = []
    monkeypatch.setattr("streamlit.switch_page", visited.append)
    app = open_page(this=True)
    app.session_state["priors-this"] = True
    app.session_state["occam-cache-questions"][EvidenceQuestion] = EvidenceQuestion(
        families=("er",)
    )
    a, b = question(press(app, "Use in Evidence"), EvidenceQuestion).prior
    assert visited == ["pages/evidence.py"]
    # The karate club has 34 nodes, and the default prior's mean degree is 18 / ln 10.
    assert round(33 * a / (a + b), 1) == 7.8
