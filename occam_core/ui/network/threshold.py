"""Choosing which weighted ties count, beside a histogram of the weights."""

import streamlit as st

from occam_core.charts.weights import weight_histogram
from occam_core.graph import Graph
from occam_core.io.simplify import needs_threshold, share_kept, weight_at_density
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.network.upload import Upload
from occam_core.ui.text import note

_WAYS = {"all": "Keep all", "density": "By density", "threshold": "By weight"}
_USUAL_DENSITY = 0.1


def threshold_controls(upload: Upload, weighted: Graph) -> None:
    """Preview a threshold on the histogram; a button applies it."""
    controls, chart = st.columns([5, 6])
    with controls:
        choice, least = _choose(upload, weighted)
        n_kept, share = share_kept(weighted, least)
        n_ties = weighted.observed.n_edges
        note(f"This keeps {n_kept:,} of {n_ties:,} ties: {share:.1%} of all pairs.")
        is_applied = all(upload.options.get(name) == value for name, value in choice.items())
        st.button(
            "Apply", type="primary", disabled=is_applied, on_click=upload.choose, kwargs=choice
        )
    with chart:
        show_chart(weight_histogram(weighted, least), "weights")


def _choose(upload: Upload, weighted: Graph) -> tuple[dict[str, float | None], float]:
    """The reading options that the controls stand at, and the least weight that they keep."""
    options, about = upload.options, (upload.token, upload.n_tries)
    applied = next((way for way in ("density", "threshold") if options.get(way)), "all")
    way = st.segmented_control(
        "Which ties count",
        list(_WAYS),
        default="density" if upload.wants_threshold else applied,
        required=True,
        format_func=_WAYS.__getitem__,
        key=state.key("network-way", *about),
    )
    density = options.get("density", min(_USUAL_DENSITY, share_kept(weighted, 0)[1] / 2))
    if way == "density":
        percent = st.number_input(
            "Share of all pairs to keep, in %",
            1e-6,
            100.0,
            float(f"{max(100 * density, 1e-6):.3g}"),
            step=1.0,
            format="%g",
            key=state.key("network-density", *about),
        )
        density = round(percent / 100, 12)
        return {"density": density, "threshold": None}, weight_at_density(weighted, density)
    if way == "threshold":
        start = options.get("threshold") or weight_at_density(weighted, density)
        least = st.number_input(
            "Least weight",
            0.0,
            value=float(f"{start:.6g}"),
            step=float(f"{start / 10:.0e}"),
            format="%g",
            key=state.key("network-least", *about),
        )
        return {"density": None, "threshold": least}, least
    # A threshold of 0 says that a nearly complete network is wanted as it is.
    return {"density": None, "threshold": 0.0 if needs_threshold(weighted) else None}, 0.0
