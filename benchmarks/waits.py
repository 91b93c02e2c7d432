"""What a person waits for, by the clock on the wall, on all cores."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import occam_core as occam
from benchmarks.compare import in_a_tail
from benchmarks.dashboard import OCCAM
from benchmarks.gestures import beside_target, browser_waits
from benchmarks.timing import NETWORKS, Table, seconds

Wait = tuple[str, float, float | None]


def run() -> Iterator[Table]:
    yield browser_waits()
    rows = [
        [work, *beside_target(wait, target)] for work, wait, target in [*_calls(), *_commands()]
    ]
    yield Table(
        "What a person waits for in Python and at the command line",
        ["Work", "Wait", "Target"],
        rows,
    )


def _wall(call: Callable[[], object]) -> float:
    return seconds(call, clock=time.perf_counter)


def _calls() -> Iterator[Wait]:
    graph = occam.sample_graph(occam.BlockModel(n_blocks=3, mean_degree=8, mixing=0.3), seed=5)
    yield "API: a comparison, 100 nodes", _wall(lambda: occam.compare_models(graph)), 1.5
    tail = in_a_tail()
    yield "API: the same, in a model's tail", _wall(lambda: occam.compare_models(tail)), 1.5
    ranges = {"mean_degree": (4, 8), "degree_entropy": (1.7, 2.4), "transitivity": (0.05, 0.2)}
    fitting = _wall(lambda: occam.fit_prior(occam.BarabasiAlbert, ranges, n_nodes=100))
    yield "API: fitting a prior to three ranges, 100 nodes", fitting, 2
    if not NETWORKS.is_dir():
        return
    scans = NETWORKS.parent / "connectomes"
    scan = occam.read_network(scans / "scan1_edges.csv", scans / "scan1_nodes.csv")
    groups = ["hemisphere", "tissue", "Y"]
    quick = {"families": ["er", "ie", "planted", "sbm", "rank1_sbm"], "infer_blocks": False}
    closed = _wall(lambda: occam.score_models(scan, groups, **quick))
    yield "API: a 764-node connectome, closed-form and rank-1 rows", closed, 0.5
    yield "API: the same, every family", _wall(lambda: occam.score_models(scan, groups)), 5


def _commands() -> Iterator[Wait]:
    yield "CLI: `occam --help`", _command("--help"), 0.3
    yield "CLI: `occam evidence karate`", _command("evidence", "karate"), None
    yield "CLI: `occam compare karate`", _command("compare", "karate"), None
    if not NETWORKS.is_dir():
        return
    edges, nodes = NETWORKS / "facebook_edges.csv", NETWORKS / "facebook_target.csv"
    every = _command("evidence", edges, "--nodes", nodes, "--groups", "page_type")
    yield "CLI: 22,470 Facebook pages, every family", every, 60
    with tempfile.TemporaryDirectory() as folder:
        for number in range(112):
            for role in ("edges", "nodes"):
                original = NETWORKS.parent / "connectomes" / f"scan{number % 4 + 1}_{role}.csv"
                Path(folder, f"scan{number}_{role}.csv").write_bytes(original.read_bytes())
        cohort = _command("cohort", folder, "--paper", "--groups", "tissue", "hemisphere", "Y")
    yield "CLI: a cohort of 112 connectomes (four, repeated), five models", cohort, 20


def _command(*arguments: str | os.PathLike[str]) -> float:
    start = time.perf_counter()
    subprocess.run([OCCAM, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
