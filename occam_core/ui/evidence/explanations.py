"""Two views of why the ranking is what it is: the known groupings, and Occam's razor."""

import streamlit as st

from occam_core.charts.evidence import razor_figure, shuffle_figure
from occam_core.evidence.result import Scores
from occam_core.graph import Graph
from occam_core.report.evidence_tables import grouping_table, razor_table
from occam_core.ui.chart import show_chart
from occam_core.ui.evidence.numbers import show_numbers
from occam_core.ui.text import note


def show_groupings(scores: Scores) -> None:
    if not scores.groupings:
        note(
            "No known grouping is being tested. Load a network whose nodes have attributes, or add "
            "a node table to yours, then choose groupings in the sidebar."
        )
        return
    note(
        "A grouping matters if it clearly beats the best model without groups, and also beats its "
        "own labels dealt out at random."
    )
    show_chart(shuffle_figure(scores), "groupings")
    with st.container(gap=None):
        for grouping in scores.groupings:
            note(grouping.sentence)
    show_numbers(grouping_table(scores), "groupings", "%.1f")


def show_razor(graph: Graph, scores: Scores) -> None:
    note(
        "Evidence = fit − flexibility. A richer model fits better, but pays for all the other "
        "networks that it could have fitted. One nat is a factor of 2.7."
    )
    chart = st.container()
    with st.container(horizontal=True, gap="large"):
        every_model = st.toggle("Chart every model", key="razor-every-model")
        criteria = st.toggle("Add BIC and related criteria", key="razor-criteria")
    with chart:
        show_chart(razor_figure(scores, every_model=every_model), "fit-and-flexibility")
    show_numbers(razor_table(scores, graph if criteria else None), "fit-and-flexibility", "%,.1f")
    note(
        "The chart shows each explanation's best model. Fit is the log likelihood at the fitted "
        "values. Flexibility is how far the evidence falls short of that, and for hidden blocks "
        "includes the cost of saying who is in which."
    )
    if criteria:
        note(
            "The criteria approximate the log evidence, on its scale: higher is better. They "
            "assume ample data for each parameter, and are blank where they are not defined."
        )
