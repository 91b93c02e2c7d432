"""Excel workbooks: each sheet is a table."""

from dataclasses import replace

import numpy as np

from occam_core.errors import InputError
from occam_core.io.archives import is_node_file
from occam_core.io.files import File
from occam_core.io.options import Guess, ReadOptions, pick
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.layout import table_ties
from occam_core.io.ties import Ties
from occam_core.io.trees.workbook import Sheet, Workbook

_TOP_ROWS = 1000


def read_excel(file: File, options: ReadOptions) -> Ties:
    """The chosen sheet; or the only one, apart from notes and a sheet of nodes."""
    sheets = _sheets(file)
    networks = [
        name for name in sheets if not is_node_file(name) and not _is_notes(name, sheets[name])
    ]
    default = networks[0] if len(networks) == 1 else None
    name = pick(list(sheets), options.sheet or default, "sheet", "sheet")
    ties = table_ties(sheets[name].cells(), options)
    if len(sheets) > 1:
        ties = ties.noting(f"Took the sheet {name!r}.", Guess("sheet", name, tuple(sheets)))
    tables = [other for other in sheets if is_node_file(other) and other != name]
    return replace(ties, node_cells=sheets[tables[0]].cells()) if len(tables) == 1 else ties


def node_sheet(file: File) -> Cells:
    """A workbook's sheet of nodes, or its only sheet."""
    sheets = _sheets(file)
    names = (
        [*filter(is_node_file, sheets)]
        or [n for n in sheets if not _is_notes(n, sheets[n])]
        or [*sheets]
    )
    if len(names) != 1:
        raise InputError(
            "The node workbook needs just one sheet, or one called 'nodes'. Rename it."
        )
    return sheets[names[0]].cells()


def _sheets(file: File) -> dict[str, Sheet]:
    """The sheets that hold something."""
    book = Workbook(file)
    sheets = {name: book.sheet(name) for name in book.paths}
    return {name: sheet for name, sheet in sheets.items() if _widest_row(sheet)}


def _widest_row(sheet: Sheet) -> int:
    return int(np.bincount(sheet.rows[sheet.rows < _TOP_ROWS], minlength=1).max())


def _is_notes(name: str, sheet: Sheet) -> bool:
    return _widest_row(sheet) < 2 or name.lower() in ("readme", "notes", "about", "info")
