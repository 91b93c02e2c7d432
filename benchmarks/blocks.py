"""Finding blocks, beside graph-tool's `minimize_blockmodel_dl` without degree correction.

graph-tool installs with conda, so it runs in an interpreter of its own: name that in
OCCAM_GRAPH_TOOL_PYTHON. Both partitions are scored by Occam's lower bound, which is not the
objective that graph-tool minimises. Times are CPU times of one thread, averaged over the seeds.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np

from benchmarks.shapes import SHAPES
from benchmarks.timing import NETWORKS, Table, format_ratio, format_seconds
from occam_core.evidence.blocks.finder import find_blocks
from occam_core.evidence.blocks.partitions import in_order, log_partition_prior
from occam_core.evidence.families.closed import fit_sbm
from occam_core.evidence.problem import Problem
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.read import read_network
from occam_core.models.block_model import BlockModel
from occam_core.predictive.simulate import sample_graph

# Each file's seeds. The ratio aimed at is 10×, but 2× on the first.
REAL = {
    "polbooks.gml": 20,
    "football.zip": 20,
    "celegans.graphml": 5,
    "ERDOS971.NET": 5,
    "asoiaf-all-edges.csv": 3,
    "email-Eu-core.txt": 3,
    "faa_routes_edges.csv": 3,
    "polblogs.gml.zip": 3,
    "netscience.mtx": 3,
    "OClinks_w.dl": 3,
    "YeastS.net": 3,
    "facebook_edges.csv": 1,
}

GRAPH_TOOL = """
import sys, time
import numpy as np
import graph_tool.all as gt

gt.openmp_set_num_threads(1)
for path in sys.argv[1:]:
    with np.load(path) as case:
        graph, seeds = gt.Graph(int(case["n_nodes"]), directed=False), int(case["seeds"])
        graph.add_edge_list(case["edges"])
    found, start = [], time.process_time()
    for seed in range(seeds):
        gt.seed_rng(seed + 1)
        found.append(gt.minimize_blockmodel_dl(graph, state_args={"deg_corr": False}).b.a.copy())
    np.savez(path, seconds=(time.process_time() - start) / seeds, labels=found)
"""


@dataclass(frozen=True)
class _Case:
    name: str
    graph: Graph
    seeds: int
    target: int | None


_Outcome = tuple[float, list[np.ndarray]]


def run() -> Iterator[Table]:
    cases = [
        _Case(f"`{name}`", read_network(NETWORKS / name), seeds, 2 if "books" in name else 10)
        for name, seeds in (REAL.items() if NETWORKS.is_dir() else ())
    ]
    cases += [_Case(shape, as_graph(build(1600)), 2, None) for shape, build in SHAPES.items()]
    model = BlockModel(n_blocks=20, mean_degree=10, mixing=0.2)
    cases.append(_Case("Planted", sample_graph(model, 10_000), 1, 200))
    python = os.environ.get("OCCAM_GRAPH_TOOL_PYTHON")
    theirs = _graph_tool(python, cases) if python else []
    # graph-tool takes minutes on this one.
    cases.append(_Case("Planted", sample_graph(model, 100_000), 1, None))
    header = ["Occam", "Bound (blocks)", "graph-tool", "Bound (blocks)", "Ratio", "Target"]
    rows = [_row(*pair) for pair in zip_longest(cases, theirs)]
    yield Table("Finding blocks", ["Graph", "Nodes", *header], rows)


def _graph_tool(python: str, cases: list[_Case]) -> list[_Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.npz" for number in range(len(cases))]
        for path, case in zip(paths, cases, strict=True):
            np.savez(path, edges=case.graph.edges, n_nodes=case.graph.n_nodes, seeds=case.seeds)
        subprocess.run([python, "-c", GRAPH_TOOL, *paths], check=True)
        outcomes = [dict(np.load(path)) for path in paths]
    return [(float(outcome["seconds"]), list(outcome["labels"])) for outcome in outcomes]


def _row(case: _Case, peer: _Outcome | None) -> list[str]:
    graph = case.graph
    find_blocks(graph.subgraph(np.arange(50)))
    start = time.process_time()
    found = [find_blocks(graph, seed=seed) for seed in range(case.seeds)]
    seconds = (time.process_time() - start) / case.seeds
    ours = _best_bound(graph, found)
    row = [case.name, f"{graph.n_nodes:,}", format_seconds(seconds), _format_bound(ours)]
    if peer is None:
        return [*row, "–", "–", "–", "–"]
    theirs = _best_bound(graph, peer[1])
    if theirs[0] > ours[0] + 0.05:
        row[-1] = f"**{row[-1]} (worse)**"
    ratio, target = format_ratio(peer[0] / seconds, case.target), case.target
    return [
        *row,
        format_seconds(peer[0]),
        _format_bound(theirs),
        ratio,
        f"{target}×" if target else "–",
    ]


def _best_bound(graph: Graph, found: list[np.ndarray]) -> tuple[float, int]:
    return max(
        (fit_sbm(Problem(graph), z).log_evidence + log_partition_prior(graph, z), z.max() + 1)
        for z in (in_order(graph, labels) for labels in found)
    )


def _format_bound(best: tuple[float, int]) -> str:
    return f"{best[0]:,.1f} ({best[1]})".replace("-", "−")
