"""Whether a matrix's rows and columns name the same nodes, and lining them up if they do."""

import re
from dataclasses import replace

import numpy as np

from occam_core.errors import InputError
from occam_core.io.limits import check_size
from occam_core.io.options import Guess, ReadOptions, count, some
from occam_core.io.tables.headers import just_counts, plain_name
from occam_core.io.ties import Ties, distinct, matrix_ties


def named_matrix_ties(
    matrix: np.ndarray, rows: list[str] | None, columns: list[str] | None, options: ReadOptions
) -> Ties:
    """Match columns to rows by name, or else by place; failing both, the matrix is two-mode."""
    is_square = matrix.shape[0] == matrix.shape[1]
    if options.two_mode or (not is_square and not (rows and columns)):
        return matrix_ties(matrix, options, rows, columns)
    if not rows or not columns or rows == columns:
        return matrix_ties(matrix, options, rows or columns)
    across = _spelled_as(rows, columns)
    n_in_place = sum(map(str.__eq__, rows, across))
    if is_square and set(rows) != set(across) and n_in_place >= 0.8 * len(rows):
        odd = next([a, b] for a, b in zip(rows, across, strict=True) if a != b)
        note = f"Took each row and its column as one node, though some names differ: {some(odd)}."
        return matrix_ties(matrix, options, rows).noting(note)
    is_one_mode = options.two_mode is False
    n_shared = len(set(rows) & set(across))
    are_places = just_counts(rows) and just_counts(columns)
    if not are_places and n_shared >= (1 if is_one_mode else min(matrix.shape) / 2):
        return _aligned_ties(matrix, rows, across, options)
    has_no_names = just_counts(rows) or just_counts(columns)
    if is_square and (is_one_mode or has_no_names or np.array_equal(matrix, matrix.T, True)):
        note = "The columns' names differ from the rows'; took them as the same nodes, in order."
        names = columns if just_counts(rows) and not just_counts(columns) else rows
        return matrix_ties(matrix, options, names).noting(note)
    return matrix_ties(matrix, options, rows, columns)


def _spelled_as(rows: list[str], columns: list[str]) -> list[str]:
    """The columns' names as the rows spell them. R turns "East Asia" to East.Asia, and 7 to X7."""

    def key(name: str) -> str:
        return plain_name(re.sub(r"^X(?=\d)", "", name))

    exact, spelled = set(rows), {key(name): name for name in rows}
    return [name if name in exact else spelled.get(key(name), name) for name in columns]


def _aligned_ties(
    matrix: np.ndarray, rows: list[str], columns: list[str], options: ReadOptions
) -> Ties:
    for names in (rows, columns):
        if repeated := [old for old, new in zip(names, distinct(names), strict=True) if old != new]:
            raise InputError(
                f"The matrix repeats a name, {some(repeated, 1)}, so its rows and columns cannot "
                "be matched. Give each node one name."
            )
    numbers = {name: number for number, name in enumerate(dict.fromkeys([*rows, *columns]))}
    places = np.array([numbers[name] for name in columns])
    shape = (len(numbers), len(numbers))
    if options.blanks == "unobserved":
        check_size(len(numbers) ** 2, "cells")
        square = np.full(shape, np.nan)
        square[: len(rows), places] = matrix
    else:
        from scipy import sparse

        i, j = np.nonzero(matrix)
        square = sparse.coo_array((matrix[i, j], (i, places[j])), shape)
    ties = matrix_ties(square, replace(options, two_mode=False), list(numbers))
    if n_partial := len(set(rows) ^ set(columns)):
        meaning = "not observed" if options.blanks == "unobserved" else "no ties"
        ties = ties.noting(
            f"Took the absent row or column of {count(n_partial, 'node')} as {meaning}.",
            Guess("blanks", options.blanks or "absent"),
        )
    return ties.noting(f"Matched {count(len(columns), 'column')} to {len(rows):,} rows by name.")
