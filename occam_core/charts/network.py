"""A network drawn by block, and rows of small sample networks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.grid import panel_axes
from occam_core.charts.network_layout import node_positions
from occam_core.charts.theme import GROUP_COLOURS, figure, safe
from occam_core.graph import Graph

# A browser draws this many at once, and more would only paint over them.
_MOST_NODES = 3000
_MOST_EDGES = 4000
_MOST_IN_A_THUMBNAIL = 600
_MOST_IN_THE_LEGEND = 12
_MOST_NAMED = 20
_SYMBOLS = ("circle", "diamond", "triangle-up", "cross", "star")
_THUMBNAIL_HEIGHT = 190


def network_figure(
    graph: Graph,
    labels: np.ndarray | None = None,
    block_names: Sequence[str] | None = None,
    *,
    height: int = 420,
) -> go.Figure:
    """Nodes placed and coloured by block and sized by degree; a large network is sampled.

    Parameters
    ----------
    labels
        Each node's block, numbered from 0. None draws one block.
    block_names
        A name for each block, for the legend.
    """
    positions = node_positions(graph, labels)
    blocks = np.zeros(graph.n_nodes, int) if labels is None else np.asarray(labels)
    names = block_names or [f"Block {block + 1}" for block in range(blocks.max() + 1)]
    nodes = _sample(graph.n_nodes, _MOST_NODES)
    sizes, counts = _node_sizes(graph, len(nodes), height), np.bincount(blocks)
    traces = [_edge_trace(graph, positions, _MOST_EDGES)]
    for block in np.unique(blocks[nodes]):
        members = nodes[blocks[nodes] == block]
        trace = _node_trace(graph, positions, members, sizes, block_colour(block))
        if graph.sides is None:
            trace["marker"]["symbol"] = _SYMBOLS[block // len(GROUP_COLOURS) % len(_SYMBOLS)]
        where = "" if len(counts) == 1 else f"<br>{safe(names[block])}"
        trace |= {
            "name": f"{safe(names[block])} ({counts[block]:,})",
            "showlegend": 1 < len(counts) <= _MOST_IN_THE_LEGEND,
            "hoverinfo": "text",
            "hovertext": [
                f"{safe(graph.names[node])}<br>degree {degree:,}{where}"
                for node, degree in zip(members, graph.degrees[members], strict=True)
            ],
        }
        if graph.n_nodes <= _MOST_NAMED:
            text = [safe(graph.names[node]) for node in members]
            trace |= {"mode": "markers+text", "text": text, "textposition": "top center"}
        traces.append(trace)
    note = {"text": _sampling_note(graph), "x": 0, "y": 0, "yanchor": "top", "font": {"size": 12}}
    return figure(
        traces,
        height=height,
        margin={"l": 4, "r": 4, "t": 4, "b": 22},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        annotations=[note | {"xref": "paper", "yref": "paper", "showarrow": False}],
        xaxis={"visible": False},
        yaxis={"visible": False, "scaleanchor": "x"},
    )


def thumbnails(
    graphs: Sequence[Graph], titles: Sequence[str], colours: Sequence[str], columns: int = 3
) -> go.Figure:
    """Small networks side by side in one figure, each with a title and a colour."""
    columns = max(min(columns, len(graphs)), 1)
    rows = max(math.ceil(len(graphs) / columns), 1)
    traces, annotations = [], []
    axes: dict[str, Any] = {}
    for index, (graph, title, colour) in enumerate(zip(graphs, titles, colours, strict=True)):
        positions = node_positions(graph)
        nodes = _sample(graph.n_nodes, _MOST_IN_A_THUMBNAIL)
        sizes = _node_sizes(graph, len(nodes), _THUMBNAIL_HEIGHT)
        x, y = panel_axes(index)
        for trace in (
            _edge_trace(graph, positions, _MOST_IN_A_THUMBNAIL),
            _node_trace(graph, positions, nodes, sizes, colour),
        ):
            traces.append(trace | {"xaxis": x, "yaxis": y})
        row, column = divmod(index, columns)
        hidden = {"visible": False, "fixedrange": True}
        axes[f"xaxis{x[1:]}"] = hidden | {"domain": [column / columns, (column + 1) / columns]}
        axes[f"yaxis{y[1:]}"] = hidden | {
            "domain": [(rows - row - 1) / rows, (rows - row - 0.13) / rows],
            "scaleanchor": x,
        }
        place = {"x": 0.5, "y": 1, "xref": f"{x} domain", "yref": f"{y} domain"}
        annotations.append(place | {"text": safe(title), "yanchor": "bottom", "showarrow": False})
    return figure(
        traces,
        height=rows * _THUMBNAIL_HEIGHT,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        annotations=annotations,
        **axes,
    )


def block_colour(block: int) -> str:
    """A block's colour in every picture."""
    return GROUP_COLOURS[block % len(GROUP_COLOURS)]


def _sample(size: int, most: int) -> np.ndarray:
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def _sampling_note(graph: Graph) -> str:
    sampled = [
        f"{most:,} of {size:,} {what}"
        for what, size, most in (
            ("nodes", graph.n_nodes, _MOST_NODES),
            ("edges", graph.n_edges, _MOST_EDGES),
        )
        if size > most
    ]
    return f"Drawn: a random {' and '.join(sampled)}" if sampled else ""


def _node_sizes(graph: Graph, n_drawn: int, height: int) -> np.ndarray:
    typical = np.clip(height / (3.8 * math.sqrt(n_drawn)), 4, 16)
    relative = np.sqrt((graph.degrees + 1) / (graph.degrees.mean() + 1))
    return (typical * np.clip(relative, 0.65, 2.4)).astype(np.float32)


def _edge_trace(graph: Graph, positions: np.ndarray, most: int) -> dict[str, Any]:
    edges = graph.edges[_sample(graph.n_edges, most)]
    # One line with gaps draws far faster than a trace for each edge.
    path = np.full((len(edges), 3, 2), np.nan, np.float32)
    path[:, :2] = positions[edges]
    width = float(np.clip(14 / math.sqrt(len(edges) + 1), 0.2, 1.4))
    return {
        "type": "scatter",
        "mode": "lines",
        "x": path[..., 0].ravel(),
        "y": path[..., 1].ravel(),
        "line": {"color": "rgba(135, 135, 135, 0.55)", "width": width},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _node_trace(
    graph: Graph, positions: np.ndarray, nodes: np.ndarray, sizes: np.ndarray, colour: str
) -> dict[str, Any]:
    marker = {"color": colour, "size": sizes[nodes], "opacity": 0.9, "line": {"width": 0}}
    if graph.sides is not None:
        marker["symbol"] = graph.sides[nodes]  # Plotly's symbols 0 and 1: circles and squares.
    return {
        "type": "scatter",
        "mode": "markers",
        "x": positions[nodes, 0].astype(np.float32),
        "y": positions[nodes, 1].astype(np.float32),
        "marker": marker,
        "hoverinfo": "skip",
        "showlegend": False,
    }
