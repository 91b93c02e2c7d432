"""The tabs that say how far the decision can be trusted."""

from collections.abc import Hashable

import streamlit as st

from occam_core.charts import compare_checks as charts
from occam_core.charts.theme import model_colours
from occam_core.checks.parameters import ParameterPosterior, model_posteriors
from occam_core.checks.recovery import model_recovery
from occam_core.checks.sensitivity import decision_sensitivity
from occam_core.compare.comparison import Comparison
from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.verdict import arithmetic_rule
from occam_core.elicit.probability import Share
from occam_core.report.compare_tables import posterior_table
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.compare.decision import show_way
from occam_core.ui.jobs import run_job
from occam_core.ui.table import show_table
from occam_core.ui.text import note


def show_pair(comparison: Comparison) -> None:
    """Any two models, by our rule and by the published one."""
    names = [row.name for row in comparison.models]
    if len(names) < 2:
        note("Add a second model to compare two.")
        return
    with st.container(horizontal=True):
        first = st.selectbox("This model", names, key=state.key("pair-first", names), width=240)
        others = [name for name in names if name != first]
        second = st.selectbox(
            "over this one", others, key=state.key("pair-second", others), width=240
        )
    pair = comparison.pair(first, second)
    with st.container(width=640):
        show_way(pair)
    st.markdown("**The published rule, beside ours**")
    note(arithmetic_rule(pair))


def show_recovery(evidence: FeatureEvidence, key: Hashable) -> None:
    """Whether these features can tell these models apart at this size."""
    job = run_job("compare-recovery", key, lambda p: model_recovery(evidence, progress=p))
    if (recovery := job.value) is None:
        return
    note(recovery.sentence)
    left, right = st.columns(2, gap="large")
    with left:
        show_chart(charts.confusion_matrix(recovery), "compare-confusion")
        note(f"{recovery.held_out:,} networks from each model, which the densities had not seen.")
    with right:
        show_chart(charts.calibration_curve(recovery), "compare-calibration")
        note(
            "Points on the line mean that the probabilities can be taken at face value. The "
            f"likeliest model's is off by {recovery.calibration_error:.1%} on average."
        )
    st.markdown("**Which features do the work?**")
    note(recovery.work_sentence)
    show_chart(charts.feature_work(recovery), "compare-feature-work")


def show_sensitivity(comparison: Comparison) -> None:
    """The winner under other weights and losses, and the nearest change that flips it."""
    sensitivity = decision_sensitivity(comparison)
    note(" ".join(sensitivity.sentences))
    colours = model_colours(comparison.evidence.models)
    show_chart(charts.winner_grid(sensitivity, colours), "compare-sensitivity")
    note("Each cell is the winner and its score. Nothing is simulated again for these.")


def show_parameters(comparison: Comparison) -> None:
    """What the features say about one model's parameters."""
    names = [row.name for row in comparison.models]
    name = st.selectbox("Model", names, key=state.key("posterior-model", names), width=240)
    posteriors = model_posteriors(comparison.evidence, name)
    if not posteriors:
        note(f"{name} has no parameter left to learn: each is fixed, or set by the edges.")
        return
    if not comparison[name].fits:
        note(
            f"{name} does not reproduce your network. These describe those of its networks that "
            "come nearest, and are not estimates of anything true."
        )
    colour = model_colours(comparison.evidence.models)[name]
    show_chart(charts.posterior_histograms(posteriors, colour), "compare-posteriors")
    for posterior in posteriors:
        _ask_probability(posterior)
    show_table(posterior_table(posteriors), "compare-parameters")


def _ask_probability(posterior: ParameterPosterior) -> None:
    key = state.key("posterior-range", posterior.model, posterior.parameter)
    middle, is_whole = posterior.median, posterior.is_integer
    ends = (middle, middle) if is_whole else (round(0.95 * middle, 2), round(1.05 * middle, 2))
    step = 1.0 if is_whole else 0.05
    with st.container(horizontal=True, vertical_alignment="bottom"):
        low, high = (
            st.number_input(label, value=end, step=step, format="%g", key=f"{key}-{i}", width=250)
            for i, (label, end) in enumerate(
                zip([f"{posterior.label}, from", "to"], ends, strict=True)
            )
        )
        low, high = sorted((low, high))
        before = Share.of((posterior.prior >= low) & (posterior.prior <= high))
        note(f"Probability: {posterior.probability(low, high)}. Beforehand: {before.headline}.")
