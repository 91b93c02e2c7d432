"""A study's plots, from its rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.grid import grid_layout, panel_axes
from occam_core.charts.theme import GREY, GROUP_COLOURS, figure, model_colours
from occam_core.studies.result import Plot, Reproduction

Row = dict[str, Any]
_N_BINS = 40


def study_figure(study: Reproduction, plot: Plot) -> go.Figure:
    panels = _split(study.rows, plot.panel)
    titles = [f"{plot.x} ({plot.panel.lower()}: {key})" if plot.panel else plot.x for key in panels]
    layout = grid_layout(titles, columns=4, row_height=340)
    layout["margin"] |= {"l": 64, "r": 90 if plot.kind == "heatmap" else 12}
    layout["yaxis"]["title"] = {"text": plot.y or "Count"}
    layout["legend"]["title"] = {"text": plot.colour}
    layout["showlegend"] = bool(plot.colour)
    bins = np.histogram_bin_edges([row[plot.x] for row in study.rows], _N_BINS)
    traces = []
    for index, rows in enumerate(panels.values()):
        x, y = panel_axes(index)
        drawn = [_heatmap(rows, plot)] if plot.kind == "heatmap" else _series(rows, plot, bins)
        traces += [{"xaxis": x, "yaxis": y, "showlegend": index == 0, **trace} for trace in drawn]
    scale = {"colorscale": "Viridis", "cmin": 0, "cmax": 1}
    bar = {"title": {"text": plot.colour, "side": "right"}, "tickformat": ".0%", "thickness": 14}
    return figure(traces, **layout, barmode="overlay", coloraxis={**scale, "colorbar": bar})


def _split(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(str(row.get(column, "")), []).append(row)
    return groups


def _heatmap(rows: list[Row], plot: Plot) -> dict[str, Any]:
    x, y, z = ([row[column] for row in rows] for column in (plot.x, plot.y, plot.colour))
    hover = f"{plot.x} = %{{x}}, {plot.y} = %{{y}}: %{{z:.0%}}<extra></extra>"
    trace = {"type": "heatmap", "coloraxis": "coloraxis", "showlegend": False}
    return {**trace, "x": x, "y": y, "z": z, "hovertemplate": hover}


def _series(rows: list[Row], plot: Plot, bins: np.ndarray) -> Iterator[dict[str, Any]]:
    groups = _split(rows, plot.colour)
    colours = dict(zip(groups, GROUP_COLOURS, strict=False))
    if plot.colour in ("Model", "Truth"):
        colours = model_colours(groups) | {"IE": GREY}
    for name, members in groups.items():
        style = {"name": name, "legendgroup": name, "marker": {"color": colours[name]}}
        x = [row[plot.x] for row in members]
        if plot.kind == "lines":
            y = [row[plot.y] for row in members]
            yield {
                "type": "scatter",
                "mode": "lines",
                "line": {"width": 3},
                "x": x,
                "y": y,
                **style,
            }
        else:
            bars = {"x": (bins[1:] + bins[:-1]) / 2, "y": np.histogram(x, bins)[0]}
            yield {"type": "bar", "opacity": 0.8, "width": bins[1] - bins[0], **bars, **style}
