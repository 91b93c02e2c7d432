"""The explanations side by side: their Bayes factors, their fit and flexibility, their shuffles."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts import theme
from occam_core.charts.factor_axis import FactorAxis, factor_markup
from occam_core.charts.theme import GREY, figure, safe, translucent
from occam_core.evidence.explain import TOPICS
from occam_core.evidence.result import Explanation, ModelScore, Scores

# Each takes the colour of the generative model that says the same thing.
_TOPIC_COLOURS = {"none": theme.BLUE, "degrees": theme.GREEN, "inferred": theme.ORANGE}
_GROUPING_COLOURS = (theme.PINK, theme.SKY, theme.OLIVE, theme.PURPLE, theme.RED, theme.ROSE)
_ROW_HEIGHT = 50
_FEWEST_ROWS = 6
_BAR = {"type": "bar", "orientation": "h", "width": 0.34}


def factor_figure(scores: Scores, reference: str | None = None) -> go.Figure:
    """A bar for each explanation, best first, under a line that says which way its factor points.

    `reference` names the explanation that all are compared with; by default, no structure.
    """
    base, rows = reference_row(scores, reference), scores.explanations
    factors = np.array([row.log_evidence - base.log_evidence for row in rows])
    errors = np.array([2 * math.hypot(row.error, base.error) * (row is not base) for row in rows])
    # Independent edges is usually so far behind that it would take most of the axis.
    is_scaled = (factors > 0) | [row.topic != "pairs" or len(rows) < 3 for row in rows]
    axis = FactorAxis.holding(factors[is_scaled])
    if not is_scaled.all():
        axis = replace(axis, low=1.25 * axis.low)
    ends, places = axis.position(factors), np.arange(len(rows))
    colours = list(explanation_colours(scores).values())
    lines = [_comparison(row, base) for row in rows]
    bars = _BAR | {
        "x": ends,
        "y": places,
        "marker": {"color": colours},
        "error_x": {
            "array": axis.position(factors + errors) - ends,
            "arrayminus": ends - axis.position(factors - errors),
            "width": 0,
            "color": GREY,
        },
        "hoverinfo": "text",
        "hovertext": [safe(row.question) for row in rows],
    }
    tick = {"symbol": "line-ns", "size": 17, "line": {"width": 3, "color": colours}}
    beyond = places[ends <= axis.low]
    return _rows_figure(
        [bars, _marks(0 * ends, places, tick), _off_scale(axis.low, beyond, "left")],
        lines,
        axis.layout(),
        f"← worse · Bayes factor, compared with {short_name(base.name)} · better →",
        shapes=[axis.slight_band("x", "y")],
    )


def razor_figure(scores: Scores, *, every_model: bool = False) -> go.Figure:
    """What each model gains in fit, what it pays for flexibility, and what is left.

    All three are differences from the simplest model. By default an explanation shows its best.
    """
    base, palette = reference_row(scores, None).models[0], explanation_colours(scores)
    rows: list[tuple[ModelScore, str, str]] = [
        (model, model.label if every_model else row.name, palette[row.name])
        for row in scores.explanations
        for model in row.models[: None if every_model else 1]
    ]
    gains = np.array([model.fit - base.fit for model, _, _ in rows])
    nets = np.array([model.log_evidence - base.log_evidence for model, _, _ in rows])
    is_scaled = [model.family != "ie" or len(rows) < 3 for model, _, _ in rows]
    values = np.concatenate([gains[is_scaled], nets[is_scaled], [0]])
    margin = max(0.08 * np.ptp(values), 1)
    low, high = values.min() - margin, values.max() + margin
    places = np.arange(len(rows))
    lines = [
        f"<b>{short_name(name, 48)}</b>"
        + (
            " (the reference)"
            if model is base
            else f": fit {_signed(gain)}, flexibility {_signed(net - gain)}, net {_signed(net)}"
        )
        for (model, name, _), gain, net in zip(rows, gains, nets, strict=True)
    ]
    gains, nets = np.clip(gains, low, high), np.clip(nets, low, high)
    thin = _BAR | {"width": 0.19, "hoverinfo": "skip", "showlegend": True}
    hatched = {
        "color": translucent(GREY, 0.25),
        "pattern": {"shape": "/", "fgcolor": GREY, "size": 6},
    }
    net = {"symbol": "diamond", "size": 15, "color": [colour for _, _, colour in rows]}
    traces = [
        thin | {"name": "Gain in fit", "x": gains, "y": places - 0.06, "marker": {"color": GREY}},
        thin
        | {"name": "Cost of flexibility", "base": gains, "x": nets - gains, "y": places + 0.15}
        | {"marker": hatched},
        _marks(nets, places + 0.15, net) | {"name": "Net evidence", "showlegend": True},
        _off_scale(high, places[gains >= high] - 0.06, "right"),
    ]
    return _rows_figure(
        traces,
        lines,
        {"range": [low, high], "fixedrange": True, "zeroline": True, "zerolinecolor": GREY},
        f"Log evidence in nats, compared with {short_name(base.label)}",
        barmode="overlay",
        legend={"itemclick": False, "itemdoubleclick": False},
    )


def shuffle_figure(scores: Scores) -> go.Figure:
    """Each grouping against the best model without groups, beside its own shuffled labels."""
    rows = scores.groupings
    real = [row.log_bayes_factor for row in rows]
    shuffled = np.concatenate([row.shuffled for row in rows])
    axis = FactorAxis.holding([*real, *(np.quantile(shuffled, [0, 1]) if len(shuffled) else ())])
    owners = np.repeat(np.arange(len(rows)), [len(row.shuffled) for row in rows])
    jitter = np.random.default_rng(0).uniform(-0.1, 0.2, len(owners))
    palette = explanation_colours(scores)
    colours = {row.groups: palette[row.name] for row in scores.explanations}
    own = {"symbol": "diamond", "size": 17, "color": [colours[row.groups] for row in rows]}
    traces = [
        _marks(
            axis.position(shuffled), owners + jitter, {"color": translucent(GREY, 0.6), "size": 7}
        )
        | {"name": "Labels shuffled", "showlegend": True},
        _marks(axis.position(real), np.arange(len(rows)) + 0.05, own)
        | {"name": "Real labels", "showlegend": True},
    ]
    lines = [
        _favours(f"<b>{short_name(row.groups)}</b>", "no groups", row.log_bayes_factor)
        for row in rows
    ]
    title = "← worse · Bayes factor, compared with the best model without groups · better →"
    height = 60 * len(rows) + 120
    return _rows_figure(
        traces, lines, axis.layout(), title, shapes=[axis.slight_band("x", "y")], height=height
    )


def explanation_colours(scores: Scores) -> dict[str, str]:
    """A colour for each explanation, best first, that does not depend on the ranking."""
    return colours_by_name([row.name for row in scores.explanations])


def colours_by_name(names: list[str]) -> dict[str, str]:
    """The same, from the explanations' names."""
    fixed = {name: _TOPIC_COLOURS.get(topic, GREY) for topic, (name, _) in TOPICS.items()}
    own = dict(zip(sorted(set(names) - set(fixed)), cycle(_GROUPING_COLOURS)))
    return {name: own.get(name) or fixed[name] for name in names}


def reference_row(scores: Scores, name: str | None) -> Explanation:
    """The explanation of this name; failing that, no structure; failing that, the last."""
    named = [row for row in scores.explanations if row.name == name]
    plain = [row for row in scores.explanations if row.topic == "none"]
    return [*named, *plain, scores.explanations[-1]][0]


def short_name(name: str, longest: int = 32) -> str:
    """A name, cut to fit a line and made safe."""
    return safe(name if len(name) <= longest else name[: longest - 1] + "…")


def _rows_figure(
    traces: Sequence[dict[str, Any]],
    lines: Sequence[str],
    axis: dict[str, Any],
    title: str,
    **layout: Any,
) -> go.Figure:
    """Rows with a line of text above each, where a long name has the whole width."""
    position = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    return figure(
        [{"showlegend": False} | trace for trace in traces],
        margin={"l": 8, "r": 18, "t": 4, "b": 56},
        dragmode=False,
        annotations=[position | {"text": text, "y": row - 0.17} for row, text in enumerate(lines)],
        xaxis=axis | {"title": {"text": title, "font": {"size": 14}}},
        yaxis={"visible": False, "range": [len(lines) - 0.6, -0.75], "fixedrange": True},
        **{"height": _ROW_HEIGHT * max(len(lines), _FEWEST_ROWS) + 66} | layout,
    )


def _marks(x: np.ndarray, y: np.ndarray, marker: dict[str, Any]) -> dict[str, Any]:
    style = {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "cliponaxis": False}
    return style | {"x": x, "y": y, "marker": marker}


def _off_scale(end: float, places: np.ndarray, direction: str) -> dict[str, Any]:
    arrow = {"symbol": f"triangle-{direction}", "size": 22, "color": GREY}
    return _marks(np.full(len(places), end), places, arrow)


def _comparison(row: Explanation, base: Explanation) -> str:
    own = f"<b>{short_name(row.name)}</b>"
    if row is base:
        return f"{own} (the reference)"
    ahead, behind = sorted([row, base], key=lambda each: -each.log_evidence)
    bounds = (ahead.kind == "lower_bound", behind.kind == "lower_bound")
    sign = {(True, False): "≥ ", (False, True): "≤ ", (True, True): "≈ "}.get(bounds, "")
    return _favours(own, short_name(base.name), row.log_evidence - base.log_evidence, sign)


def _favours(own: str, other: str, log_factor: float, sign: str = "") -> str:
    first, second = (own, other) if log_factor >= 0 else (other, own)
    return f"{first} over {second}: {sign}{factor_markup(abs(log_factor))}"


def _signed(nats: float) -> str:
    return f"{nats:+,.{1 if abs(nats) < 100 else 0}f}".replace("-", "−")
