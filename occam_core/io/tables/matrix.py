"""Tables that are matrices: finding the block of numbers, and the names around it."""

import re

import numpy as np

from occam_core.errors import InputError
from occam_core.io.options import Guess, ReadOptions, count
from occam_core.io.simplify import Remarks
from occam_core.io.tables.arrow import is_blank
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.headers import TOP_ROWS, is_id_name, just_counts, used_columns
from occam_core.io.tables.matrix_names import named_matrix_ties
from occam_core.io.tables.numbers import BLANK, MARK, NUMBER, TEXT, kinds_of, read_numbers
from occam_core.io.ties import Ties, matrix_ties

_TOTAL = re.compile(r"(grand |row |col(umn)? )?(totals?|sums?)", re.I)
_LEFT_COLUMNS = 8


def is_staircase(cells: Cells) -> bool:
    """Whether each row of numbers is one cell longer than the last, or one shorter."""
    steps = set(np.diff(cells.widths[: cells.width + 2]).tolist())
    is_steps = len(cells) >= 3 and steps in ({1}, {-1}) and cells.widths.min() == 1
    return is_steps and not (kinds_of(cells[:20].flat()[0]) == TEXT).any()


def table_matrix_ties(cells: Cells, options: ReadOptions) -> Ties:
    """An adjacency or two-mode matrix, with or without names, whole or one triangle."""
    remarks: Remarks = []
    if is_staircase(steps := cells[cells.filled > 0]) and not options.header:
        return _staircase_ties(steps, options)
    header, body = _find_header(cells, options, remarks)
    left = _find_labels(header, body, options)
    remarks += [Guess("header", header is not None), Guess("labels", left is not None)]
    if header:
        if left is not None and header[0] and len(header) == body.width - 1:
            header = ["", *header]  # R and space-separated files leave the corner out.
        header += [""] * (body.width - len(header))
    body = _rows_of_matrix(body, header, left, remarks)
    columns, worded = _columns_of_matrix(body, header, left, remarks)
    if not columns or not len(body):
        raise InputError("The matrix has names but no cells. Check its layout, header and labels.")
    if cells.delimiter == "space":
        _check_widths(body)
    names = None if header is None else [header[column] for column in columns]
    rows = None if left is None else _row_names(body, left, names)
    if worded and rows is None and len(body.columns(worded[0]).unique()) == len(body):
        rows = body.columns(worded.pop(0)).to_pylist()
    if worded:
        remarks.append(f"Left out {count(len(worded), 'column')} of text right of the matrix.")
    for given, what in ((rows, "Row"), (names, "Column")):
        if given and "" in given:
            raise InputError(
                f"{what} {given.index('') + 1:,} of the matrix has values but no name. "
                "Name it, or delete it."
            )
    matrix = _read_block(body, columns, options, remarks)
    return named_matrix_ties(matrix, rows, names, options).noting(*remarks)


def _columns_of_matrix(
    body: Cells, header: list[str] | None, left: int | None, remarks: Remarks
) -> tuple[list[int], list[int]]:
    """The columns of values, without one of totals; and the columns of text after them."""
    first = 0 if left is None else left + 1
    used = {*used_columns(body), *(i for i, name in enumerate(header or ()) if name)}
    columns = [column for column in sorted(used) if column >= first]
    if header is None and columns and body.width - first == len(body):
        columns = list(range(first, body.width))  # In a sparse sheet, an empty column is a node.
    is_words, worded = _word_columns(body, columns[-_LEFT_COLUMNS:]), []
    while is_words and is_words.pop():
        worded.append(columns.pop())
    if header and columns and _TOTAL.fullmatch(header[columns[-1]]):
        remarks.append(f"Left out the column {header[columns.pop()]!r}.")
    return columns, worded[::-1]


def _staircase_ties(cells: Cells, options: ReadOptions) -> Ties:
    cells = cells if cells.widths[0] == 1 else cells[::-1]
    values, rows = cells.flat()
    numbers = read_numbers(
        values, cells.lines[rows], blank=0, decimal=options.decimal, delimiter=cells.delimiter
    )
    columns = np.arange(len(rows)) - (np.cumsum(cells.widths) - cells.widths)[rows]
    is_upper = cells.lines[0] > cells.lines[-1]
    edge = numbers[columns == (0 if is_upper else rows)]
    has_diagonal = len(np.unique(edge)) == 1
    size = len(cells) + (not has_diagonal)
    rows = rows + (not has_diagonal)
    if is_upper:
        rows, columns = size - 1 - rows, size - 1 - rows + columns + (not has_diagonal)
    matrix = np.zeros((size, size))
    matrix[rows, columns] = numbers
    note = f"The rows form a triangle {'with' if has_diagonal else 'without'} its diagonal."
    return matrix_ties(matrix, options).noting(note)


def _find_header(
    cells: Cells, options: ReadOptions, remarks: Remarks
) -> tuple[list[str] | None, Cells]:
    """The row that names the columns, if any, and the rows below it and below any title."""
    width = cells.width
    head = cells[:TOP_ROWS]
    kinds = kinds_of(head.columns(*range(width))).reshape(len(head), width)
    n_words = (kinds[:, 1:] == TEXT).sum(axis=1)
    span = max(len(used_columns(head)) - 1, 1)
    is_names = (n_words > 0) & (n_words + (kinds[:, 1:] == MARK).sum(axis=1) >= 0.5 * span)
    is_names &= ((kinds[:, 1:] == NUMBER).sum(axis=1) <= n_words) | (np.arange(len(head)) == 0)
    # Titles and group headings end where the first row of values begins.
    has_values = np.isin(kinds[:, 1:], (BLANK, TEXT), invert=True).any(axis=1) & ~is_names
    if cells.delimiter == "space":
        has_values &= n_words == 0
    below = int(np.argmax(has_values)) if has_values.any() else len(head)
    candidates = np.flatnonzero(is_names[:below]).tolist()
    if candidates and options.header is not False:
        top = max(reversed(candidates), key=lambda row: min(len(set(head.row(row))), span))
        header, start = head.row(top), candidates[-1] + 1
    else:
        worded = np.flatnonzero((kinds[:below] == TEXT).any(axis=1))
        is_labelled = below < len(head) and kinds[below, 0] == TEXT
        top = int(worded[-1]) + 1 if len(worded) else 0
        if is_labelled and not _is_numbered_header(cells[below:]):
            top = int(np.argmax(np.append(head.widths[:below] == width, True)))
        rest = cells[below:]
        if options.header or (options.header is None and _is_numbered_header(rest)):
            top = min(below, len(head) - 1)
            header, start = head.row(top), top + 1
        else:
            header, start = None, top
    if n_skipped := int(np.count_nonzero(cells.filled[:start])) - (header is not None):
        remarks.append(f"Skipped {count(n_skipped, 'line')} of headings above the matrix.")
    return header, cells[start:]


def _is_numbered_header(cells: Cells) -> bool:
    """Whether the first row holds distinct numbers, which the table's shape makes names."""
    cells = cells[cells.filled > 0]
    if len(cells) < 3:
        return False
    corner, *across = cells.row(0)
    while across and not across[-1]:
        across.pop()
    if corner.isdecimal():
        names = [corner, *across]
        return _are_ids(names) and len(names) in (cells[1:].width - 1, len(cells) - 1)
    down = cells[1:].columns(0).to_pylist()
    if len(set(down) - {""}) < len(down) or len(across) < max(used_columns(cells[:TOP_ROWS])):
        return False
    # A symmetric matrix with an empty diagonal also repeats its first row down its side.
    if not corner and across == down and cells.row(1)[1:2] != [""]:
        return True
    is_counted = len(across) > 2 and just_counts(across)
    return _are_ids(across) and (not corner or is_counted or set(across) == set(down))


def _are_ids(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) > 1 and all(cell.isdecimal() for cell in cells)


def _word_columns(body: Cells, columns: list[int]) -> list[bool]:
    """Which of these columns hold names or remarks, and not values."""
    if not columns or not len(body):
        return []
    kinds = kinds_of(body[:500].columns(*columns)).reshape(-1, len(columns))
    n_words, n_others = (kinds == TEXT).sum(axis=0), (kinds == NUMBER).sum(axis=0)
    return (n_words > n_others / 2 + (n_others > 0)).tolist()


def _find_labels(header: list[str] | None, body: Cells, options: ReadOptions) -> int | None:
    """The last column that names the rows, if any."""
    body = body[body.filled > 0]
    if options.labels is False or not len(body):
        return None
    columns = used_columns(body[:500])[:_LEFT_COLUMNS]
    is_words = _word_columns(body, columns)
    if any(is_words[:2]):
        start = is_words.index(True)
        return columns[[*is_words, False].index(False, start) - 1]
    first = columns[0]
    names = body.columns(first).to_pylist()
    if options.labels:
        return first
    if header is None or len(set(names)) < len(names) or "" in names:
        return None
    n_named = sum(map(bool, header))
    has_corner = first >= len(header) or not header[first] or len(header) < body.width
    is_spare = n_named != len(body) and (n_named == len(body) + 1 or is_id_name(header[0]))
    is_counted = names == [str(number + 1) for number in range(len(names))] and len(names) > 3
    return first if has_corner or is_spare or (is_counted and n_named != len(body)) else None


def _rows_of_matrix(
    body: Cells, header: list[str] | None, left: int | None, remarks: Remarks
) -> Cells:
    """Drop blank rows, unless they stand for nodes; and a closing note or row of totals."""
    width = max(body.width, len(header or ()))
    is_sparse_square = left is None and (body.widths > 1).sum() == width
    body = body[body.widths > 1] if is_sparse_square else body[body.filled > 0]
    end, names = len(body), set(header or ())
    while end > 1:
        first = next(filter(None, body.row(end - 1)), "")
        is_apart = body.lines[end - 1] > body.lines[end - 2] + 1 or len(first.split()) > 4
        is_note = body.filled[end - 1] == 1 and first not in names and is_apart
        if not _TOTAL.fullmatch(first) and not (is_note and not first[:1].isdecimal()):
            break
        end -= 1
    if end < len(body):
        remarks.append(f"Skipped {count(len(body) - end, 'line')} of totals or notes at the end.")
    return body[:end]


def _check_widths(body: Cells) -> None:
    """Between spaces an empty cell leaves no trace, so a short row cannot be lined up."""
    steps = set(np.diff(body.widths).tolist())
    if steps - {0} and steps != {1}:
        odd = int(np.argmax(body.widths != np.bincount(body.widths).argmax()))
        raise InputError(
            f"Line {body.lines[odd]:,} has {body.widths[odd]:,} cells, unlike the matrix's other "
            "rows. Fill every cell, and put quotes around names that hold a space."
        )


def _row_names(body: Cells, left: int, column_names: list[str] | None) -> list[str]:
    """Of the columns left of the numbers, the one most like the header, or else the most varied."""
    known = set(column_names or ())
    choices = [body.columns(column).to_pylist() for column in range(left, -1, -1)]
    return max(choices, key=lambda names: (len(known.intersection(names)), len(set(names) - {""})))


def _read_block(
    body: Cells, columns: list[int], options: ReadOptions, remarks: Remarks
) -> np.ndarray:
    values = body.columns(*columns)
    matrix = read_numbers(
        values, body.lines, blank=0, decimal=options.decimal, delimiter=body.delimiter
    ).reshape(len(body), -1)
    blank = is_blank(values).reshape(matrix.shape)
    if np.count_nonzero(blank) == np.count_nonzero(blank.diagonal()):
        return matrix
    in_row = blank.sum(axis=1)
    # A sheet that writes its zeros out, and leaves whole rows empty, is not sparse.
    is_silent = in_row >= len(columns) - 1
    is_dense = (in_row[~is_silent] <= 1).all() and (matrix[~blank] == 0).sum() > len(body)
    meaning = options.blanks or ("unobserved" if is_dense and is_silent.any() else "absent")
    remarks.append(Guess("blanks", meaning))
    remarks.append(
        f"Took {count(int(blank.sum()), 'empty cell')} as "
        + ("no tie." if meaning == "absent" else "not observed.")
    )
    return matrix if meaning == "absent" else np.where(blank, np.nan, matrix)
