"""Numbers as programs write them, and node ids that are such numbers."""

import numpy as np
import pyarrow as pa

from occam_core.io.limits import check_size
from occam_core.io.tables.arrow import as_bytes, as_numpy, take
from occam_core.scanner import Scanner

_ZERO, _POINT, _MINUS, _PLUS, _SMALL_E, _CAPITAL_E = b"0.-+eE"
_EXACT_DIGITS = 15
_POWERS = np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)])


def is_plain_number(values: pa.Array) -> np.ndarray:
    """Which values are like 12, -0.5 or 1e-07."""
    return ~np.isnan(_decimals(values))


def as_floats(values: pa.Array) -> np.ndarray | None:
    """The values as floats, if each is a number that Arrow reads."""
    numbers = _decimals(values)
    if not (is_done := np.isfinite(numbers)).all():
        rest = take(values, ~is_done)
        try:
            # Arrow goes on to the end after a failure, and slowly, so a few are tried first.
            rest[:100].cast(pa.float64())
            numbers[~is_done] = as_numpy(rest.cast(pa.float64()))
        except pa.ArrowInvalid:
            return None
    return numbers


def _decimals(values: pa.Array) -> np.ndarray:
    numbers = np.empty(len(values))
    _parse_decimals(*as_bytes(values), _POWERS, numbers)
    return numbers


@Scanner
def _parse_decimals(
    data: np.ndarray, offsets: np.ndarray, powers: np.ndarray, numbers: np.ndarray
) -> None:
    """NaN for what is not a plain number, and infinity for one that is long or has an exponent.

    The others are one exact float over another, so the quotient is correctly rounded.
    """
    for index in range(len(numbers)):
        start, end = max(offsets[index], 0), offsets[index + 1]
        if end - start == 1 and 0 <= data[start] - _ZERO <= 9:  # Most cells of a matrix.
            numbers[index] = data[start] - _ZERO
            continue
        is_negative = start < end and data[start] == _MINUS
        place = start = start + is_negative
        whole, point = 0.0, -1
        while place < end:
            digit = data[place] - _ZERO
            if 0 <= digit <= 9:
                whole = 10 * whole + digit
            elif data[place] == _POINT and point < 0:
                point = place
            else:
                break
            place += 1
        n_digits = place - start - (point >= 0)
        if place == end and 0 < n_digits <= _EXACT_DIGITS:
            size = whole if point < 0 else whole / powers[end - point - 1]
            numbers[index] = -size if is_negative else size
            continue
        if place + 1 < end and data[place] in (_SMALL_E, _CAPITAL_E):
            place += 2 if place + 2 < end and data[place + 1] in (_MINUS, _PLUS) else 1
            while place < end and _ZERO <= data[place] <= _ZERO + 9:
                place += 1
        numbers[index] = np.inf if place == end and n_digits else np.nan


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
