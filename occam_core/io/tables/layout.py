"""Whether a table is a list of ties, a matrix or lists of neighbours; and reading it as such."""

import numpy as np

from occam_core.errors import InputError
from occam_core.io.limits import check_size
from occam_core.io.options import OPTIONS, ChoiceNeededError, Guess, ReadOptions
from occam_core.io.records import weight_name
from occam_core.io.simplify import Remarks
from occam_core.io.tables.arrow import is_blank
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.counts import could_be_counts
from occam_core.io.tables.edge_list import edge_list_ties, neighbour_ties
from occam_core.io.tables.headers import (
    TOP_ROWS,
    row_naming_ends,
    used_columns,
    without_comments,
    without_title,
    without_units,
)
from occam_core.io.tables.matrix import is_staircase, table_matrix_ties
from occam_core.io.tables.numbers import BLANK, NUMBER, TEXT, UNKNOWN, kinds_of
from occam_core.io.ties import Ties

_LAYOUTS = {"edges": edge_list_ties, "matrix": table_matrix_ties, "neighbours": neighbour_ties}
_SAMPLE_ROWS = 300
_WIDEST_PLAIN_EDGE_LIST = 4
_WIDEST_EDGE_LIST = 30


def table_ties(cells: Cells, options: ReadOptions) -> Ties:
    """The ties that a table states, in whichever layout it has."""
    remarks: Remarks = [Guess("delimiter", cells.delimiter)] if cells.delimiter else []
    check_size(cells.width, "columns")
    cells = without_units(without_comments(cells, remarks), remarks)
    if cells.filled.max(initial=0) < 2:
        raise InputError(
            "No line holds two names or a row of numbers, so there is no network to read. "
            "Give a row for each tie, such as 'Ann,Bob', or a matrix."
        )
    layout = options.layout or _guess_layout(cells, options)
    return _LAYOUTS[layout](cells, options).noting(Guess("layout", layout), *remarks)


def _guess_layout(cells: Cells, options: ReadOptions) -> str:
    """The surest signs come first: the user's other choices, the shape, then the header."""
    if options.labels is not None or options.blanks:
        return "matrix"
    if options.source or options.target:
        return "edges"
    rows = cells[cells.filled > 0]
    if is_staircase(rows) and not _lists_neighbours(rows):
        return "matrix"
    if _is_sparse_square(cells[cells.widths > 1]) or _repeats_names_across_top(rows):
        return "matrix"
    table = without_title(cells, [])
    head = table[:_SAMPLE_ROWS]
    columns = used_columns(head)
    if len(columns) <= 2 or row_naming_ends(cells) is not None:
        return "edges"
    [names], [kinds] = _grid(head[:1], columns)
    has_header = bool((kinds[1:] == TEXT).mean() > 0.5)
    if has_header and len(columns) <= 8 and weight_name(names.tolist()):
        return "edges"
    if _lists_neighbours(table):
        return "neighbours"
    if len(columns) > _WIDEST_EDGE_LIST or (len(head) == 1 and len(columns) > 4):
        return "matrix"
    if options.weight and len(columns) <= _WIDEST_PLAIN_EDGE_LIST:
        return "edges"
    return _layout_of_values(table, columns, has_header)


def _layout_of_values(table: Cells, columns: list[int], has_header: bool) -> str:
    """A matrix has one column of names at most, each name once, and as a rule many zeros."""
    grid, kinds = _grid(table[:_SAMPLE_ROWS], columns)
    body = slice(min(5, len(grid) // 2), None)
    is_text = (kinds[body] == TEXT).mean(axis=0) >= 0.5
    is_zero = np.isin(grid[body], ["0", "0.0"])[:, ~is_text]
    if not is_text.any():
        if has_header and not grid[0, 0] and is_zero[:, 1:].mean() > 0.35:
            return "matrix"
        top = int(has_header)
        return _layout_of_numbers(grid[top:], kinds[top:], table[top:], columns)
    if is_text.sum() == 1 and is_zero.shape[1] > _WIDEST_PLAIN_EDGE_LIST and is_zero.mean() > 0.3:
        return "matrix"
    is_three_bare_columns = grid.shape[1] == 3 and not has_header
    if is_text[1:].any() or (is_three_bare_columns and not _is_binary(grid[:, 1:], kinds[:, 1:])):
        return "edges"
    names = grid[has_header:, 0]
    least_distinct = 1 if grid.shape[1] <= _WIDEST_PLAIN_EDGE_LIST else 0.5
    return "matrix" if len(set(names)) >= least_distinct * len(names) else "edges"


def _is_sparse_square(cells: Cells) -> bool:
    """Whether there are as many rows as columns, of numbers with gaps where an end would be."""
    if len(cells) != cells.width or len(cells) < 3 or not is_blank(cells.columns(0, 1)).any():
        return False
    return not (kinds_of(cells[:TOP_ROWS].flat()[0]) == TEXT).any()


def _grid(head: Cells, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The text and the kind of each cell, in the first few hundred of these columns."""
    values = head.columns(*columns[:_SAMPLE_ROWS])
    kinds = kinds_of(values).reshape(len(head), -1)
    return np.array(values.to_pylist(), object).reshape(kinds.shape), kinds


def _repeats_names_across_top(cells: Cells) -> bool:
    """Whether a column's names also head the columns, above cells that are not names."""
    columns = used_columns(cells[:_SAMPLE_ROWS])
    if len(columns) < 3 or (kinds_of(cells[:5].columns(*columns[:4])) == NUMBER).all():
        return False
    grid, kinds = _grid(cells[:_SAMPLE_ROWS], columns)
    for top in range(min(5, len(grid) - 2)):
        for left in range(min(4, grid.shape[1] - 2)):
            down, across = grid[top + 1 :, left].tolist(), set(grid[top, left + 1 :]) - {""}
            is_labels = kinds[top, left] != NUMBER and len(set(down)) > 0.9 * len(down)
            shared = len(across.intersection(down))
            if is_labels and shared >= max(2, 0.6 * min(len(across), len(down))):
                is_named = np.isin(grid[top], list(across.intersection(down)))
                is_named[: left + 1] = False
                has_words = (kinds[top + 1 :, is_named] == TEXT).mean() > 0.1
                is_index = grid.shape[1] <= _WIDEST_PLAIN_EDGE_LIST < len(grid)
                if not has_words and not is_index:
                    return True
    return False


def _lists_neighbours(table: Cells) -> bool:
    """Whether each node has one row, and the cells after the second name nodes too."""
    head = table[table.filled > 0][1:_SAMPLE_ROWS]
    if head.width < 3 or not len(head):
        return False
    firsts = head.columns(0).to_pylist()
    if len(set(firsts)) < len(firsts):
        return False
    rows = []
    for index in range(len(head)):
        rows.append([cell for cell in head.row(index) if cell not in ("", "NA")])
        if len(set(rows[-1][1:])) < len(rows[-1]) - 1:
            return False
    later = [cell for row in rows if len(row) > 2 for cell in row[1:]]
    # A few long rows are more likely names that hold the delimiter.
    if (table.filled[:_SAMPLE_ROWS] > 2).sum() < max(2, 0.25 * len(rows)):
        return False
    if not later:
        return False
    is_numbered = (kinds_of(head.columns(2)) != TEXT).all()
    if is_numbered and len({len(row) for row in rows}) < 3:
        return False
    nodes = set(table.columns(0).to_pylist())
    return sum(cell in nodes for cell in later) >= 0.6 * len(later)


def _is_binary(grid: np.ndarray, kinds: np.ndarray) -> bool:
    numbers = set(grid[kinds == NUMBER])
    return not (kinds == TEXT).any() and numbers <= {"0", "1", "0.0", "1.0"}


def _layout_of_numbers(
    grid: np.ndarray, kinds: np.ndarray, table: Cells, columns: list[int]
) -> str:
    """Rows of numbers alone: ids and weights, or the cells of a matrix."""
    if not len(grid):
        return "edges"
    n_rows, width = len(table), grid.shape[1]
    if _is_binary(grid[:, 1:], kinds[:, 1:]) and (n_rows > 2 or width > 3):
        return "matrix"
    is_whole = np.array([[_is_whole(cell) for cell in row] for row in grid[:20, :50]])
    is_long_and_narrow = n_rows > _SAMPLE_ROWS and width <= _WIDEST_PLAIN_EDGE_LIST
    if is_long_and_narrow and is_whole.mean() > 0.9 and could_be_counts(table, columns):
        raise _either(n_rows, width)
    if (kinds[:, :2] == TEXT).any() and width <= _WIDEST_PLAIN_EDGE_LIST:
        return "edges"
    is_zero = np.isin(grid, ["0", "0.0"]) | (kinds == BLANK)
    if (is_whole.mean(axis=0) > 0.8).sum() < 2 and (kinds != BLANK).all():
        share_names = not set(grid[:, 0]).isdisjoint(grid[:, 1]) and not is_zero.any()
        return "edges" if share_names and width == 3 < n_rows else "matrix"
    if width <= _WIDEST_PLAIN_EDGE_LIST:
        # pandas heads the columns 0, 1, 2, …
        top = int(grid[0].tolist() == [str(column) for column in range(width)] and n_rows > width)
        grid, kinds, is_zero = grid[top:], kinds[top:], is_zero[top:]
        has_no_loops = (is_zero | (kinds == UNKNOWN)).diagonal().all()
        if n_rows - top == width and (has_no_loops or (grid == grid.T).all()):
            return "matrix"
        if n_rows > _SAMPLE_ROWS or not is_whole.all() or not _is_odd_as_ties(grid, is_zero):
            return "edges"
    elif (
        abs(n_rows - width) <= 1
        or is_zero.mean() >= 0.2
        or kinds[0, 0] != NUMBER
        or not is_whole[:, :2].all()
    ):
        return "matrix"
    raise _either(n_rows, width)


def _either(n_rows: int, width: int) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"The table has {n_rows:,} rows of {width:,} numbers, which could be a row for each tie "
        "or a matrix.",
        "layout",
        OPTIONS["layout"]["choices"],
    )


def _is_odd_as_ties(grid: np.ndarray, is_zero: np.ndarray) -> bool:
    """Whether rows of counts would make an unlikely list of ties.

    It would have many self-loops or weights of zero, or ends that hardly ever recur.
    """
    pairs = [(first, second) for first, second in grid[:, :2].tolist()]
    n_nodes = len(set(grid[:, :2].ravel()))
    # A matrix written out pair by pair has its diagonal and its zeros too.
    if len(set(pairs)) == len(pairs) >= max(6, n_nodes * (n_nodes - 1) // 2):
        return False
    is_void = (grid[:, 0] == grid[:, 1]) | is_zero[:, 2]
    return bool(is_void.mean() >= 0.04) or n_nodes > len(pairs) + 1


def _is_whole(cell: str) -> bool:
    try:
        return float(cell).is_integer()
    except ValueError:
        return False
