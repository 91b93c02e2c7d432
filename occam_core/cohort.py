"""The same question for each of many networks."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from occam_core.checks.tally import Cohort, NetworkRow, Standing
from occam_core.compare.run import compare_models
from occam_core.errors import InputError, look_up, name_list
from occam_core.evidence.score import score_models
from occam_core.evidence.verdict import TOO_CLOSE
from occam_core.graph import Graph
from occam_core.io.collection import Member, gather
from occam_core.io.files import File, FileLike, open_file
from occam_core.io.options import ReadOptions
from occam_core.io.read import read_network
from occam_core.io.subjects import read_subjects, subject_notes
from occam_core.journal import add_entry, open_journal
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.workers import map_in_order

NONE_FITS = "None fits"


def score_cohort(
    paths: FileLike | Iterable[FileLike],
    groups: Iterable[str] | None = None,
    executor: Executor | None = None,
    *,
    nodes: FileLike | None = None,
    subjects: FileLike | None = None,
    method: str = "evidence",
    reading: Mapping[str, Any] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: OnProgress = ignore,
    **options: Any,
) -> Cohort:
    """Score each network of a cohort, and count how often each explanation wins.

    Parameters
    ----------
    paths
        Files, folders or zips. `scan1_nodes.csv` is taken as the node table of `scan1_edges.csv`,
        whether it is given too or only lies beside it.
    groups
        Node attributes to test. Hidden blocks are inferred only without them, unless
        `infer_blocks` says otherwise.
    executor
        Runs the networks. It is sent their bytes, so its workers need not see this disk.
    nodes
        One node table for all the networks.
    subjects
        A table with a row for each network, matched by the files' names.
    method
        "evidence" for `score_models`, or "compare" for `compare_models`.
    reading
        Options of `read_network`, such as `{"density": 0.1}`.
    checkpoint
        A file that keeps each finished network. A later call takes them from there, provided that
        their bytes and the options are the same.
    **options
        Passed to the method, such as `families`, `prior`, `features` or `seed`.

    Returns
    -------
    Cohort
        A row for each network. A file that cannot be scored has its reason in the row's `error`.
    """
    look_up(METHODS, method, "method")
    groups = name_list(groups or ())
    if method == "evidence":
        options = {"groups": groups, "infer_blocks": not groups, "shuffles": 0, **options}
    elif groups:
        raise InputError("The feature comparison takes no groups. Leave them out.")
    table = None if subjects is None else open_file(subjects)
    collection = gather(paths, nodes, leave_out=table.name if table else "")
    if table is None and collection.subjects:
        table = collection.subjects.open()
    sources = [member.network for member in collection.members]
    chosen = ReadOptions.checked(**reading or {})
    about = read_subjects(table, sources, chosen.encoding) if table else [{} for _ in sources]
    notes = (*collection.notes, *subject_notes(about, sources))
    settings = _Settings(method, chosen.chosen(), options)
    journal = None if checkpoint is None else Path(checkpoint)
    done = open_journal(journal) if journal else {}
    kept, writing = set(done), threading.Lock()

    def keep(result: tuple[str, NetworkRow]) -> None:
        key, row = result
        with writing:
            if journal and key not in kept and not row.error:
                add_entry(journal, key, msgspec.to_builtins(row))
                kept.add(key)

    rows: list[NetworkRow] = []

    def so_far() -> Cohort:
        return Cohort(method, tuple(rows), notes, len(sources) - len(rows))

    def report(partial_result: Cohort | None = None) -> None:
        message = f"Scored {len(rows):,} of {len(sources):,} networks"
        progress(Progress(len(rows), len(sources), message, partial_result))

    # On threads, a long network can be cancelled midway; a listener cannot travel to a cluster.
    pulse = ignore if executor or progress is ignore else lambda inner: report()
    tasks = _tasks(collection.members, settings, done)
    work = partial(_score, settings, pulse)
    for key, row in map_in_order(work, tasks, executor, waiting=report, finished=keep):
        # A future gives its result before its callbacks run, so the row may not be kept yet.
        keep((key, row))
        rows.append(replace(row, name=sources[len(rows)].name, subject=about[len(rows)]))
        report(so_far())
    if len({row.error for row in rows}) == 1 and rows[0].error:
        raise InputError(f"No network could be scored. {rows[0].name}: {rows[0].error}")
    return so_far()


@dataclass(frozen=True)
class _Settings:
    method: str
    reading: dict[str, Any]
    options: dict[str, Any]


@dataclass(frozen=True)
class _Task:
    """A network's files; or its row, where that is already known."""

    key: str
    work: tuple[File, File | None] | NetworkRow


def _tasks(members: Iterable[Member], settings: _Settings, done: dict[str, Any]) -> Iterator[_Task]:
    question = repr((version("occam"), settings)).encode()
    for member in members:
        try:
            files = member.network.open(), member.nodes.open() if member.nodes else None
        except InputError as error:
            yield _Task("", NetworkRow(error=str(error)))
            continue
        parts = [question, *(part for file in files if file for part in (file.name, file.data))]
        key = hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()
        yield _Task(key, msgspec.convert(done[key], NetworkRow) if key in done else files)


def _score(settings: _Settings, progress: OnProgress, task: _Task) -> tuple[str, NetworkRow]:
    if isinstance(task.work, NetworkRow):
        return task.key, task.work
    try:
        graph = read_network(*task.work, **settings.reading)
        row = METHODS[settings.method](graph, progress=progress, **settings.options)
    except InputError as error:
        return task.key, NetworkRow(error=str(error))
    return task.key, replace(row, n_nodes=graph.n_nodes, n_edges=graph.n_edges)


def _evidence_row(graph: Graph, **options: Any) -> NetworkRow:
    scores = score_models(graph, **options)

    def standings(rows: Iterable[Any]) -> tuple[Standing, ...]:
        return tuple(
            Standing(row.name, row.log_evidence, row.error, row.kind, row.probability)
            for row in rows
        )

    return NetworkRow(
        winner=scores.verdict.winner,
        is_close=scores.verdict.strength == TOO_CLOSE,
        verdict=scores.verdict.sentence,
        best=scores.best,
        explanations=standings(scores.explanations),
        models=standings(scores.models),
        notes=graph.discarded,
    )


def _compare_row(graph: Graph, **options: Any) -> NetworkRow:
    comparison = compare_models(graph, **options)
    standings = tuple(
        Standing(row.name, row.log_evidence, row.error, row.kind, row.score)
        for row in comparison.models
    )
    lead = comparison.lead
    return NetworkRow(
        winner=NONE_FITS if comparison.none_fits else comparison.best,
        is_close=not (comparison.none_fits or lead is None or lead.is_settled),
        verdict=comparison.verdict,
        best=comparison.best,
        explanations=standings,
        models=standings,
        notes=graph.discarded,
    )


METHODS: dict[str, Callable[..., NetworkRow]] = {"evidence": _evidence_row, "compare": _compare_row}
