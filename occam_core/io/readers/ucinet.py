"""UCINET's DL text format."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import ReadOptions, count, pick
from occam_core.io.readers.pajek import node_numbers, numbers_in, optional_weights
from occam_core.io.tables.arrow import as_arrow, take
from occam_core.io.tables.cells import Cells, split_text
from occam_core.io.tables.digits import encode
from occam_core.io.ties import Ties, distinct, matrix_ties, numbered, two_mode_ties

_HEADING = re.compile(r"(?i)\b(?:(row|col(?:umn)?|matrix|level)[ \t]+)?labels[ \t]*:")
_EMBEDDED = re.compile(r"(?i)\b(?:(row|col)(?:umn)?[ \t]+)?(?:labels[ \t=]+)?embedded\b[ \t]*:?")
_FORMATS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "el1": "edgelist1"}
_FORMATS |= {"el2": "edgelist2", "nl1": "nodelist1", "nl2": "nodelist2"}


@dataclass(frozen=True)
class _Header:
    """`labels` and `embedded` have an item for the rows, and one for the columns."""

    format: str
    shape: tuple[int, int]
    two_mode: bool
    has_diagonal: bool
    labels: tuple[list[str], list[str]]
    embedded: tuple[bool, bool]
    matrices: list[str]


def read_ucinet(file: File, options: ReadOptions) -> Ties:
    """Full and half matrices, edge lists and node lists; with labels listed or embedded."""
    text = file.text(options.encoding)
    data = re.search(r"(?i)\bdata[ \t]*:", text)
    if data is None:
        raise InputError("The DL file has no 'data:' line. Add one above its values.")
    header = _read_header(text[: data.start()])
    body = text[data.end() :]
    if '"' in body and "," in body:
        body = re.sub(r'("[^"\n]*")|,', lambda match: match[1] or " ", body)
    else:
        body = body.replace(",", " ")
    cells = split_text(b"\n" * text.count("\n", 0, data.end()) + body.encode(), "space")
    cells = cells[cells.widths > 0]
    which = header.matrices.index(pick(header.matrices, options.sheet, "sheet", "relation"))
    if "list" in header.format:
        is_break = cells.starting_with("!", "!$")
        return _list_ties(cells[(np.cumsum(is_break) == which) & ~is_break], header)
    return _matrix_ties(cells, header, which, options)


def _read_header(text: str) -> _Header:
    marks = {(match[1] or "both").lower() for match in _EMBEDDED.finditer(text)}
    settings, *rest = _HEADING.split(_EMBEDDED.sub(" ", text))
    lists = {}
    for kind, words in zip(rest[::2], rest[1::2], strict=True):
        words, *later = re.split(r"(?im)^[ \t]*(?=(?:format|diagonal)\b)", words, maxsplit=1)
        settings += " ".join(["", *later])
        found = re.findall(r'"([^"\n]*)"|([^\s,]+)', words)
        lists[(kind or "all").lower()[:3]] = [quoted or bare for quoted, bare in found]
    settings = settings.lower()
    sizes = {key: int(n) for key, n in re.findall(r"\b(n[rcm]?)[\s=,]+([0-9]{1,18})", settings)}
    named = re.search(r"\bformat[\s=]+(\w+)", settings)
    form = _FORMATS.get(named[1], named[1]) if named else "fullmatrix"
    if form not in _FORMATS.values():
        raise InputError(f"The DL format {form!r} is not read. Export a full matrix or edge list.")
    shape = (sizes.get("nr", sizes.get("n", 0)), sizes.get("nc", sizes.get("n", 0)))
    if not all(shape):
        raise InputError("The DL file does not give its size. Add n=, or nr= and nc=, after 'dl'.")
    check_size(max(*shape, sizes.get("nm", 1)), "nodes")
    labels = (lists.get("row", lists.get("all", [])), lists.get("col", lists.get("all", [])))
    for names, size in zip(labels, shape, strict=True):
        if names and len(names) != size:
            raise InputError(
                f"The DL file lists {count(len(names), 'label')} for {count(size, 'node')}. "
                "Put quotes around labels that hold a space, or correct the size."
            )
    matrices = lists.get("mat", lists.get("lev", []))
    if len(matrices) != sizes.get("nm", 1):
        matrices = numbered(max(sizes.get("nm", 1), 1), 1)
    same_nodes = shape[0] == shape[1] and ("n" in sizes or labels[0] == labels[1] != [])
    return _Header(
        form,
        shape,
        two_mode=form.endswith("2") or not same_nodes,
        has_diagonal=not re.search(r"\bdiag\w*[\s=]+(absent|no)", settings),
        labels=labels,
        embedded=(bool(marks & {"both", "row"}), bool(marks & {"both", "col"})),
        matrices=distinct(matrices),
    )


def _matrix_ties(cells: Cells, header: _Header, which: int, options: ReadOptions) -> Ties:
    n_rows, n_columns = header.shape
    values, places = cells.flat()
    # A matrix needs at least its triangle, so a false size is refused before any memory is taken.
    if n_rows * (n_columns - 1) > 2 * len(values):
        numbers_in(cells, n_rows * n_columns)
    is_given = np.ones(header.shape, bool)
    if header.format != "fullmatrix":
        is_given = np.tril(is_given) if header.format == "lowerhalf" else np.triu(is_given)
    if not header.has_diagonal and not header.two_mode:
        np.fill_diagonal(is_given, False)
    by_row, by_column = header.embedded
    widths = is_given.sum(axis=1) + by_row
    length = int(widths.sum()) + n_columns * by_column
    if len(values) != length * len(header.matrices):
        numbers_in(cells, length * len(header.matrices))
    starts = which * length + n_columns * by_column + np.cumsum(widths) - widths
    lines = cells.lines[places[np.minimum(starts, len(places) - 1)]] if len(places) else starts
    table = Cells(values, starts + by_row, widths - by_row, lines)
    matrix = np.zeros(header.shape)
    matrix[is_given] = numbers_in(table, int(is_given.sum()))
    rows = take(values, starts).to_pylist() if by_row else header.labels[0]
    columns = values.slice(which * length, n_columns).to_pylist() if by_column else header.labels[1]
    two_mode = header.two_mode if options.two_mode is None else options.two_mode
    options = replace(options, two_mode=two_mode)
    if two_mode:
        return matrix_ties(matrix, options, rows, columns)
    ties = replace(matrix_ties(matrix, options), names=numbered(n_rows, 1))
    return ties.labelled(rows or columns) if rows or columns else ties


def _list_ties(cells: Cells, header: _Header) -> Ties:
    if header.format.startswith("edgelist"):
        places, pairs = np.flatnonzero(cells.widths > 1), cells[cells.widths > 1]
        others, weights = pairs.columns(1), optional_weights(pairs)
    else:
        (others, places), weights = cells.flat(skip=1), None
    owners, lines = cells.columns(0), np.concatenate([cells.lines, cells.lines[places]])
    if header.two_mode:
        first, rows = _nodes(owners, cells.lines, header, 0)
        second, columns = _nodes(others, cells.lines[places], header, 1)
        return two_mode_ties(rows, columns, np.column_stack([first[places], second]), weights)
    nodes, names = _nodes(pa.concat_arrays([owners, others]), lines, header, 0)
    ties = Ties(names, np.column_stack([nodes[places], nodes[len(cells) :]]), weights)
    if header.embedded[0]:
        return ties
    return replace(ties, ids=numbered(len(names), 1) if header.labels[0] else None, order="fixed")


def _nodes(
    values: pa.Array, lines: np.ndarray, header: _Header, side: int
) -> tuple[np.ndarray, list[str]]:
    """The node that each cell stands for, and the names of all the nodes."""
    size, labels = header.shape[side], header.labels[side]
    if not header.embedded[side]:
        return node_numbers(values, lines, size), distinct(labels) or numbered(size, 1)
    codes, names = encode(pa.concat_arrays([as_arrow(labels), values]))
    if len(names) > size:
        raise InputError(
            f"The DL file names {count(len(names), 'node')} but gives its size as {size:,}. "
            "Correct the size, or the spelling of the names."
        )
    unnamed = [f"unnamed {number}" for number in numbered(size - len(names), 1)]
    return codes[len(labels) :], distinct([*names, *unnamed])
