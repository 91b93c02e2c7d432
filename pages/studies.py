"""Does the method work? Both papers' experiments, rerun."""

from functools import partial

import streamlit as st

from occam_core.charts.studies import study_figure
from occam_core.report.studies import data_table, findings_table, study_report
from occam_core.studies.table import STUDIES, reproduce
from occam_core.ui.chart import show_chart
from occam_core.ui.export import export_menu
from occam_core.ui.jobs import run_job
from occam_core.ui.table import download_table, show_table
from occam_core.ui.text import verdict

with st.sidebar:
    name = st.radio(
        "Study",
        list(STUDIES),
        format_func=lambda name: STUDIES[name].question,
        captions=[study.source for study in STUDIES.values()],
        key="study",
        bind="query-params",
    )
    quick = not st.toggle("Full size", help="The paper's size, which takes up to a minute or so.")
    seed = st.number_input("Random seed", 0, 10**9)
outcome = run_job(
    "study",
    (name, quick, seed),
    lambda progress: reproduce(name, quick=quick, seed=seed, progress=progress),
)
if study := outcome.value:
    headline, exports = st.columns([7, 1])
    with headline:
        verdict(study.verdict, [study.recipe])
    with exports:
        export_menu(partial(study_report, study, name, quick, seed))
    for index, column in enumerate(st.columns(len(study.plots))):
        with column:
            show_chart(study_figure(study, study.plots[index]), f"{name}-{index + 1}")
    show_table(findings_table(study), f"{name}-findings")
    download_table(data_table(study), f"{name}-data", "The plotted data")
