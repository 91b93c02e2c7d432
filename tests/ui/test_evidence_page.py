import pytest
from streamlit.testing.v1 import AppTest

from occam_core.io.examples import load_example
from occam_core.report.evidence import EvidenceQuestion
from tests.ui.driving import labelled, settle, text

QUICK = ("er", "ie", "planted")


def open_page(example="karate", view="Ranking", **question):
    app = AppTest.from_string("import app; app.main()", default_timeout=120)
    app.session_state["occam-network"] = load_example(example)
    asked = EvidenceQuestion(**{"families": QUICK} | question)
    app.session_state["occam-cache-questions"] = {EvidenceQuestion: asked}
    app.session_state["evidence-view"] = view
    return settle(app)


def question(app):
    return app.session_state["occam-cache-questions"][EvidenceQuestion]


def test_the_verdict_comes_with_the_size_what_was_discarded_and_a_bad_fit():
    shown = text(open_page())
    for words in (
        "34 nodes, 78 edges",
        "best explanation is grouping by club",
        "Weights were ignored",
        "fits badly",
        "times worse",
    ):
        assert words in shown


def test_the_slider_flips_the_winner():
    app = open_page("planted")
    assert "best explanation is grouping by group" in text(app)
    app.slider[0].set_value(0.0)
    assert "best explanation is no structure" in text(settle(app))


def test_one_switch_gives_the_papers_three_models():
    app = open_page()
    labelled(app.toggle, "Only the paper's three models").set_value(True)
    shown = text(settle(app))
    assert "Rank-1 blocks" in shown
    assert "Planted partition" not in shown.split("Explanation (open")[1].split("A Bayes")[0]


def test_a_prior_in_neighbours_is_applied_and_a_bad_one_keeps_what_was_typed():
    app = open_page(prior_fitted_to="digest")

    def apply(low, high):
        labelled(app.number_input, "At least").set_value(low)
        labelled(app.number_input, "At most").set_value(high)
        app.button(key="apply-neighbours").click().run()

    apply(8.0, 4.0)
    assert "must rise" in text(app)
    assert labelled(app.number_input, "At least").value == 8
    assert question(app).prior == (1, 1)
    apply(4.0, 8.0)
    assert "prior: a node has 4 to 8 neighbours" in text(settle(app))
    assert question(app).prior_fitted_to is None


def test_groupings_start_afresh_on_a_network_with_other_columns():
    app = open_page()
    labelled(app.multiselect, "Groupings to test").set_value([])
    assert question(settle(app)).groups == ()
    labelled(app.selectbox, "Or an example").set_value("planted")
    assert labelled(settle(app).multiselect, "Groupings to test").value == ["group"]


def test_skipped_families_are_listed_with_their_reason():
    assert "Skipped Planted partition: it needs ties within blocks" in text(open_page("davis"))


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("Groupings", "shuffles of its labels"),
        ("Blocks", "adjusted Rand index"),
        ("Occam's razor", "Evidence = fit − flexibility"),
        ("Fit", "graphs drawn from the fitted model"),
        ("Robustness", "With the prior's strength from 0.5 to 32"),
    ],
)
def test_each_deeper_view_is_computed_only_when_opened(view, words):
    app = open_page(view=view, families=("er", "sbm"), n_blocks=4)
    assert words in text(app)
    app.session_state["evidence-view"] = "Ranking"
    assert words not in text(settle(app))
