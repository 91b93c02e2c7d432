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
from pathlib import Path

import numpy as np

from benchmarks.timing import NETWORKS, Table, format_ratio, format_seconds
from occam_core.evidence.blocks.finder import find_blocks
from occam_core.evidence.blocks.partitions import in_order, log_partition_prior
from occam_core.evidence.families.closed import fit_sbm
from occam_core.evidence.problem import Problem
from occam_core.graph import Graph
from occam_core.io.read import read_network
from occam_core.models.block_model import BlockModel
from occam_core.predictive.simulate import sample_graph

# File, seeds, and the ratio aimed at.
REAL = [("polbooks.gml", 20, 2), ("email-Eu-core.txt", 3, 10), ("facebook_edges.csv", 1, 10)]

GRAPH_TOOL = """
import sys, time
import numpy as np
import graph_tool.all as gt

gt.openmp_set_num_threads(1)
path, n_nodes, seeds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
graph = gt.Graph(n_nodes, directed=False)
graph.add_edge_list(np.load(path)["edges"])
found, start = [], time.process_time()
for seed in range(seeds):
    gt.seed_rng(seed + 1)
    found.append(gt.minimize_blockmodel_dl(graph, state_args={"deg_corr": False}).b.a.copy())
np.savez(path, seconds=(time.process_time() - start) / seeds, labels=found)
"""


def run() -> Iterator[Table]:
    python = os.environ.get("OCCAM_GRAPH_TOOL_PYTHON")
    rows = []
    for name, seeds, target in REAL:
        if (NETWORKS / name).exists():
            rows.append(_row(name, read_network(NETWORKS / name), seeds, target, python))
    model = BlockModel(n_blocks=20, mean_degree=10, mixing=0.2)
    rows.append(_row("Planted, 10,000 nodes", sample_graph(model, 10_000), 1, 200, python))
    # graph-tool takes minutes on this one.
    rows.append(_row("Planted, 100,000 nodes", sample_graph(model, 100_000), 1, None, None))
    header = ["Graph", "Occam", "Bound (blocks)", "graph-tool", "Bound (blocks)", "Ratio", "Target"]
    yield Table("Finding blocks", header, rows)


def _row(name: str, graph: Graph, seeds: int, target: int | None, python: str | None) -> list[str]:
    find_blocks(graph.subgraph(np.arange(50)))
    start = time.process_time()
    found = [find_blocks(graph, seed=seed) for seed in range(seeds)]
    seconds = (time.process_time() - start) / seeds
    row = [name, format_seconds(seconds), _best_bound(graph, found)]
    if python is None:
        return [*row, "–", "–", "–", "–"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "exchange.npz"
        np.savez(path, edges=graph.edges)
        arguments = [str(path), str(graph.n_nodes), str(seeds)]
        subprocess.run([python, "-c", GRAPH_TOOL, *arguments], check=True)
        with np.load(path) as peer:
            theirs, found = float(peer["seconds"]), list(peer["labels"])
    ratio = format_ratio(theirs / seconds, target)
    return [*row, format_seconds(theirs), _best_bound(graph, found), ratio, f"{target}×"]


def _best_bound(graph: Graph, found: list[np.ndarray]) -> str:
    partitions = [in_order(graph, labels) for labels in found]
    bound, n_blocks = max(
        (fit_sbm(Problem(graph), z).log_evidence + log_partition_prior(graph, z), z.max() + 1)
        for z in partitions
    )
    return f"{bound:,.1f} ({n_blocks})".replace("-", "−")
