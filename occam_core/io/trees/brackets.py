"""GML's nested lists of keys and values, as arrays with a row for each key."""

import html
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.limits import LIMITS, check_size
from occam_core.io.options import some
from occam_core.io.tables.arrow import as_arrow, as_numpy, replaced, strings, take
from occam_core.scanner import NATURAL, Scanner

TOP = -1
_NEWLINE, _RETURN, _SPACE, _QUOTE, _HASH, _AMPERSAND, _OPEN, _CLOSE = b'\n\r "#&[]'
_PLAIN, _ESCAPED, _LIST = range(3)
_DONE, _UNCLOSED, _FULL = -1, -2, -3
_DEEPEST = 100


@dataclass(frozen=True, eq=False)
class Brackets:
    """Row i has the key `keys[codes[i]]`, and lies in the list at row `parents[i]`, or at the TOP.

    It opens a list, or else has the value `values[i]`.
    """

    keys: list[str]
    codes: np.ndarray
    parents: np.ndarray
    is_list: np.ndarray
    values: pa.Array


def parse_gml(data: bytes) -> Brackets:
    """The keys and values of UTF-8 text."""
    characters = np.frombuffer(data, np.uint8)
    most = min(len(data) // 2 + 3, LIMITS["cells"])
    keys, text, forms = (np.empty(size, np.uint8) for size in (len(data), len(data), most))
    key_ends, ends, parents = (np.empty(most, np.int32) for _ in range(3))
    fault, n_rows = _cut_brackets(characters, keys, key_ends, text, ends, parents, forms)
    if fault == _FULL:
        check_size(most + 1, "cells")
    if fault == _UNCLOSED:
        raise InputError("The GML ends before its brackets close. Export or copy the file again.")
    if fault != _DONE:
        token = re.findall(rb'^(?:"[^"]*"?|[\[\]]|[^\s\[\]"]+)', data[fault:])[0].decode()
        line = data.count(b"\n", 0, fault) + 1
        raise InputError(
            f"Line {line:,} of the GML has {some([token])} out of place. Check its brackets "
            "and quotes."
        )
    values, forms = strings(text, ends[: n_rows + 1]), forms[:n_rows]
    escaped = np.flatnonzero(forms == _ESCAPED)
    values = replaced(
        values, escaped, as_arrow(map(html.unescape, take(values, escaped).to_pylist()))
    )
    encoded = strings(keys, key_ends[: n_rows + 1]).dictionary_encode()
    codes = as_numpy(encoded.indices)
    return Brackets(encoded.dictionary.to_pylist(), codes, parents[:n_rows], forms == _LIST, values)


@Scanner
def _cut_brackets(
    data: np.ndarray,
    keys: np.ndarray,
    key_ends: np.ndarray,
    values: np.ndarray,
    value_ends: np.ndarray,
    parents: np.ndarray,
    forms: np.ndarray,
) -> tuple[int, int]:
    """One pass. Returns _DONE, or where or how it went wrong; and the number of rows."""
    size = len(data)
    place = n_rows = depth = key_end = value_end = 0
    key_ends[0] = value_ends[0] = 0
    current, has_key = TOP, False
    while 0 <= place < size:
        byte = data[place]
        if byte <= _SPACE:
            place += 1
        elif byte == _HASH:
            while 0 <= place < size and data[place] != _NEWLINE and data[place] != _RETURN:
                place += 1
        elif byte == _CLOSE and depth and not has_key:
            current, depth, place = parents[current], depth - 1, place + 1
        elif byte == _CLOSE or (depth >= _DEEPEST if has_key else byte in (_OPEN, _QUOTE)):
            return place, 0
        elif not has_key:
            while 0 <= place < size and data[place] > _SPACE:
                if data[place] in (_OPEN, _CLOSE, _QUOTE):
                    break
                keys[key_end & NATURAL] = data[place]
                key_end, place = key_end + 1, place + 1
            has_key = True
        elif n_rows + 1 >= len(parents):
            return _FULL, 0
        else:
            parents[n_rows], forms[n_rows] = current, _PLAIN
            if byte == _OPEN:
                forms[n_rows], current, depth, place = _LIST, n_rows, depth + 1, place + 1
            elif byte == _QUOTE:
                place += 1
                while 0 <= place < size and data[place] != _QUOTE:
                    if data[place] == _AMPERSAND:
                        forms[n_rows] = _ESCAPED
                    values[value_end & NATURAL] = data[place]
                    value_end, place = value_end + 1, place + 1
                place += 1
            else:
                while 0 <= place < size and data[place] > _SPACE:
                    if data[place] in (_OPEN, _CLOSE, _QUOTE):
                        break
                    values[value_end & NATURAL] = data[place]
                    value_end, place = value_end + 1, place + 1
            n_rows, has_key = n_rows + 1, False
            key_ends[n_rows], value_ends[n_rows] = key_end, value_end
    return _UNCLOSED if depth else _DONE, n_rows
