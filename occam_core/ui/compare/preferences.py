"""The sidebar's controls that never simulate: weights, the loss and prior probabilities."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import streamlit as st

from occam_core.compare.losses import LOSSES
from occam_core.compare.preferences import default_weights
from occam_core.features.table import FEATURES
from occam_core.report.compare import CompareQuestion
from occam_core.ui import state
from occam_core.ui.text import literal

_HEAVIEST = 5.0


def ask_losses(
    asked: CompareQuestion, features: Sequence[str], redundant: Collection[str]
) -> CompareQuestion:
    """The loss, and each feature's weight."""
    loss = st.selectbox(
        "Cost of a miss (loss)",
        list(LOSSES),
        list(LOSSES).index(asked.loss),
        format_func=lambda name: LOSSES[name].label,
        key=state.key("compare-loss"),
        help="\n".join(f"- **{loss.label}.** {loss.explanation}" for loss in LOSSES.values()),
    )
    st.caption("How much each feature matters, relative to the others.")
    given, weights = dict(asked.weights), []
    for name, usual in default_weights(features, redundant).items():
        start = float(given.get(name, usual))
        weight = st.slider(
            FEATURES[name].label,
            0.0,
            max(_HEAVIEST, start),
            start,
            0.05,
            key=state.key("compare-weight", name, usual),
        )
        if weight != usual:
            weights.append((name, weight))
    return replace(asked, loss=loss, weights=tuple(weights))


def ask_prior_probabilities(asked: CompareQuestion, models: Collection[str]) -> CompareQuestion:
    """How likely each model seemed beforehand."""
    st.caption("Relative to the others: 2 against 1 is twice as likely.")
    given, priors = dict(asked.prior_probabilities), []
    for name in models:
        key = state.key("compare-prior", name)
        start = float(given.get(name, 1))
        prior = st.number_input(literal(name), 0.0, None, start, 0.5, "%g", key=key)
        if prior != 1:
            priors.append((name, prior))
    return replace(asked, prior_probabilities=tuple(priors))
