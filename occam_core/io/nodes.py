"""Node attributes from a second file: a table, a list of names, or a Pajek partition."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ChoiceNeededError, Guess, ReadOptions, count, some, spell
from occam_core.io.readers.excel import node_sheet
from occam_core.io.readers.pajek import is_partition, read_partition
from occam_core.io.records import attribute_column
from occam_core.io.simplify import Remarks
from occam_core.io.tables.cells import Cells, split_text
from occam_core.io.tables.headers import (
    column_names,
    is_id_name,
    named_ends,
    plain_name,
    used_columns,
    without_comments,
    without_title,
)
from occam_core.io.tables.numbers import NUMBER, TEXT, kinds_of, with_decimal_points
from occam_core.io.ties import Ties, distinct

Table = dict[str, list[str]]
_MOST_COLUMNS = 2000


class UnmatchedTableError(InputError):
    """No column of a table holds the names that it should describe."""


def _number_in(name: str) -> str:
    match = re.fullmatch(r"[^\W\d]*?0*(\d+)(\.0+)?", name)
    return match[1] if match else name


# Ways to compare ids, strictest first, each with what the summary says of it.
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "": str,
    ", ignoring case and punctuation": plain_name,
    ", by the numbers in the ids": _number_in,
}


def add_node_table(ties: Ties, file: File, options: ReadOptions) -> Ties:
    """Add a file's columns as node attributes. Its rows that no tie mentions become nodes."""
    if file.data.startswith(b"PK"):
        return add_node_cells(ties, node_sheet(file), options)
    text = file.text(options.encoding)
    if not is_partition(text):
        return add_node_cells(ties, split_text(text.encode(), _delimiter(text)), options)
    name, values = read_partition(text, file.name.rpartition(".")[0])
    if ties.order == "none":
        # Pajek numbers its vertices from 1, and so does an edge list that comes with its files.
        rows = [[str(number), value] for number, value in enumerate(values, 1)]
        return add_node_cells(ties, Cells.of([["id", name], *rows]), options)
    return _in_order(ties, {name: values}, [])


def _delimiter(text: str) -> str | None:
    """A list of names, one to a line, must not be cut at the spaces in some of them."""
    lines = text[:10_000].splitlines()[:50]
    is_ragged = len({len(line.split()) for line in lines if line.strip()}) > 1
    return "tab" if is_ragged and not re.search('[,;|"#%]', "".join(lines)) else None


def add_node_cells(ties: Ties, cells: Cells, options: ReadOptions) -> Ties:
    """Add a table's columns as node attributes, matched by id where it has ids."""
    remarks: Remarks = []
    cells = without_title(without_comments(cells, []), [])
    if len(cells) == 1:
        cells = Cells.of([[name] for name in cells.row(0) if name])
    if not len(cells) or cells.width > _MOST_COLUMNS:
        raise InputError("The node table is empty or far too wide. Give a row for each node.")
    if named_ends(cells.row(0)) and not any(map(is_id_name, cells.row(0))):
        raise InputError(
            "The node table lists ties. Give it as the network, and the other as nodes."
        )
    if _has_headings_above_header(ties, cells):
        cells = cells[1:]
    has_header = _has_header(ties, cells)
    first = cells.row(0) if has_header else []
    if has_header and len(first) == cells[1:].widths.min(initial=cells.width) - 1:
        first = ["", *first]
    names, body = distinct(column_names(first, cells.width)), cells[int(has_header) :]
    table = {names[column]: body.columns(column).to_pylist() for column in used_columns(body)}
    if options.node_id is not None and options.node_id not in table:
        reason = f"The node table has no column called {options.node_id!r}."
        raise ChoiceNeededError(reason, "node_id", list(table))
    values = {
        name: with_decimal_points(column, options.decimal, cells.delimiter)
        for name, column in table.items()
    }
    if ties.order == "only" and options.node_id is None:
        return _in_order(ties, _sorted_by_number(values), remarks)
    match = _best_match(ties, table, options.node_id)
    if match is None:
        if ties.order == "fixed" and len(body) == len(ties.names) and not _has_ids(table):
            return _in_order(ties, values, remarks)
        raise UnmatchedTableError(
            f"No column of the node table holds the network's names, such as "
            f"{some(ties.names[:3])}. Use the same ids in both, or name the column with "
            f"{spell('node_id')}."
        )
    key, how, nodes = match
    remarks += [f"Matched the node table by {key!r}{how}.", Guess("node_id", key, tuple(table))]
    return _joined(ties, values | {key: table[key]}, key, nodes, remarks)


def _has_headings_above_header(ties: Ties, cells: Cells) -> bool:
    """Whether the first row has gaps, as merged cells leave, and the second names every column."""
    if len(cells) < 3 or cells.filled[0] >= cells.filled[1] or all(cells.row(0)[1:]):
        return False
    columns = range(cells.width)
    kinds = kinds_of(cells[1:200].columns(*columns)).reshape(-1, cells.width)
    if (kinds[0] == NUMBER).any() or not set(ties.names).isdisjoint(cells.row(1)):
        return False
    is_numeric = (kinds[1:] == NUMBER).any(axis=0) & ~(kinds[1:] == TEXT).any(axis=0)
    names_ids = any(map(is_id_name, filter(None, cells.row(1))))
    return names_ids or bool((is_numeric & (kinds[0] == TEXT)).any())


def _has_header(ties: Ties, cells: Cells) -> bool:
    columns = range(cells.width)
    first = cells[:1].columns(*columns)
    kinds, own = kinds_of(cells[1:200].columns(*columns)).reshape(-1, cells.width), kinds_of(first)
    if not (own == TEXT).any() or not len(kinds):
        return False
    if ((own == TEXT) & (kinds == NUMBER).any(axis=0) & ~(kinds == TEXT).any(axis=0)).any():
        return True
    if ties.order == "only" or cells.width == 1:
        return len(cells) != len(ties.names) and first[0].as_py() not in ties.names
    return set(ties.names).isdisjoint(first.to_pylist()) or is_id_name(first[0].as_py())


def _has_ids(table: Table) -> bool:
    """Whether a column of distinct names would be contradicted by matching rows in order."""
    return any(is_id_name(name) and not "".join(cells).isdecimal() for name, cells in table.items())


def _sorted_by_number(table: Table) -> Table:
    """Put the rows in the order of a column that numbers them from 0 or 1, if there is one."""
    for position, (name, cells) in enumerate(table.items()):
        numberings = ({*map(str, range(first, first + len(cells)))} for first in (0, 1))
        if (position == 0 or is_id_name(name)) and set(cells) in numberings:
            order = np.argsort([int(cell) for cell in cells]).tolist()
            return {key: [column[row] for row in order] for key, column in table.items()}
    return table


def _in_order(ties: Ties, table: Table, remarks: Remarks) -> Ties:
    n_rows = len(next(iter(table.values()), ()))
    if n_rows != len(ties.names):
        raise InputError(
            f"The node file has {count(n_rows, 'row')} for {count(len(ties.names), 'node')}, and "
            "they are matched in order. Give one row for each node."
        )
    remarks.append("Matched the node file's rows to the nodes in order.")
    named = [key for key, cells in table.items() if _are_names(cells)]
    if ties.order == "only" and named:
        names = table.pop(named[0])
        ties = replace(ties, names=names)
        # Atlases write the hemisphere into each name, as L_cuneus or ctx-rh-insula.
        found = [re.search(r"(?i)(?:^|[-_. ])(l|r|lh|rh|left|right)(?:[-_. ]|$)", n) for n in names]
        if all(found) and "hemisphere" not in map(plain_name, table):
            table["hemisphere"] = [match[1] for match in found if match]
            remarks.append("Took 'hemisphere' from the L or R in each name.")
    return _with_attributes(ties, table, remarks)


def _are_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and all(
        re.search(r"[^\W\deE]|^[eE]", cell) for cell in cells
    )


def _best_match(ties: Ties, table: Table, chosen: str | None) -> tuple[str, str, list[int]] | None:
    """The column that names most nodes, how it was compared, and each row's node or −1."""
    keys = [chosen] if chosen else sorted(table, key=lambda name: not is_id_name(name))
    best, best_score = None, 0.0
    for leniency, (how, spelling) in enumerate(_SPELLINGS.items()):
        for names in filter(None, (ties.names, ties.ids)):
            numbers = {spelling(name): number for number, name in enumerate(names)}
            for rank, key in enumerate(keys if len(numbers) == len(names) else ()):
                if not chosen and len(set(table[key])) < 0.5 * len(table[key]):
                    continue
                nodes = [numbers.get(spelling(cell), -1) for cell in table[key]]
                n_found = len(set(nodes) - {-1})
                if n_found == len(names) and not rank:
                    return key, how, nodes
                # Another column must do clearly better than an id column, and a column of row
                # numbers better still: either may resemble the ids by chance.
                score = n_found * (1 if rank == 0 else 0.9) * (0.8 if key == "column 1" else 1)
                is_enough = n_found >= min(len(names), len(nodes)) * (
                    0.5 if leniency or rank else 0.1
                )
                if is_enough and score > best_score:
                    best, best_score = (key, how, nodes), score
    return best


def _joined(ties: Ties, table: Table, key: str, nodes: list[int], remarks: Remarks) -> Ties:
    ids = table.pop(key)
    rows: dict[int, int] = {}
    added: dict[str, int] = {}
    for row, (name, node) in enumerate(zip(ids, nodes, strict=True)):
        if not name or name == key or (node < 0 and re.fullmatch("(?i)(grand )?totals?", name)):
            continue
        if node < 0:
            node = added.setdefault(name, len(ties.names) + len(added))
        earlier = rows.setdefault(node, row)
        if earlier != row and any(cells[earlier] != cells[row] for cells in table.values()):
            raise InputError(
                f"The node table has two different rows for {some([name])}. Keep one of them."
            )
    if n_without := len(ties.names) + len(added) - len(rows):
        absent = [name for node, name in enumerate(ties.names) if node not in rows]
        remarks.append(f"The node table has no row for {count(n_without, 'node')}: {some(absent)}.")
    # In a matrix every node has a row already, so the others were not part of the study.
    if added and (ties.sides is not None or ties.order != "none"):
        remarks.append(
            f"Left out {count(len(added), 'row')} of the node table that the network does not "
            f"have: {some(list(added))}."
        )
    elif added:
        remarks.append(f"Added {count(len(added), 'node')} without ties: {some(list(added))}.")
        ties = replace(ties, names=[*ties.names, *added])
    order = [rows.get(node, -1) for node in range(len(ties.names))]
    table = {name: _taken(cells, order) for name, cells in table.items()}
    return _with_attributes(ties, table, remarks)


def _taken(cells: Sequence[str], rows: list[int]) -> list[str]:
    return [cells[row] if row >= 0 else "" for row in rows]


def _with_attributes(ties: Ties, table: Table, remarks: Remarks) -> Ties:
    if replaced := [name for name in table if name in ties.attributes]:
        remarks.append(f"The node table replaces the network file's own {some(replaced)}.")
    attributes = {**ties.attributes, **{name: attribute_column(table[name]) for name in table}}
    later = replace(ties, attributes=attributes, notes=(), guesses=()).noting(*remarks)
    return later.noting(*ties.notes, *ties.guesses)
