"""Matrix Market files."""

import io
import re
from dataclasses import replace

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import ReadOptions
from occam_core.io.ties import Ties, matrix_ties, numbered
from occam_core.pairs import rows_where


def read_matrix_market(file: File, options: ReadOptions) -> Ties:
    """Matrix Market's coordinate and array forms. Nodes are numbered from 1."""
    from scipy.io import mminfo, mmread

    # Some collections begin the banner with one percent sign.
    data = file.utf8(options.encoding)
    data = re.sub(rb"(?i)^\s*%+matrixmarket", b"%%MatrixMarket", data[:1000], count=1) + data[1000:]
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.rstrip() + b"\n"
    n_rows, n_columns, n_entries, form, _, symmetry = mminfo(io.BytesIO(data))
    check_size(max(n_rows, n_columns), "nodes")
    check_size(n_entries, "ties" if form == "coordinate" else "cells")
    if n_entries > 2 * len(data):
        raise InputError("The matrix is shorter than its stated size. Save or copy it again.")
    matrix = mmread(io.BytesIO(data), spmatrix=False)
    ties = matrix_ties(matrix, options)
    if ties.sides is not None:
        return ties
    ties = replace(ties, names=numbered(n_rows, 1))
    if symmetry == "general" or ties.weights is None:
        return ties
    stored = ties.pairs[:, 0] >= ties.pairs[:, 1]
    return replace(
        ties, pairs=rows_where(ties.pairs, stored), weights=ties.weights[stored], directed=False
    )
