"""Are the evidences and verdicts right? `python -m benchmarks.evidence_calibration [STUDY ...]`.

The studies are accuracy, seeds, alarms and shuffles; all of them by default.
"""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np

from benchmarks.evidence_reference import annealed_evidence
from benchmarks.timing import NETWORKS, Table
from occam_core.evidence.blocks.finder import find_blocks
from occam_core.evidence.groups import known_groups
from occam_core.evidence.problem import Problem
from occam_core.evidence.score import score_models
from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.read import read_network

_SCAN = NETWORKS.parent / "connectomes" / "scan1.graphml"


def accuracy() -> Table:
    """Mean field beside annealed sampling."""
    rows = []
    for name, graph, family, given, spreads, n_steps in _accuracy_cases():
        problem = Problem(graph)
        labels = problem.no_groups if given is None else given
        fit = FAMILIES[family].fit(problem, labels)
        value, error = annealed_evidence(problem, family, labels, spreads, n_steps)
        ours = f"{fit.log_evidence:,.2f} ± {fit.error:.2f}"
        gap = f"{fit.log_evidence - value:+.2f} ± {error:.2f}"
        rows.append([name, graph.n_nodes, family, labels.max() + 1, ours, gap])
    header = ["Graph", "Nodes", "Family", "Blocks", "Log evidence", "Less annealing"]
    return Table("Mean field", header, rows)


def _accuracy_cases() -> Iterator[tuple[str, Graph, str, np.ndarray | None, np.ndarray, int]]:
    """A name, the graph, the family, its labels, the values of σ, and the steps of annealing."""
    wide = np.array([0.01, 0.15, 0.3, 0.5, 0.8, 1.2, 1.7, 2.4, 3.2, 4.2])
    club = nx.karate_club_graph()
    plain = {
        "Path": nx.path_graph(4),
        "Complete": nx.complete_graph(6),
        "Star": nx.star_graph(40),
        "Karate club": club,
        "Its complement": nx.complement(club),
    }
    for name, graph in plain.items():
        for family in ("dc_sbm", "rdpg"):
            yield name, as_graph(graph), family, None, wide, 300
    nested = as_graph(nx.Graph((i, j) for i in range(30) for j in range(30 - i, i)))
    yield "Nested neighbourhoods", nested, "dc_sbm", None, np.linspace(1.5, 6.5, 8), 300
    karate, novel = as_graph(club), as_graph(nx.les_miserables_graph())
    yield "Karate club", karate, "dc_sbm", known_groups(karate, "club")["club"].labels, wide, 200
    yield "Karate club, in pairs", karate, "dc_sbm", np.arange(34) % 17, wide, 400
    yield "Southern women", as_graph(nx.davis_southern_women_graph()), "dc_sbm", None, wide[:8], 40
    yield "Les Misérables", novel, "dc_sbm", find_blocks(novel), wide[3:9], 300
    if _SCAN.exists():
        scan, narrow = read_network(_SCAN), np.geomspace(0.87, 1.15, 5)
        yield "Connectome", scan, "dc_sbm", None, 1.12 * narrow, 150
        yield "Connectome", scan, "rdpg", None, 1.49 * narrow, 150
        yield "Connectome", scan, "dc_sbm", known_groups(scan, "Y")["Y"].labels, 0.93 * narrow, 150


def seeds() -> Table:
    """The sampled families' stated errors, beside their spread over 30 seeds."""
    karate = as_graph(nx.karate_club_graph())
    cases = [("Karate club", karate, np.arange(34) % size) for size in (3, 6, 34)]
    if _SCAN.exists():
        football, scan = read_network(NETWORKS / "football.zip"), read_network(_SCAN)
        cases += [("Football", football, known_groups(football, "value")["value"].labels)]
        found = known_groups(scan, ["Y", "region × tissue"])
        cases += [("Connectome", scan, blocks.labels) for blocks in found.values()]
    rows = []
    for family, fewest in (("rank1_sbm", 4), ("rank2_sbm", 3)):
        for name, graph, labels in cases:
            if fewest <= labels.max() + 1 <= FAMILIES[family].max_blocks:
                fits = [FAMILIES[family].fit(Problem(graph, seed=i), labels) for i in range(30)]
                stated = math.sqrt(np.mean([fit.error**2 for fit in fits]))
                spread = np.std([fit.log_evidence for fit in fits], ddof=1)
                rows.append([family, name, labels.max() + 1, f"{stated:.2g}", f"{spread:.2g}"])
    return Table("Seeds", ["Family", "Graph", "Blocks", "Stated error", "Spread"], rows)


def alarms(count: int = 500) -> Table:
    """How often a meaningless group is taken for structure. Blocks are not inferred here."""
    makers: dict[str, Callable[[np.random.Generator], Graph]] = {
        "40 nodes, p = 0.15": partial(_random_graph, 40, 0.15),
        "90 nodes, p = 0.1": partial(_random_graph, 90, 0.1),
        "Two-mode, 25 × 40, p = 0.2": partial(_random_graph, 65, 0.2, first_side=25),
        "60 nodes, p = 0.15, 12 did not answer": partial(_random_graph, 60, 0.15, n_absent=12),
    }
    rows = []
    for name, make in makers.items():
        found = [
            score_models(
                make(np.random.default_rng(seed)), ["group"], infer_blocks=False, shuffles=0
            )
            for seed in range(count)
        ]
        tallies = [
            sum(scores.models[0].log_bayes_factor >= math.log(20) for scores in found),
            sum(scores.winner.topic not in ("none", "pairs") for scores in found),
            sum(scores.groupings[0].matters for scores in found),
        ]
        rows.append([name, count, *tallies])
    header = [
        "Graphs",
        "Number",
        "Any model reaches 20",
        "Verdict names structure",
        "Group matters",
    ]
    return Table("False alarms", header, rows)


def _random_graph(
    n_nodes: int, chance: float, random: np.random.Generator, first_side: int = 0, n_absent: int = 0
) -> Graph:
    """Its group is "did not answer" if anybody did not, and else two arbitrary halves."""
    nodes, pairs = np.arange(n_nodes), np.column_stack(np.triu_indices(n_nodes, 1))
    if first_side:
        pairs = pairs[(pairs[:, 0] < first_side) & (pairs[:, 1] >= first_side)]
    is_hidden = pairs[:, 0] < n_absent
    return Graph.from_edges(
        n_nodes,
        pairs[~is_hidden & (random.random(len(pairs)) < chance)],
        sides=nodes >= first_side if first_side else None,
        unobserved=pairs[is_hidden],
        attributes={"group": nodes < n_absent if n_absent else nodes % 2},
    )


def shuffles(count: int = 200) -> Table:
    """How often a connectome's hemispheres matter once they are dealt out at random."""
    scan, rows = read_network(_SCAN), []
    random = np.random.default_rng(0)
    dealt = [random.permutation(scan.attributes["hemisphere"]) for _ in range(count)]
    # Shuffles can only veto, so with every family the count without them is the higher one.
    for name, families, n_shuffles in (("All", None, 0), ("er and sbm", ["er", "sbm"], None)):
        score = partial(score_models, families=families, infer_blocks=False, shuffles=n_shuffles)
        found = [
            score(replace(scan, attributes={"side": column}), ["side"], seed=seed)
            for seed, column in enumerate(dealt)
        ]
        beats = sum(scores["sbm (side)"].log_bayes_factor > math.log(100) for scores in found)
        rows.append([name, count, beats, sum(scores.groupings[0].matters for scores in found)])
    header = ["Families", "Shuffles", "sbm beats ER 100 times over", "Said to matter"]
    return Table("Shuffled hemispheres", header, rows)


STUDIES: dict[str, Callable[[], Table]] = {
    "accuracy": accuracy,
    "seeds": seeds,
    "alarms": alarms,
    "shuffles": shuffles,
}

if __name__ == "__main__":
    for study in sys.argv[1:] or STUDIES:
        if study == "shuffles" and not _SCAN.exists():
            print(f"{study} needs the public networks in {NETWORKS.parent}.\n")
        else:
            print(STUDIES[study](), flush=True)
