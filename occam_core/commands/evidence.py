"""`occam evidence`: which model explains a network, and by how much."""

import argparse

from occam_core.commands.network import add_network_arguments, load_network
from occam_core.commands.output import add_seed_argument
from occam_core.evidence.result import Scores
from occam_core.evidence.table import FAMILIES
from occam_core.progress import OnProgress
from occam_core.report.evidence import EvidenceQuestion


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
    parser.add_argument(
        "--prior",
        nargs=2,
        type=float,
        default=(1.0, 1.0),
        metavar=("A", "B"),
        help="the Beta prior on the density, to which the others are matched (default: 1 1)",
    )
    parser.add_argument("--self-loops", action="store_true", help="count self-loops as ties")
    add_seed_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Scores:
    asked = EvidenceQuestion(
        groups=None if options.groups == [] else tuple(options.groups or ()),
        crossed=options.crossed,
        paper_view=options.paper,
        families=options.families and tuple(options.families),
        n_blocks=options.n_blocks,
        prior=tuple(options.prior),
        self_loops=options.self_loops,
        seed=options.seed,
    )
    return asked.answer(load_network(options), progress)
