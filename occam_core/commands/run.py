"""`occam run`: recompute a saved study."""

import argparse
from dataclasses import dataclass
from typing import Any

from occam_core.commands import output
from occam_core.errors import InputError
from occam_core.progress import OnProgress
from occam_core.report.document import combine
from occam_core.report.study import QUESTIONS, open_study


@dataclass(frozen=True)
class Answers:
    """Each page's result, or why it has none."""

    results: dict[str, Any]
    refusals: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        results = {page: result.to_dict() for page, result in self.results.items()}
        return results | {page: {"error": why} for page, why in self.refusals.items()}

    def __str__(self) -> str:
        parts = (self.results | self.refusals).items()
        return "\n\n\n".join(f"== {page.capitalize()} ==\n\n{result}" for page, result in parts)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="FILE", help="a study, as the dashboard saves it")
    parser.add_argument(
        "--only", nargs="+", choices=QUESTIONS, default=list(QUESTIONS), help="default: all three"
    )
    output.add_report_argument(parser)
    output.add_scheduler_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Answers:
    study = open_study(options.study)
    results, refusals = {}, {}
    with output.executor_for(options) as executor:
        for page in options.only:
            # A page that was never visited may hold a question that does not suit the network.
            try:
                results[page] = study.answer(page, progress, executor)
            except InputError as error:
                refusals[page] = str(error)
    if not results:
        raise InputError(" ".join(dict.fromkeys(refusals.values())))
    reports = (getattr(study, page).report(study.network, results[page]) for page in results)
    output.write_report(options, lambda: combine(f"A study of {study.network.name}", list(reports)))
    return Answers(results, refusals)
