"""Which features are shown, and the typed range and certainty of each."""

import math
from functools import partial

import streamlit as st

from occam_core.charts.histograms import Panel
from occam_core.charts.network import thumbnails
from occam_core.charts.priors import columns_for
from occam_core.charts.theme import BLUE, RED
from occam_core.elicit.pictures import low_and_high
from occam_core.elicit.ranges import DEFAULT_MASS, Range, rounded_range
from occam_core.features.describe import format_value
from occam_core.features.table import FEATURES, features_for
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.chart import show_chart
from occam_core.ui.jobs import run_job
from occam_core.ui.priors.editing import asked, bound, memory
from occam_core.ui.text import note

_CERTAINTIES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def feature_menu() -> None:
    menu = st.popover("Features", icon=":material/bar_chart:", key="priors-menu", on_change="rerun")
    if not menu.open:
        return
    question = asked()
    with menu, st.container(width=620):
        st.pills(
            "Choose the features to show. Centralization is how far one node leads in centrality.",
            features_for(isinstance(question.n_nodes, tuple)),
            selection_mode="multi",
            format_func=lambda name: FEATURES[name].label,
            **bound("features", list(question.features), _with_features),
        )


def _with_features(question: PriorsQuestion, features: list[str]) -> PriorsQuestion:
    kept = [name for name in question.features if name in features]
    return question.with_features([*kept, *features]) if features else question


def with_dragged(question: PriorsQuestion, feature: str, low: float, high: float) -> PriorsQuestion:
    before = question.range_of(feature)
    mass = before.mass if before else DEFAULT_MASS
    return question.with_range(rounded_range(feature, low, high, mass))


def range_cards() -> None:
    """A card for each feature, laid out as the histograms are."""
    features = asked().features
    width = columns_for(len(features))
    for index, feature in enumerate(features):
        if index % width == 0:
            columns = st.columns(width, gap="medium")
        with columns[index % width], st.container(gap="xxsmall"):
            _meaning(feature)
            _range_inputs(feature)
            note(FEATURES[feature].explanation)


def _meaning(feature: str) -> None:
    """The feature's name, which opens pictures of a low and a high graph."""
    popover = st.popover(
        f"**{FEATURES[feature].label}**",
        type="tertiary",
        icon=":material/image:",
        key=f"priors-meaning-{feature}",
        on_change="rerun",
    )
    # The room is set aside while it is closed, so that it opens on the side where it fits.
    room = popover.container(width=460, height=280, border=False, gap=None)
    if not popover.open:
        return
    n_nodes = asked().n_nodes
    with room:
        pair = run_job(
            "priors-meaning", (feature, n_nodes), lambda _: low_and_high(feature, n_nodes)
        )
        if pair.value:
            titles = [
                f"{word}: {format_value(feature, picture.features[feature])}"
                for word, picture in zip(["Low", "High"], pair.value, strict=True)
            ]
            graphs = [picture.graph for picture in pair.value]
            show_chart(thumbnails(graphs, titles, [BLUE, RED], 2), f"low-and-high-{feature}")
            note(f"Two networks of {graphs[0].n_nodes} nodes. {FEATURES[feature].explanation}")


def _range_inputs(feature: str) -> None:
    current = asked().range_of(feature)
    mass = current.mass if current else DEFAULT_MASS
    axis = _whole_axis(feature)
    step = 10.0 ** math.floor(math.log10((axis.high - axis.low or 1) / 10))
    step = max(step, 1.0) if FEATURES[feature].integer else step
    low, high, sure = st.columns(3, gap="xsmall")
    for column, end, label in [(low, "low", "From"), (high, "high", "To")]:
        value = current and getattr(current, end)
        options = bound(f"{feature}-{end}", value, partial(_with_end, feature, end))
        column.number_input(label, value=None, step=step, format="%g", placeholder="any", **options)
    sure.selectbox(
        "How sure",
        sorted({*_CERTAINTIES, mass}),
        format_func=lambda share: f"{100 * share:g}%",
        disabled=current is None,
        **bound(f"{feature}-mass", mass, partial(_with_end, feature, "mass")),
    )


def _with_end(
    feature: str, end: str, question: PriorsQuestion, value: float | None
) -> PriorsQuestion:
    """Set one end. The other starts at the edge of the chart, and makes way if it is passed."""
    if value is None:
        return question.without_range(feature)
    current = question.range_of(feature) or _whole_axis(feature)
    ends = {"low": current.low, "high": current.high, "mass": current.mass} | {end: value}
    if ends["low"] > ends["high"]:
        shift = value - getattr(current, end)
        moved = rounded_range(feature, current.low + shift, current.high + shift)
        ends |= {"high": max(moved.high, value)} if end == "low" else {"low": min(moved.low, value)}
    return question.with_range(Range(feature, ends["low"], ends["high"], ends["mass"]))


def _whole_axis(feature: str) -> Range:
    panel: Panel | None = memory().get("panels", {}).get(feature)
    return rounded_range(feature, *(panel.edges[[0, -1]] if panel else (0, 1)))
