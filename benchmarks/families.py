"""Each family's evidence, and whole default runs, on graphs of many sizes and shapes.

No peer computes these. Times are CPU times of all threads together, except against the wall clock
in the last table.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.shapes import SHAPES
from benchmarks.timing import NETWORKS, Table, format_ratio, format_seconds, peak_megabytes, timed
from occam_core.evidence.problem import Problem
from occam_core.evidence.score import score_models
from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.groups import suggest_groups
from occam_core.io.read import read_network
from occam_core.models.block_model import BlockModel
from occam_core.predictive.simulate import sample_graph
from occam_core.workers import map_in_order

_SIZES = (1_000, 10_000, 100_000)
_SHAPE_SIZES = (100, 1_000, 10_000)
_REAL = [
    ("karate.gml", None),
    ("sorority_matrix_wmissingdata.csv", None),
    ("M_PL_010.csv", None),
    ("football.zip", None),
    ("ERDOS971.NET", None),
    ("../connectomes/scan1_edges.csv", "../connectomes/scan1_nodes.csv"),
    ("email-Eu-core.txt", "email-Eu-core-department-labels.txt"),
    ("YeastS.net", "Yeast.clu"),
    ("facebook_edges.csv", "facebook_target.csv"),
]


def run() -> Iterator[Table]:
    # Loads the kernels.
    _default_run(_in_quarters(_planted(400)))
    yield _by_family()
    yield _by_shape()
    if NETWORKS.is_dir():
        yield _on_real_networks()


def _planted(n_nodes: int) -> Graph:
    return sample_graph(BlockModel(n_blocks=4, mean_degree=10, mixing=0.2), n_nodes)


def _in_quarters(graph: Graph) -> Graph:
    return replace(graph, attributes={"quarter": 4 * np.arange(graph.n_nodes) // graph.n_nodes})


def _default_run(graph: Graph) -> dict[str, object]:
    return score_models(graph, suggest_groups(graph)).to_dict()


def _by_family() -> Table:
    graphs = [_in_quarters(_planted(n_nodes)) for n_nodes in _SIZES]
    rows = []
    for name, family in FAMILIES.items():
        ways: dict[str, Callable[[Graph], object]] = {}
        if family.without_groups:
            ways["none"] = partial(_fit, name, False)
        if family.takes_groups:
            ways["four known"] = partial(_fit, name, True)
        if family.infers_blocks:
            ways["inferred"] = partial(score_models, families=["er", name])
        for way, work in ways.items():
            rows.append([f"`{name}`", way, *(_cost(partial(work, graph)) for graph in graphs)])
    header = ["Family", "Groups", *(f"{n_nodes:,} nodes" for n_nodes in _SIZES)]
    return Table("Time and peak memory of one family: four blocks, mean degree 10", header, rows)


def _fit(family: str, has_groups: bool, graph: Graph) -> object:
    problem = Problem(graph)
    labels = graph.attributes["quarter"] if has_groups else problem.no_groups
    return FAMILIES[family].fit(problem, labels)


def _cost(work: Callable[[], object]) -> str:
    megabytes = peak_megabytes(work)
    return f"{format_seconds(timed(work)[0])}, {float(f'{megabytes:.2g}'):g} MB"


def _by_shape() -> Table:
    rows = []
    for shape, build in SHAPES.items():
        graphs = [_in_quarters(as_graph(build(n_nodes))) for n_nodes in _SHAPE_SIZES]
        times = [timed(partial(_default_run, graph))[0] for graph in graphs]
        rows.append([shape, *map(format_seconds, times)])
    header = ["Shape", *(f"{n_nodes:,} nodes" for n_nodes in _SHAPE_SIZES)]
    return Table("Every family, with four known groups (dense: 40 to 400 nodes)", header, rows)


def _on_real_networks() -> Table:
    rows = []
    for name, nodes in _REAL:
        graph = read_network(NETWORKS / name, NETWORKS / nodes if nodes else None)
        # Work that is itself an item of the pool stays on its one thread.
        one, alone = next(map_in_order(_by_the_wall_clock, [graph]))
        two, together = _by_the_wall_clock(graph)
        if alone != together:
            raise AssertionError(f"{name}: the number of threads changed the result.")
        size = f"{graph.n_nodes:,}", f"{graph.n_edges:,}", len(suggest_groups(graph))
        times = format_seconds(one), format_seconds(two), format_ratio(one / two, 1.7)
        rows.append([f"`{name.rpartition('/')[2]}`", *size, *times])
    header = ["Network", "Nodes", "Edges", "Groupings", "One thread", "All cores", "Gain"]
    return Table("Every family on real networks, by the wall clock", header, rows)


def _by_the_wall_clock(graph: Graph) -> tuple[float, object]:
    return timed(partial(_default_run, graph), clock=time.perf_counter)
