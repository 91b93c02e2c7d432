"""A comparison's tables, for the page and the report."""

import math
from collections.abc import Iterable

import pandas as pd

from occam_core.checks.parameters import ParameterPosterior
from occam_core.compare.comparison import Comparison, FeatureScore
from occam_core.compare.observation import Observation
from occam_core.compare.verdict import with_error
from occam_core.elicit.probability import Share
from occam_core.features.describe import format_value
from occam_core.features.table import FEATURES
from occam_core.results import format_probability


def models_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each model, best first. Ratios are to the best, with their standard errors."""
    rows, draws = [], comparison.evidence.simulation.draws
    for row in comparison.models:
        pair, is_best = comparison.pair(row.name, comparison.best), row.name == comparison.best
        factor = with_error(pair.log_bayes_factor, 0 if is_best else pair.log_bayes_factor_error)
        ratio = with_error(pair.log_loss_ratio, 0 if is_best else pair.log_loss_ratio_error)
        rows.append(
            {
                "Model": row.name,
                "Score": _share(row.score, row.score_error),
                "Probability": _share(row.probability, row.probability_error),
                "Feature Bayes factor": factor + ", outside" * (row.kind == "outside"),
                "Loss ratio": ratio,
                "Draws": f"{draws[row.name]:,}",
                "Fits?": ("Yes, " if row.fits else "No, ") + _p_value(row.p_value, draws[row.name]),
            }
        )
    return pd.DataFrame(rows)


def features_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each feature and model."""
    observation, rows = comparison.evidence.simulation.observation, []
    for feature in observation.features:
        scores = comparison.by_feature(feature)
        top = max(scores, key=lambda score: score.log_evidence)
        for score in scores:
            error = 0 if score is top else math.hypot(score.error, top.error)
            factor = with_error(score.log_bayes_factor, error)
            rows.append(
                {
                    "Feature": FEATURES[feature].label,
                    "Yours": observed_text(observation, feature),
                    "Weight": f"{comparison.weights[feature]:.0%}",
                    "Model": score.model,
                    "Feature Bayes factor": factor + ", outside" * (score.kind == "outside"),
                    "Expected loss": _measured(score.expected_loss, score.expected_loss_error),
                    "Where yours falls": _position(comparison, score),
                }
            )
    return pd.DataFrame(rows)


def posterior_table(posteriors: Iterable[ParameterPosterior]) -> pd.DataFrame:
    """Each parameter's median and its interval of about 90%."""
    rows = []
    for each in posteriors:
        low, high = each.interval()
        rows.append(
            {
                "Parameter": each.label,
                "Median": f"{each.median:.3g}",
                "Interval": f"{low:.3g}" if low == high else f"{low:.3g} to {high:.3g}",
                "Its probability": each.probability(low, high).headline,
                "Nearest networks used": len(each.values),
            }
        )
    return pd.DataFrame(rows)


def observed_text(observation: Observation, feature: str) -> str:
    """A feature's observed value or range."""
    return " to ".join(
        format_value(feature, end) for end in dict.fromkeys(observation.limits(feature))
    )


def _position(comparison: Comparison, score: FeatureScore) -> str:
    place = comparison.evidence.models[score.model].positions[score.feature]
    simulation = comparison.evidence.simulation
    if simulation.observation.is_range(score.feature):
        draws = simulation.draws[score.model]
        return f"in range: {Share(round(draws * (1 - place.below - place.above)), draws)}"
    if max(place.below, place.above) == 1:
        return f"{'above' if place.below else 'below'} every draw"
    shares = {
        "above": place.below,
        "level with": 1 - place.below - place.above,
        "below": place.above,
    }
    side = max(shares, key=shares.__getitem__)
    return (
        f"{side} {min(shares[side], 0.999):.1%} of draws" if shares[side] < 1 else "in every draw"
    )


def _share(share: float, error: float) -> str:
    return format_probability(share) + (f" ± {100 * error:.1f}" if error >= 0.0005 else "")


def _p_value(p_value: float, n_draws: int) -> str:
    return f"p < 1 in {n_draws:,}" if p_value < 1 / n_draws else f"p = {p_value:.2g}"


def _measured(value: float, error: float) -> str:
    return "{:,.15g} ± {:,.15g}".format(float(f"{value:.3g}"), float(f"{round(error, 12):.2g}"))
