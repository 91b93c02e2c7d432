"""A cohort's wins, and its Bayes factors split by a column of the subjects' table."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.evidence import colours_by_name
from occam_core.charts.factor_axis import FactorAxis, factor_markup
from occam_core.charts.theme import GREY, GROUP_COLOURS, figure, model_colours, safe
from occam_core.checks.tally import Cohort, NetworkRow


def wins_figure(cohort: Cohort) -> go.Figure:
    wins, colours = cohort.wins, _colours(cohort)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(wins.values()),
        "y": list(map(safe, wins)),
        "text": list(wins.values()),
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [colours.get(name, GREY) for name in wins]},
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        height=max(360, 40 * len(wins)),
        margin={"r": 36},
        dragmode=False,
        xaxis={"title": {"text": "Networks won"}, "showticklabels": False, "showgrid": False},
        yaxis={"type": "category", "autorange": "reversed", "ticklabelstandoff": 6},
    )


def factors_figure(cohort: Cohort, reference: str, split_by: str | None = None) -> go.Figure:
    """A dot for each network and explanation; a triangle where the factor is only a bound."""
    names = [name for name in cohort.five_numbers() if name != reference]
    levels: dict[str, list[NetworkRow]] = {}
    for row in cohort.scored:
        value = row.subject.get(split_by) if split_by else "All networks"
        levels.setdefault("(missing)" if value is None else str(value), []).append(row)
    factors = [row.log_bayes_factor(name, reference) for row in cohort.scored for name in names]
    axis = FactorAxis.holding([factor for factor in factors if factor is not None])
    colours, band = _colours(cohort), 0.8 / len(levels)
    jitter = np.random.default_rng(0)
    traces = []
    for rank, (level, rows) in enumerate(sorted(levels.items())):
        dots: Any = [
            (row, name, factor)
            for name in names
            for row in rows
            if (factor := row.log_bayes_factor(name, reference)) is not None
        ]
        places = np.array([names.index(name) for _, name, _ in dots]) - 0.4 + band * (rank + 0.5)
        own = GROUP_COLOURS[rank % len(GROUP_COLOURS)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{safe(level)} ({len(rows):,})",
                "x": axis.position([factor for _, _, factor in dots]),
                "y": places + band * jitter.uniform(-0.25, 0.25, len(dots)),
                "marker": {
                    "size": 8,
                    "opacity": 0.8,
                    "color": own if split_by else [colours[name] for _, name, _ in dots],
                    "symbol": [_symbol(row, name, reference) for row, name, _ in dots],
                },
                "hoverinfo": "text",
                "hovertext": [
                    safe(row.name)
                    + f"<br>{safe(name)} over {safe(reference)}: "
                    + factor_markup(factor)
                    for row, name, factor in dots
                ],
            }
        )
    kind = "Bayes factor" if cohort.method == "evidence" else "Feature Bayes factor"
    title = f"← worse · {kind} · better →<br>against {safe(reference)}"
    return figure(
        traces,
        height=max(360, 70 * len(names)),
        showlegend=split_by is not None,
        legend={"title": {"text": safe(split_by or "")}},
        dragmode=False,
        xaxis={**axis.layout(), "title": {"text": title}, "zeroline": True, "zerolinecolor": GREY},
        yaxis={
            "tickvals": list(range(len(names))),
            "ticktext": list(map(safe, names)),
            "range": [len(names) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def _symbol(row: NetworkRow, name: str, reference: str) -> str:
    bounds = [(each := row.standing(n)) and each.kind == "lower_bound" for n in (name, reference)]
    return "triangle-right" if bounds[0] else "triangle-left" if bounds[1] else "circle"


def _colours(cohort: Cohort) -> dict[str, str]:
    return (model_colours if cohort.method == "compare" else colours_by_name)(cohort.explanations)
