"""The checks on a verdict: does the winner fit, and does it survive other settings?"""

from collections.abc import Hashable

import streamlit as st

from occam_core.charts.evidence_checks import degree_figure, fit_figure, robustness_figure
from occam_core.checks.fit import FitCheck, check_fit, leading_model
from occam_core.checks.robustness import Robustness, check_robustness
from occam_core.evidence.result import Scores
from occam_core.graph import Graph
from occam_core.io.network import Network
from occam_core.report.evidence_tables import fit_table, robustness_table
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.evidence.choice import choose_model
from occam_core.ui.evidence.numbers import show_numbers
from occam_core.ui.jobs import run_job
from occam_core.ui.table import download_table
from occam_core.ui.text import note


def run_fit(
    graph: Graph, scores: Scores, key: Hashable, model: str | None = None
) -> FitCheck | None:
    """The fit of a model, by default the winner's, once it is ready. `key` names the scores."""
    return run_job(
        "evidence-fit" if model is None else "evidence-other-fit",
        (key, model),
        lambda progress: check_fit(graph, scores, model=model, progress=progress),
    ).value


def show_fit(graph: Graph, scores: Scores, key: Hashable, fit: FitCheck | None) -> None:
    """`fit` is the winner's, which the page computes in any case."""
    pictures = st.container()
    model = choose_model("Check the fit of", scores.models, leading_model(scores))
    if model is not leading_model(scores):
        fit = run_fit(graph, scores, key, model.name)
    if fit is None:
        return
    with pictures:
        own = [] if model is leading_model(scores) else [fit.sentence]
        note(" ".join([*own, *fit.notes, "The best of these models need not be a good one."]))
        show_chart(fit_figure(scores, fit), "fit")
        show_chart(degree_figure(scores, fit), "fit-of-degrees")
    show_numbers(fit_table(fit), "fit", "%.3f")
    note(
        "Spread of degrees is their standard deviation. Clustering is how often two neighbours of "
        "a node are tied; four-cycles take its place in two-mode data. Mean distance is the length "
        "of shortest paths. Missed means outside 99% of the drawn graphs, and over a tenth away."
    )


def show_robustness(network: Network, scores: Scores, key: Hashable) -> None:
    checked = run_job(
        "evidence-robustness",
        key,
        lambda progress: check_robustness(
            network.graph, scores, weighted=network.unthresholded, progress=progress
        ),
    )
    if (robustness := checked.value) is None:
        return
    if checked.done:
        state.cache("evidence-robustness").update(key=key, result=robustness)
    note(
        f"{'' if checked.done else 'So far: '}{robustness.sentence} "
        "Where a curve falls below 1, that rival is ahead."
    )
    show_chart(robustness_figure(scores, robustness), "robustness")
    with st.container(horizontal=True, wrap=False):
        with st.container(gap=None):
            for sentence in (*(sweep.sentence for sweep in robustness.sweeps), *robustness.notes):
                note(sentence)
        download_table(robustness_table(robustness), "robustness")


def finished_robustness(key: Hashable) -> Robustness | None:
    """The robustness of these scores, if the visitor has looked at it."""
    kept = state.cache("evidence-robustness")
    return kept["result"] if kept.get("key") == key else None
