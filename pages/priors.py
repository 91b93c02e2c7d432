"""I know what networks in my field look like. Which model and prior say that?"""

from functools import partial

import streamlit as st

from occam_core.report.priors_report import headline
from occam_core.ui.export import export_menu
from occam_core.ui.network.panel import network_panel
from occam_core.ui.priors.carry import compare_button
from occam_core.ui.priors.editing import asked, history, memory, undo
from occam_core.ui.priors.overview import show_histograms, simulate
from occam_core.ui.priors.ranges import feature_menu, range_cards
from occam_core.ui.priors.sidebar import priors_sidebar
from occam_core.ui.priors.start import start_menu
from occam_core.ui.priors.tasks import current_fits, finish_task, fit_button
from occam_core.ui.priors.views import show_views
from occam_core.ui.text import note, show_error, verdict

controls = st.sidebar.container()
network = network_panel()
if network is None:
    st.stop()

top, exports = st.columns([7, 1], gap="small")
with top, st.container(key="occam-headline", gap=None):
    finish_task()
    with controls:
        priors_sidebar(network)
    question, outcome, fits = asked(), simulate(), current_fits()
    result = outcome.value
    if result:
        verdict(headline(question, result, fits))

with st.container(horizontal=True, gap="xsmall"):
    fit_button()
    st.button("Undo", icon=":material/undo:", disabled=not history(), on_click=undo)
    feature_menu()
    start_menu(network)
    st.space("stretch")
    compare_button()

with st.container(gap="xsmall"):
    with st.container():
        if error := memory().pop("error", None):
            show_error(error)
    if result:
        has_ghost = show_histograms(result)
        ghost = " Dotted: before your last change." if has_ghost else ""
        note(f"Drag across a histogram to set its range, or type it below.{ghost}")
        for sentence in [*result.notes, *question.notes(network)]:
            note(sentence)
range_cards()

if result:
    show_views(result, outcome.done)
if result and outcome.done:
    with exports:
        export_menu(partial(question.report, network, result, fits))
