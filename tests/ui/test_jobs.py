import threading

import pytest
from streamlit.testing.v1 import AppTest

from occam_core import InputError, Progress

SCRIPT = """
import streamlit as st
from occam_core.ui.jobs import run_job
outcome = run_job("slot", st.session_state.question, st.session_state.work)
st.text(f"{outcome.value} {outcome.done}")
"""


@pytest.fixture
def app():
    return AppTest.from_string(SCRIPT, default_timeout=60)


def ask(app, question, work):
    app.session_state.question, app.session_state.work = question, work
    return app.run().text[0].value


def endless(stopped):
    def work(progress):
        try:
            while not stopped.wait(0.01):
                progress(Progress(1, 2, "Halfway", partial="half"))
        finally:
            stopped.set()

    return work


def test_a_result_is_computed_once_for_each_key(app):
    calls = []

    def work(progress):
        calls.append(1)
        return len(calls)

    assert [ask(app, key, work) for key in "aaba"] == ["1 True", "1 True", "2 True", "1 True"]


def test_cancel_stops_the_work_and_keeps_the_partial_result(app):
    stopped = threading.Event()
    assert ask(app, "a", endless(stopped)) == "half False"
    app.button(key="cancel-slot").click().run()
    assert stopped.wait(30)
    assert app.text[0].value == "half False"
    assert app.button(key="again-slot").label == "Run again"


def test_a_new_question_stops_the_old_work(app):
    stopped = threading.Event()
    ask(app, "a", endless(stopped))
    assert ask(app, "b", lambda progress: "new") == "new True"
    assert stopped.wait(30)


def test_bad_input_is_shown_as_text(app):
    def work(progress):
        raise InputError("No column <b>x</b>.")

    assert ask(app, "a", work) == "None False"
    assert "No column &lt;b&gt;x&lt;/b&gt;." in app.get("html")[0].proto.body
