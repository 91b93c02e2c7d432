"""Telling a long matrix of counts, with three or four columns, from a list of numbered ties."""

import numpy as np

from occam_core.io.tables.arrow import take
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.digits import as_floats, is_plain_number
from occam_core.pairs import merge_repeats

_SAMPLE_ROWS = 2000
_FEWEST_ROWS = 50
_EARLIEST_TIMESTAMP = 10**8


def layout_of_long_table(table: Cells, columns: list[int]) -> str | None:
    """Returns "edges" or "matrix", or None where the rows could be either."""
    values = table[:: max(1, len(table) // _SAMPLE_ROWS)].columns(*columns)
    is_number = is_plain_number(values).reshape(-1, len(columns))
    is_used = is_number.mean(axis=0) > 0.5
    is_complete = is_number[:, is_used].all(axis=1)
    numbers = as_floats(take(values, np.outer(is_complete, is_used).ravel()))
    if numbers is None or is_complete.sum() < _FEWEST_ROWS or is_used.sum() < 2:
        return "edges"
    if not ((numbers >= 0) & (numbers < _EARLIEST_TIMESTAMP) & (numbers == numbers.round())).all():
        return "edges"
    counts = numbers.astype(np.int64).reshape(-1, is_used.sum()).T
    if len(counts) > 2 and (np.diff(counts[0]) > 0).all():
        # The first column numbers the rows, or names each node of a tree beside its parent.
        is_counts = np.mean(counts[1] == counts[2]) >= 0.04 and _layout(counts[1:]) != "edges"
        return None if is_counts else "edges"
    return _layout(counts)


def _layout(columns: np.ndarray) -> str | None:
    first, second, *others = columns
    values, codes = np.unique(columns[:2], return_inverse=True)
    codes = codes.reshape(2, -1)
    loops = np.mean(first == second)
    repeats = 1 - len(merge_repeats(np.sort(codes[0] * len(values) + codes[1]))[0]) / len(first)
    # Two columns of counts agree about as often as chance would have it, and ties seldom do.
    chance = np.dot(*(np.bincount(own, minlength=len(values)) for own in codes)) / len(first) ** 2
    if chance * len(first) >= 10 and loops < chance / 4:
        return "edges"
    is_bunched = _is_bunched(first) and _is_bunched(second)
    if is_bunched and loops >= 0.04 and repeats >= 0.5 and others and not columns.min(axis=1).any():
        return "matrix"
    # A column in rising order is a time, and one that never varies is a weight.
    if any((np.diff(column) >= 0).all() for column in others):
        return "edges"
    if repeats >= 0.1 and (loops >= 0.01 or is_bunched):
        return None
    if not others or (np.diff(first) >= 0).all():
        return "edges"
    # Large counts seldom repeat. But ids leave few gaps, and weights are not spread like them.
    quartiles = np.sort(columns[:3])[:, len(first) * np.arange(1, 4) // 4]
    is_alike = np.ptp(quartiles, axis=0).max() <= 0.25 * np.ptp(quartiles[0])
    *ends, third = quartiles[:, 1]
    has_gaps = len(values) < 0.8 * values[-1] and is_bunched and _is_bunched(others[0])
    is_same_order = min(ends) / 10 <= third <= 10 * max(ends)
    return None if is_alike or (has_gaps and is_same_order) else "edges"


def _is_bunched(column: np.ndarray) -> bool:
    """Whether some quarter of the range holds far fewer values than another, as with counts."""
    span = np.ptp(column) + 1
    sizes = np.bincount((column - column.min()) * min(span, 4) // span)
    return bool(3 * sizes.min() < sizes.max())
