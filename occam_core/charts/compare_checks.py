"""Figures that say how far a comparison can be trusted."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.histograms import Panel, histogram_panel, histograms
from occam_core.charts.theme import BLUE, GREY, ORANGE, figure, safe, translucent
from occam_core.checks.parameters import ParameterPosterior
from occam_core.checks.recovery import Recovery
from occam_core.checks.sensitivity import Sensitivity
from occam_core.compare.losses import LOSSES
from occam_core.elicit.probability import Share
from occam_core.features.table import FEATURES
from occam_core.results import format_probability

_POSTERIOR_BINS = 16
_PERCENT = {"range": [-0.03, 1.03], "tickformat": ".0%"}


def confusion_matrix(recovery: Recovery) -> go.Figure:
    """For the draws of each model, the share that was taken for each."""
    names = list(map(safe, recovery.models))
    cells = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": recovery.confusion.tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, translucent(BLUE, 0.05)], [1, translucent(BLUE, 0.7)]],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hoverinfo": "skip",
    }
    labels = [
        {"x": column, "y": row, "text": f"{share:.0%}", "showarrow": False}
        for row, shares in enumerate(recovery.confusion)
        for column, share in enumerate(shares)
    ]
    axis = {"type": "category", "showgrid": False}
    return figure(
        [cells],
        xaxis=axis | {"title": {"text": "Taken for"}},
        yaxis=axis | {"title": {"text": "Drawn from"}, "autorange": "reversed"},
        annotations=labels,
        height=320,
        dragmode=False,
    )


def calibration_curve(recovery: Recovery) -> go.Figure:
    """Stated probabilities against how often they came true, with 95% intervals."""
    bins = recovery.calibration
    limits = [Share(round(each.observed * each.count), each.count).interval for each in bins]
    ideal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "name": "Perfect", "hoverinfo": "skip"}
    found = {
        "x": [each.stated for each in bins],
        "y": [each.observed for each in bins],
        "error_y": {
            "array": [high - each.observed for each, (_, high) in zip(bins, limits, strict=True)],
            "arrayminus": [
                each.observed - low for each, (low, _) in zip(bins, limits, strict=True)
            ],
            "width": 0,
        },
        "mode": "markers",
        "marker": {"color": BLUE, "size": 9},
        "name": "Held-out networks",
        "hovertemplate": "said %{x:.0%}, true %{y:.0%}<extra></extra>",
    }
    return figure(
        [ideal | {"line": {"color": GREY, "dash": "dash"}}, found],
        xaxis=_PERCENT | {"title": {"text": "Probability given to a model"}},
        yaxis=_PERCENT | {"title": {"text": "How often it was the true one"}},
        height=320,
        dragmode=False,
    )


def feature_work(recovery: Recovery) -> go.Figure:
    """How often the right model is named with each feature alone, and without it."""
    labels = [FEATURES[work.feature].label for work in recovery.features]
    series = [
        ("This feature alone", [work.alone for work in recovery.features], BLUE, "circle"),
        ("All but this one", [work.without for work in recovery.features], ORANGE, "diamond"),
    ]
    traces = [
        {"x": shares, "y": labels, "name": name, "mode": "markers"}
        | {"marker": {"color": colour, "symbol": symbol, "size": 12}}
        | {"hovertemplate": "%{x:.1%}<extra></extra>"}
        for name, shares, colour, symbol in series
    ]
    everything = {
        "x": [recovery.accuracy] * 2,
        "y": [0, 1],
        "yaxis": "y2",
        "name": "All features",
        "mode": "lines",
        "line": {"color": GREY, "dash": "dash"},
        "hoverinfo": "skip",
    }
    return figure(
        [*traces, everything],
        xaxis=_PERCENT | {"title": {"text": "Networks assigned to the right model"}},
        yaxis={"autorange": "reversed"},
        yaxis2={"overlaying": "y", "visible": False, "range": [0, 1]},
        height=110 + 34 * len(labels),
        dragmode=False,
    )


def winner_grid(sensitivity: Sensitivity, colours: Mapping[str, str]) -> go.Figure:
    """The winner and its score, for each weighting and loss."""
    shapes, labels = [], []
    for row, winners in enumerate(sensitivity.winners.values()):
        for column, winner in enumerate(winners.values()):
            box = {"x0": column - 0.49, "x1": column + 0.49, "y0": row - 0.45, "y1": row + 0.45}
            fill = translucent(colours[winner.name], 0.4)
            shapes.append(box | {"type": "rect", "fillcolor": fill, "line": {"width": 0}})
            text = safe(f"{winner.name}  {format_probability(winner.score)}")
            labels.append({"x": column, "y": row, "text": text, "showarrow": False})

    def axis(names: Sequence[str]) -> dict[str, object]:
        return {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}

    n_rows = len(sensitivity.winners)
    return figure(
        [],
        xaxis=axis([f"{loss.label} loss" for loss in LOSSES.values()])
        | {"side": "top", "range": [-0.5, len(LOSSES) - 0.5]},
        yaxis=axis(list(sensitivity.winners)) | {"range": [n_rows - 0.5, -0.5]},
        shapes=shapes,
        annotations=labels,
        height=50 + 38 * n_rows,
        dragmode=False,
    )


def posterior_histograms(posteriors: Sequence[ParameterPosterior], colour: str) -> go.Figure:
    """Each parameter before and after seeing the features."""
    before, after = "Prior", "Given your features"
    panels = []
    for each in posteriors:
        samples = {before: each.prior, after: each.values}
        if each.is_integer:
            panels.append(histogram_panel(each.label, samples, integer=True))
            continue
        # A posterior is a few hundred draws: too few for the usual bins.
        edges = np.histogram_bin_edges(each.prior, _POSTERIOR_BINS)
        shares = {name: np.histogram(x, edges)[0] / len(x) for name, x in samples.items()}
        panels.append(Panel(each.label, edges, shares, top=1.15 * np.max([*shares.values()])))
    return histograms(panels, colours={before: GREY, after: colour}, columns=3, row_height=220)
