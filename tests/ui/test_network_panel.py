"""The uploader, the examples and the import summary."""

import io

import numpy as np
import pytest
import streamlit as st
from streamlit.runtime.scriptrunner import StopException
from streamlit.testing.v1 import AppTest

from occam_core.ui import state
from occam_core.ui.network import panel
from tests.ui.driving import labelled, text

PAGE = """
import streamlit as st
from occam_core.ui.network.panel import network_panel

network = network_panel()
st.session_state["shown"] = network
"""


@pytest.fixture
def page():
    return AppTest.from_string(PAGE, default_timeout=60).run()


def upload(page, content, name="mine.csv", which=0):
    data = content.encode() if isinstance(content, str) else content
    page.file_uploader[which].set_value((name, data, "application/octet-stream")).run()
    assert not page.exception


def shown(page):
    network = page.session_state["shown"]
    return network and (network.graph.n_nodes, network.graph.n_edges)


def correlations():
    stream = io.BytesIO()
    np.save(stream, np.corrcoef(np.random.default_rng(0).random((20, 30))))
    return stream.getvalue()


def test_it_opens_on_the_karate_club_and_the_slider_changes_an_example(page):
    assert shown(page) == (34, 78)
    labelled(page.selectbox, "Or an example").select("planted").run()
    page.slider[0].set_value(0.8).run()
    assert page.session_state["shown"].source == "example_network('planted', strength=0.8)"


def test_a_failed_read_names_the_cause_and_keeps_the_previous_network(page):
    upload(page, "a,b\nb,c\n")
    upload(page, "a,b,1\nb,c,2\nc,d,<b>many</b>\nd,a,1\n", "other.csv")
    assert shown(page) == (3, 2)
    assert "Line 3 holds '<b>many</b>'" in text(page)
    assert not any("<b>" in element.proto.body for element in page.get("html"))


def test_guesses_can_be_corrected_and_do_not_carry_over_to_the_next_file(page):
    upload(page, "a,b\nb,a\nb,c\nx,y\n")
    assert "1 mutual tie and 2 one-way" in text(page)
    page.toggle[0].set_value(True).run()
    assert shown(page) == (3, 2)
    labelled(page.selectbox, "A tie needs").select("both").run()
    assert shown(page) == (2, 1)
    upload(page, "a,b\nb,a\nb,c\nx,y\ny,z\n", "next.csv")
    assert shown(page) == (6, 4)
    labelled(page.selectbox, "Names in first row").select(True).run()
    assert "between 'a' and 'b'" in text(page)


def test_a_node_table_brings_groups_and_a_wrong_one_loses_nothing(page):
    upload(page, "a,b\nb,c\nc,d\n")
    upload(page, "id,team\na,x\nb,x\nc,y\nd,y\n", "nodes.csv", which=1)
    assert "look like groups: 'team'" in text(page)
    upload(page, "id,team\np,x\nq,x\n", "nodes.csv", which=1)
    assert "No column of the node table" in text(page)
    assert "team" in page.session_state["shown"].graph.attributes


def test_an_attribute_can_name_the_sides(page):
    upload(page, "a,b\nb,c\nc,d\n")
    upload(page, "id,kind\na,x\nb,y\nc,x\nd,y\n", "nodes.csv", which=1)
    labelled(page.selectbox, "Sides").select("kind").run()
    assert page.session_state["shown"].graph.side_sizes == (2, 2)
    labelled(page.selectbox, "Two-mode").select(False).run()
    assert page.session_state["shown"].graph.sides is None


@pytest.mark.parametrize("negative", ["drop", "absolute"])
def test_correlations_are_asked_about_and_thresholded_before_any_verdict(page, negative):
    upload(page, correlations(), "fc.npy")
    assert shown(page) is None
    labelled(page.main.selectbox, "Negative weights").select(negative).run()
    assert shown(page) is None
    assert "This keeps 19 of" in text(page)
    labelled(page.button, "Apply").click().run()
    assert shown(page) == (20, 19)
    assert "density=0.1" in page.session_state["shown"].source


def test_a_question_can_be_declined(page):
    upload(page, correlations(), "fc.npy")
    labelled(page.button, "Keep the previous network").click().run()
    assert shown(page) == (34, 78)


def test_pasted_cells_are_read(page):
    page.text_area[0].set_value("Ann Lee\tBob\nBob\tCai\n")
    labelled(page.button, "Read it").click().run()
    assert page.session_state["shown"].graph.names == ("Ann Lee", "Bob", "Cai")


def test_after_an_upload_a_late_message_cannot_choose_the_old_example(page):
    before = labelled(page.selectbox, "Or an example").id
    upload(page, "a,b\nb,c\nc,a\n")
    assert labelled(page.selectbox, "Or an example").id != before
    labelled(page.selectbox, "Or an example").select("karate").run()
    assert shown(page) == (34, 78)


def test_an_upload_survives_a_run_that_is_ended_just_after_reading_it(page, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(state, "set_network", lambda network: st.stop())
        upload(page, "a,b\nb,c\nc,d\n")
    assert shown(page.run()) == (4, 3)


def test_an_upload_survives_a_run_that_is_ended_before_taking_it(page, monkeypatch):
    def be_replaced(file):
        monkeypatch.undo()
        raise StopException

    monkeypatch.setattr(panel, "start_upload", be_replaced)
    upload(page, "a,b\nb,c\nc,d\n")
    assert shown(page.run()) == (4, 3)
