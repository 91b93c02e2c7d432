"""`occam reproduce`: rerun an experiment of either paper."""

import argparse

from occam_core.commands import output
from occam_core.progress import OnProgress
from occam_core.report.studies import study_report
from occam_core.studies.result import Reproduction
from occam_core.studies.table import STUDIES, reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = "; ".join(f"{name} ({study.source})" for name, study in STUDIES.items())
    parser.add_argument("name", metavar="NAME", help=studies)
    parser.add_argument("--quick", action="store_true", help="a small size, not the paper's")
    output.add_seed_argument(parser)
    output.add_report_argument(parser)
    output.add_scheduler_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Reproduction:
    name, quick, seed = options.name, options.quick, options.seed
    with output.executor_for(options) as executor:
        study = reproduce(name, quick=quick, seed=seed, executor=executor, progress=progress)
    output.write_report(options, lambda: study_report(study, name, quick, seed))
    return study
