"""What each prior expects of each feature, against the ranges."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.grid import grid_layout, panel_axes
from occam_core.charts.histograms import Panel, histogram_panel, range_style
from occam_core.charts.theme import GREY, figure, safe, translucent
from occam_core.elicit.bands import Band
from occam_core.elicit.drivers import Driver
from occam_core.elicit.weigh import RangeEvidence
from occam_core.features.nodes import NODE_VALUES
from occam_core.features.table import FEATURES
from occam_core.predictive.draws import Draws

_MOST_POINTS = 600
_SYMBOLS = ("circle", "diamond", "triangle-up", "square", "cross")


def columns_for(n_features: int) -> int:
    """How many panels go side by side, so that few rows are needed and none is left bare."""
    return n_features if n_features <= 3 else 2 if n_features == 4 else 3


def feature_panels(
    result: RangeEvidence,
    *,
    ghosts: Mapping[str, Draws] | None = None,
    observed: Mapping[str, float] | None = None,
    previous: Mapping[str, Panel] | None = None,
) -> dict[str, Panel]:
    """A panel of histograms for each feature, on the axes of `previous` where they still suit."""
    spans = {item.feature: (item.low, item.high) for item in result.ranges}
    return {
        feature: histogram_panel(
            FEATURES[feature].label,
            {name: draws.features[feature] for name, draws in result.draws.items()},
            integer=FEATURES[feature].integer,
            ghosts={name: draws.features[feature] for name, draws in (ghosts or {}).items()},
            span=spans.get(feature),
            observed=(observed or {}).get(feature),
            previous=(previous or {}).get(feature),
        )
        for feature in next(iter(result.draws.values())).features
    }


def pair_figure(result: RangeEvidence, x: str, y: str, colours: Mapping[str, str]) -> go.Figure:
    """Draws on two features at once, with the two ranges as a box."""
    spans = {item.feature: (item.low, item.high) for item in result.ranges}
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": safe(name),
            "x": draws.features[x][:_MOST_POINTS].astype(np.float32),
            "y": draws.features[y][:_MOST_POINTS].astype(np.float32),
            "marker": {"color": colours[name], "size": 5, "opacity": 0.55, "symbol": symbol},
            "hovertemplate": "%{x:.3~r}, %{y:.3~r}",
        }
        for symbol, (name, draws) in zip(cycle(_SYMBOLS), result.draws.items())
    ]
    box = range_style() | {"layer": "above", "line": {"color": GREY, "width": 2}}
    for axis, feature in [("x", x), ("y", y)]:
        low, high = spans.get(feature, (0, 1))
        reference = axis if feature in spans else f"{axis} domain"
        box |= {f"{axis}0": low, f"{axis}1": high, f"{axis}ref": reference}
    return figure(
        traces,
        height=440,
        showlegend=True,
        legend={"itemsizing": "constant"},
        xaxis={"title": {"text": FEATURES[x].label}},
        yaxis={"title": {"text": FEATURES[y].label}},
        shapes=[box] if spans.keys() & {x, y} else [],
    )


def band_figure(bands: Mapping[str, Mapping[str, Band]], colours: Mapping[str, str]) -> go.Figure:
    """For each node-level value, each prior's typical curve within its band."""
    layout = grid_layout(["Nodes, from the lowest to the highest"] * len(bands), 2, 360)
    layout["margin"]["l"] = 64
    traces = []
    for index, (value, by_model) in enumerate(bands.items()):
        x, y = panel_axes(index)
        layout[f"xaxis{x[1:]}"].update(tickformat=".0%", domain=[0.55 * index, 0.55 * index + 0.45])
        title = {"text": NODE_VALUES[value].label, "standoff": 6}
        layout[f"yaxis{y[1:]}"].update(title=title, rangemode="tozero")
        for name, band in by_model.items():
            shared = {"type": "scatter", "mode": "lines", "xaxis": x, "yaxis": y}
            shared |= {"name": safe(name), "legendgroup": safe(name)}
            outline = {
                "x": np.concatenate([band.ranks, band.ranks[::-1]]),
                "y": np.concatenate([band.low, band.high[::-1]]),
                "fill": "toself",
                "fillcolor": translucent(colours[name], 0.16),
                "line": {"width": 0},
                "hoverinfo": "skip",
                "showlegend": False,
            }
            curve = {
                "x": band.ranks,
                "y": band.middle,
                "line": {"color": colours[name], "width": 2.5},
                "hovertemplate": "%{x:.0%} of nodes have at most %{y:.3~r}",
                "showlegend": index == 0,
            }
            traces += [shared | outline, shared | curve]
    return figure(traces, **layout)


def driver_figure(found: Sequence[Driver], colour: str) -> go.Figure:
    """A cell for each parameter and feature: how much it matters, and in which direction."""
    rows = list(dict.fromkeys(driver.label for driver in found))
    columns = list(dict.fromkeys(FEATURES[driver.feature].label for driver in found))
    shape = (len(rows), len(columns))
    cells = {
        "type": "heatmap",
        "x": columns,
        "y": rows,
        "z": np.reshape([driver.share for driver in found], shape),
        "text": np.reshape([_driver_text(driver) for driver in found], shape).tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 15, "color": "#222"},
        "colorscale": [[0, "#F4F4F2"], [1, colour]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 4,
        "ygap": 4,
    }
    return figure(
        [cells],
        height=60 + 56 * len(rows),
        xaxis={"side": "top", "showgrid": False, "fixedrange": True},
        yaxis={"autorange": "reversed", "showgrid": False, "fixedrange": True},
    )


def _driver_text(driver: Driver) -> str:
    if driver.share < max(2 * driver.error, 0.01):
        return "next to none"
    # Where the trend accounts for little of the share, the feature rises and then falls.
    is_steady = driver.trend**2 > driver.share / 2
    direction = ("raises it" if driver.trend > 0 else "lowers it") if is_steady else "up and down"
    return f"{driver.share:.0%} ± {max(100 * driver.error, 0.1):.1f}<br>{direction}"
