"""How often inferred blocks are found, missed or invented, and whether their errors are honest.

Run `python -m benchmarks.blocks_calibration [STUDY ...]`. All four take about seven minutes of CPU.
"""

import argparse
import math
from collections.abc import Callable, Sequence

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.timing import NETWORKS, Table
from occam_core.evidence.blocks.candidates import SEARCHES
from occam_core.evidence.blocks.finder import BlockFinder
from occam_core.evidence.blocks.spectral import spectral_labels
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED
from occam_core.evidence.score import score_models
from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.read import read_network

TIERS = np.outer([0.4, 0.55], [0.4, 0.55])
DENSITIES = (0.05, 0.1, 0.2, 0.35)


def planted(
    sizes: Sequence[int], chances: ArrayLike, seed: int, *, first_side: int = 0, silent: int = 0
) -> Graph:
    """A block-model graph, in which no pair with one of the first `silent` nodes is observed."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    nodes = np.arange(len(labels))
    sides = nodes >= first_side if first_side else None
    possible = nodes[:, None] < nodes if sides is None else sides[:, None] < sides
    hidden = possible & (nodes[:, None] < silent)
    draws = np.random.default_rng([seed, len(nodes)]).random(possible.shape)
    edges = np.argwhere(possible & ~hidden & (draws < np.array(chances)[labels][:, labels]))
    return Graph.from_edges(len(nodes), edges, sides=sides, unobserved=np.argwhere(hidden))


def false_alarms() -> Table:
    cases: list[tuple[str, int, int, dict[str, int]]] = [
        ("40 nodes", 200, 40, {}),
        ("90 nodes", 200, 90, {}),
        ("Two-mode, 20 × 40", 100, 60, {"first_side": 20}),
        ("60 nodes, 12 of them unobserved", 100, 60, {"silent": 12}),
    ]
    rows = []
    for name, count, n_nodes, options in cases:
        inferred, anything = np.zeros(count), np.zeros(count)
        for seed in range(count):
            graph = planted([n_nodes], [[DENSITIES[seed % len(DENSITIES)]]], seed, **options)
            models = score_models(graph, seed=seed).models
            inferred[seed] = max(m.log_bayes_factor for m in models if m.groups == INFERRED)
            anything[seed] = models[0].log_bayes_factor
        events = [inferred > 0, inferred > math.log(20), anything > math.log(20)]
        rows.append([name, count, *(f"{event.mean():.1%}" for event in events)])
    header = ["Random graphs", "Graphs", "Inferred blocks beat ER", "By 20", "Any model by 20"]
    return Table("False alarms", header, rows)


def power() -> Table:
    rows, count = [], 200
    for name, chances in [("x = (0.4, 0.55)", TIERS), ("ER, p = 0.23", np.full((2, 2), 0.23))]:
        wins = np.zeros(3)
        for seed in range(count):
            problem = Problem(planted([50, 50], chances, seed), seed=seed)
            er = FAMILIES["er"].fit(problem, problem.no_groups).log_evidence
            plugged_in = FAMILIES["rank1_sbm"].fit(problem, spectral_labels(problem.graph))
            finder = BlockFinder(problem)
            found = finder.summed(finder.bound("rank1_sbm"), [er])
            wins += np.array([plugged_in.log_evidence, found.bound, found.log_evidence]) > er
        rows.append([name, count, *(f"{share:.1%}" for share in wins / count)])
    header = ["100 nodes", "Graphs", "Labels plugged in", "Bound", "Sum"]
    return Table("How often `rank1_sbm` beats ER", header, rows)


def recovery() -> Table:
    two_mode = np.full((5, 5), 0.05)
    two_mode[[0, 1, 0, 1], [2, 3, 4, 4]] = 0.5
    cases: list[tuple[str, list[int], ArrayLike, int]] = [
        ("Assortative", [25] * 4, 0.04 + 0.4 * np.eye(4), 0),
        ("Disassortative", [33] * 3, 0.35 - 0.32 * np.eye(3), 0),
        ("Core and periphery", [20, 80], [[0.7, 0.3], [0.3, 0.05]], 0),
        ("Two-mode", [25, 25, 20, 20, 20], two_mode, 50),
    ]
    families, count, rows = ["sbm", "pooled_sbm", "dc_sbm"], 25, []
    for name, sizes, chances, first_side in cases:
        right = np.zeros(len(families) + 1, int)
        for seed in range(count):
            graph = planted(sizes, chances, seed, first_side=first_side)
            scores = score_models(graph, seed=seed)
            found = [scores[f"{family} ({INFERRED})"] for family in families] + [scores.models[0]]
            right += [model.n_blocks == len(sizes) for model in found]
        rows.append([name, len(sizes), *(f"{hits}/{count}" for hits in right)])
    header = ["Planted blocks", "K", *(f"`{family}`" for family in families), "Best model"]
    return Table("The right number of blocks", header, rows)


def errors() -> Table:
    graphs = {
        "ER, 100 nodes": planted([100], [[0.1]], 0),
        "Two weak tiers": planted([50, 50], TIERS, 0),
        "Four weak communities": planted([25] * 4, 0.05 + 0.2 * np.eye(4), 0),
        "Karate club": as_graph(nx.karate_club_graph()),
    }
    for name in ("dolphins.csv", "polbooks.gml"):
        if (NETWORKS / name).exists():
            graphs[name] = read_network(NETWORKS / name)
    rows = []
    for name, graph in graphs.items():
        runs = [score_models(graph, seed=seed) for seed in range(20)]
        row = [name]
        for family in SEARCHES:
            models = [scores[f"{family} ({INFERRED})"] for scores in runs]
            sums = np.array([(m.log_evidence, m.error) for m in models if m.kind == "estimate"])
            cell = "bound"
            if len(sums) > 1:
                cell = f"{sums[:, 0].std(ddof=1):.2f} / {np.sqrt(np.mean(sums[:, 1] ** 2)):.2f}"
                cell += f" ({len(sums)} sums)" if len(sums) < len(runs) else ""
            row.append(cell)
        rows.append(row)
    header = ["Graph", *(f"`{family}`" for family in SEARCHES)]
    return Table("Spread between 20 seeds / stated error, in nats", header, rows)


STUDIES: dict[str, Callable[[], Table]] = {
    "false-alarms": false_alarms,
    "power": power,
    "recovery": recovery,
    "errors": errors,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(STUDIES))
    chosen = parser.parse_args().studies or list(STUDIES)
    if unknown := set(chosen) - set(STUDIES):
        parser.error(f"there is no study called {unknown.pop()!r}")
    for name in chosen:
        print(STUDIES[name](), flush=True)


if __name__ == "__main__":
    main()
