"""The sheets of an .xlsx file, as the text of each cell.

Excel libraries for Python either build an object for each cell, which is slow, or a dense grid, for
which one stray cell in a far corner takes gigabytes.
"""

import posixpath
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.io.archives import open_zip, read_member
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.records import plain_texts
from occam_core.io.tables.arrow import as_arrow, as_bytes, is_blank, strings, take
from occam_core.io.tables.cells import PADDING, Cells
from occam_core.io.tables.digits import as_floats, encode
from occam_core.io.trees.elements import ABSENT, Elements, parse_xml


@dataclass(frozen=True, eq=False)
class Sheet:
    """The row and column from 0, and the text, of each cell that holds something."""

    rows: np.ndarray
    columns: np.ndarray
    texts: pa.Array

    def cells(self) -> Cells:
        """Rows that reach as far as their last filled cell."""
        check_size(n_rows := int(self.rows.max(initial=-1)) + 1, "sheet cells")
        widths = np.zeros(n_rows, np.int64)
        np.maximum.at(widths, self.rows, self.columns + 1)
        check_size(size := int(widths.sum()), "sheet cells")
        starts = widths.cumsum() - widths
        places = np.full(size + 1, len(self.texts), np.int32)
        places[starts[self.rows] + self.columns] = np.arange(len(self.texts))
        values = take(pa.concat_arrays([self.texts, as_arrow([""])]), places)
        return Cells(values, starts, widths, np.arange(1, n_rows + 1))


class Workbook:
    """`paths` maps each worksheet's name to its member of the archive."""

    def __init__(self, file: File) -> None:
        self._archive = open_zip(file)
        self._members = set(self._archive.namelist())
        self._parts = _linked_parts(self._xml("xl/_rels/workbook.xml.rels"))
        book = self._xml("xl/workbook.xml")
        sheets = book.find("sheet")
        # The attribute is r:id, under whichever prefix the file chose.
        links = {name for shape in book.shapes for name in shape.slots if name.endswith(":id")}
        self.paths = {}
        for title, *keys in zip(
            *(book.each(sheets, name) for name in ("name", *links)), strict=True
        ):
            kind, path = self._parts.get(next(filter(None, keys), None), ("", ""))
            if kind == "worksheet" and path in self._members:
                self.paths[str(title)] = path
        settings = book.each(book.find("workbookPr"), "date1904")
        self._is_from_1904 = "1" in settings or "true" in settings

    def _xml(self, path: str) -> Elements:
        return parse_xml(read_member(self._archive, path), strip=False)

    def _part(self, kind: str) -> Elements | None:
        linked = (path for own, path in self._parts.values() if own == kind)
        path = next(linked, f"xl/{kind}.xml")
        return self._xml(path) if path in self._members else None

    @cached_property
    def _shared_texts(self) -> list[str]:
        xml = self._part("sharedStrings")
        if xml is None:
            return []
        codes, texts = _joined_texts(xml, xml.find("si"))
        return [texts[code].replace("x005F_", "") for code in codes.tolist()]

    @cached_property
    def _formats(self) -> dict[str, str]:
        """The styles that show a number as a date or a duration, and their number formats."""
        xml = self._part("styles")
        if xml is None:
            return {}
        styles, own = xml.find("xf"), xml.find("numFmt")
        numbers = xml.each(styles[np.isin(xml.parents[styles], xml.find("cellXfs"))], "numFmtId")
        if set(numbers) <= {"0", None}:
            return {}
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

        own = own[np.isin(xml.parents[own], xml.find("numFmts"))]
        known: dict[str | None, str | None] = {str(n): code for n, code in BUILTIN_FORMATS.items()}
        known |= zip(xml.each(own, "numFmtId"), xml.each(own, "formatCode"), strict=True)
        codes = (known.get(number) or "" for number in numbers)
        return {str(style): code for style, code in enumerate(codes) if is_date_format(code)}

    def sheet(self, name: str) -> Sheet:
        xml = self._xml(self.paths[name])
        cells = xml.find("c")
        rows, columns = _positions(xml, cells)
        places = np.zeros(len(xml), np.int32)
        numbers = xml.find("v")
        places[xml.parents[numbers]] = xml.text(numbers)
        value_codes, values = encode(take(xml.values, places[cells]))
        kind_codes, kinds = _encoded(xml, cells, "t")
        style_codes, styles = _encoded(xml, cells, "s") if self._formats else (0, [""])
        # Each distinct value is put into words once for each type and style that it has.
        keys = (value_codes.astype(np.int64) * len(kinds) + kind_codes) * len(styles) + style_codes
        keys, codes = np.unique(keys, return_inverse=True)
        parts = np.unravel_index(keys, (len(values), len(kinds), len(styles))) if len(keys) else ()
        texts = [
            self._text(values[value], kinds[kind], styles[style] or "0")
            for value, kind, style in zip(*(part.tolist() for part in parts), strict=True)
        ]
        inline = xml.find("is")
        inline_codes, inline_texts = _joined_texts(xml, inline)
        codes[cells.searchsorted(xml.parents[inline])] = inline_codes + len(texts)
        words = as_arrow(plain_texts(texts + inline_texts))
        is_filled = ~is_blank(words).take(codes)
        trimmed = pc.ascii_trim(words, PADDING)
        return Sheet(rows[is_filled], columns[is_filled], take(trimmed, codes[is_filled]))

    def _text(self, value: str, kind: str, style: str) -> str:
        if not value or kind in ("str", "e", "inlineStr"):
            return value
        if kind == "s":
            return self._shared_texts[int(value)]
        if kind == "b":
            return str(bool(int(value)))
        if kind == "d" or style in self._formats:
            return self._date(value, kind, style)
        if value.isdecimal():
            return str(int(value))
        number = float(value)
        return str(int(number) if number.is_integer() else number)

    def _date(self, value: str, kind: str, style: str) -> str:
        from openpyxl.styles.numbers import is_timedelta_format
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

        if kind == "d":
            return str(from_ISO8601(value))
        epoch = MAC_EPOCH if self._is_from_1904 else WINDOWS_EPOCH
        with suppress(OverflowError, ValueError):
            return str(from_excel(float(value), epoch, is_timedelta_format(self._formats[style])))
        return "#VALUE!"


def _linked_parts(xml: Elements) -> dict[str | None, tuple[str, str]]:
    """The kind and the path in the archive of each part that the workbook links to."""
    links = xml.find("Relationship")
    keys, kinds, paths = (xml.each(links, name) for name in ("Id", "Type", "Target"))
    return {
        key: (
            str(kind).rpartition("/")[2],
            posixpath.normpath(posixpath.join("/xl", str(path)))[1:],
        )
        for key, kind, path in zip(keys, kinds, paths, strict=True)
    }


def _encoded(xml: Elements, elements: np.ndarray, name: str) -> tuple[np.ndarray, list[str]]:
    return encode(take(xml.values, np.maximum(xml.attribute(elements, name), 0)))


def _joined_texts(xml: Elements, owners: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """A code for each owner, and the text of each code. Text in several fonts comes in runs."""
    runs = xml.find("t")
    holders = xml.enclosing(runs, np.concatenate([owners, xml.find("rPh")]))
    is_kept = np.isin(holders, owners, kind="table")  # Without the guides to pronunciation.
    runs, which = runs[is_kept], owners.searchsorted(holders[is_kept])
    data, offsets = as_bytes(take(xml.values, xml.text(runs)))
    return encode(strings(data, offsets[which.searchsorted(np.arange(len(owners) + 1))]))


def _positions(xml: Elements, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row or cell that does not state its place follows the one before it."""
    lines = xml.find("row")
    line_of = np.zeros(len(xml), np.int64)
    places = xml.attribute(lines, "r")
    stated = as_floats(take(xml.values, places[places != ABSENT]))
    if stated is None or not ((stated >= 1) & (stated < 2**31)).all():
        raise ValueError("a row's number is not valid")
    line_of[lines] = _counting_on(stated.astype(np.int64) - 1, places != ABSENT)
    parents, places = xml.parents[cells], xml.attribute(cells, "r")
    codes, letters = encode(pc.ascii_rtrim(take(xml.values, np.maximum(places, 0)), "0123456789"))
    numbers = np.array([_column_number(name) for name in letters], np.int64).take(codes)
    is_known = (places != ABSENT) | (np.diff(parents, prepend=ABSENT) != 0)
    return line_of[parents], _counting_on(numbers[is_known], is_known)


def _counting_on(known: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """The known numbers in their places, and elsewhere one more than the last, from 0."""
    if len(known) == len(is_known):
        return known
    shifts = np.append(0, known - np.flatnonzero(is_known))
    return np.arange(len(is_known)) + shifts[is_known.cumsum()]


def _column_number(letters: str) -> int:
    """A is 0, and AA is 26."""
    if len(letters) > 3 or (letters and not letters.isalpha()):
        raise ValueError(f"{letters[:20]!r} is no column")
    digits = (int(letter, 36) - 9 for letter in reversed(letters))
    return max(sum(digit * 26**power for power, digit in enumerate(digits)) - 1, 0)
