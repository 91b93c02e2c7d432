"""The Evidence page's pictures and checks: their time, and the fit check's false alarms."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np

from benchmarks.timing import Table, format_seconds
from occam_core.charts.matrix import matrix_figure
from occam_core.charts.network import network_figure
from occam_core.checks.fit import check_fit
from occam_core.checks.robustness import check_robustness
from occam_core.evidence.result import Scores
from occam_core.evidence.score import score_models
from occam_core.graph import Graph
from occam_core.io.convert import as_graph

_GRAPHS = 100


def run() -> Iterator[Table]:
    _times(40)  # Loads the kernels.
    header = ["Nodes", "Network picture", "Matrix", "Fit check", "Robustness"]
    rows = [_times(n_nodes) for n_nodes in (100, 2_000, 20_000)]
    yield Table("CPU time, with four known groups and a mean degree of 10", header, rows)
    cases: dict[str, Callable[[int], Graph]] = {
        "Erdős–Rényi, 30 nodes": partial(_planted, 30, 1, 4),
        "Erdős–Rényi, 200 nodes": partial(_planted, 200, 1, 4),
        "Four blocks, 100 nodes": partial(_planted, 100, 4, 10),
        "Small world, 100 nodes": lambda seed: as_graph(nx.watts_strogatz_graph(100, 6, 0.3, seed)),
    }
    rows = [[name, f"{_share_misfit(make):.1%}"] for name, make in cases.items()]
    yield Table(f"Share of {_GRAPHS} graphs said to fit badly", ["Graphs", "Share"], rows)


def _planted(n_nodes: int, n_groups: int, degree: float, seed: int) -> Graph:
    size = n_nodes // n_groups
    between = 0.2 * degree / (n_nodes - size) if n_groups > 1 else 0.0
    within = (degree - between * (n_nodes - size)) / (size - 1)
    graph = as_graph(nx.planted_partition_graph(n_groups, size, within, between, seed))
    return replace(graph, attributes={"group": np.arange(n_nodes) // size} if between else {})


def _scored(graph: Graph) -> Scores:
    return score_models(graph, list(graph.attributes), infer_blocks=False, shuffles=0)


def _times(n_nodes: int) -> list[str]:
    graph = _planted(n_nodes, 4, 10, 0)
    scores = _scored(graph)
    blocks = scores.winner.models[0].blocks
    row = [f"{n_nodes:,}"]
    for work in (
        lambda: network_figure(graph, blocks.labels, blocks.names).to_json(),
        lambda: matrix_figure(graph, blocks).to_json(),
        lambda: check_fit(graph, scores),
        lambda: check_robustness(graph, scores),
    ):
        start = time.process_time()
        work()
        row.append(format_seconds(time.process_time() - start))
    return row


def _share_misfit(make: Callable[[int], Graph]) -> float:
    graphs = map(make, range(_GRAPHS))
    return sum(not check_fit(graph, _scored(graph)).fits for graph in graphs) / _GRAPHS
