"""How long a default comparison takes, and how much memory. Linux only.

`python -m benchmarks.compare 10000 100000` runs the network with five blocks at other sizes.
"""

import sys
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import networkx as nx

import occam_core as occam
from benchmarks.memory import process_megabytes
from benchmarks.timing import NETWORKS, Table, format_seconds, seconds
from occam_core.io.convert import as_graph

_FILES = ("polbooks.gml", "M_PL_010.csv", "celegans.graphml", "email-Eu-core.txt", "netscience.mtx")


def run() -> Iterator[Table]:
    # In a model's tail the density is unsteady, so that model's draws are doubled again and again.
    graphs = {
        "Five blocks": _five_blocks(100),
        "In SBM's tail": in_a_tail(),
        "In BA's tail": occam.sample_graph(occam.HolmeKim(6, 3, 0.2), seed=1),
        "Half of all pairs tied": occam.sample_graph(occam.ErdosRenyi(density=0.5)),
        "Lattice": occam.example_network("lattice"),
        "Ring": as_graph(nx.cycle_graph(1000)),
        "Five blocks, larger": _five_blocks(1000),
    }
    if NETWORKS.is_dir():
        graphs |= {f"`{name}`": occam.read_network(NETWORKS / name) for name in _FILES}
    yield _table(graphs)


def in_a_tail() -> occam.Graph:
    """Two blocks of 50 nodes, further apart than the default prior allows."""
    return occam.sample_graph(occam.BlockModel(n_blocks=2, mean_degree=6, mixing=0.02), seed=1)


def _five_blocks(n_nodes: int) -> occam.Graph:
    return occam.sample_graph(occam.BlockModel(n_blocks=5, mean_degree=10, mixing=0.2), n_nodes)


def _table(graphs: Mapping[str, occam.Graph]) -> Table:
    # A fresh process for each, so that its peak owes nothing to earlier work.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        rows = [[name, *fresh.submit(_measure, graph).result()] for name, graph in graphs.items()]
    header = ["Network", "Nodes", "Draws", "Chosen", "Wait", "CPU", "Another loss", "Process peak"]
    return Table("A default comparison of ER, SBM and BA", header, rows)


def _measure(graph: occam.Graph) -> list[str]:
    occam.compare_models(occam.example_network("karate" if graph.sides is None else "davis"))
    wall, cpu = time.perf_counter(), time.process_time()
    result = occam.compare_models(graph)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return [
        f"{graph.n_nodes:,}",
        " / ".join(f"{draws:,}" for draws in result.evidence.simulation.draws.values()),
        result.best + " (none fits)" * result.none_fits,
        *map(format_seconds, (wall, cpu, seconds(partial(_decide_again, result)))),
        f"{process_megabytes('self', 'VmHWM'):,.0f} MB",
    ]


def _decide_again(result: occam.Comparison) -> str:
    return occam.decide(result.evidence, loss="absolute").best


if __name__ == "__main__":
    for size in sys.argv[1:]:
        print(_table({"Five blocks": _five_blocks(int(size))}))
