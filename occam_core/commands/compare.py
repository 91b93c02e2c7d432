"""`occam compare`: which model best reproduces a network's features."""

import argparse
import sys

from occam_core.commands import output
from occam_core.commands.model_option import MODEL_HELP, parse_models
from occam_core.commands.network import add_network_arguments, load_network
from occam_core.compare.comparison import Comparison
from occam_core.compare.losses import LOSSES
from occam_core.elicit.candidates import Candidate
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.progress import OnProgress
from occam_core.report.compare import GRAPHON, CompareQuestion
from occam_core.results import format_wait

_WORTH_SAYING = 10  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_network_arguments(parser)
    parser.add_argument(
        "--models",
        "--model",
        nargs="+",
        action="extend",
        metavar="[NAME=]MODEL",
        help=f"{MODEL_HELP}; or {GRAPHON} (default: {' '.join(DEFAULT_MODELS)})",
    )
    parser.add_argument(
        "--features", nargs="+", metavar="NAME", help="default: blocks, degree entropy and motifs"
    )
    for flag, name, default in [
        ("--weights", "FEATURE", "1 for each kind of feature"),
        ("--prior-probabilities", "MODEL", "1 each"),
    ]:
        parser.add_argument(
            flag,
            nargs="+",
            type=_named_number,
            default=[],
            metavar=f"{name}=NUMBER",
            help=f"relative to the others (default: {default})",
        )
    parser.add_argument("--loss", choices=LOSSES, default="quadratic", help="default: quadratic")
    parser.add_argument(
        "--match-edges",
        action=argparse.BooleanOptionalAction,
        help="give every simulated graph the network's number of edges (default: unless a model "
        "has parameters of your own)",
    )
    parser.add_argument(
        "--draws", type=int, help="graphs a model at first (default: 2000; fewer if large)"
    )
    parser.add_argument("--max-draws", type=int, help="the most graphs a model to settle a doubt")
    output.add_seed_argument(parser)
    output.add_report_argument(parser)
    output.add_scheduler_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Comparison:
    texts = options.models or list(DEFAULT_MODELS)
    models = parse_models([text for text in texts if text != GRAPHON])
    families = [name for name in models if name in MODELS and name in texts]
    question = CompareQuestion(
        families=tuple(text for text in texts if text in (*families, GRAPHON)),
        candidates=tuple(Candidate(name, models[name]) for name in models if name not in families),
        features=options.features and tuple(",".join(options.features).split(",")),
        match_edges=options.match_edges,
        draws=options.draws,
        max_draws=options.max_draws,
        seed=options.seed,
        weights=tuple(options.weights),
        loss=options.loss,
        prior_probabilities=tuple(options.prior_probabilities),
    )
    network = load_network(options)
    seconds = question.budget(network.graph).seconds
    if seconds > _WORTH_SAYING and not options.scheduler:
        print(f"occam: this will take {format_wait(seconds)}.", file=sys.stderr)
    with output.executor_for(options) as executor:
        comparison = question.answer(network, progress, executor)
    output.write_report(options, lambda: question.report(network, comparison))
    return comparison


def _named_number(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        return name, float(number)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give NAME=NUMBER, not {text!r}") from None
