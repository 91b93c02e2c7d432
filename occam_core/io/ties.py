"""A network as its file states it: what every reader returns."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from occam_core.errors import InputError
from occam_core.io.limits import check_size
from occam_core.io.options import ChoiceNeededError, Guess, ReadOptions, some
from occam_core.pairs import rows_where

if TYPE_CHECKING:
    from occam_core.io.tables.cells import Cells

# Spelling the names would take a tenth of the time to read a small network.
_NUMERALS = [f"{number}" for number in range(1001)]


@dataclass(frozen=True, eq=False)
class Ties:
    """Ties before any are merged or dropped.

    Attributes
    ----------
    names
        One distinct name a node.
    pairs
        Rows (from, to) of node numbers, with repeats and self-loops.
    weights
        One for each pair, or None. Zero is no tie, and NaN an unobserved one.
    directed
        What the file declares; None where it does not say.
    ids
        The file's own ids, where `names` are its labels. A node table may use either.
    order
        "fixed" where nodes have places, as in a matrix, so that a node table can follow them;
        "only" where they have no names besides; otherwise "none".
    node_cells
        A table of nodes that came in the same file, and is still to be matched.
    notes, guesses
        Sentences for the import summary, and the choices behind them.
    """

    names: Sequence[str]
    pairs: np.ndarray
    weights: np.ndarray | None = None
    directed: bool | None = None
    attributes: Mapping[str, np.ndarray] = field(default_factory=dict)
    sides: np.ndarray | None = None
    ids: Sequence[str] | None = None
    order: str = "none"
    node_cells: Cells | None = None
    notes: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()

    def __post_init__(self) -> None:
        check_size(len(self.names), "nodes")
        check_size(len(self.pairs), "ties")

    def noting(self, *remarks: str | Guess) -> Ties:
        """These ties, with earlier steps' sentences and guesses put first."""
        if not remarks:
            return self
        notes = tuple(remark for remark in remarks if isinstance(remark, str))
        guesses = tuple(remark for remark in remarks if isinstance(remark, Guess))
        return replace(self, notes=notes + self.notes, guesses=guesses + self.guesses)

    def labelled(self, labels: Sequence[str]) -> Ties:
        """These ties with `labels` for names; labels that repeat are told apart by their ids."""
        labels = [label or name for label, name in zip(labels, self.names, strict=True)]
        return replace(self, names=distinct(labels), ids=self.names, order="fixed")


def distinct(names: Sequence[str]) -> list[str]:
    """`names`, with (2), (3) and so on after those that repeat."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    seen = dict.fromkeys(names, 0)
    result = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def numbered(n_nodes: int, first: int = 0) -> list[str]:
    """Names for nodes that have none."""
    check_size(n_nodes, "nodes")
    if first + n_nodes <= len(_NUMERALS):
        return _NUMERALS[first : first + n_nodes]
    return [f"{number}" for number in range(first, first + n_nodes)]


def two_mode_ties(
    rows: Sequence[str], columns: Sequence[str], pairs: np.ndarray, weights: np.ndarray | None
) -> Ties:
    """Ties from `rows` to `columns`, each numbered from 0. A name may occur on both sides."""
    if not set(rows).isdisjoint(columns):
        columns = [f"{name} (side 2)" for name in columns]
    return Ties(
        distinct([*rows, *columns]),
        pairs + np.array([0, len(rows)], pairs.dtype),
        weights,
        directed=False,
        sides=np.repeat([0, 1], [len(rows), len(columns)]),
    )


def is_sparse(value: object) -> bool:
    """Whoever holds a sparse matrix has imported SciPy already; others need not wait for it."""
    return not isinstance(value, np.ndarray) and (
        "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)
    )


def array_ties(array: Any, options: ReadOptions, rows: Sequence[str] | None = None) -> Ties:
    """The ties of an array: a matrix, unless it lists pairs of node numbers."""
    listed = None if options.layout == "matrix" or rows else _as_list(array)
    if listed is None:
        if options.layout in ("edges", "neighbours"):
            raise InputError(
                "An array that lists ties needs two columns of node numbers, and may have a third "
                "of weights. For a matrix, leave the layout out."
            )
        return matrix_ties(array, options, rows)
    if options.layout != "edges":
        if options.two_mode or array.shape[0] == array.shape[1] or listed[:, :2].max() <= 1:
            return matrix_ties(array, options)
        reason = "The {:,} × {:,} array could list pairs of node numbers, or be a two-mode matrix."
        raise ChoiceNeededError(reason.format(*array.shape), "layout", ("edges", "matrix"))
    ends = listed[:, :2].astype(np.int64)
    weights = listed[:, 2].astype(float) if listed.shape[1] == 3 else None
    note = f"Read {len(ends):,} pairs of node numbers as ties."
    if options.two_mode and options.sides is None:
        (first, left), (second, right) = (np.unique(end, return_inverse=True) for end in ends.T)
        sides = [*map(str, first)], [*map(str, second)]
        return two_mode_ties(*sides, np.column_stack([left, right]), weights).noting(note)
    ids, pairs = np.unique(ends, return_inverse=True)
    ties = Ties([*map(str, ids)], pairs.reshape(-1, 2), weights)
    return ties.noting(note, Guess("layout", "edges", ("edges", "matrix")))


def _as_list(array: Any) -> np.ndarray | None:
    """Rows of two node numbers and perhaps a weight, if a dense array can be read so."""
    if is_sparse(array) or array.ndim != 2 or array.dtype.kind not in "iuf" or not array.size:
        return None
    listed = np.asarray(array.T if array.shape[0] == 2 and array.shape[1] > 3 else array)
    ends = listed[:, :2]
    if listed.shape[1] not in (2, 3) or not ((ends >= 0) & (ends < 2**53)).all():
        return None
    return listed if (ends == np.floor(ends)).all() else None


def matrix_ties(
    matrix: Any,
    options: ReadOptions,
    rows: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
) -> Ties:
    """The ties of a dense or sparse matrix.

    It is two-mode if it is not square, or if `columns` names other nodes than `rows` does.
    """
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or 0 in matrix.shape:
        raise InputError(
            f"An array of shape {matrix.shape} and type {matrix.dtype} is not a network. "
            "Give a two-dimensional matrix of real numbers."
        )
    n_rows, n_columns = matrix.shape
    two_mode = options.two_mode
    if two_mode is None:
        two_mode = n_rows != n_columns or columns is not None
    if not two_mode and n_rows != n_columns:
        raise InputError(
            f"A {n_rows:,} × {n_columns:,} matrix can only be two-mode. "
            "Leave two_mode out, or make the matrix square."
        )
    check_size(n_rows + n_columns * two_mode, "nodes")
    pairs, weights = _entries(matrix)
    shape = f"a {n_rows:,} × {n_columns:,} matrix"
    order = "fixed" if rows or columns else "only"
    guesses = (Guess("two_mode", two_mode),) if n_rows == n_columns else ()
    if two_mode:
        ties = two_mode_ties(
            rows or [f"row {name}" for name in numbered(n_rows, 1)],
            columns or [f"column {name}" for name in numbered(n_columns, 1)],
            pairs,
            weights,
        )
        note = f"Read {shape}, with rows and columns as two kinds of node."
        return replace(ties, order=order, notes=(note,), guesses=guesses)
    pairs, weights, half = _without_padding(pairs, weights, n_rows)
    note = (
        f"Read the {half} triangle of {shape}; the other holds no ties."
        if half
        else f"Read {shape}."
    )
    names = distinct(rows) if rows else numbered(n_rows)
    return Ties(names, pairs, weights, not half, order=order, notes=(note,), guesses=guesses)


def _entries(matrix: Any) -> tuple[np.ndarray, np.ndarray]:
    if is_sparse(matrix):
        check_size(matrix.nnz, "ties")
        if matrix.format in ("csr", "csc"):
            # SciPy's own conversion spends longer on checks than a small network takes to describe.
            lengths = matrix.indptr[1:] - matrix.indptr[:-1]
            owners = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
            ends = [owners, matrix.indices[: len(owners)]][:: 1 if matrix.format == "csr" else -1]
            return np.array(ends).T, matrix.data[: len(owners)].astype(float)
        entries = matrix.tocoo()
        return np.array(entries.coords).T, entries.data.astype(float)
    check_size(matrix.size, "cells")
    if hasattr(matrix, "mask"):
        matrix = matrix.astype(float).filled(np.nan)
    is_by_column = matrix.flags.f_contiguous
    values = np.asarray(matrix).ravel("F" if is_by_column else "C")
    is_entry = values != 0
    check_size(int(np.count_nonzero(is_entry)), "ties")
    places = is_entry.nonzero()[0]
    length = matrix.shape[0 if is_by_column else 1]
    owners = places // length
    ends = [owners, places - owners * length][:: -1 if is_by_column else 1]
    return np.array(ends, np.int32).T, values[places].astype(float, copy=False)


def _without_padding(
    pairs: np.ndarray, weights: np.ndarray, n_nodes: int
) -> tuple[np.ndarray, np.ndarray, str | None]:
    """The entries of a square matrix; and the triangle that holds all its ties, if one does."""
    is_known = ~np.isnan(weights)
    below, above = pairs[:, 0] > pairs[:, 1], pairs[:, 0] < pairs[:, 1]
    has_upper = bool(np.count_nonzero(above & is_known))
    if has_upper == bool(np.count_nonzero(below & is_known)):
        return pairs, weights, None
    half, empty = ("upper", below) if has_upper else ("lower", above)
    if np.count_nonzero(empty) == n_nodes * (n_nodes - 1) // 2:
        return rows_where(pairs, ~empty), weights[~empty], half
    return pairs, weights, half


def not_numbers(values: Sequence[str], where: str) -> InputError:
    """The error for text where numbers belong."""
    return InputError(
        f"{where} holds {some(values)} where a number belongs. "
        "Correct it, or write NA for a value that is missing."
    )
