"""The adjacency matrix ordered by block: its ties, pooled if they are many, or its graphon."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from occam_core.charts.evidence import short_name
from occam_core.charts.network import block_colour
from occam_core.charts.theme import BLUE, GREY, ORANGE, figure, translucent
from occam_core.evidence.result import Blocks
from occam_core.graph import Graph
from occam_core.models.graphon import Graphon

MOST_CELLS = 260
_HEIGHT = 470
_MOST_NAMED = 36
_MOST_BLOCK_LINES = 150
_MOST_BLOCK_NAMES = 14


@dataclass(frozen=True, eq=False)
class _Side:
    """The nodes along one axis, in order, and the cell of each node (−1 if it is not there)."""

    nodes: np.ndarray
    cells: np.ndarray
    step: int

    @classmethod
    def of(cls, nodes: np.ndarray, n_nodes: int) -> "_Side":
        step = math.ceil(len(nodes) / MOST_CELLS)
        cells = np.full(n_nodes, -1)
        cells[nodes] = np.arange(len(nodes)) // step
        return cls(nodes, cells, step)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.cells[self.nodes])


def matrix_figure(graph: Graph, blocks: Blocks, graphon: Graphon | None = None) -> go.Figure:
    """Nodes by block, then by falling degree. Two-mode data is a rectangle, one side on each axis.

    Unobserved pairs have a colour of their own. Given the `graphon` of these blocks, its
    probabilities are drawn in place of the ties.
    """
    n_hidden = np.bincount(graph.unobserved.ravel(), minlength=graph.n_nodes)
    order = np.lexsort((n_hidden, -graph.degrees, blocks.labels))
    sides = [order] * 2 if graph.sides is None else [order[graph.sides[order] == s] for s in (0, 1)]
    rows, columns = (_Side.of(nodes, graph.n_nodes) for nodes in sides)
    if graphon is None:
        traces, step = _tie_traces(graph, rows, columns), (rows.step, columns.step)
    else:
        trace, step = _graphon_trace(graphon)
        traces = [trace]
    across, down = _borders(blocks, columns), _borders(blocks, rows)
    traces.append(_border_lines(across, down))
    # Cells stay square until the rectangle would be a sliver.
    aspect = len(rows.nodes) / len(columns.nodes)
    stretch = np.clip(aspect, 0.75, 1.6) / aspect
    note = f"Each cell pools {step[0]:,} × {step[1]:,} nodes" if max(step) > 1 else ""
    return figure(
        traces,
        height=_HEIGHT,
        margin={"t": 60 if max(step) > 1 else 30},
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        xaxis=_axis(graph, blocks, columns, across)
        | {"range": [0, across[-1]], "title": {"text": note, "font": {"size": 13}}},
        yaxis=_axis(graph, blocks, rows, down)
        | {"range": [down[-1], 0], "constraintoward": "top"}
        | {"scaleanchor": "x", "scaleratio": stretch},
    )


def density_heatmap(shares: np.ndarray, title: str) -> dict[str, Any]:
    """A heatmap of shares from 0 to 1, on a cube-root scale so that sparse parts still show.

    With a `title` it has a colour bar. Empty cells are transparent, which suits either theme.
    """
    positive = shares[shares > 0]
    top = float(np.quantile(positive, 0.98)) if len(positive) else 1.0
    ticks = [float(f"{top * fraction:.1g}") for fraction in (0, 0.01, 0.1, 0.35, 0.66)]
    bar: dict[str, Any] = {
        "orientation": "h",
        "thickness": 8,
        "outlinewidth": 0,
        "len": 0.7,
        "tickangle": 0,
    }
    bar |= {"title": {"text": title, "side": "top", "font": {"size": 13}}, "tickfont": {"size": 12}}
    bar |= {"y": 1, "yref": "container", "yanchor": "top", "x": 1, "xanchor": "right", "ypad": 0}
    bar |= {"tickvals": np.cbrt(ticks), "ticktext": [f"{100 * tick:.2g}%" for tick in ticks]}
    return {
        "type": "heatmap",
        "z": np.cbrt(shares).astype(np.float32),
        "zmin": 0,
        "zmax": np.cbrt(top),
        "colorscale": [[0, translucent(BLUE, 0)], [1, translucent(BLUE, 1)]],
        "showscale": bool(title),
        "colorbar": bar,
        "hoverinfo": "skip",
    }


def block_tick(names: Sequence[str], block: int) -> str:
    """A block's name on an axis, where many numbered blocks have room for their numbers only."""
    name = names[block] if len(names) < 5 else names[block].removeprefix("Block ")
    return short_name(name, 16)


def _tie_traces(graph: Graph, rows: _Side, columns: _Side) -> list[dict[str, Any]]:
    pairs = np.outer(rows.sizes, columns.sizes)
    if graph.sides is None:
        pairs -= np.diag(rows.sizes)
    hidden = _count(graph.unobserved, rows, columns)
    shares = _count(graph.edges, rows, columns) / np.maximum(pairs - hidden, 1)
    is_pooled = max(rows.step, columns.step) > 1
    placing = {"x0": columns.step / 2, "dx": columns.step, "y0": rows.step / 2, "dy": rows.step}
    traces = [density_heatmap(shares, "Share tied" if is_pooled else "") | placing]
    if not is_pooled:
        traces.append(_key("Tie", BLUE))
    if hidden.any():
        scale = [[0, translucent(ORANGE, 0)], [1, translucent(ORANGE, 0.55)]]
        veil = {"type": "heatmap", "z": (hidden / np.maximum(pairs, 1)).astype(np.float32)}
        veil |= {"colorscale": scale, "zmin": 0, "zmax": 1, "showscale": False, "hoverinfo": "skip"}
        traces += [veil | placing, _key("Not observed", translucent(ORANGE, 0.55))]
    return traces


def _graphon_trace(graphon: Graphon) -> tuple[dict[str, Any], tuple[int, int]]:
    """Its heatmap, and the most nodes along a side of a cell."""
    cuts, chances = graphon.picture(MOST_CELLS)
    n_nodes = graphon.n_nodes
    top, left = (cuts[-1], 0) if isinstance(n_nodes, int) else (n_nodes[0], n_nodes[0])
    # A run of nodes that straddles the two sides belongs to both axes.
    rows, columns = cuts[:-1] < top, cuts[1:] > left
    heatmap = density_heatmap(np.nan_to_num(chances[np.ix_(rows, columns)]), "Chance of a tie")
    heatmap["y"] = np.append(cuts[:-1][rows], top)
    heatmap["x"] = np.append(left, cuts[1:][columns]) - left
    step = int(np.diff(cuts).max())
    return heatmap, (step, step)


def _count(pairs: np.ndarray, rows: _Side, columns: _Side) -> np.ndarray:
    shape = len(rows.sizes), len(columns.sizes)
    row, column = rows.cells[pairs].ravel(), columns.cells[pairs[:, ::-1]].ravel()
    cells = (row * shape[1] + column)[(row >= 0) & (column >= 0)]
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def _borders(blocks: Blocks, side: _Side) -> np.ndarray:
    changes = np.flatnonzero(np.diff(blocks.labels[side.nodes])) + 1
    return np.concatenate([[0], changes, [len(side.nodes)]])


def _border_lines(across: np.ndarray, down: np.ndarray) -> dict[str, Any]:
    n_blocks = max(len(across), len(down)) - 1
    if n_blocks > _MOST_BLOCK_LINES:
        across, down = across[[0, -1]], down[[0, -1]]
    gap = (math.nan, math.nan)
    points = [point for x in across for point in ((x, 0), (x, down[-1]), gap)]
    points += [point for y in down for point in ((0, y), (across[-1], y), gap)]
    x, y = np.array(points).T
    line = {"color": translucent(GREY, 0.8), "width": float(np.clip(12 / n_blocks, 0.15, 1))}
    style = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
    return style | {"x": x, "y": y, "line": line}


def _axis(graph: Graph, blocks: Blocks, side: _Side, borders: np.ndarray) -> dict[str, Any]:
    """Name the nodes of a small network, in their blocks' colours; else the larger blocks."""
    if len(side.nodes) <= _MOST_NAMED:
        places, size = np.arange(len(side.nodes)) + 0.5, 12 if len(side.nodes) <= 22 else 9
        names = [
            f'<span style="color:{block_colour(blocks.labels[node])}">'
            f"{short_name(graph.names[node], 16)}</span>"
            for node in side.nodes
        ]
    else:
        is_wide = np.diff(borders) >= len(side.nodes) / (2 * _MOST_BLOCK_NAMES)
        places, size = ((borders[:-1] + borders[1:]) / 2)[is_wide], 13
        labels = blocks.labels[side.nodes[borders[:-1][is_wide]]]
        names = [block_tick(blocks.names, block) for block in labels]
    ticks = {"tickvals": places, "ticktext": names, "tickfont": {"size": size}}
    return ticks | {"tickmode": "array", "showgrid": False, "constrain": "domain"}


def _key(name: str, colour: str) -> dict[str, Any]:
    """An entry in the legend, which a heatmap cannot have."""
    marker = {"symbol": "square", "size": 12, "color": colour}
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None]} | {
        "name": name,
        "marker": marker,
    }
