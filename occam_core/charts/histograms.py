"""Overlaid histograms of several models, a panel for each feature, as one figure."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.grid import grid_layout, panel_axes
from occam_core.charts.theme import GREY, figure, model_colours, safe, translucent

_N_BINS = 48
# An axis leaves out this share of each model's draws at either end, so that one stray draw cannot
# squeeze the rest into a corner.
_TAIL = 0.002


@dataclass(frozen=True, eq=False)
class Panel:
    """One feature's histograms.

    Attributes
    ----------
    edges
        Equally spaced bin edges, which are also the extent of the axis.
    shares, ghosts
        For each model, the share of its draws in each bin. A ghost is drawn as a dotted outline.
    span
        A range to shade.
    observed
        A value to mark with a line.
    top
        The upper end of the vertical axis.
    """

    title: str
    edges: np.ndarray
    shares: Mapping[str, np.ndarray]
    top: float
    ghosts: Mapping[str, np.ndarray] = field(default_factory=dict)
    span: tuple[float, float] | None = None
    observed: float | None = None


def histogram_panel(
    title: str,
    samples: Mapping[str, np.ndarray],
    *,
    integer: bool = False,
    ghosts: Mapping[str, np.ndarray] | None = None,
    span: tuple[float, float] | None = None,
    observed: float | None = None,
    previous: Panel | None = None,
) -> Panel:
    """Bin each model's draws of one feature.

    The axes of `previous` are kept for as long as they still suit the draws, so that the eye can
    follow a change.
    """
    low, high = _extent(samples.values(), span, observed)
    edges = _edges(low, high, 1.0 if integer else _spacing(samples.values()))
    if previous is not None and _suits(previous.edges[0], previous.edges[-1], low, high):
        edges = previous.edges
    shares = _shares(samples, edges)
    peak = max((float(share.max()) for share in shares.values()), default=0.0) or 1.0
    top = 1.25 * peak
    if previous is not None and _suits(0, previous.top, 0, peak):
        top = previous.top
    return Panel(title, edges, shares, top, _shares(ghosts or {}, edges), span, observed)


def _extent(
    samples: Iterable[np.ndarray], span: tuple[float, float] | None, observed: float | None
) -> tuple[float, float]:
    """The interval that holds nearly all of every sample, the observed value and the range."""
    ends = [] if observed is None else [observed]
    for sample in samples:
        ordered, skip = np.sort(sample), int(_TAIL * len(sample))
        ends += [ordered[skip], ordered[-1 - skip]]
    low, high = float(min(ends, default=0)), float(max(ends, default=1))
    if span is None:
        return low, high
    # A range that is all but open at one end is followed only so far.
    reach = 2 * (high - low) or abs(high) or 1
    first = max(span[0], min(low, span[1]) - reach)
    last = min(span[1], max(high, span[0]) + reach)
    return min(low, first), max(high, last)


def _spacing(samples: Iterable[np.ndarray]) -> float | None:
    """The step, if all values are multiples of one, as mean degrees are of 2/n."""
    values = np.unique(np.concatenate([[0], *samples]).round(12))
    if len(values) < 3 or len(values) > 10 * _N_BINS:
        return None
    step = float(np.diff(values).min())
    return step if np.abs(values / step - np.rint(values / step)).max() < 0.01 else None


def _suits(start: float, stop: float, low: float, high: float) -> bool:
    return start <= low and high <= stop and high - low >= (stop - start) / 4


def _edges(low: float, high: float, step: float | None) -> np.ndarray:
    margin = 0.08 * (high - low) or max(0.1 * abs(low), 0.01)
    start, stop = max(low - margin, 0) if low >= 0 else low - margin, high + margin
    if step is None:
        return np.linspace(start, stop, _N_BINS + 1)
    # Bins that hold unequal numbers of possible values would draw a comb.
    first, last = math.floor(start / step), math.ceil(stop / step)
    width = math.ceil((last - first + 1) / _N_BINS)
    return step * (
        first - 0.5 + float(width) * np.arange(math.ceil((last - first + 1) / width) + 1)
    )


def _shares(samples: Mapping[str, np.ndarray], edges: np.ndarray) -> dict[str, np.ndarray]:
    return {name: np.histogram(sample, edges)[0] / len(sample) for name, sample in samples.items()}


def histograms(
    panels: Sequence[Panel],
    *,
    colours: Mapping[str, str] | None = None,
    columns: int = 2,
    row_height: int = 260,
    selectable: bool = False,
    observed_label: str = "your network",
) -> go.Figure:
    """Draw the panels on a grid. When `selectable`, dragging selects a horizontal range."""
    names = list(dict.fromkeys(name for panel in panels for name in panel.shares))
    colours = colours or model_colours(names)
    layout = grid_layout([panel.title for panel in panels], columns, row_height)
    traces: list[dict[str, Any]] = []
    shapes, labels = [], []
    for index, panel in enumerate(panels):
        x, y = panel_axes(index)
        layout[f"xaxis{x[1:]}"].update(range=[panel.edges[0], panel.edges[-1]])
        layout[f"yaxis{y[1:]}"].update(range=[0, panel.top], tickformat=".0%", nticks=4)
        for name, share in panel.ghosts.items():
            line = {"color": translucent(colours[name], 0.7), "width": 1.5, "dash": "dot"}
            traces.append(_steps(panel, share, name, index, line, hoverinfo="skip"))
        for name, share in panel.shares.items():
            traces.append(
                _steps(
                    panel,
                    share,
                    name,
                    index,
                    {"color": colours[name], "width": 2},
                    fill="tozeroy",
                    fillcolor=translucent(colours[name], 0.22),
                    showlegend=index == 0,
                    hovertemplate="%{y:.1%} of draws near %{x:.3~r}",
                )
            )
        upright = {"xref": x, "yref": f"{y} domain", "y0": 0, "y1": 1}
        if panel.span is not None:
            low, high = np.clip(panel.span, panel.edges[0], panel.edges[-1]).tolist()
            shapes.append(upright | range_style() | {"x0": low, "x1": high})
        if panel.observed is not None:
            at = panel.observed
            line = {"color": GREY, "width": 2.5, "dash": "dash"}
            shapes.append(upright | {"type": "line", "x0": at, "x1": at, "line": line})
            side = "right" if at > panel.edges[len(panel.edges) // 2] else "left"
            labels.append(
                {"text": safe(observed_label), "x": at, "xref": x, "y": 1, "yref": f"{y} domain"}
                | {"xanchor": side, "yanchor": "top", "showarrow": False, "borderpad": 4}
            )
    if selectable:
        layout.update(dragmode="select", selectdirection="h")
    return figure(traces, **layout, shapes=shapes, annotations=labels)


def range_style() -> dict[str, Any]:
    """How a range is shaded."""
    outline = {"color": translucent(GREY, 0.8), "width": 1}
    return {"type": "rect", "layer": "below", "fillcolor": translucent(GREY, 0.16), "line": outline}


def _steps(
    panel: Panel, share: np.ndarray, name: str, index: int, line: dict[str, Any], **style: Any
) -> dict[str, Any]:
    # Only the occupied stretch is drawn, so that models do not overprint along the axis.
    width = float(panel.edges[1] - panel.edges[0])
    occupied = np.flatnonzero(share)
    first, last = (occupied[0], occupied[-1]) if len(occupied) else (0, -1)
    x, y = panel_axes(index)
    return {
        "type": "scatter",
        "mode": "lines",
        "name": safe(name),
        "legendgroup": safe(name),
        "showlegend": False,
        "xaxis": x,
        "yaxis": y,
        "x0": float(panel.edges[first]) - width / 2,
        "dx": width,
        "y": [0, *share[first : last + 1].round(5).tolist(), 0],
        "line": line | {"shape": "hvh"},
    } | style
