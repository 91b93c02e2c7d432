"""Pictures of the checks on a verdict: its fit, and its robustness."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.evidence import explanation_colours, short_name
from occam_core.charts.factor_axis import FactorAxis, factor_markup
from occam_core.charts.grid import grid_layout, panel_axes
from occam_core.charts.histograms import histogram_panel, histograms
from occam_core.charts.theme import GREY, figure, translucent
from occam_core.checks.fit import FitCheck
from occam_core.checks.robustness import MEAN, STRENGTH, THRESHOLD, Robustness, Sweep
from occam_core.evidence.result import Scores

_DRAWN = "Graphs drawn from the model"
_TITLES = {
    MEAN: "Prior's mean: the density expected",
    STRENGTH: "Prior's strength, in pairs",
    THRESHOLD: "Least weight of a tie",
}


def fit_figure(scores: Scores, fit: FitCheck) -> go.Figure:
    """Each statistic of the network against its histogram under the model."""
    panels = [
        histogram_panel(f"{row.label}: {row.outcome}", {_DRAWN: row.draws}, observed=row.observed)
        for row in fit.statistics
    ]
    return histograms(panels, colours={_DRAWN: _colour(scores, fit)}, columns=3, row_height=230)


def degree_figure(scores: Scores, fit: FitCheck) -> go.Figure:
    """The share of nodes with each degree or more, against the model's band."""
    curve, colour = fit.degrees, _colour(scores, fit)
    # A log axis has no zero, so a curve that reaches it leaves by the bottom edge.
    floor = 0.5 / scores.n_nodes

    def line(shares: np.ndarray, **style: Any) -> dict[str, Any]:
        points = {"x": curve.degrees, "y": np.maximum(shares, floor / 2), "hoverinfo": "skip"}
        return {"type": "scatter", "mode": "lines", **points, **style}

    band = {"fill": "tonexty", "fillcolor": translucent(colour, 0.25), "line": {"width": 0}}
    traces = [
        line(curve.low, line={"width": 0}, showlegend=False),
        line(curve.high, name="95% of the model's graphs", **band),
        line(curve.median, name="Their median", line={"color": colour, "width": 2}),
        line(curve.observed, name="Your network", line={"color": GREY, "width": 3, "dash": "dash"}),
    ]
    shares = 10.0 ** np.arange(0, np.log10(floor), -1)
    return figure(
        traces,
        height=300,
        dragmode=False,
        legend={"traceorder": "normal"},
        xaxis={"type": "log", "title": {"text": "Degree: the number of neighbours"}}
        | {"tickvals": [step * 10**power for power in range(7) for step in (1, 2, 5)]},
        yaxis={"type": "log", "range": [np.log10(floor), 0.1], "tickvals": shares}
        | {"tickformat": ".1~p", "title": {"text": "Nodes with at least that"}},
    )


def robustness_figure(scores: Scores, robustness: Robustness) -> go.Figure:
    """The winner's Bayes factor over each rival, a panel for each setting. Below 1, it trails."""
    sweeps, colours = robustness.sweeps, explanation_colours(scores)
    layout = grid_layout([_TITLES[sweep.setting] for sweep in sweeps], 3, 330)
    axis = FactorAxis.holding(
        [f for s in sweeps for fs in s.log_bayes_factors.values() for f in fs]
    )
    traces, shapes, labels = [], [], []
    for index, sweep in enumerate(sweeps):
        x, y = panel_axes(index)
        layout[f"xaxis{x[1:]}"] |= _setting_axis(sweep)
        layout[f"yaxis{y[1:]}"] |= axis.layout(reciprocals=True) | {"showticklabels": index == 0}
        layout[f"yaxis{y[1:]}"] |= {"zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 2}
        for rival, factors in sweep.log_bayes_factors.items():
            hover = [
                f"At {value:.3g}, over {short_name(rival)}: {factor_markup(factor)}"
                for value, factor in zip(sweep.values, factors, strict=True)
            ]
            traces.append(
                {"type": "scatter", "mode": "lines+markers", "xaxis": x, "yaxis": y}
                | {
                    "x": sweep.values,
                    "y": axis.position(factors),
                    "line": {"color": colours[rival]},
                }
                | {"name": f"over {short_name(rival)}", "legendgroup": rival}
                | {"showlegend": index == 0, "hoverinfo": "text", "hovertext": hover}
            )
        upright = {"xref": x, "yref": f"{y} domain"}
        line = {"type": "line", "line": {"color": GREY, "dash": "dash"}, "y0": 0, "y1": 1}
        shapes += [
            axis.slight_band(y, x),
            upright | line | {"x0": sweep.chosen, "x1": sweep.chosen},
        ]
        labels.append(
            upright
            | {"text": "yours", "x": np.log10(sweep.chosen), "y": 0, "showarrow": False}
            | {"yanchor": "bottom", "xanchor": "left"}
        )
    title = {"text": f"Factor for {short_name(robustness.winner)}", "font": {"size": 14}}
    layout["yaxis"] |= {"title": title, "automargin": True}
    # The legend can take several lines, so the margins must make room for it.
    layout["margin"]["autoexpand"] = True
    layout["height"] += 20 * (len(colours) // 3)
    return figure(traces, **layout, shapes=shapes, annotations=labels)


def _setting_axis(sweep: Sweep) -> dict[str, Any]:
    low, high = np.log10([sweep.values[0], sweep.values[-1]])
    ticks = sorted(
        {float(f"{10**v:.{1 if high - low > 1 else 2}g}") for v in np.linspace(low, high, 4)}
    )
    margin = 0.12 * (high - low) or 0.1
    return {
        "type": "log",
        "range": [low - margin, high + margin],
        "tickvals": ticks,
        "ticktext": [f"{tick:,.10g}" for tick in ticks],
        "tickangle": 0,
    }


def _colour(scores: Scores, fit: FitCheck) -> str:
    owner = next(row for row in scores.explanations if scores[fit.model] in row.models)
    return explanation_colours(scores)[owner.name]
