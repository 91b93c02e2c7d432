"""The decision: the scores, the way to them, and where the network falls in each model."""

import streamlit as st

from occam_core.charts.compare import feature_histograms, score_bars
from occam_core.compare.comparison import Comparison
from occam_core.compare.decision import Pair
from occam_core.compare.verdict import ABOUT_FEATURES_ONLY, relative_error, with_error
from occam_core.report.compare_tables import features_table, models_table
from occam_core.ui.chart import show_chart
from occam_core.ui.table import show_table
from occam_core.ui.text import note

_EXPLANATIONS = {
    "Score": "Probability ÷ expected loss, scaled to sum to 100%. The highest wins.",
    "Probability": "The posterior probability from the features alone, before losses.",
    "Feature Bayes factor": "How likely your features are under this model, over the best one. "
    "“Outside” means that its draws do not reach them, so the factor measures only nearness.",
    "Loss ratio": "How far this model misses your features, over how far the best one does.",
    "Fits?": "p is the share of the model's own networks that are as unusual as yours.",
    "Expected loss": "The mean cost of the gap between a simulated network's value and yours.",
}


def show_decision(comparison: Comparison) -> None:
    scores, way = st.columns([5, 6], gap="medium")
    with scores:
        show_chart(score_bars(comparison), "compare-scores")
    if comparison.lead:
        with way:
            show_way(comparison.lead)
    show_chart(feature_histograms(comparison.evidence), "compare-features")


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
            )


def show_tables(comparison: Comparison) -> None:
    columns = {name: st.column_config.Column(help=text) for name, text in _EXPLANATIONS.items()}
    show_table(models_table(comparison), "compare-models", column_config=columns)
    st.markdown("**Each feature on its own**")
    table = features_table(comparison)
    show_table(table, "compare-by-feature", column_config=columns, height="content")
    note(f"± is one standard error of the simulation. {ABOUT_FEATURES_ONLY}")
