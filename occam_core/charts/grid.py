"""Several panels in one figure. Plotly's `make_subplots` takes twenty times as long."""

import math
from collections.abc import Sequence
from typing import Any

from occam_core.charts.theme import safe

_BELOW_A_PANEL = 62
_LEGEND = 34
_GUTTER = 0.06


def grid_layout(titles: Sequence[str], columns: int, row_height: int) -> dict[str, Any]:
    """A layout with one pair of fixed axes for each title, row by row, under a one-line legend."""
    columns = max(min(columns, len(titles)), 1)
    rows = max(math.ceil(len(titles) / columns), 1)
    plot_height = rows * row_height - _BELOW_A_PANEL
    width = (1 + _GUTTER) / columns
    layout: dict[str, Any] = {
        "height": rows * row_height + _LEGEND,
        "margin": {"l": 44, "r": 12, "t": _LEGEND, "b": _BELOW_A_PANEL, "autoexpand": False},
        "legend": {"orientation": "h", "x": 0, "y": 1 + 4 / plot_height, "yanchor": "bottom"},
        "showlegend": True,
        "dragmode": False,
    }
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        x, y = panel_axes(index)
        top = 1 - row * row_height / plot_height
        layout[f"xaxis{x[1:]}"] = {
            "domain": [column * width, min((column + 1) * width - _GUTTER, 1)],
            "anchor": y,
            "title": {"text": safe(title), "standoff": 6},
            "showgrid": False,
            "zeroline": False,
            "automargin": False,
        }
        layout[f"yaxis{y[1:]}"] = {
            "domain": [max(top - (row_height - _BELOW_A_PANEL) / plot_height, 0), top],
            "anchor": x,
            "automargin": False,
        }
    return layout


def panel_axes(index: int) -> tuple[str, str]:
    """Plotly's names for the axes of a panel: x and y, then x2 and y2."""
    suffix = str(index + 1) if index else ""
    return f"x{suffix}", f"y{suffix}"


def panel_index(axis: str) -> int:
    """The panel that an axis belongs to."""
    return int(axis[1:] or 1) - 1
