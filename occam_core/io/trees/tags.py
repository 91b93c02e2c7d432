"""Cutting XML at its tags and quotes. `elements.py` has expat judge the pieces."""

import numpy as np

from occam_core.scanner import NATURAL, Scanner

_SPACE, _LESS, _GREATER, _SLASH, _BANG, _QUERY, _DASH, _OPEN, _CLOSE = b" <>/!?-[]"
_QUOTE, _APOSTROPHE, _TAB, _NEWLINE, _RETURN = b"\"'\t\n\r"
DAMAGED, FULL = -1, -2
# What `cut_tags` notes of each element, in the columns of `table`.
PARENT, START, FIRST_VALUE, TEXT, N_COLUMNS = range(5)

# Bytes that may stand for something else, or be forbidden. 0xEF begins U+FFFE and U+FFFF.
SPECIAL = np.zeros(256, bool)
SPECIAL[[*range(32), *b"&<]\xef"]] = True


@Scanner
def cut_tags(
    data: np.ndarray,
    special: np.ndarray,
    table: np.ndarray,
    shapes: np.ndarray,
    shape_ends: np.ndarray,
    values: np.ndarray,
    value_ends: np.ndarray,
    doubts: np.ndarray,
) -> tuple[int, int, int, int]:
    """Go through the element that `data` begins with, checking only that its tags are nested.

    Each start tag is copied to `shapes` without what lies between its quotes, which goes to
    `values`, as does the text between tags. Value 0 is blank. `doubts` lists the values that hold
    special bytes or padding: attributes by their number, and texts by its negative.

    Returns the place after the element, or DAMAGED or FULL; and the counts of elements, values and
    doubts.
    """
    size = len(data)
    place = n_elements = n_doubts = shape_end = value_end = 0
    shape_ends[0] = value_ends[0] = value_ends[1] = 0
    n_values, current = 1, -1
    while place + 1 < size:
        if n_elements + 1 >= len(shape_ends) or n_values + 1 >= len(value_ends):
            return FULL, 0, 0, 0
        start, text = place, 0
        while 0 <= place < size - 2 and data[place] in (_SPACE, _NEWLINE, _TAB, _RETURN):
            place += 1
        is_space = data[place] == _LESS and data[place + 1] != _BANG and data[place + 1] != _QUERY
        is_leaf = current == n_elements - 1 and data[place + 1] == _SLASH
        if not is_space or (is_leaf and place > start):
            is_doubtful = place > start
            while 0 <= place < size - 3:
                if special[data[place]]:
                    if data[place] == _LESS:
                        # Comments, CDATA and instructions stay in the text, up to -->, ]]> or ?>.
                        if data[place + 1] == _QUERY:
                            mark, place = _QUERY, place + 3
                        elif data[place + 1] == _BANG:
                            mark, place = (_CLOSE if data[place + 2] == _OPEN else _DASH), place + 6
                        else:
                            break
                        while 0 <= place < size and not (
                            data[place] == _GREATER
                            and data[place - 1] == mark
                            and (mark == _QUERY or data[place - 2] == mark)
                        ):
                            place += 1
                    is_doubtful = True
                place += 1
            if place + 3 >= size:
                return DAMAGED, 0, 0, 0
            while 0 <= start < place:
                values[value_end & NATURAL] = data[start]
                start, value_end = start + 1, value_end + 1
            if is_doubtful or data[place - 1] == _SPACE:
                doubts[n_doubts] = -n_values
                n_doubts += 1
            text, n_values = n_values, n_values + 1
            value_ends[n_values] = value_end

        if data[place + 1] == _SLASH:
            name, place = shape_ends[current] + 1, place + 2
            while (
                0 <= place < size
                and shapes[name & NATURAL] > _SPACE
                and shapes[name & NATURAL] != _GREATER
            ):
                if data[place] != shapes[name & NATURAL]:
                    return DAMAGED, 0, 0, 0
                name, place = name + 1, place + 1
            while 0 <= place < size and data[place] in (_SPACE, _NEWLINE, _TAB, _RETURN):
                place += 1
            if place == size or data[place] != _GREATER:
                return DAMAGED, 0, 0, 0
            table[N_COLUMNS * current + TEXT] = text
            current, place = table[N_COLUMNS * current + PARENT], place + 1
        else:
            row = N_COLUMNS * n_elements
            table[row + PARENT], table[row + START] = current, place
            table[row + FIRST_VALUE], table[row + TEXT] = n_values, 0
            byte = 0
            while byte != _GREATER:
                if not 0 <= place < size:
                    return DAMAGED, 0, 0, 0
                shapes[shape_end & NATURAL] = byte = data[place]
                shape_end, place = shape_end + 1, place + 1
                if byte in (_QUOTE, _APOSTROPHE):
                    is_doubtful = False
                    while 0 <= place < size and data[place] != byte:
                        is_doubtful |= special[data[place]]
                        values[value_end & NATURAL] = data[place]
                        value_end, place = value_end + 1, place + 1
                    if place == size or n_values + 1 >= len(value_ends):
                        return DAMAGED if place == size else FULL, 0, 0, 0
                    if is_doubtful:
                        doubts[n_doubts] = n_values
                        n_doubts += 1
                    n_values += 1
                    value_ends[n_values], shapes[shape_end & NATURAL] = value_end, byte
                    shape_end, place = shape_end + 1, place + 1
            if data[place - 2] != _SLASH:
                current = n_elements
            n_elements += 1
            shape_ends[n_elements] = shape_end
        if current < 0:
            return place, n_elements, n_values, n_doubts
    return DAMAGED, 0, 0, 0
