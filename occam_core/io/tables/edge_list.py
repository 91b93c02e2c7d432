"""Tables with a row for each tie, or for each node and its neighbours."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.options import Guess, ReadOptions, count, some, spell
from occam_core.io.simplify import Remarks
from occam_core.io.tables.arrow import among, as_arrow, is_blank, matches, take
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.columns import Columns, find_columns
from occam_core.io.tables.digits import encode
from occam_core.io.tables.headers import named_ends, plain_name, twin_columns, without_title
from occam_core.io.tables.numbers import read_numbers
from occam_core.io.ties import Ties, two_mode_ties
from occam_core.pairs import merge_repeats, pack_unordered

_LIKE_MISSING = {"NA", "NaN", "nan", "null", "None", "n/a", "N/A", "#N/A", "#REF!", "#DIV/0!"}
_REAL_ID = re.compile(r"\d+\.0+|\d\.?\d*[eE]\+\d\d|", re.ASCII)
_FOOTER = re.compile(
    r"(grand |sub)?totals?\b|sum\b|(notes?|sources?)\s*:|\(?\d+ (rows|records)", re.I
)


def edge_list_ties(cells: Cells, options: ReadOptions) -> Ties:
    """A row for each tie. A row with one name gives a node without ties."""
    remarks: Remarks = []
    body, columns = find_columns(cells, options, remarks)
    body = _without_footer(body, columns, remarks)
    _check_widths(body, columns)
    pairs, names = _number_ends(body, columns)
    heads = [columns.names[end] for end in columns.ends]
    if columns.has_header and all(head in names for head in heads):
        is_repeat = (pairs == [names.index(head) for head in heads]).all(axis=1)
        if is_repeat.any():
            remarks.append(f"Skipped {count(int(is_repeat.sum()), 'repeat')} of the header.")
            body = body[~is_repeat]
            pairs, names = _number_ends(body, columns)
    _check_names(names, remarks)
    is_tie = np.ones(len(body), bool)
    if "" in names:
        blank = names.index("")
        is_tie = (pairs != blank).all(axis=1)
        remarks.append(f"Found {count(int((~is_tie).sum()), 'row')} with one name, and so no tie.")
        names.remove("")
        pairs = np.where(pairs == blank, -1, pairs - (pairs > blank))
        body = body[is_tie]
    weights = None
    if columns.weight is not None:
        values = body.columns(columns.weight)
        weights = read_numbers(
            values, body.lines, decimal=options.decimal, delimiter=body.delimiter
        )
    two_mode = options.sides is None and _is_two_mode(pairs, len(names), columns, options)
    if two_mode:
        remarks.append("Took the two columns as two kinds of node.")
        ties = _split_sides(pairs, is_tie, names, weights)
    else:
        ties = Ties(names, pairs if is_tie.all() else pairs[is_tie], weights)
        ties = replace(ties, directed=_declared_direction(body, columns))
    return ties.noting(*remarks, Guess("two_mode", two_mode))


def _number_ends(body: Cells, columns: Columns) -> tuple[np.ndarray, list[str]]:
    """Each row's two nodes, and the nodes' names."""
    codes, names = encode(body.columns(*columns.ends))
    # A program that holds one column of ids as real numbers writes 7 there as 7.0, or 7e+00.
    is_real = (
        all(map(_REAL_ID.fullmatch, body[:200].columns(end).to_pylist())) for end in columns.ends
    )
    if any(is_real) and all(map(_is_whole_number, filter(None, names))):
        merged, names = encode(as_arrow(name and str(int(float(name))) for name in names))
        codes = merged[codes]
    return codes.reshape(-1, 2), names


def _is_whole_number(name: str) -> bool:
    is_number = re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?([eE]\+\d\d)?", name)
    return bool(is_number) and float(name).is_integer() and float(name) < 2**53


def _without_footer(body: Cells, columns: Columns, remarks: Remarks) -> Cells:
    """Drop closing rows that name no two nodes, and read like a total or a note."""
    end = len(body)
    while end > max(1, len(body) - 5):
        row = body.row(end - 1)
        ends = body[end - 1 : end].columns(*columns.ends).to_pylist()
        first = next(cell for cell in row if cell)
        is_prose = not all(ends) and len(first.split()) > 3
        is_label = _FOOTER.match(first) and not (
            all(ends) and ends[1][0].isalpha() and ":" not in first
        )
        if not is_prose and not is_label:
            break
        end -= 1
    if end < len(body):
        remarks.append(f"Skipped {count(len(body) - end, 'line')} of totals or notes at the end.")
    return body[:end]


def _check_widths(body: Cells, columns: Columns) -> None:
    """Refuse rows with more cells than the table has columns: a name has been cut in two."""
    width = len(columns.names)
    if body.width <= width:
        return
    wide = body[body.widths > width]
    extra, rows = wide.flat(skip=width)
    is_remark = matches(wide.columns(width), "^[#%]")
    wrong = rows[~is_blank(extra) & ~is_remark[rows]]
    if len(wrong):
        raise InputError(
            f"Line {wide.lines[wrong[0]]:,} has {wide.widths[wrong[0]]:,} cells where others have "
            f"{width}. Put quotes around names that hold a {body.delimiter or 'separator'}, or, if "
            f"each row lists a node's neighbours, pass {spell('layout')} neighbours."
        )


def _check_names(names: list[str], remarks: Remarks) -> None:
    joined = "\0".join(names)
    if "\n" in joined:
        broken = [name for name in names if "\n" in name]
        raise InputError(f"The name {some(broken, 1)} runs over several lines. Check its quotes.")
    if joined != joined.lower() and len(set(lowered := joined.lower().split("\0"))) < len(names):
        seen: dict[str, str] = {}
        twins = next(
            [seen[low], name]
            for low, name in zip(lowered, names, strict=True)
            if seen.setdefault(low, name) != name
        )
        remarks.append(f"Kept names that differ only in case as separate nodes: {some(twins)}.")
    if odd := sorted(_LIKE_MISSING.intersection(names)):
        remarks.append(f"Kept {some(odd)} as the name of a node, not as a missing value.")


def _is_two_mode(pairs: np.ndarray, n_names: int, columns: Columns, options: ReadOptions) -> bool:
    """Whether no name is in both columns, among so many repeats that this is no accident."""
    if options.two_mode is not None:
        return options.two_mode
    ties = pairs if pairs.min(initial=0) >= 0 else pairs[pairs.min(axis=1) >= 0]
    if not set(ties[:1000, 0].tolist()).isdisjoint(ties[:1000, 1].tolist()):
        return False
    first, second = (np.bincount(ties[:, end], minlength=n_names) for end in (0, 1))
    if ((first > 0) & (second > 0)).any() or min((first > 1).sum(), (second > 1).sum()) < 2:
        return False
    heads = [columns.names[end] for end in columns.ends]
    names_two_kinds = columns.has_header and not named_ends(heads) and not twin_columns(heads)
    n_ties = len(merge_repeats(np.sort(pack_unordered(ties, n_names)))[0])
    return n_ties >= (6 if names_two_kinds else max(50, n_names))


def _split_sides(
    pairs: np.ndarray, is_tie: np.ndarray, names: list[str], weights: np.ndarray | None
) -> Ties:
    ends, sides = [], []
    for nodes in pairs.T:
        is_on_side = np.bincount(nodes[nodes >= 0], minlength=len(names)) > 0
        ends.append((is_on_side.cumsum() - 1)[nodes[is_tie]])
        sides.append([*compress(names, is_on_side.tolist())])
    return two_mode_ties(sides[0], sides[1], np.array(ends).T, weights)


def _declared_direction(body: Cells, columns: Columns) -> bool | None:
    """What Gephi's Type column says, if it says one thing."""
    for index, name in enumerate(columns.names):
        if plain_name(name) == "type":
            words = {word.lower() for word in body.columns(index).unique().to_pylist()}
            if words in ({"directed"}, {"undirected"}):
                return words == {"directed"}
    return None


def neighbour_ties(cells: Cells, options: ReadOptions, first_neighbour: int = 1) -> Ties:
    """A row for each node: its name, then its neighbours from column `first_neighbour` on."""
    remarks: Remarks = ["Read a row for each node, listing its neighbours."]
    header = options.header
    if first_neighbour == 1:
        cells = without_title(cells, remarks, 0 if header is False else _top_of_lists(cells))
        if header is None:
            known = set(cells[1:].flat()[0].unique().to_pylist())
            header = cells.filled[0] > 1 and known.isdisjoint(filter(None, cells.row(0)))
        remarks.append(Guess("header", bool(header)))
        cells = cells[1:] if header else cells
    owners = cells.columns(0)
    if is_blank(owners).any():
        line = cells.lines[is_blank(owners)][0]
        raise InputError(f"Line {line:,} lists neighbours but no node. Put its name first.")
    neighbours, rows = cells.flat(skip=first_neighbour)
    is_listed = ~is_blank(neighbours)
    if first_neighbour == 1 and "NA" not in owners.unique().to_pylist():
        is_listed &= ~among(neighbours, ["NA"])
    codes, names = encode(pa.concat_arrays([owners, take(neighbours, is_listed)]))
    pairs = np.column_stack([codes[rows[is_listed]], codes[len(cells) :]])
    if options.two_mode and options.sides is None:
        return _split_sides(pairs, np.ones(len(pairs), bool), names, None).noting(*remarks)
    return Ties(names, pairs).noting(*remarks)


def _top_of_lists(cells: Cells) -> int:
    """A first row of one cell is a node without neighbours, unless it reads like a title."""
    first = cells.row(0)[:1]
    return int(cells.filled[0] == 1 and len("".join(first).split()) > 2)
