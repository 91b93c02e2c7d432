"""The deeper views. Each is computed only while its tab is open."""

from functools import partial

import streamlit as st

from occam_core.charts.network import thumbnails
from occam_core.charts.priors import band_figure, driver_figure, pair_figure
from occam_core.elicit.bands import BAND, LEAST_DRAWS, node_bands
from occam_core.elicit.cost import expected_seconds, wait_worth_saying
from occam_core.elicit.drivers import drivers
from occam_core.elicit.fit import CHECK_DRAWS
from occam_core.elicit.fitted import caveats
from occam_core.elicit.pictures import gallery
from occam_core.elicit.weigh import RangeEvidence
from occam_core.features.describe import format_value
from occam_core.features.nodes import NODE_VALUES
from occam_core.features.table import FEATURES
from occam_core.report.priors_tables import (
    driver_table,
    factor_table,
    fit_table,
    probability_table,
)
from occam_core.ui.chart import show_chart
from occam_core.ui.jobs import run_job
from occam_core.ui.priors.editing import asked, memory, shown_name
from occam_core.ui.priors.overview import colours
from occam_core.ui.priors.tasks import current_fits
from occam_core.ui.priors.tilt import tilt_view
from occam_core.ui.table import download_table, show_table
from occam_core.ui.text import note

_IN_A_ROW = 4


def show_views(result: RangeEvidence, is_complete: bool) -> None:
    views = {
        "Probabilities": _probabilities,
        "Gallery": _gallery,
        "Two features": _two_features,
        "Node by node": _node_by_node,
        "What drives what": _drivers,
        "Tilt": tilt_view,
    }
    tabs = st.tabs(list(views), key="priors-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                if is_complete or view is _probabilities:
                    view(result)
                else:
                    note("This view waits for all the networks to be drawn.")


def _probabilities(result: RangeEvidence) -> None:
    if not result.ranges:
        note("Set a range, by dragging across a histogram or typing its ends, to weigh the priors.")
        return
    if asked().fitted:
        _fit()
    drawn = min(map(len, result.draws.values()))
    note(f"How often each prior's networks are in range: {drawn:,} draws, with 95% intervals.")
    show_table(probability_table(result), "range-probabilities")
    if result.pairs:
        note(
            "Bayes factors: how many times likelier one prior makes a range than the other does. "
            "They are about these ranges only, not about a whole network."
        )
        show_table(factor_table(result), "range-bayes-factors")


def _fit() -> None:
    question = asked()
    found = current_fits() or run_job("priors-refit", question, question.fit).value
    fits = question.standing(found)
    if fits:
        with st.container(gap="xxsmall"):
            for sentence in [*(fit.verdict for fit in fits), *caveats(fits)]:
                note(sentence)
        show_table(fit_table(fits), "fitted-priors")
        note(
            f"Reached on {CHECK_DRAWS:,} fresh draws, with 95% intervals. “Breadth kept” is the "
            "share of the sliders' whole reach that is left: the smaller, the more the family had "
            "to narrow. A family is judged within that reach."
        )
        st.divider()


def _gallery(result: RangeEvidence) -> None:
    page = memory().get("gallery page", 0)
    work = partial(gallery, result, _IN_A_ROW, page)
    found = run_job("priors-gallery", (asked(), page), work).value
    with st.container(horizontal=True, vertical_alignment="center"):
        note("Networks drawn from each prior that meet all your ranges, with their features.")
        st.button("Show others", on_click=memory().update, args=[{"gallery page": page + 1}])
    for row, (name, pictures) in enumerate((found or {}).items()):
        share = result.probability(name)
        st.markdown(f"**{shown_name(name)}**: {share.hits:,} of {share.draws:,} draws")
        if pictures:
            titles = [
                " · ".join(format_value(*pair) for pair in list(picture.features.items())[:3])
                for picture in pictures
            ]
            graphs, colour = [picture.graph for picture in pictures], colours()[name]
            show_chart(
                thumbnails(graphs, titles, [colour] * len(graphs), _IN_A_ROW), f"gallery-{row}"
            )
    labels = [FEATURES[feature].label for feature in asked().features[:3]]
    note(f"Above each picture: {' · '.join(labels).lower()}.")


def _two_features(result: RangeEvidence) -> None:
    features = asked().features
    if len(features) < 2:
        note("Add a second feature, under Features, to see how the two go together.")
        return
    x, y = features[:2]
    if len(features) > 2:
        across, up = st.columns(2)
        x = across.selectbox("Across", features, len(features) - 2, format_func=_label)
        y = up.selectbox("Up", features, len(features) - 1, format_func=_label)
    show_chart(pair_figure(result, x, y, colours()), "two-features")
    note("Each dot is one network, and the box is your ranges.")


def _label(feature: str) -> str:
    return FEATURES[feature].label


def _node_by_node(result: RangeEvidence) -> None:
    centralities = [name for name in NODE_VALUES if name != "degree"]
    chosen = st.segmented_control(
        "Centrality",
        centralities,
        default=centralities[0],
        required=True,
        format_func=lambda name: NODE_VALUES[name].label,
    )
    models = {name: draws.model for name, draws in result.draws.items()}
    values, seed = ("degree", chosen or centralities[0]), asked().seed
    key = (tuple(models.items()), values, result.n_nodes, seed)
    feature = NODE_VALUES[values[1]].feature
    seconds = expected_seconds(models.values(), result.n_nodes, [feature], LEAST_DRAWS)
    if (wait := wait_worth_saying(seconds)) and memory().get("accepted bands") != key:
        st.button(
            f"Measure every node{wait}", on_click=memory().update, args=[{"accepted bands": key}]
        )
        return
    bands = run_job(
        "priors-bands",
        key,
        lambda progress: {v: node_bands(models, v, result.n_nodes, seed, progress) for v in values},
    ).value
    if bands:
        show_chart(band_figure(bands, colours()), "node-by-node")
        drawn = min(band.draws for by_model in bands.values() for band in by_model.values())
        note(
            f"Each network's nodes, lined up from lowest to highest. The line is the typical "
            f"network, and the band holds {BAND:.0%} of {drawn:,} or more; hubs show as a steep "
            f"rise at the right. {NODE_VALUES[values[1]].explanation}"
        )


def _drivers(result: RangeEvidence) -> None:
    note(
        "The share of each feature's variation that each parameter accounts for alone, within its "
        "slider's present range (± a standard error). The rest is chance, or parameters together."
    )
    for row, (name, draws) in enumerate(result.draws.items()):
        found = drivers(draws)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{shown_name(name)}**" + ("" if found else ": no parameter varies."))
            if found:
                download_table(driver_table(found), f"drivers-{row}")
        if found:
            show_chart(driver_figure(found, colours()[name]), f"drivers-{row}")
