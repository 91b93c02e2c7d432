"""Rows of text cells, of any widths, in one Arrow array.

CSV libraries want rows of one width and single-character separators. Network files have titles,
short headers, runs of spaces and lists of any length, so the text is cut here, in array operations.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.errors import InputError
from occam_core.io.limits import LIMITS, check_size
from occam_core.io.options import DELIMITERS
from occam_core.io.records import plain_text
from occam_core.io.tables.arrow import as_arrow, is_blank, matches, strings, take

_PADDING = " \t\r\n"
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
        return cls(pc.ascii_trim(values, _PADDING), np.cumsum(widths) - widths, widths, lines)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Any) -> Cells:
        return replace(
            self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows]
        )

    @property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not blank."""
        blanks = np.flatnonzero(is_blank(self.values)[:-1])
        if not len(blanks):
            return self.widths
        before, through = np.searchsorted(blanks, [self.starts, self.starts + self.widths])
        return self.widths - (through - before)

    def row(self, index: int) -> list[str]:
        return self.values.slice(self.starts[index], self.widths[index]).to_pylist()

    def columns(self, *indices: int) -> pa.Array:
        """The cells of these columns, row by row."""
        check_size(len(self) * len(indices), "cells")
        if self._is_exactly(indices):
            return self.values.slice(self.starts[0], len(self) * len(indices))
        wanted = np.array(indices, np.int32)
        places = self.starts[:, None] + wanted
        if len(self) and len(wanted) and self.widths.min() <= wanted.max():
            places[wanted >= self.widths[:, None]] = len(self.values) - 1
        return take(self.values, places.ravel())

    def _is_exactly(self, indices: tuple[int, ...]) -> bool:
        """Whether these columns are all of an unbroken run of cells, which needs no copy."""
        width = len(indices)
        if not len(self) or indices != tuple(range(width)):
            return False
        return bool((self.widths == width).all() and (np.diff(self.starts) == width).all())

    def flat(self, skip: int = 0) -> tuple[pa.Array, np.ndarray]:
        """All cells after the first `skip` of each row, and the row that each is in."""
        widths = np.maximum(self.widths - skip, 0)
        rows = np.repeat(np.arange(len(self)), widths)
        shifts = self.starts + skip - (np.cumsum(widths) - widths)
        return take(self.values, np.arange(len(rows)) + shifts[rows]), rows

    def starting_with(self, pattern: str) -> np.ndarray:
        """Which rows have a first cell that begins with the regular expression."""
        return matches(self.columns(0), f"^(?:{pattern})")


def split_text(text: str, delimiter: str | None = None) -> Cells:
    """Cut text into cells, at the named delimiter or else the one that fits best."""
    if "\0" in text:
        raise InputError(
            "The file is not text, nor in a known binary format. Save it as UTF-8 CSV or GraphML."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = plain_text(text)
    return _split(text, delimiter or _guess_delimiter(text))


def _split(text: str, delimiter: str) -> Cells:
    marks = " \t" if delimiter == "space" else DELIMITERS[delimiter]
    # Counting takes no memory, so text that could be past a limit is counted first.
    if len(text) > LIMITS["lines"]:
        n_lines = text.count("\n")
        check_size(n_lines, "lines")
        check_size(n_lines + sum(map(text.count, marks)), "cells")
    data = text.encode() if text.endswith("\n") else text.encode() + b"\n"
    characters = np.frombuffer(data, np.uint8)
    is_cut = characters == ord("\n")
    for mark in marks:
        is_cut |= characters == ord(mark)
    cuts = np.flatnonzero(is_cut)
    del is_cut
    has_quotes = '"' in text
    if has_quotes:
        cuts = cuts[np.searchsorted(_quoted_spans(data, marks), cuts, "right") % 2 == 0]
    ends = np.flatnonzero(characters[cuts] == ord("\n")) + 1
    # Each cell keeps the mark that ends it, so no text is copied until the trim removes both.
    offsets = np.concatenate([[-1], cuts, [len(data) - 1]])
    offsets += 1
    del cuts
    values = pc.ascii_trim(strings(data, offsets), marks + _PADDING)
    if delimiter == "space" and len(gaps := np.flatnonzero(is_blank(values)[:-1])):
        ends = ends - np.searchsorted(gaps, ends)
        values = take(values, np.delete(np.arange(len(values)), gaps))
    if has_quotes:
        values = _unquoted(values)
    widths = np.diff(ends, prepend=0).astype(np.int32)
    lines = np.arange(1, len(ends) + 1, dtype=np.int32)
    return Cells(values, (ends - widths).astype(np.int32), widths, lines, delimiter)


def _quoted_spans(data: bytes, marks: str) -> np.ndarray:
    """Where quoted cells start and end, in turn. Any other quote is part of a name."""
    pattern = rf'"(?<![^{marks}\n ]")[^"]*+(?:""[^"]*+)*+"(?= *[{marks}\n])'
    spans: Iterable[tuple[int, int]] = map(re.Match.span, re.finditer(pattern.encode(), data))
    return np.fromiter(chain.from_iterable(spans), np.int64)


def _unquoted(values: pa.Array) -> pa.Array:
    is_quoted = pc.and_(pc.starts_with(values, '"'), pc.ends_with(values, '"'))
    inner = pc.replace_substring(pc.utf8_slice_codeunits(values, 1, -1), '""', '"')
    return pc.if_else(is_quoted, pc.ascii_trim(inner, _PADDING), values)


def _guess_delimiter(text: str) -> str:
    """The first delimiter that cuts a good share of the opening lines."""
    lines = text[:1_000_000].split("\n", 2000)[:2000]
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith(("# ", "%", "// "))] or lines
    sample = "\n".join(lines[:_SAMPLE_LINES])
    # "a b 0,5" has a comma on every line, but as a decimal mark.
    if len(re.findall(r"(?m)^[^\s,;]+ +[^\s,;]+ +-?\d+,\d+ *$", sample)) == sample.count(",") > 0:
        return "space"
    # "1 2<tab>5" is columns lined up with both, not a name with a space in it.
    if len(re.findall(r"(?m)^ *(\S+  +\S+|\d+ \d+) *\t", sample)) == sample.count("\n") + 1:
        return "space"
    shares = {
        delimiter: np.mean(_split(sample, delimiter).widths > 1)
        for delimiter, mark in DELIMITERS.items()
        if mark in sample
    }
    # Names hold spaces more often than commas, and commas more often than semicolons or tabs.
    best = max(shares.values(), default=0)
    return next((name for name, share in shares.items() if share >= 0.5 * best > 0), "space")
