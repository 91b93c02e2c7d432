"""Colours and layout that every figure shares."""

import html
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's palette for colour blindness, without its yellow and black, which vanish on a
# white or a dark page; then three of Paul Tol's.
BLUE, ORANGE, GREEN, PINK = "#1F83C4", "#E69F00", "#009E73", "#CC79A7"
RED, SKY, OLIVE, PURPLE, ROSE = "#D55E00", "#56B4E9", "#999933", "#AA4499", "#CC6677"
GREY = "#8A8F98"
GROUP_COLOURS = (BLUE, ORANGE, GREEN, PINK, RED, SKY, OLIVE, PURPLE, ROSE, GREY)

# A generative model shares its colour with the evidence families that say the same thing.
_MODEL_COLOURS = {
    **dict.fromkeys(["ER", "er"], BLUE),
    **dict.fromkeys(["SBM", "sbm"], ORANGE),
    **dict.fromkeys(["BA", "rdpg"], GREEN),
    **dict.fromkeys(["DCSBM", "dc_sbm"], RED),
    **dict.fromkeys(["WS", "rank1_sbm"], PINK),
    **dict.fromkeys(["HK", "rank2_sbm"], SKY),
    **dict.fromkeys(["RGG", "planted"], OLIVE),
    **dict.fromkeys(["Graphon", "pooled_sbm"], PURPLE),
    "ie": GREY,
}
_SPARE_COLOURS = (ROSE, PURPLE, SKY, OLIVE, PINK, RED, GREY, GREEN, ORANGE, BLUE)

_AXIS = {"automargin": True, "zeroline": False, "gridcolor": "rgba(128,128,128,0.2)"}
_LAYOUT = {
    "font": {"family": "Source Sans, Helvetica, Arial, sans-serif", "size": 15},
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "colorway": GROUP_COLOURS,
    "margin": {"l": 10, "r": 10, "t": 36, "b": 10},
    "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
_TEMPLATE = go.layout.Template(layout=_LAYOUT)


def model_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each model or family: fixed for the standard ones, by name for the others."""
    names = list(names)
    colours = {name: _MODEL_COLOURS[name] for name in names if name in _MODEL_COLOURS}
    for name in names:
        if name not in colours:
            free = [c for c in _SPARE_COLOURS if c not in colours.values()] or _SPARE_COLOURS
            colours[name] = free[zlib.crc32(name.encode()) % min(len(free), 4)]
    return {name: colours[name] for name in names}


def translucent(colour: str, opacity: float) -> str:
    """A `#rrggbb` colour as a fill."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def safe(text: object) -> str:
    """Users' text for a label or hover: neither markup nor a `%{…}` placeholder stays live."""
    return html.escape(str(text), quote=False).replace("%", "&#37;")


def figure(traces: Iterable[Mapping[str, Any]], **layout: Any) -> go.Figure:
    """A figure in the house style, from plain dicts. Whoever shows it sets the text colour."""
    return go.Figure(
        {"data": list(traces), "layout": {"height": 360, "template": _TEMPLATE, **layout}}
    )
