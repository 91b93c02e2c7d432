"""Tables as CSV in which users' text stays text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet runs a cell that starts with one of these, unless the cell is just a number.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+([eE][+-]?\d+)?%?")


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8, with the mark that Excel needs to know it, and an apostrophe before any formula."""
    inert = table.astype(object).map(_inert).rename(columns=_inert)
    return inert.to_csv(index=False).encode("utf-8-sig")


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
