"""A table of subjects, matched to a cohort's files by their names."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.io.collection import Source
from occam_core.io.files import File
from occam_core.io.formats import with_node_file
from occam_core.io.network import near_twins
from occam_core.io.nodes import UnmatchedTableError
from occam_core.io.options import ReadOptions, count, some
from occam_core.io.ties import Ties
from occam_core.results import plain

# What a row may call a file, most specific first. One subject may have several scans, as in
# sub-01/ses-1.csv or sub-01_ses-1.csv.
_SPELLINGS = (
    lambda source: source.name,
    lambda source: source.stem,
    lambda source: PurePosixPath(source.stem).name,
    lambda source: source.stem.partition("/")[0],
    lambda source: PurePosixPath(source.stem).name.partition("_")[0],
)


def read_subjects(
    table: File, networks: Sequence[Source], encoding: str | None = None
) -> list[dict[str, Any]]:
    """Each network's row of the table. A network without one has None in every column."""
    readings, faults = [], []
    for spelling in _SPELLINGS:
        try:
            readings.append(_rows(table, [spelling(source) for source in networks], encoding))
        except UnmatchedTableError:
            continue
        except InputError as error:
            faults.append(str(error).replace("node table", "table").replace("node.", "subject."))
    if faults and not readings:
        raise InputError(f"Cannot read the subjects in {table.name!r}. {faults[0]}")
    if not readings:
        raise InputError(
            f"{table.name!r} could not be matched to the networks. Give it one row a subject, and "
            f"a column of names such as {some([source.stem for source in networks[:3]])}."
        )
    return max(readings, key=lambda rows: sum(map(_is_matched, rows)))


def subject_notes(rows: Sequence[dict[str, Any]], networks: Sequence[Source]) -> list[str]:
    """Sentences on the networks that have no row, and on groups spelled in two ways."""
    notes = [note for name in rows[0] for note in near_twins(name, (row[name] for row in rows))]
    absent = [
        source.name for source, row in zip(networks, rows, strict=True) if not _is_matched(row)
    ]
    if absent and rows[0]:
        how_many = count(len(absent), "network")
        notes.append(f"The table of subjects says nothing of {how_many}: {some(absent)}.")
    return notes


def _is_matched(row: dict[str, Any]) -> bool:
    return any(value is not None for value in row.values())


def _rows(table: File, ids: list[str], encoding: str | None) -> list[dict[str, Any]]:
    """Subjects are to a cohort what nodes are to a network, so the same reader serves."""
    place = {name: number for number, name in enumerate(dict.fromkeys(ids))}
    subjects = Ties(list(place), np.empty((0, 2), np.int32))
    columns = plain(with_node_file(subjects, table, ReadOptions(encoding=encoding)).attributes)
    return [{column: values[place[name]] for column, values in columns.items()} for name in ids]
