"""Telling a long matrix of counts, with three or four columns, from a list of numbered ties.

Nearly all such tables are lists, so one sign of a list settles it.
"""

import numpy as np

from occam_core.io.tables.arrow import take
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.digits import as_floats, is_plain_number

_SAMPLE_ROWS = 2000


def could_be_counts(table: Cells, columns: list[int]) -> bool:
    """Whether every column is shaped like counts, and the first two do not behave like ids."""
    # A sample gives most lists away, for much less than the whole table costs.
    sample = table[:: 1 + len(table) // _SAMPLE_ROWS]
    return _are_counts(sample, columns) and _are_counts(table, columns)


def _are_counts(table: Cells, columns: list[int]) -> bool:
    cells = table.columns(*columns)
    is_complete = is_plain_number(cells).reshape(len(table), -1).all(axis=1)
    if is_complete.mean() < 0.9:  # A few spoiled cells are left for the reader to report.
        return False
    numbers = as_floats(take(cells, is_complete.repeat(len(columns))))
    if numbers is None or (numbers != abs(numbers.round())).any():
        return False
    counts = numbers.reshape(-1, len(columns)).T
    if (np.diff(counts[0]) > 0).all():  # It numbers the rows.
        counts = counts[1:]
    # The tail is near 1 for ids, times and ratings, 0.5 for the ids of a network that grew, and
    # below 0.3 for counts. One column of 300 rows needs a wider margin than two.
    tails = [*map(_upper_tail, counts)]
    if max(tails) > 0.7 or np.mean(tails[:2]) > 0.35:
        return False
    return not any(map(_is_cut_off, counts)) and not _are_ids(counts[:2])


def _upper_tail(column: np.ndarray) -> float:
    """The rows in the top tenth of the range above zero, over those that an even spread gives."""
    largest = column.max()
    n_levels = largest - column.min(where=column > 0, initial=largest) + 1
    n_top = np.ceil(n_levels / 10)
    return float(np.mean(column > largest - n_top) * n_levels / n_top)


def _is_cut_off(column: np.ndarray) -> bool:
    """Weights start at 1. Counts that had their least value 20 times would also go lower."""
    return bool(column.min() > 0 and np.count_nonzero(column == column.min()) >= 20)


def _are_ids(ends: np.ndarray) -> bool:
    """Whether two columns avoid self-loops, or lack the smooth histogram that counts have."""
    values, codes = np.unique(ends, return_inverse=True)
    first, second = (np.bincount(own, minlength=len(values)) for own in codes.reshape(2, -1))
    if _is_far_below(np.sum(ends[0] == ends[1]), first @ second / ends.shape[1]):
        return True
    sizes, is_next = first + second, np.diff(values) == 1
    above, below = np.append(sizes[1:] * is_next, 0), np.append(0, sizes[:-1] * is_next)
    # Counts may have any number of zeros.
    sizes, above, below = sizes[values > 0], above[values > 0], below[values > 0]
    # Ids with gaps recur, while the numbers next to them do not occur.
    if _is_far_below(sizes @ (above + below) / 2, sizes @ (sizes - 1)):
        return True
    # Hubs stand far above both neighbours, and counts have one mode to a column. The root of a
    # frequency has a standard error of 0.5.
    is_peak = np.sqrt(sizes) - np.sqrt(np.maximum(above, below)) > 2.5
    return bool(is_peak.sum() > len(ends))


def _is_far_below(found: float, expected: float) -> bool:
    """The factor allows for columns that are correlated, and the term for chance."""
    return bool(4 * found + 5 < expected)
