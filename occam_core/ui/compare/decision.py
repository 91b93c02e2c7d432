"""The decision: the scores, the way to them, and where the network falls in each model."""

from functools import partial

import streamlit as st

from occam_core.charts.compare import feature_histograms, score_bars
from occam_core.compare.comparison import Comparison
from occam_core.compare.decision import Pair
from occam_core.compare.verdict import ABOUT_FEATURES_ONLY, relative_error, with_error
from occam_core.report.compare_tables import features_table, models_table
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.table import show_table
from occam_core.ui.text import note, verdict

_EXPLANATIONS = {
    "Score": "Probability ÷ expected loss, scaled to sum to 100%. The highest wins.",
    "Probability": "The posterior probability from the features alone, before losses.",
    "Feature Bayes factor": "How likely your features are under this model, over the best one. "
    "“Outside” means that its draws do not reach them, so the factor measures only nearness.",
    "Loss ratio": "How far this model misses your features, over how far the best one does.",
    "Fits?": "p is the share of the model's own networks that are as unusual as yours.",
    "Expected loss": "The mean cost of the gap between a simulated network's value and yours.",
}
_STEPS = {
    "Prior odds": "How much likelier you thought the first model before seeing the network.",
    "× Feature Bayes factor": "How much likelier your features are under the first model. "
    + ABOUT_FEATURES_ONLY,
    "÷ Loss ratio": "How far the first model misses your features, over how far the second does.",
    "= Odds": "The ratio of the two scores. Above 1, the first model is chosen.",
}


def show_verdict(comparison: Comparison, source: str | None, is_final: bool) -> None:
    """What was compared, the answer, and what qualifies it. `source` is None for typed values."""
    simulation = comparison.evidence.simulation
    n_edges = simulation.observation.n_edges
    edges = "" if n_edges is None else f", {n_edges:,} edges"
    unfinished = "" if is_final else ". A first answer: more networks are being simulated."
    note(f"{source or 'Typed values'}: {simulation.size}{edges}{unfinished}")
    verdict(comparison.verdict, [" ".join(comparison.notes)])


def show_scores(comparison: Comparison) -> None:
    """Each model's score, and the way to the decision."""
    scores, way = st.columns([5, 6], gap="medium")
    with scores:
        show_chart(score_bars(comparison), "compare-scores")
    if comparison.lead:
        with way:
            show_way(comparison.lead)


def show_way(pair: Pair) -> None:
    """Prior odds × feature Bayes factor ÷ loss ratio = odds."""
    note(f"{pair.first} over {pair.second}")
    steps = [
        ("Prior odds", pair.log_prior_odds, 0.0),
        ("× Feature Bayes factor", pair.log_bayes_factor, pair.log_bayes_factor_error),
        ("÷ Loss ratio", pair.log_loss_ratio, pair.log_loss_ratio_error),
        ("= Odds", pair.log_odds, pair.log_odds_error),
    ]
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for label, log_value, error in steps:
            st.metric(
                label,
                with_error(log_value),
                relative_error(error) if error else None,
                delta_color="off",
                delta_arrow="off",
                width="content",
                help=_STEPS[label],
            )


def show_features(comparison: Comparison) -> None:
    """Where the network falls in each model, then the numbers."""
    # Half of a rerun would go on this chart, which no weight or loss changes.
    draw = partial(feature_histograms, comparison.evidence)
    show_chart(state.latest("compare-features", comparison.evidence, draw), "compare-features")
    columns = {name: st.column_config.Column(help=text) for name, text in _EXPLANATIONS.items()}
    show_table(models_table(comparison), "compare-models", column_config=columns)
    st.markdown("**Each feature on its own**")
    table = features_table(comparison)
    show_table(table, "compare-by-feature", column_config=columns, height="content")
    note(f"± is one standard error of the simulation. {ABOUT_FEATURES_ONLY}")
