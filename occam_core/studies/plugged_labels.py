"""Why estimated labels must not be scored as if they were known."""

import math
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from occam_core.elicit.probability import Share
from occam_core.evidence.blocks.finder import BlockFinder
from occam_core.evidence.blocks.spectral import spectral_labels
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import FAMILIES
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.predictive.simulate import sample_graph
from occam_core.studies.result import Finding, Plot, Reproduction, Run, tally

_FACTOR = "ln Bayes factor of two blocks over ER"
_PLUGGED, _SUMMED = "Plugged in", "Summed over labellings"


def plugged_labels(run: Run) -> Reproduction:
    n_graphs = 5 if run.quick else 100
    cases = list(enumerate(product((40, 90), (0.1, 0.3, 0.7), range(n_graphs))))
    rows = tuple(row for pair in run.each(partial(_score, run.seed), cases) for row in pair)
    findings, shares = [], {}
    for labels, paper in [
        (_PLUGGED, "proposed in §3.4, not tested on ER"),
        (_SUMMED, "future work"),
    ]:
        factors = np.array([row[_FACTOR] for row in rows if row["Labels"] == labels])
        shares[labels] = Share.of(factors > math.log(20))
        findings.append(Finding(f"{labels}: blocks win", tally(Share.of(factors > 0)), paper))
        findings.append(Finding(f"{labels}: by a factor of 20", tally(shares[labels]), paper))
    plugged, summed = shares[_PLUGGED], shares[_SUMMED]
    return Reproduction(
        f"Of {plugged.draws} graphs with no blocks at all, plugged-in labels find strong evidence "
        f"for blocks in {plugged.hits}, and the sum over labellings in {summed.hits}.",
        f"{n_graphs} ER graphs for each of 40 and 90 nodes and densities 0.1, 0.3 and 0.7. Two "
        "rank-1 blocks are scored with the spectral labels taken as known, and summed over all "
        "labellings. The first uses the graph twice.",
        tuple(findings),
        {"plugged_false_alarms": plugged.value, "summed_false_alarms": summed.value},
        rows,
        (Plot("histogram", _FACTOR, colour="Labels"),),
    )


def _score(seed: int, case: tuple[int, tuple[int, float, int]]) -> list[dict[str, Any]]:
    index, (n_nodes, density, _) = case
    graph = sample_graph(ErdosRenyi(density=density), n_nodes, None, seed, index)
    problem = Problem(graph, seed=seed)
    finder = BlockFinder(problem, n_blocks=2)
    evidences = {
        _PLUGGED: FAMILIES["rank1_sbm"]
        .fit(problem, spectral_labels(graph, seed=seed))
        .log_evidence,
        _SUMMED: finder.summed(finder.bound("rank1_sbm"), rivals=()).log_evidence,
    }
    baseline = FAMILIES["er"].fit(problem, problem.no_groups).log_evidence
    return [
        {"Nodes": n_nodes, "Density": density, "Labels": labels, _FACTOR: value - baseline}
        for labels, value in evidences.items()
    ]
