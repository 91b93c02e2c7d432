"""The weights of a network's ties, and which of them a threshold keeps."""

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.theme import BLUE, GREY, figure
from occam_core.graph import Graph

_BINS = 40


def weight_histogram(graph: Graph, threshold: float) -> go.Figure:
    """Kept and dropped ties, stacked. Weights over several orders of size get a log scale."""
    weights = np.asarray(graph.observed.weights)
    is_log = len(weights) > 0 and weights.max() > 30 * np.median(weights)
    values = np.log10(weights) if is_log else weights
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if not is_log and high - low < _BINS and (values == np.round(values)).all():
        edges = np.arange(low - 0.5, high + 1)
    else:
        edges = np.linspace(low, max(high, low + abs(low) * 1e-6), _BINS + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    kept = weights >= threshold
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": centres.tolist(),
            "y": np.histogram(values[part], edges)[0].tolist(),
            "customdata": (10**centres if is_log else centres).tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{y:,} ties near %{customdata:.3g}<extra></extra>",
        }
        for name, part, colour in (("Kept", kept, BLUE), ("Dropped", ~kept, GREY))
    ]
    axis: dict[str, object] = {"title": {"text": "Weight (log scale)" if is_log else "Weight"}}
    if is_log:
        powers = range(int(np.floor(low)), int(np.ceil(high)) + 1, 1 + int(high - low) // 8)
        axis |= {"tickvals": list(powers), "ticktext": [f"{10.0**power:g}" for power in powers]}
    counts = {"title": {"text": "Ties"}}
    return figure(traces, height=250, barmode="stack", bargap=0.05, xaxis=axis, yaxis=counts)
