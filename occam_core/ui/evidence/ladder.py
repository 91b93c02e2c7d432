"""The ranked table: one row for each explanation, which opens to show its models."""

from pathlib import Path

import jinja2
import streamlit as st

from occam_core.charts.factor_axis import factor_markup
from occam_core.evidence.result import Explanation, ModelScore, Scores, format_log_evidence
from occam_core.evidence.table import FAMILIES
from occam_core.results import format_probability

# Streamlit's own table cannot fold its rows.
_TEMPLATE = jinja2.Template(
    Path(__file__).with_name("ladder.html").read_text(encoding="utf-8"), autoescape=True
)


def show_ladder(scores: Scores) -> None:
    st.html(
        _TEMPLATE.render(
            scores=scores,
            families=FAMILIES,
            evidence=format_log_evidence,
            factor=_directed_factor,
            probability=format_probability,
        )
    )


def _directed_factor(row: Explanation | ModelScore) -> str:
    if row.log_bayes_factor == 0:
        return "1"
    bound, direction = ("≥ ", "better") if row.log_bayes_factor > 0 else ("≤ ", "worse")
    factor = factor_markup(abs(row.log_bayes_factor))
    return f"{bound if row.kind == 'lower_bound' else ''}{factor} times {direction}"
