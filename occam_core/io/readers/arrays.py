"""Arrays saved by NumPy and SciPy. Nothing is unpickled."""

import io
import math
from dataclasses import replace
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.io.archives import open_zip, read_member
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import OPTIONS, ChoiceNeededError, Guess, ReadOptions, count, pick
from occam_core.io.tables.arrow import as_arrow, take
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.layout import table_ties
from occam_core.io.ties import Ties, array_ties, is_sparse, matrix_ties, numbered

_SPARSE_PARTS = {"format", "shape", "data"}


def read_npy(file: File, options: ReadOptions) -> Ties:
    """One NumPy array."""
    return variable_ties({"array": _load_npy(file.data)}, replace(options, variable=None))


def _load_npy(data: bytes) -> np.ndarray:
    stream = io.BytesIO(data)
    is_first_version = np.lib.format.read_magic(stream) == (1, 0)
    read = (
        np.lib.format.read_array_header_1_0
        if is_first_version
        else np.lib.format.read_array_header_2_0
    )
    shape, _, dtype = read(stream)
    if dtype.hasobject:
        raise InputError(
            "The array holds pickled Python objects, which are never loaded. Save it as numbers."
        )
    check_size(math.prod(shape), "cells")
    if math.prod(shape) * dtype.itemsize > len(data):
        raise InputError("The array is shorter than its stated size. Save or copy it again.")
    return np.load(io.BytesIO(data), allow_pickle=False)


def read_npz(file: File, options: ReadOptions) -> Ties:
    """Several NumPy arrays, or one SciPy sparse matrix."""
    archive = open_zip(file)
    arrays, refusal = {}, None
    for name in archive.namelist():
        try:
            arrays[name.removesuffix(".npy")] = _load_npy(read_member(archive, name).data)
        except InputError as error:
            refusal = error
    if refusal and not any(map(_is_matrix, arrays.values())):
        raise refusal
    if arrays.keys() >= _SPARSE_PARTS:
        from scipy.sparse import load_npz

        check_size(int(arrays["shape"].max()), "nodes")
        return matrix_ties(_checked(load_npz(io.BytesIO(file.data))), options)
    return variable_ties(arrays, options)


def _checked(matrix: Any) -> Any:
    """SciPy trusts a sparse matrix's indices, and would write out of bounds on damaged ones."""
    if hasattr(matrix, "check_format"):
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("the sparse matrix's offsets are out of order")
        matrix.check_format(full_check=True)
    return matrix


def _is_matrix(value: Any) -> bool:
    return (
        getattr(value, "ndim", 0) >= 2
        and value.dtype.kind in "biuf"
        and sorted(value.shape)[-2] > 1
    )


def variable_ties(variables: dict[str, Any], options: ReadOptions) -> Ties:
    """The ties of the chosen variable, with names from another that holds one for each node."""
    matrices = [name for name, value in variables.items() if _is_matrix(value)]
    squares = [name for name in matrices if len(set(variables[name].shape)) == 1]
    # Beside one square matrix, the others are coordinates and the like.
    default = squares[0] if len(squares) == 1 else None
    name = pick(matrices, options.variable or default, "variable", "numeric array")
    matrix = _checked(variables[name])
    remarks: list[str | Guess] = []
    if len(variables) > 1:
        remarks = [f"Took the variable {name!r}.", Guess("variable", name, tuple(matrices))]
    if matrix.ndim == 3:
        stack = matrix if matrix.shape[1] == matrix.shape[2] else np.moveaxis(matrix, 2, 0)
        layers = numbered(len(stack), 1)
        layer = pick(layers, options.sheet, "sheet", "stacked network")
        matrix = stack[int(layer) - 1]
        remarks += [
            f"Took network {layer} of {len(stack):,}.",
            Guess("sheet", layer, tuple(layers)),
        ]
    if not is_sparse(matrix) and _lists_edges(matrix, options):
        options = replace(options, layout="edges", header=False)
        return table_ties(_as_cells(matrix), options).noting(*remarks)
    found = (_names(value, matrix.shape[0]) for value in variables.values())
    return array_ties(matrix, options, next(filter(None, found), None)).noting(*remarks)


def _lists_edges(matrix: np.ndarray, options: ReadOptions) -> bool:
    """Two or three columns that begin with whole numbers may be pairs of ids."""
    if options.layout or matrix.ndim != 2:
        return options.layout == "edges" and matrix.ndim == 2
    if not matrix.shape[1] <= 3 < len(matrix):
        return False
    ids = matrix[:, :2].astype(float)
    is_pairs = (ids == np.floor(ids)).all() and ids.max() > 1
    if is_pairs and matrix.shape[1] == 3:
        reason = f"The array's {count(len(matrix), 'row')} could be ties or a two-mode matrix."
        raise ChoiceNeededError(reason, "layout", OPTIONS["layout"]["choices"][:2])
    return bool(is_pairs)


def _as_cells(matrix: np.ndarray) -> Cells:
    numbers, places = np.unique(matrix.astype(float).ravel(), return_inverse=True)
    words = as_arrow([*(f"{number:.17g}" for number in numbers.tolist()), ""])
    rows, widths = np.arange(len(matrix)), np.full(len(matrix), matrix.shape[1])
    return Cells(take(words, np.append(places, len(numbers))), rows * widths, widths, rows + 1)


def _names(value: Any, n_nodes: int) -> list[str] | None:
    if not isinstance(value, np.ndarray) or value.dtype.kind != "U" or value.size != n_nodes:
        return None
    names = [name.strip() for name in value.ravel().tolist()]
    return names if len(set(names)) > n_nodes / 2 else None
