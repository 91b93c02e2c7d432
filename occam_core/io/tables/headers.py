"""What lies above a table's data: comments, a title, and names for the columns."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from occam_core.io.options import count
from occam_core.io.simplify import Remarks
from occam_core.io.tables.arrow import among, as_arrow, is_blank
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.numbers import NUMBER, kinds_of

TOP_ROWS = 30
_MOST_ROWS_SEARCHED = 50_000
_SUFFIX = r"(node|vertex|neuron|gene)?(id|name|label)?"
_SOURCE_WORDS = re.compile("source|src|from|origin|sender|ego|pre(synaptic)?|start|tail|parent")
_SOURCE = re.compile(rf"({_SOURCE_WORDS.pattern}){_SUFFIX}")
_TARGET = re.compile(
    rf"(target|tgt|trg|dst|dest(ination)?|to|receiver|recipient|alter|post(synaptic)?|end|head|child){_SUFFIX}"
)
_COMMENT_MARKS = "#%/ "
_UNIT = re.compile(r":?[-=+]+:?|[(\[][^\d]*[)\]]")


def plain_name(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns whose names say that they are a tie's two ends, such as source and target."""
    # Most rows are data, and one search of the whole row rules them out.
    if not _SOURCE_WORDS.search(plain_name("".join(header))):
        return None
    names = [plain_name(name) for name in header]
    ends = [
        [
            (match[1] in ("start", "end"), i)
            for i, name in enumerate(names)
            if (match := end.fullmatch(name))
        ]
        for end in (_SOURCE, _TARGET)
    ]
    if not all(ends):
        return None
    (is_start, source), (is_end, target) = min(ends[0]), min(ends[1])
    # After two other columns, "start" and "end" are times.
    return None if (is_start or is_end) and min(source, target) > 1 else (source, target)


def twin_columns(header: Sequence[str]) -> tuple[int, int] | None:
    """The first two columns whose names differ only as id_1 and id_2, or geneA and geneB, do."""
    for (i, first), (j, second) in combinations(enumerate(map(plain_name, header[:12])), 2):
        differences = [a + b for a, b in zip(first, second, strict=False) if a != b]
        if len(first) == len(second) and differences in (["12"], ["21"], ["ab"], ["ij"], ["uv"]):
            return i, j
    return None


def row_naming_ends(cells: Cells) -> int | None:
    """The row near the top that names a source and a target column, if there is one."""
    rows = range(min(len(cells), TOP_ROWS))
    return next((i for i in rows if cells.widths[i] < 200 and named_ends(cells.row(i))), None)


def without_comments(cells: Cells, remarks: Remarks) -> Cells:
    """Drop comment lines, but keep a header written as one, and names that begin with # or %."""
    marked = np.flatnonzero(cells.starting_with("#%/", "#|%|//"))
    # A spreadsheet's #DIV/0! is no comment.
    marked = marked[~cells[marked].starting_with("#", "#([A-Z/0]+[!?]|N/A)$")]
    if not len(marked):
        return cells
    is_data = np.ones(len(cells), bool)
    is_data[marked] = False
    others = cells[is_data & (cells.filled > 0)][:200]
    ending = "$" if cells.delimiter == "space" else r"\s"
    is_plain = cells[marked].starting_with("#%/", f"(#|%|//){ending}|[#%]{{2}}")
    if len(others):
        is_numbered = np.mean(kinds_of(others.columns(0)) == NUMBER) > 0.9
        # A name such as #topic is told from a comment by the width of its row, or by recurring.
        is_misfit = ~np.isin(cells.widths[marked], others.widths) | (cells.filled[marked] < 2)
        is_plain |= is_misfit | is_numbered
        ends = cells[is_data][:_MOST_ROWS_SEARCHED].columns(1)
        recurs = among(cells[marked].columns(0), ends)
        if cells.delimiter != "space" and not is_numbered:
            recurs = recurs | among(cells[marked].columns(1), others.columns(0, 1))
        is_plain &= is_misfit | ~recurs
    is_data[marked[~is_plain]] = True
    n_comments = int(is_plain.sum())
    top = int(np.argmax(is_data & (cells.filled > 0)))
    if top and not is_data[top - 1] and _is_commented_header(cells, top):
        is_data[top - 1], n_comments = True, n_comments - 1
        if (
            not cells.row(top - 1)[0].strip(_COMMENT_MARKS)
            and cells.widths[top - 1] > cells.widths[top]
        ):
            cells = cells[np.arange(len(cells))]
            cells.starts[top - 1] += 1
            cells.widths[top - 1] -= 1
    if n_comments:
        remarks.append(f"Skipped {count(n_comments, 'comment line')}.")
    return cells[is_data]


def _is_commented_header(cells: Cells, top: int) -> bool:
    names = [name for name in cells.row(top - 1) if name.strip(_COMMENT_MARKS)]
    is_known = named_ends(names) or twin_columns(names) or any(map(is_id_name, names[:1]))
    return len(names) == cells.widths[top] and bool(is_known) and not named_ends(cells.row(top))


def without_units(cells: Cells, remarks: Remarks) -> Cells:
    """Drop a lone row of dashes or bracketed units that lies right under a row of names."""
    rows = [[cell for cell in cells.row(i)[:50] if cell] for i in range(min(len(cells), 8))]
    found = [i for i, row in enumerate(rows) if row and all(map(_UNIT.fullmatch, row))]
    if len(found) != 1 or not found[0] or (kinds_of(as_arrow(rows[found[0] - 1])) == NUMBER).any():
        return cells
    # In a matrix without row names, a row of dashes may be a node without ties.
    if len(cells) == cells.width + 1 and cells.width > 3:
        return cells
    remarks.append(f"Skipped line {cells.lines[found[0]]}, which only rules off the header.")
    return cells[np.arange(len(cells)) != found[0]]


def is_id_name(name: str) -> bool:
    """Whether a column's name says that it identifies its rows."""
    return bool(
        re.fullmatch(r"((node|vertex)s?)?(ids?|index|names?|key)?|unnamed0", plain_name(name))
    )


def just_counts(names: Sequence[str]) -> bool:
    """Whether names only count from 0 or 1, as in 1, 2, 3 or R's V1, V2, V3."""
    numbers = [re.sub("^[VX]", "", name) for name in names]
    return any(numbers == list(map(str, range(first, first + len(names)))) for first in (0, 1))


def column_names(row: Sequence[str], width: int) -> list[str]:
    """A header's names, without a comment mark; columns with none are known by number."""
    names = [" ".join(name.split()) for name in row] + [""] * (width - len(row))
    names[:1] = [name.lstrip(_COMMENT_MARKS) for name in names[:1]]
    return [name or f"column {number}" for number, name in enumerate(names, 1)]


def without_title(cells: Cells, remarks: Remarks, top: int | None = None) -> Cells:
    """Drop blank rows, and the rows above `top`; by default, those that look like a title."""
    if top is None:
        top = _first_table_row(cells)
    if n_skipped := int(np.count_nonzero(cells.filled[:top])):
        remarks.append(f"Skipped {count(n_skipped, 'line')} of title above the table.")
    cells = cells[top:]
    return cells if cells.filled.all() else cells[cells.filled > 0]


def _first_table_row(cells: Cells) -> int:
    filled = cells.filled[: TOP_ROWS + 200]
    if not filled.any():
        return 0
    usual = np.median(filled[filled > 0])
    top = 0
    # Notes such as "Exported, 1 May" end at a blank row, and are no row of the table's shape.
    for gap in np.flatnonzero(filled[:8] == 0):
        if not (filled[top:gap] == usual).all() and (filled[gap:] > 0).sum() > gap:
            above = cells[top:gap]
            if (above.filled[above.filled > 0] != usual).all() or above.filled[0] == 1:
                top = int(gap)
    if cells.delimiter == "space" and len(filled) > 2 and filled[0] > filled[1:].max() + 1:
        top = max(top, 1)
    # Where other rows hold one name, the first that do are isolated nodes as well.
    has_lone_nodes = (filled[np.argmax(filled > 1) : -1] == 1).any() and " " not in "".join(
        cells.row(0)
    )
    while top < min(len(filled) - 1, TOP_ROWS) and filled[top] < min(usual, 2 - has_lone_nodes):
        top += 1
    return top


def used_columns(cells: Cells) -> list[int]:
    """The columns that hold something in some row."""
    if (cells.filled == cells.width).any():
        return list(range(cells.width))
    values, rows = cells.flat()
    places = np.arange(len(rows)) - (np.cumsum(cells.widths) - cells.widths)[rows]
    return np.flatnonzero(np.bincount(places[~is_blank(values)], minlength=1)).tolist()
