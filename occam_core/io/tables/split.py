"""Cutting text into cells.

CSV libraries want rows of one width and single-character separators. Network files have titles,
short headers, runs of spaces and lists of any length.
"""

import numpy as np
import pyarrow as pa

from occam_core.io.limits import LIMITS, check_size
from occam_core.io.tables.arrow import strings
from occam_core.scanner import NATURAL, Scanner

_TAB, _NEWLINE, _RETURN, _SPACE, _QUOTE = b'\t\n\r "'


def split(data: bytes, marks: bytes) -> tuple[pa.Array, np.ndarray]:
    """The cells of UTF-8 text with a blank after them, and the bounds of each row among them.

    Either of two `marks` ends a cell, and a run of them counts once. A single mark always counts.
    """
    check_size(len(data), "bytes")
    characters = np.frombuffer(data if data.endswith(b"\n") else data + b"\n", np.uint8)
    most_rows = most_cells = len(characters)
    # Counting takes no memory, so text that could be past a limit is counted first.
    if len(data) > LIMITS["lines"]:
        n_returns = _count(characters, _RETURN)
        n_lines = _count(characters, _NEWLINE) + (n_returns and n_returns - data.count(b"\r\n"))
        check_size(n_lines, "lines")
        most_rows, most_cells = n_lines + 1, n_lines + 1 + sum(_count(characters, x) for x in marks)
        check_size(most_cells - 1, "cells")
    text = np.empty(len(characters), np.uint8)
    offsets, bounds = np.empty(most_cells + 2, np.int32), np.empty(most_rows + 1, np.int32)
    n_cells, n_rows = _cut(characters, marks[0], marks[-1], text, offsets, bounds)
    return strings(text, offsets[: n_cells + 2]), bounds[: n_rows + 1]


def _count(characters: np.ndarray, mark: int, step: int = 2**18) -> int:
    pieces = (characters[start : start + step] for start in range(0, len(characters), step))
    return sum(int(np.count_nonzero(piece == mark)) for piece in pieces)


@Scanner
def _cut(
    data: np.ndarray,
    mark: int,
    other_mark: int,
    text: np.ndarray,
    offsets: np.ndarray,
    bounds: np.ndarray,
) -> tuple[int, int]:
    """Copy each cell into `text`, trimmed and unquoted, in one pass. `data` ends with a newline."""
    n_cells = n_rows = start = end = shielded = 0
    offsets[0] = bounds[0] = 0
    is_plain = True
    for place in range(len(data)):
        byte = data[place]
        if byte > _QUOTE and byte != mark:
            text[end & NATURAL] = byte
            end += 1
            continue
        if byte == _RETURN:
            if data[place + 1] == _NEWLINE:
                continue
            byte = _NEWLINE
        if place < shielded or (byte != mark and byte != other_mark and byte != _NEWLINE):
            text[end] = byte
            end += 1
            is_plain = False
            if byte != _QUOTE or place < shielded:
                continue
            # Quotes shield marks only if they open and close a cell. Others are part of a name.
            before = data[place - 1] if place else _NEWLINE
            if before in (mark, other_mark, _NEWLINE, _RETURN, _SPACE):
                close = place + 1
                while close < len(data) and (data[close] != _QUOTE or data[close + 1] == _QUOTE):
                    close += 2 if data[close] == _QUOTE else 1
                after = close + 1
                while after < len(data) and data[after] == _SPACE and mark != _SPACE:
                    after += 1
                if after < len(data) and data[after] in (mark, other_mark, _NEWLINE, _RETURN):
                    shielded = close + 1
            continue
        is_cell = end > start or mark == other_mark
        if not is_plain:
            first, is_quoted = start, False
            for _ in range(2):
                while first < end and text[first] in (_SPACE, _TAB, _NEWLINE):
                    first += 1
                while first < end and text[end - 1] in (_SPACE, _TAB, _NEWLINE):
                    end -= 1
                if is_quoted or first == end or text[first] != _QUOTE or text[end - 1] != _QUOTE:
                    break
                first, end, is_quoted = first + 1, end - 1, True
            last, end, is_plain = end, start, True
            while first < last:
                text[end] = text[first]
                end += 1
                is_doubled = first + 1 < last and text[first] == text[first + 1] == _QUOTE
                first += 2 if is_quoted and is_doubled else 1
        if is_cell:
            n_cells += 1
            offsets[n_cells] = start = end
        if byte == _NEWLINE:
            n_rows += 1
            bounds[n_rows] = n_cells
    offsets[n_cells + 1] = end
    return n_cells, n_rows
