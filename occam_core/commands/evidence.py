"""`occam evidence`: which model explains a network, and by how much."""

import argparse
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from occam_core.checks.fit import check_fit, leading_model
from occam_core.checks.robustness import check_robustness
from occam_core.commands.network import add_network_arguments, load_network
from occam_core.commands.output import add_report_argument, add_seed_argument, write_report
from occam_core.evidence.criteria import information_criteria
from occam_core.evidence.neighbours import prior_from_neighbours
from occam_core.evidence.result import Scores
from occam_core.evidence.table import FAMILIES
from occam_core.files import write_atomically
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.progress import OnProgress
from occam_core.report.evidence import EvidenceQuestion


@dataclass(frozen=True)
class Findings:
    """The scores, what the network lost on import, and the checks that were asked for."""

    scores: Scores
    discarded: tuple[str, ...]
    checks: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        checks = {name: check.to_dict() for name, check in self.checks.items()}
        checks |= checks.pop("criteria", {})  # They come under that name already.
        return self.scores.to_dict() | {"discarded": list(self.discarded)} | checks

    def __str__(self) -> str:
        scores = "\n".join([str(self.scores).rstrip(), *self.discarded])
        return "\n\n".join([scores, *map(str, self.checks.values())])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_network_arguments(parser)
    parser.add_argument(
        "--groups",
        nargs="*",
        action="extend",
        metavar="ATTRIBUTE",
        help="node attributes to test; with no names, those that look like groupings",
    )
    parser.add_argument("--crossed", action="store_true", help="also cross the groups in pairs")
    models = parser.add_mutually_exclusive_group()
    models.add_argument(
        "--families",
        nargs="+",
        metavar="NAME",
        help=f"by default, all of: {', '.join(FAMILIES)}",
    )
    models.add_argument(
        "--paper", action="store_true", help="only the three models of Wang, Pisano and Priebe"
    )
    parser.add_argument("--n-blocks", type=int, metavar="K", help="fix the number of hidden blocks")
    priors = parser.add_mutually_exclusive_group()
    priors.add_argument(
        "--neighbours",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="the prior, as the range in which you are 90%% sure that the mean degree lies",
    )
    priors.add_argument(
        "--prior",
        nargs=2,
        type=float,
        default=(1.0, 1.0),
        metavar=("A", "B"),
        help="the Beta prior on the density, to which the others are matched (default: 1 1)",
    )
    parser.add_argument("--self-loops", action="store_true", help="count self-loops as ties")
    parser.add_argument("--fit", action="store_true", help="check whether the best model fits")
    parser.add_argument(
        "--robustness", action="store_true", help="vary the prior and the weight threshold"
    )
    parser.add_argument("--criteria", action="store_true", help="add BIC and related criteria")
    parser.add_argument(
        "--memberships", metavar="FILE.csv", help="write each node's block under the best model"
    )
    add_seed_argument(parser)
    add_report_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Findings:
    network = load_network(options)
    graph = as_graph(network.graph)
    asked = _question(options, graph)
    scores = asked.answer(network, progress)
    checks: dict[str, Any] = {}
    if options.criteria:
        checks["criteria"] = information_criteria(graph, scores)
    if options.fit:
        checks["fit"] = check_fit(graph, scores, progress=progress)
    if options.robustness:
        checks["robustness"] = check_robustness(
            graph, scores, weighted=network.unthresholded, progress=progress
        )
    if options.memberships:
        _write_memberships(options.memberships, graph, scores)
    fit, robustness = checks.get("fit"), checks.get("robustness")
    write_report(options, lambda: asked.report(network, scores, fit=fit, robustness=robustness))
    return Findings(scores, graph.discarded, checks)


def _question(options: argparse.Namespace, graph: Graph) -> EvidenceQuestion:
    wants_suggestions = options.groups == [] or (options.crossed and not options.groups)
    prior = options.neighbours and prior_from_neighbours(graph, *options.neighbours)
    return EvidenceQuestion(
        groups=None if wants_suggestions else tuple(_names(options.groups or (), graph.attributes)),
        crossed=options.crossed,
        paper_view=options.paper,
        families=options.families and tuple(_names(options.families, FAMILIES)),
        n_blocks=options.n_blocks,
        prior=prior or tuple(options.prior),
        self_loops=options.self_loops,
        seed=options.seed,
    )


def _names(words: Iterable[str], known: Container[str]) -> list[str]:
    """Names that were separated by spaces or by commas."""
    return [name for word in words for name in ([word] if word in known else word.split(","))]


def _write_memberships(path: str, graph: Graph, scores: Scores) -> None:
    # pandas is slow to import.
    from occam_core.report.evidence_tables import membership_table
    from occam_core.report.spreadsheet import to_csv

    write_atomically(path, to_csv(membership_table(graph, leading_model(scores))))
