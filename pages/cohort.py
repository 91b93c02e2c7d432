"""The same questions for a folder of networks."""

from functools import partial

import streamlit as st

from occam_core.charts.cohort import factors_figure, wins_figure
from occam_core.cohort import score_cohort
from occam_core.report import cohort as tables
from occam_core.ui.chart import show_chart
from occam_core.ui.cohort import ask_files, ask_question
from occam_core.ui.export import export_menu
from occam_core.ui.jobs import run_job
from occam_core.ui.table import show_table
from occam_core.ui.text import note, verdict

with st.sidebar:
    files = ask_files()
    options = ask_question(files)
outcome = run_job(
    "cohort",
    (files.digest, repr(options)),
    lambda progress: score_cohort(
        files.networks, nodes=files.nodes, subjects=files.subjects, progress=progress, **options
    ),
)
if (cohort := outcome.value) and cohort.scored:
    headline, exports = st.columns([7, 1])
    with headline:
        verdict(cohort.verdict, cohort.notes)
    wins, factors = st.columns([2, 3], gap="medium")
    with wins:
        show_chart(wins_figure(cohort), "cohort-wins")
    with factors:
        plot, (left, right) = st.container(), st.columns(2)
        reference = left.selectbox("Compare each with", tables.references_for(cohort))
        split_by = right.selectbox(
            "Split by", tables.split_columns(cohort), placeholder="Add a table of subjects"
        )
        with plot:
            show_chart(factors_figure(cohort, reference, split_by), "cohort-bayes-factors")
    networks, summary = st.tabs(["Each network", "Five-number summary"])
    with networks:
        show_table(tables.network_table(cohort), "cohort-networks")
    with summary:
        note("The log evidence, over the networks. Higher is better.")
        show_table(tables.summary_table(cohort), "cohort-summary")
        if cohort.method == "evidence":
            show_table(tables.summary_table(cohort, folded=False), "cohort-summary-by-model")
    if outcome.done:
        paths = None if files.is_example else [file.name for file in files.networks]
        named = {"nodes": files.nodes, "subjects": files.subjects}
        arguments = options | {role: file.name for role, file in named.items() if file}
        with exports:
            export_menu(
                partial(tables.cohort_report, cohort, paths, arguments, reference, split_by)
            )
