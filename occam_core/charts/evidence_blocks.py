"""Pictures of a block model: its probabilities, and the evidence for each number of blocks."""

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.evidence import short_name
from occam_core.charts.factor_axis import FactorAxis, factor_markup
from occam_core.charts.matrix import block_tick, density_heatmap
from occam_core.charts.theme import ORANGE, figure
from occam_core.evidence.posterior import BlockProbabilities
from occam_core.evidence.result import ModelScore

_MOST_WRITTEN = 5
_MOST_NAMED = 14
_MOST_HOVERED = 100


def probability_figure(chances: BlockProbabilities) -> go.Figure:
    """The chance of a tie between each two blocks, with its interval written in or on hover."""
    possible = ~np.isnan(chances.mean)
    rows = np.flatnonzero(np.triu(possible).any(axis=1))
    columns = np.flatnonzero(np.triu(possible).any(axis=0))
    if np.intersect1d(rows, columns).size:
        rows = columns = np.arange(len(possible))
    # Otherwise the network is two-mode, and each side has an axis.
    mean, low, high = (
        part[np.ix_(rows, columns)] for part in (chances.mean, chances.low, chances.high)
    )
    size = max(len(rows), len(columns))
    heatmap = density_heatmap(
        np.nan_to_num(mean), "" if size <= _MOST_WRITTEN else "Chance of a tie"
    )
    names = [short_name(name, 16) for name in chances.names]
    cells = [] if size > _MOST_HOVERED else list(zip(*np.nonzero(~np.isnan(mean)), strict=True))
    texts, annotations = np.full(mean.shape, "", object), []
    for k, m in cells:
        interval = f"{_percent(low[k, m])} to {_percent(high[k, m])}%"
        texts[k, m] = (
            f"{names[rows[k]]} and {names[columns[m]]}: {_percent(mean[k, m])}% ({interval})"
        )
        if size <= _MOST_WRITTEN:
            text = (
                f"<b>{_percent(mean[k, m])}%</b><br><span style='font-size:11px'>{interval}</span>"
            )
            annotations.append({"x": m, "y": k, "text": text, "showarrow": False})
    if cells:
        heatmap |= {"hoverinfo": "text", "hovertext": texts}
    if size <= _MOST_WRITTEN:
        heatmap |= {"opacity": 0.6, "xgap": 2, "ygap": 2}

    def axis(blocks: np.ndarray) -> dict[str, object]:
        places = np.arange(0, len(blocks), -(-len(blocks) // _MOST_NAMED))
        ticks = {
            "tickvals": places,
            "ticktext": [block_tick(chances.names, k) for k in blocks[places]],
        }
        return ticks | {"tickfont": {"size": 12}, "showgrid": False, "constrain": "domain"}

    return figure(
        [heatmap],
        height=470,
        margin={"t": 30 if size <= _MOST_WRITTEN else 60},
        annotations=annotations,
        xaxis=axis(columns),
        yaxis=axis(rows) | {"autorange": "reversed", "scaleanchor": "x", "constraintoward": "top"},
    )


def block_count_figure(model: ModelScore) -> go.Figure:
    """The evidence for each number of blocks that was tried, beside the best. Bounds are hollow."""
    counts, values = np.array(model.evidence_by_blocks).T
    factors = values - values.max()
    axis = FactorAxis.holding(factors)
    best = counts[values.argmax()]
    hover = [
        f"{best:.0f} blocks over {count:.0f}: {factor_markup(-factor)}" if factor else "The best"
        for count, factor in zip(counts, factors, strict=True)
    ]
    trace = {"type": "scatter", "mode": "lines+markers", "x": counts, "y": axis.position(factors)}
    trace |= {"hoverinfo": "text", "hovertext": hover, "line": {"color": ORANGE}}
    symbols = ["circle" if count in model.summed_counts else "circle-open" for count in counts]
    trace["marker"] = {"size": np.where(factors == 0, 14, 9), "symbol": symbols}
    step = {"dtick": 1} if np.ptp(counts) < 14 else {}
    return figure(
        [trace],
        height=280,
        dragmode=False,
        shapes=[axis.slight_band("y", "x")],
        xaxis={"title": {"text": "Number of blocks"}, **step},
        yaxis=axis.layout(reciprocals=True)
        | {"range": [axis.low, -0.08 * axis.low], "title": {"text": "Relative to the best"}},
    )


def _percent(share: float) -> str:
    return f"{float(f'{100 * share:.2g}'):g}" if share > 1e-6 else "0"
