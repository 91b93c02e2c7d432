"""Pajek's networks (.net, .paj) and partitions (.clu, .vec)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import digits

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, count, pick, some
from occam_core.io.records import attribute_column
from occam_core.io.tables.arrow import has_character, take
from occam_core.io.tables.cells import Cells, split_text
from occam_core.io.tables.numbers import NUMBER, UNKNOWN, kinds_of, read_numbers
from occam_core.io.ties import Ties, distinct, numbered

_NOT_NETWORKS = ("partition", "vector", "permutation", "cluster", "hierarchy")


@dataclass(frozen=True)
class _Section:
    kind: str
    arguments: list[str]
    rows: Cells


def _blocks(text: bytes) -> Iterator[tuple[str, str, list[_Section]]]:
    """Each network, partition or vector of a file: its kind, its name and its sections."""
    cells = split_text(text, "space")
    cells = cells[(cells.widths > 0) & ~cells.starting_with("%#")]
    heads = np.flatnonzero(cells.starting_with("*")).tolist()
    kind, name = "network", ""
    sections: list[_Section] = []
    for head, end in zip(heads, [*heads[1:], len(cells)], strict=False):
        word, *arguments = cells.row(head)
        word = word[1:].lower()
        if word == "network" or word in _NOT_NETWORKS:
            if sections:
                yield kind, name, sections
            kind, name, sections = word, " ".join(arguments), []
        else:
            sections.append(_Section(word, arguments, cells[head + 1 : end]))
    if sections:
        yield kind, name, sections


def read_pajek(file: File, options: ReadOptions) -> Ties:
    """Every section of arcs and edges, whether pairs, lists or a matrix; one-mode or two-mode."""
    blocks = list(_blocks(file.utf8(options.encoding)))
    networks = [block for block in blocks if block[0] == "network"]
    titles = distinct([name or "network" for _, name, _ in networks])
    vertices, *sections = networks[titles.index(pick(titles, options.sheet, "sheet", "network"))][2]
    sizes = [int(word) for word in vertices.arguments[:2] if re.fullmatch("[0-9]{1,18}", word)]
    if vertices.kind != "vertices" or not sizes or sizes[-1] > sizes[0]:
        raise InputError("A Pajek network must begin with '*Vertices' and their number. Add that.")
    ids = numbered(sizes[0], 1)
    first_side = sizes[1] if len(sizes) == 2 and sizes[1] < sizes[0] else 0
    sections = [section for section in sections if len(section.rows)]
    parts = [_read_section(section, len(ids), first_side) for section in sections]
    is_arcs = [not section.kind.startswith("edges") for section in sections]
    if any(is_arcs):
        # Beside arcs, an edge is a tie in both directions.
        parts += [
            (ends[:, ::-1], w) for (ends, w), arcs in zip(parts, is_arcs, strict=True) if not arcs
        ]
    labels = np.full(len(ids), "", object)
    labels[node_numbers(vertices.rows.columns(0), vertices.rows.lines, len(ids))] = (
        vertices.rows.columns(1).to_pylist()
    )
    attributes = {
        name or kind: attribute_column(inner[0].rows.columns(0).to_pylist())
        for kind, name, inner in blocks
        if kind in ("partition", "vector") and len(inner[0].rows) == len(ids)
    }
    return Ties(
        ids,
        np.concatenate([np.empty((0, 2), np.int32), *(ends for ends, _ in parts)]),
        np.concatenate([[], *(weights for _, weights in parts)]),
        directed=any(is_arcs) and not first_side,
        attributes=attributes,
        sides=np.arange(len(ids)) >= first_side if first_side else None,
        notes=(f"Merged {count(len(sections), 'section')} of ties.",) * (len(sections) > 1),
    ).labelled(labels.tolist())


def _read_section(
    section: _Section, n_nodes: int, first_side: int
) -> tuple[np.ndarray, np.ndarray]:
    rows = section.rows
    if section.kind in ("arcs", "edges"):
        # "2: 1 5" is a tie from 1 to 5 in the second relation.
        if has_character(rows.span(), ":"):
            shift = rows.starting_with(digits, "[0-9]+:$")
            rows = replace(rows, starts=rows.starts + shift, widths=rows.widths - shift)
        ends = node_numbers(rows.columns(0, 1), rows.lines, n_nodes).reshape(-1, 2)
        return ends, optional_weights(rows)
    if section.kind in ("arcslist", "edgeslist"):
        neighbours, places = rows.flat(skip=1)
        owners = node_numbers(rows.columns(0), rows.lines, n_nodes)
        others = node_numbers(neighbours, rows.lines[places], n_nodes)
        return np.column_stack([owners[places], others]), np.ones(len(others))
    if section.kind == "matrix":
        shape = (first_side, n_nodes - first_side) if first_side else (n_nodes, n_nodes)
        matrix = numbers_in(rows, shape[0] * shape[1]).reshape(shape)
        return np.argwhere(matrix) + np.array([0, first_side]), matrix[matrix != 0]
    raise InputError(
        f"Line {rows.lines[0]:,} is in the section {some(['*' + section.kind])}, which a Pajek "
        "network does not have there. Use *Arcs, *Edges, *Arcslist, *Edgeslist or *Matrix."
    )


def node_numbers(values: pa.Array, lines: np.ndarray, n_nodes: int) -> np.ndarray:
    """Cells that number nodes from 1, as numbers from 0. `lines` holds the line of each row."""
    numbers = read_numbers(values, lines)
    is_valid = (numbers >= 1) & (numbers <= n_nodes) & (numbers == np.floor(numbers))
    if not is_valid.all():
        first = int(is_valid.argmin())
        line = lines[first * len(lines) // len(values)]
        raise InputError(
            f"Line {line:,} has {some([values[first].as_py()])} where a node's number from "
            f"1 to {n_nodes:,} belongs. Correct it, or the number of nodes."
        )
    return numbers.astype(np.int32) - 1


def optional_weights(rows: Cells) -> np.ndarray:
    """Each row's third cell where that is a number; otherwise 1."""
    third = rows.columns(2)
    kinds = kinds_of(third)
    is_given = (kinds == NUMBER) | (kinds == UNKNOWN)
    weights = np.ones(len(rows))
    weights[is_given] = read_numbers(take(third, is_given), rows.lines[is_given])
    return weights


def numbers_in(rows: Cells, expected: int) -> np.ndarray:
    """All the cells as numbers, wherever the lines break."""
    values, places = rows.flat()
    if len(values) != expected:
        raise InputError(
            f"The matrix has {count(len(values), 'value')} where its stated size needs "
            f"{expected:,}. Correct the size, or copy the file again."
        )
    return read_numbers(values, rows.lines[places])


def is_partition(text: str) -> bool:
    """Whether a node file is one of Pajek's."""
    return bool(re.search(r"(?im)^[ \t]*\*vertices\b", text[:100_000]))


def read_partition(text: str, default_name: str) -> tuple[str, list[str]]:
    """The name of a partition or vector, and its value for each vertex in order."""
    for _, name, sections in _blocks(text.encode()):
        if len(sections) == 1:
            return name or default_name or "partition", sections[0].rows.flat()[0].to_pylist()
    raise InputError("The node file is a Pajek network, not a partition. Give a .clu file.")
