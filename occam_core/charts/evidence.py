"""The Bayes factors between explanations."""

import math
from typing import Any

import plotly.graph_objects as go

from occam_core.charts.factor_axis import FactorAxis, factor_markup
from occam_core.charts.theme import BLUE, GREEN, GREY, ORANGE, PINK, figure, safe, translucent
from occam_core.evidence.result import Explanation, Scores
from occam_core.evidence.verdict import SCALE

TOPIC_COLOURS = {
    "none": BLUE,
    "degrees": GREEN,
    "grouping": PINK,
    "inferred": ORANGE,
    "pairs": GREY,
}
_ROW_HEIGHT = 50
_LONGEST_NAME = 28


def factor_figure(scores: Scores, reference: str | None = None) -> go.Figure:
    """A bar for each explanation, best first, under a line that says which way its factor points.

    `reference` names the explanation that all are compared with; by default, no structure.
    """
    base = reference_row(scores, reference)
    rows = scores.explanations
    factors = [row.log_evidence - base.log_evidence for row in rows]
    axis = FactorAxis.holding(factors)
    ends, places = axis.position(factors), list(range(len(rows)))
    errors = [0 if row is base else 2 * math.hypot(row.error, base.error) for row in rows]
    colours = [TOPIC_COLOURS[row.topic] for row in rows]
    lines = [_comparison(row, base) for row in rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": ends,
        "y": places,
        "width": 0.34,
        "marker": {"color": colours},
        "error_x": {
            "array": axis.position([f + e for f, e in zip(factors, errors, strict=True)]) - ends,
            "arrayminus": ends
            - axis.position([f - e for f, e in zip(factors, errors, strict=True)]),
            "width": 0,
            "color": GREY,
        },
        "hoverinfo": "text",
        "hovertext": [
            f"{safe(row.question)}<br>{line}" for row, line in zip(rows, lines, strict=True)
        ],
    }
    starts = {
        "type": "scatter",
        "mode": "markers",
        "x": [0] * len(rows),
        "y": places,
        "marker": {"symbol": "line-ns", "size": 18, "line": {"width": 3, "color": colours}},
        "hoverinfo": "skip",
    }
    name = short_name(base.name)
    return figure(
        [bars, starts],
        height=_ROW_HEIGHT * max(len(rows), 6) + 70,
        margin={"l": 4, "r": 18, "t": 4, "b": 60},
        showlegend=False,
        dragmode=False,
        annotations=[row_caption(line, place) for place, line in enumerate(lines)],
        shapes=[weak_band(axis, "x")],
        xaxis=axis.layout()
        | {"title": {"text": f"← worse · Bayes factor against {name} · better →"}},
        yaxis={"visible": False, "range": [len(rows) - 0.6, -0.75], "fixedrange": True},
    )


def reference_row(scores: Scores, name: str | None) -> Explanation:
    """The explanation of this name; failing that, no structure; failing that, the last."""
    named = [row for row in scores.explanations if row.name == name]
    plain = [row for row in scores.explanations if row.topic == "none"]
    return [*named, *plain, scores.explanations[-1]][0]


def row_caption(text: str, place: int) -> dict[str, Any]:
    """A line of text above a row's bar, where no width of chart can clip it to a stub."""
    position = {"xref": "paper", "x": 0, "xanchor": "left", "y": place, "yanchor": "bottom"}
    return position | {"text": text, "showarrow": False, "yshift": 8, "align": "left"}


def weak_band(axis: FactorAxis, along: str) -> dict[str, Any]:
    """A grey band over the factors that are too near 1 to mention."""
    edge = float(axis.position(math.log(SCALE[0][0])))
    across = "y" if along == "x" else "x"
    return {
        "type": "rect",
        f"{along}0": -edge,
        f"{along}1": edge,
        f"{across}ref": f"{across} domain",
        f"{across}0": 0,
        f"{across}1": 1,
        "fillcolor": translucent(GREY, 0.14),
        "line": {"width": 0},
        "layer": "below",
    }


def short_name(name: str, longest: int = _LONGEST_NAME) -> str:
    """A name, cut to fit a line and made safe."""
    return safe(name if len(name) <= longest else name[: longest - 1] + "…")


def _comparison(row: Explanation, base: Explanation) -> str:
    own, other = f"<b>{short_name(row.name)}</b>", short_name(base.name)
    if row is base:
        return f"{own} (the reference)"
    ahead, behind = sorted([row, base], key=lambda each: -each.log_evidence)
    first, second = (own, other) if ahead is row else (other, own)
    bounds = (ahead.kind == "lower_bound", behind.kind == "lower_bound")
    sign = {(True, False): "≥ ", (False, True): "≤ ", (True, True): "≈ "}.get(bounds, "")
    return f"{first} over {second}: {sign}{factor_markup(ahead.log_evidence - behind.log_evidence)}"
