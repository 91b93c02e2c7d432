"""Figures of a comparison: the decision, and where the observation falls in each model."""

import math

import plotly.graph_objects as go

from occam_core.charts.histograms import histogram_panel, histograms
from occam_core.charts.theme import GREY, figure, model_colours, safe, translucent
from occam_core.compare.comparison import Comparison
from occam_core.compare.evidence import FeatureEvidence
from occam_core.features.table import FEATURES
from occam_core.results import format_probability


def feature_histograms(evidence: FeatureEvidence, columns: int = 3) -> go.Figure:
    """Each model's draws of each feature, with the observed value or range marked."""
    simulation, observation = evidence.simulation, evidence.simulation.observation
    panels = []
    for feature in observation.features:
        low, high = observation.limits(feature)
        panels.append(
            histogram_panel(
                FEATURES[feature].label,
                {name: draws[feature] for name, draws in simulation.features.items()},
                integer=FEATURES[feature].integer,
                span=(low, high) if low < high else None,
                observed=None if low < high else low,
            )
        )
    rows = math.ceil(len(panels) / columns)
    return histograms(panels, columns=math.ceil(len(panels) / rows), row_height=200)


def score_bars(comparison: Comparison) -> go.Figure:
    """Each model's score with two standard errors. A model that does not fit is pale."""
    rows, colours = comparison.models, model_colours(comparison.evidence.models)
    models = comparison.evidence.simulation.models
    names = [safe(models[row.name].glossed(row.name)) for row in rows]
    # When none fits, the axis title says so for all.
    misfit = "" if comparison.none_fits or all(row.fits for row in rows) else ", no fit"
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": names,
        "x": [row.score for row in rows],
        "error_x": {"array": [2 * row.score_error for row in rows], "color": GREY, "width": 0},
        "marker": {
            "color": [translucent(colours[row.name], 1 if row.fits else 0.35) for row in rows],
            "line": {"color": [colours[row.name] for row in rows], "width": 1.5},
        },
        "hovertemplate": "score %{x:.1%}<extra></extra>",
        "showlegend": False,
    }
    labels = [
        {
            "text": safe(format_probability(row.score)) + ("" if row.fits else misfit),
            "y": index,
            "x": 1,
            "xref": "paper",
            "xanchor": "left",
            "showarrow": False,
        }
        for index, row in enumerate(rows)
    ]
    title = "Score (nearness only)" if comparison.none_fits else "Score"
    return figure(
        [bars],
        height=56 + 26 * len(rows),
        margin={"l": 10, "r": 112 if misfit else 68, "t": 4, "b": 48},
        xaxis={"range": [0, 1.01], "tickformat": ".0%", "title": {"text": title, "standoff": 4}},
        yaxis={"type": "category", "autorange": "reversed", "ticksuffix": " "},
        annotations=labels,
        dragmode=False,
    )
