"""`occam cohort`: the same questions for many networks."""

import argparse
import hashlib
import sys
from pathlib import Path

from platformdirs import user_state_path

from occam_core.checks.tally import Cohort
from occam_core.cohort import METHODS, score_cohort
from occam_core.commands import output
from occam_core.commands.network import add_reading_arguments, reading_options
from occam_core.errors import InputError, look_up
from occam_core.files import write_atomically
from occam_core.progress import OnProgress
from occam_core.report.cohort import CohortQuestion, cohort_report, network_table, split_columns
from occam_core.report.spreadsheet import to_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="network files, folders or zips")
    add("--nodes", metavar="FILE", help="one node table for all (default: each network's own)")
    add("--subjects", metavar="FILE", help="a table with a row for each network")
    add("--method", choices=METHODS, default="evidence", help="default: evidence")
    add("--groups", nargs="+", action="extend", default=[], metavar="ATTRIBUTE", help="to test")
    models = parser.add_mutually_exclusive_group()
    models.add_argument("--families", nargs="+", metavar="NAME", help="default: all")
    models.add_argument("--paper", action="store_true", help="only er, ie and rank1_sbm")
    add("--infer-blocks", action="store_true", help="also look for hidden blocks (slower)")
    add("--features", nargs="+", metavar="NAME", help="for --method compare")
    add("--csv", metavar="FILE", help="also write a row for each network")
    add("--split-by", metavar="COLUMN", help="the subjects' column that splits the report's plot")
    add("--checkpoint", metavar="FILE", help="keep finished networks here, even after the run ends")
    output.add_seed_argument(parser)
    output.add_report_argument(parser)
    output.add_scheduler_argument(parser)
    add_reading_arguments(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Cohort:
    for_evidence = options.groups or options.families or options.paper or options.infer_blocks
    if for_evidence if options.method == "compare" else options.features:
        raise InputError(
            "--features goes with --method compare; --groups, --families, --paper and "
            "--infer-blocks go with --method evidence. Leave the others out."
        )
    question = CohortQuestion(
        options.method, tuple(options.groups), options.paper, options.infer_blocks, options.seed
    )
    given = {name: getattr(options, name) for name in ("families", "features", "nodes", "subjects")}
    given["reading"] = reading_options(options)
    arguments = question.options() | {name: value for name, value in given.items() if value}
    checkpoint = Path(options.checkpoint or _default_checkpoint(options.paths, arguments))
    try:
        with output.executor_for(options) as executor:
            cohort = score_cohort(
                options.paths,
                executor=executor,
                checkpoint=checkpoint,
                progress=progress,
                **arguments,
            )
    except KeyboardInterrupt:
        print("Interrupted. The same command will carry on from here.", file=sys.stderr)
        raise
    if options.csv:
        write_atomically(options.csv, to_csv(network_table(cohort)))
    columns = split_columns(cohort)
    if options.split_by:
        look_up(dict.fromkeys(columns), options.split_by, "subjects' column of 2 to 10 values")
    split_by = options.split_by or next(iter(columns), None)
    output.write_report(
        options, lambda: cohort_report(cohort, options.paths, arguments, split_by=split_by)
    )
    if not options.checkpoint:
        checkpoint.unlink(missing_ok=True)
    return cohort


def _default_checkpoint(paths: list[str], arguments: dict[str, object]) -> Path:
    """A private file that the same command finds again."""
    command = repr(([Path(path).resolve() for path in paths], arguments))
    name = hashlib.sha256(command.encode(errors="replace")).hexdigest()[:16]
    return user_state_path("occam", ensure_exists=True) / f"cohort-{name}.jsonl"
