"""Rows of text cells, of any widths, in one Arrow array."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.errors import InputError
from occam_core.io.limits import check_size
from occam_core.io.options import DELIMITERS
from occam_core.io.records import plain_text, plain_utf8
from occam_core.io.tables.arrow import as_arrow, as_bytes, is_blank, matches, take
from occam_core.io.tables.split import split

PADDING = " \t\r\n"
_SAMPLE_LINES = 60


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i is `values[starts[i] : starts[i] + widths[i]]`, on line `lines[i]` of its file.

    Cells are trimmed and unquoted. The last of `values` is a blank, which pads short rows.
    """

    values: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    delimiter: str | None = None

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> Cells:
        widths = np.array([len(row) for row in rows], np.int64)
        values = as_arrow([*map(plain_text, chain.from_iterable(rows)), ""])
        lines = np.arange(1, len(rows) + 1)
        return cls(pc.ascii_trim(values, PADDING), np.cumsum(widths) - widths, widths, lines)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Any) -> Cells:
        if isinstance(rows, np.ndarray) and rows.dtype == bool and rows.all():
            return self
        part = Cells(
            self.values, self.starts[rows], self.widths[rows], self.lines[rows], self.delimiter
        )
        vars(part)["blanks"] = self.blanks
        return part

    @cached_property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    @cached_property
    def blanks(self) -> np.ndarray:
        """The places of the blank cells in `values`, found once for all parts of a table."""
        return np.flatnonzero(is_blank(self.values)[:-1])

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not blank."""
        if not len(self.blanks):
            return self.widths
        before, through = self.blanks.searchsorted([self.starts, self.starts + self.widths])
        return self.widths - (through - before)

    def row(self, index: int) -> list[str]:
        return self.values.slice(self.starts[index], self.widths[index]).to_pylist()

    def span(self) -> pa.Array:
        """The cells from the first row to the last, with those of any rows left out between."""
        return self.values[self.starts[0] : self.starts[-1] + self.widths[-1]]

    def columns(self, *indices: int) -> pa.Array:
        """The cells of these columns, row by row."""
        check_size(len(self) * len(indices), "cells")
        if self._is_exactly(indices):
            return self.values.slice(self.starts[0], len(self) * len(indices))
        wanted = np.array(indices, np.int32)
        # NumPy is slow along a short last axis.
        if len(indices) < 4:
            places = np.empty((len(self), len(indices)), self.starts.dtype)
            for column, index in enumerate(indices):
                np.add(self.starts, index, out=places[:, column])
        else:
            places = self.starts[:, None] + wanted
        if len(self) and indices and self.widths.min() <= max(indices):
            places[wanted >= self.widths[:, None]] = len(self.values) - 1
        return take(self.values, places.ravel())

    def _is_exactly(self, indices: tuple[int, ...]) -> bool:
        """Whether these columns are all of an unbroken run of cells, which needs no copy."""
        width = len(indices)
        if not len(self) or self.widths[0] != width or indices != tuple(range(width)):
            return False
        return bool((self.widths == width).all() and (np.diff(self.starts) == width).all())

    def flat(self, skip: int = 0) -> tuple[pa.Array, np.ndarray]:
        """All cells after the first `skip` of each row, and the row that each is in."""
        widths = np.maximum(self.widths - skip, 0)
        rows = np.repeat(np.arange(len(self)), widths)
        shifts = self.starts + skip - (np.cumsum(widths) - widths)
        return take(self.values, np.arange(len(rows)) + shifts[rows]), rows

    def starting_with(self, characters: str, pattern: str = "") -> np.ndarray:
        """Which rows have a first cell that begins with one of these ASCII characters.

        The cell must also begin with the regular expression, if one is given.
        """
        data, offsets = as_bytes(self.values)
        if not len(data) or data.min() > ord(max(characters)):
            return np.zeros(len(self), bool)
        initials = data.take(offsets[self.starts], mode="clip")
        found = np.logical_or.reduce([initials == ord(character) for character in characters])
        if found.any():
            found[found] = matches(self[found].columns(0), f"^(?:{pattern or '.'})")
        return found


def split_text(data: bytes, delimiter: str | None = None) -> Cells:
    """Cut UTF-8 text into cells, at the named delimiter or else the one that fits best."""
    if b"\0" in data:
        raise InputError(
            "The file is not text, nor in a known binary format. Save it as UTF-8 CSV or GraphML."
        )
    data = plain_utf8(data)
    return _split(data, delimiter or _guess_delimiter(data))


def _split(data: bytes, delimiter: str) -> Cells:
    marks = " \t" if delimiter == "space" else DELIMITERS[delimiter]
    values, bounds = split(data, marks.encode())
    lines = np.arange(1, len(bounds), dtype=np.int32)
    return Cells(values, bounds[:-1], bounds[1:] - bounds[:-1], lines, delimiter)


def _opening_lines(data: bytes, comments: tuple[str, ...]) -> list[str]:
    top = islice(io.TextIOWrapper(io.BytesIO(data[:1_000_000]), "utf-8", "ignore"), 2000)
    lines = (line.rstrip("\n") for line in top if line.strip() and not line.startswith(comments))
    return [*islice(lines, _SAMPLE_LINES)]


def _guess_delimiter(data: bytes) -> str:
    """The first delimiter that cuts a good share of the opening lines."""
    sample = "\n".join(_opening_lines(data, ("# ", "%", "// ")) or _opening_lines(data, ()))
    present = [delimiter for delimiter, mark in DELIMITERS.items() if mark in sample]
    if present in ([], ["space"]):
        return "space"
    # "a b 0,5" has a comma on every line, but as a decimal mark.
    if 0 < sample.count(",") <= _SAMPLE_LINES and sample.count(",") == len(
        re.findall(r"(?m)^[^\s,;]+ +[^\s,;]+ +-?\d+,\d+ *$", sample)
    ):
        return "space"
    # "1 2<tab>5" is columns lined up with both, not a name with a space in it.
    if (
        "\t" in sample
        and len(re.findall(r"(?m)^ *(\S+  +\S+|\d+ \d+) *\t", sample)) == sample.count("\n") + 1
    ):
        return "space"
    shares = {name: np.mean(_split(sample.encode(), name).widths > 1) for name in present}
    # Names hold spaces more often than commas, and commas more often than semicolons or tabs.
    best = max(shares.values(), default=0)
    return next((name for name, share in shares.items() if share >= 0.5 * best > 0), "space")
