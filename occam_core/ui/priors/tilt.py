"""Tilt a prior toward ranges, a degree distribution or listed ties, with a live preview."""

import re
from typing import Any

import numpy as np
import streamlit as st

from occam_core.charts.histograms import histogram_panel, histograms
from occam_core.charts.theme import GREY
from occam_core.elicit.weigh import RangeEvidence
from occam_core.errors import InputError
from occam_core.features.table import FEATURES
from occam_core.models.concordance import Concordance
from occam_core.predictive.preview import Preview, preview_tilt
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.jobs import run_job
from occam_core.ui.priors.candidates import with_new
from occam_core.ui.priors.editing import asked, button
from occam_core.ui.priors.overview import colours
from occam_core.ui.priors.sliders import STRENGTH_HELP, STRENGTHS
from occam_core.ui.text import note, show_error

_TERMS = {
    "degrees": "Degree distribution",
    "expected": "Expected ties",
    "forbidden": "Forbidden ties",
}
_KEPT: dict[str, Any] = {"persist_state": "session"}


def tilt_view(result: RangeEvidence) -> None:
    note(
        "Where no setting of a family's sliders will do, tilt it: keep the model, and give more "
        "weight to those of its networks that look as you expect (a concordance prior)."
    )
    left, right = st.columns([2, 5], gap="medium")
    with left:
        name = st.selectbox("Prior to tilt", list(result.draws), key="tilt-base", **_KEPT)
        strength = st.select_slider(
            "Strength λ",
            STRENGTHS,
            3,
            format_func="{:g}".format,
            help=STRENGTH_HELP,
            key="tilt-strength",
            **_KEPT,
        )
        try:
            terms, digest = _terms()
            model = Concordance(result.draws[name].model, strength=strength, **terms)
        except InputError as error:
            with right:
                show_error(error)
            return
    question = asked()
    options = (question.n_nodes, None, question.features, question.draws, question.seed)
    with right:
        preview = run_job(
            "priors-tilt",
            (model, options),
            lambda progress: preview_tilt(model, *options, progress=progress),
        ).value
        if preview:
            _show_preview(preview, name)
            fitted_to = digest or question.ranges_from or question.candidate(name).fitted_to
            label = "Try it with the full sampler" if preview.refusal else "Add as a prior"
            button(label, with_new, f"{name} tilted", model, fitted_to, key="tilt-add")


def _terms() -> tuple[dict[str, Any], str | None]:
    """What to tilt toward, as options of `Concordance`; and the digest of any network used."""
    ranges = {item.feature: (item.low, item.high) for item in asked().ranges}
    toward = st.pills(
        "Toward",
        [*ranges, *_TERMS],
        selection_mode="multi",
        default=list(ranges),
        format_func=_label,
        wrap=True,
    )
    terms: dict[str, Any] = {"ranges": {name: ranges[name] for name in toward if name in ranges}}
    digest = None
    if "degrees" in toward:
        if st.toggle("Take the loaded network's degrees", key="tilt-own-degrees", **_KEPT):
            graph = state.network().graph
            terms["degrees"], digest = np.bincount(graph.observed.degrees), graph.digest
        else:
            label = "Nodes with 0, 1, 2, … neighbours"
            text = st.text_input(label, "0, 5, 20, 30, 20, 15, 10", key="tilt-degrees", **_KEPT)
            terms["degrees"] = _numbers(text)
    for term, example in [("expected", "0-1, 0-2"), ("forbidden", "1-2")]:
        if term in toward:
            numbering = "Pairs of node numbers, counted from 0."
            text = st.text_input(_TERMS[term], example, help=numbering, key=f"tilt-{term}", **_KEPT)
            terms[term] = _pairs(text)
    if len(toward) > 1:
        with st.expander("Weights"):
            weights = {
                term: st.number_input(
                    _label(term), 0.0, 100.0, 1.0, 0.5, "%g", f"tilt-w-{term}", **_KEPT
                )
                for term in toward
            }
        terms["weights"] = {term: weight for term, weight in weights.items() if weight != 1}
    return terms, digest


def _label(term: str) -> str:
    return _TERMS.get(term) or FEATURES[term].label


def _numbers(text: str) -> list[float]:
    try:
        return [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise InputError(f"Cannot read {text!r}. Give counts or shares, as in 0, 5, 20.") from None


def _pairs(text: str) -> list[tuple[int, int]]:
    found = [re.fullmatch(r"\s*(\d{1,9})[-– ]+(\d{1,9})\s*", part) for part in text.split(",")]
    if not all(found):
        raise InputError(f"Cannot read {text!r}. Give pairs of node numbers, as in 0-1, 0-2.")
    return [(int(match[1]), int(match[2])) for match in found if match]


def _show_preview(preview: Preview, name: str) -> None:
    if preview.refusal:
        show_error(preview.refusal)
        return
    question, tilted = asked(), preview.resampled()
    spans = {item.feature: (item.low, item.high) for item in question.ranges}
    panels = [
        histogram_panel(
            FEATURES[feature].label,
            {"Before": values, "Tilted": tilted.features[feature]},
            integer=FEATURES[feature].integer,
            span=spans.get(feature),
        )
        for feature, values in preview.draws.features.items()
    ]
    shades = {"Before": GREY, "Tilted": colours()[name]}
    figure = histograms(panels, colours=shades, row_height=200)
    show_chart(figure, "tilt-preview")
    note(
        f"A preview, by reweighting {len(tilted):,} draws; they are worth "
        f"{preview.effective_draws:,.0f} (the effective sample size)."
    )
