"""Which features are shown, and the typed range and certainty of each."""

from dataclasses import replace
from functools import partial

import streamlit as st

from occam_core.charts.histograms import Panel
from occam_core.elicit.ranges import DEFAULT_MASS, Range, rounded_range
from occam_core.features.table import FEATURES, features_for
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.editing import asked, bound, edit, memory
from occam_core.ui.text import note

_CERTAINTIES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def feature_menu() -> None:
    question = asked()
    with st.popover("Features", icon=":material/bar_chart:"), st.container(width=420):
        st.multiselect(
            "Features to show",
            features_for(isinstance(question.n_nodes, tuple)),
            format_func=lambda name: FEATURES[name].label,
            help="Centralization, in its four kinds, is how far one node leads in centrality.",
            **bound("features", list(question.features), _with_features),
        )


def _with_features(question: PriorsQuestion, features: list[str]) -> PriorsQuestion:
    return question.with_features(features or question.features[:1])


def with_dragged(question: PriorsQuestion, feature: str, low: float, high: float) -> PriorsQuestion:
    before = question.range_of(feature)
    mass = before.mass if before else DEFAULT_MASS
    return question.with_range(rounded_range(feature, low, high, mass))


def range_card(feature: str) -> None:
    """One feature's range: from, to, and how sure."""
    current = asked().range_of(feature)
    note(f"{FEATURES[feature].label}. {FEATURES[feature].explanation}")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        for end, label in [("low", "From"), ("high", "To")]:
            st.number_input(
                label,
                value=None,
                format="%g",
                placeholder="any",
                **bound(
                    f"{feature}-{end}",
                    current and getattr(current, end),
                    partial(_with_end, feature, end),
                ),
            )
        mass = current.mass if current else DEFAULT_MASS
        st.selectbox(
            "How sure",
            sorted({*_CERTAINTIES, mass}),
            format_func=lambda share: f"{100 * share:g}%",
            disabled=current is None,
            **bound(f"{feature}-mass", mass, partial(_with_end, feature, "mass")),
        )
        st.button(
            "Clear",
            key=f"priors-clear-{feature}",
            type="tertiary",
            disabled=current is None,
            on_click=edit,
            args=(PriorsQuestion.without_range, feature),
        )


def _with_end(
    feature: str, end: str, question: PriorsQuestion, value: float | None
) -> PriorsQuestion:
    """Set one end. The other starts at the edge of the chart, and makes way if it is passed."""
    if value is None:
        return question.without_range(feature)
    current = question.range_of(feature) or _whole_axis(feature)
    width = current.high - current.low
    if end == "low" and value > current.high:
        current = rounded_range(feature, value, value + width, current.mass)
        current = replace(current, high=max(current.high, value))
    if end == "high" and value < current.low:
        current = rounded_range(feature, value - width, value, current.mass)
        current = replace(current, low=min(current.low, value))
    return question.with_range(replace(current, **{end: value}))  # type: ignore[arg-type]


def _whole_axis(feature: str) -> Range:
    panel: Panel | None = memory().get("panels", {}).get(feature)
    return rounded_range(feature, *(panel.edges[[0, -1]] if panel else (0, 1)))
