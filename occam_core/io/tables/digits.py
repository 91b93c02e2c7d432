"""Numbers as programs write them, and node ids that are such numbers."""

import numpy as np
import pyarrow as pa

from occam_core.io.limits import check_size
from occam_core.io.tables.arrow import as_bytes, as_numpy, matches, take
from occam_core.scanner import Scanner

_ZERO = ord("0")


def as_floats(values: pa.Array) -> np.ndarray | None:
    """The values as floats, if each is a number that Arrow reads."""
    try:
        # Arrow goes on to the end after a failure, and slowly, so a few are tried first.
        values[:20].cast(pa.float64())
        return as_numpy(values.cast(pa.float64())).copy()
    except pa.ArrowInvalid:
        return None


def is_plain_number(values: pa.Array) -> np.ndarray:
    """Which values are like 12, -0.5 or 1e-07."""
    return matches(values, r"^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$")


def encode(values: pa.Array) -> tuple[np.ndarray, list[str]]:
    """A number for each name, and the distinct names in order of first appearance."""
    data, offsets = as_bytes(values)
    codes = np.empty(len(values), np.int32)
    largest = (
        _parse_ids(data, offsets, codes) if len(values) and values[0].as_py().isdigit() else -1
    )
    # A direct table stays in the cache long after a table of text does not.
    if 0 <= largest <= 4 * len(values):
        firsts = np.empty(min(len(values), largest + 1), np.int32)
        n_names = _renumber(codes, np.full(largest + 1, -1, np.int32), firsts)
        names = take(values, firsts[:n_names])
    else:
        encoded = values.dictionary_encode()
        codes, names = as_numpy(encoded.indices), encoded.dictionary
    check_size(len(names), "nodes")
    return codes, names.to_pylist()


@Scanner
def _parse_ids(data: np.ndarray, offsets: np.ndarray, numbers: np.ndarray) -> int:
    """Returns the largest, or −1 unless each is a number of up to nine digits. 007 is not 7."""
    largest = 0
    for index in range(len(numbers)):
        start, end = max(offsets[index], 0), offsets[index + 1]
        if not 0 < end - start < 10 or (data[start] == _ZERO and end - start > 1):
            return -1
        number = 0
        while start < end:
            digit = data[start] - _ZERO
            if not 0 <= digit <= 9:
                return -1
            number, start = 10 * number + digit, start + 1
        numbers[index], largest = number, max(number, largest)
    return largest


@Scanner
def _renumber(ids: np.ndarray, table: np.ndarray, firsts: np.ndarray) -> int:
    """Replace each id by its rank of first appearance, and note where each first appears."""
    n_found = 0
    for index in range(len(ids)):
        old = ids[index]
        if table[old] < 0:
            table[old], firsts[n_found] = n_found, index
            n_found += 1
        ids[index] = table[old]
    return n_found
