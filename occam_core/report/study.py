"""A study: the network and all three pages' questions, as one versioned JSON file."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from occam_core.errors import InputError
from occam_core.files import write_atomically
from occam_core.io.examples import example_of, load_example
from occam_core.io.files import FileLike, open_file
from occam_core.io.network import Network
from occam_core.progress import OnProgress, ignore
from occam_core.report.compare import CompareQuestion
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.priors import PriorsQuestion
from occam_core.report.saved import SavedGraph, load_graph, load_value, save_graph, save_value

FORMAT, VERSION = "occam-study", 1
QUESTIONS = {"evidence": EvidenceQuestion, "priors": PriorsQuestion, "compare": CompareQuestion}


@dataclass(frozen=True)
class Study:
    """All that is needed to compute the Evidence, Priors and Compare pages again."""

    network: Network
    evidence: EvidenceQuestion = field(default_factory=EvidenceQuestion)
    priors: PriorsQuestion = field(default_factory=PriorsQuestion)
    compare: CompareQuestion = field(default_factory=CompareQuestion)

    def answer(
        self, page: str, progress: OnProgress = ignore, executor: Executor | None = None
    ) -> Any:
        """The result of one of `QUESTIONS`."""
        simulates = {} if page == "evidence" else {"executor": executor}
        return getattr(self, page).answer(self.network, progress, **simulates)


class _Header(msgspec.Struct):
    format: str
    version: int


class _SavedNetwork(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    source: str
    summary: list[str]
    graph: SavedGraph
    unthresholded: SavedGraph | None


class _SavedStudy(_Header, forbid_unknown_fields=True):
    questions: dict[str, dict[str, Any]]
    network: _SavedNetwork


def study_bytes(study: Study) -> bytes:
    """The contents of a study's file."""
    network, whole = study.network, study.network.unthresholded
    is_thresholded = whole is not None and whole.digest != network.graph.digest
    saved = _SavedStudy(
        FORMAT,
        VERSION,
        {page: save_value(getattr(study, page)) for page in QUESTIONS},
        _SavedNetwork(
            network.name,
            network.source,
            list(network.summary),
            save_graph(network.graph),
            save_graph(whole) if whole and is_thresholded else None,
        ),
    )
    return msgspec.json.encode(saved)


def save_study(study: Study, path: str | os.PathLike[str]) -> None:
    """Write a study. If that fails or is interrupted, the file at `path` is as it was."""
    write_atomically(path, study_bytes(study))


def open_study(file: FileLike) -> Study:
    """Read a study file, from a path or a (name, bytes) pair."""
    name, data = open_file(file)
    with _damage_reported(name):
        header = msgspec.json.decode(data, type=_Header)
        if header.format != FORMAT or header.version < 1:
            raise InputError("its format is something else")
    if header.version > VERSION:
        raise InputError(
            f"{name!r} was saved by a newer Occam, in format {header.version}; this one reads up "
            f"to format {VERSION}. Upgrade Occam to open it."
        )
    with _damage_reported(name):
        saved = msgspec.json.decode(data, type=_SavedStudy)
        place = name if isinstance(file, tuple) else os.fspath(file)
        return Study(_load_network(saved.network, place), **load_questions(saved.questions))


def load_questions(saved: dict[str, Any]) -> dict[str, Any]:
    """Each page's question, from what `save_value` made of it."""
    return {page: load_value(kind, saved[page]) for page, kind in QUESTIONS.items()}


def _load_network(saved: _SavedNetwork, path: str) -> Network:
    graph = load_graph(saved.graph)
    name, settings = example_of(Network(graph, saved.name, (), saved.source))
    if name and (example := load_example(name, **settings)).graph.digest == graph.digest:
        return example
    whole = load_graph(saved.unthresholded) if saved.unthresholded else graph
    # The saved source is only a record: a file from a colleague must not write code into a script.
    source = f"open_study({path!r}).network.graph"
    weighted = None if whole.weights is None else whole
    return Network(graph, saved.name, tuple(saved.summary), source, unthresholded=weighted)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        cause = f"the field {error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(
            f"{name!r} is damaged, or is not a study file ({str(cause)[:200].rstrip('.')}). Choose "
            "a file that Occam saved."
        ) from error
