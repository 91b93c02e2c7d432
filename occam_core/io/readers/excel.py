"""Excel workbooks: each sheet is a table."""

import io
import warnings
from dataclasses import replace
from typing import Any

from occam_core.errors import InputError
from occam_core.io.archives import is_node_file, open_zip
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import Guess, ReadOptions, pick
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.layout import table_ties
from occam_core.io.ties import Ties


def read_excel(file: File, options: ReadOptions) -> Ties:
    """The chosen sheet; or the only one, apart from notes and a sheet of nodes."""
    sheets = _sheets(file)
    networks = [name for name in sheets if not is_node_file(name) and not _is_notes(sheets[name])]
    default = networks[0] if len(networks) == 1 else None
    name = pick(list(sheets), options.sheet or default, "sheet", "sheet")
    ties = table_ties(_cells(sheets[name]), options)
    if len(sheets) > 1:
        ties = ties.noting(f"Took the sheet {name!r}.", Guess("sheet", name, tuple(sheets)))
    tables = [other for other in sheets if is_node_file(other) and other != name]
    return replace(ties, node_cells=_cells(sheets[tables[0]])) if len(tables) == 1 else ties


def node_sheet(file: File) -> Cells:
    """A workbook's sheet of nodes, or its only sheet."""
    sheets = _sheets(file)
    names = (
        [*filter(is_node_file, sheets)]
        or [n for n in sheets if not _is_notes(sheets[n])]
        or [*sheets]
    )
    if len(names) != 1:
        raise InputError(
            "The node workbook needs just one sheet, or one called 'nodes'. Rename it."
        )
    return _cells(sheets[names[0]])


def _sheets(file: File) -> dict[str, Any]:
    """The sheets that hold something."""
    import openpyxl

    open_zip(file)
    with warnings.catch_warnings():
        # They concern styles and extensions, not values.
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(
            io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False
        )
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state them wrongly.
    return {sheet.title: sheet for sheet in book.worksheets if _widest_row(sheet)}


def _widest_row(sheet: Any) -> int:
    rows = sheet.iter_rows(max_row=1000, values_only=True)
    widest = 0
    for row in rows:
        widest = max(widest, sum(value is not None for value in row))
        if widest > 1:
            break
    return widest


def _is_notes(sheet: Any) -> bool:
    return _widest_row(sheet) < 2 or sheet.title.lower() in ("readme", "notes", "about", "info")


def _cells(sheet: Any) -> Cells:
    rows, n_cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        n_cells += len(row)
        check_size(n_cells, "sheet cells")
        rows.append([_text(value) for value in row])
    return Cells.of(rows)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
