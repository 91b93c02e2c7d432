"""What surrounds every page."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from occam_core.errors import InputError
from occam_core.ui.chart import preload_plotly
from occam_core.ui.component import asset, component
from occam_core.ui.reload import keep_over_reloads
from occam_core.ui.study import study_menu
from occam_core.ui.text import show_error


@contextmanager
def around_page() -> Iterator[None]:
    """Set the look, and turn any bad input that a page does not handle into a message."""
    st.set_page_config(page_icon=asset("icon.svg"), layout="wide")
    st.logo(asset("logo.svg"), size="large")
    st.html(f"<style>{asset('page.css')}</style>")
    preload_plotly()
    with st.container(key="occam-idle-watchdog"):
        component("watchdog")(key="watchdog", on_stuck_change=lambda: None)
    try:
        yield
    except InputError as error:
        show_error(error)
    study_menu()
    keep_over_reloads()
