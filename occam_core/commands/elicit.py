"""`occam elicit`: the broadest priors that meet ranges of features."""

import argparse
import re

from occam_core.commands.model_option import node_counts, parse_models
from occam_core.commands.output import (
    add_report_argument,
    add_scheduler_argument,
    add_seed_argument,
    executor_for,
    write_report,
)
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.fit import fit_priors
from occam_core.elicit.fitted import PriorFits
from occam_core.elicit.ranges import DEFAULT_MASS, Range, as_ranges
from occam_core.elicit.weigh import RangeEvidence
from occam_core.errors import InputError
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.progress import OnProgress
from occam_core.report.priors import PriorsQuestion

_FORM = "FEATURE=LOW..HIGH, or FEATURE=LOW..HIGH@MASS, as in transitivity=0.1..0.3@0.8"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ranges", nargs="*", metavar="RANGE", help=_FORM)
    parser.add_argument(
        "--range", action="append", default=[], dest="more", metavar="RANGE", help="the same"
    )
    parser.add_argument(
        "--model",
        "--family",
        action="append",
        metavar="MODEL",
        help=f"one of {', '.join(MODELS)}; repeat it for several (default: "
        f'{", ".join(DEFAULT_MODELS)}). A number holds a parameter fixed: "SBM(n_blocks=4)"',
    )
    parser.add_argument(
        "--n-nodes",
        "--nodes",
        type=node_counts,
        default=100,
        metavar="N",
        help="the size that the ranges are for, or two sides as in 30x50 (default: 100)",
    )
    parser.add_argument(
        "--mass",
        type=float,
        default=DEFAULT_MASS,
        help=f"the probability wanted in each range (default: {DEFAULT_MASS})",
    )
    parser.add_argument(
        "--no-fit",
        action="store_true",
        help="weigh the priors as given: each range's probability, and the Bayes factors",
    )
    add_seed_argument(parser)
    add_report_argument(parser)
    add_scheduler_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> PriorFits | RangeEvidence:
    ranges = as_ranges([_range(text, options.mass) for text in options.ranges + options.more])
    if not ranges:
        raise InputError(f"Give at least one range: {_FORM}.")
    models = parse_models(options.model or list(DEFAULT_MODELS))
    asked = PriorsQuestion(
        options.n_nodes,
        tuple(Candidate(name, model) for name, model in models.items()),
        tuple(item.feature for item in ranges),
        ranges,
        seed=options.seed,
    )
    with executor_for(options) as executor:
        if options.no_fit:
            result = asked.answer(None, progress, executor)
            write_report(options, lambda: asked.report(None, result))
            return result
        found = fit_priors(
            models, ranges, asked.n_nodes, seed=asked.seed, executor=executor, progress=progress
        )
        fitted = asked.with_fits(found)
        write_report(
            options, lambda: fitted.report(None, fitted.answer(None, progress, executor), found)
        )
    return found


def _range(text: str, mass: float) -> Range:
    match = re.fullmatch(r"(\w+)=(.+?)(?:\.\.|:|,)([^@]+)(?:@(.+))?", text.strip())
    try:
        feature, *numbers = match.groups(str(mass)) if match else ()
        low, high, mass = map(float, numbers)
    except ValueError:
        raise InputError(f"Cannot read the range {text!r}. Give {_FORM}.") from None
    return Range(feature, low, high, mass)
