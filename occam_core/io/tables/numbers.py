"""Numbers as people and spreadsheets write them."""

import re
from itertools import filterfalse

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.io.options import ChoiceNeededError
from occam_core.io.records import MISSING
from occam_core.io.tables.arrow import among, as_numpy, matches, take
from occam_core.io.tables.digits import as_floats, is_plain_number
from occam_core.io.ties import not_numbers

# What a cell holds. A MARK is a word for 0 or 1, and UNKNOWN a word for a missing value.
BLANK, NUMBER, MARK, UNKNOWN, TEXT = range(5)

_MARKS = {"true": 1, "yes": 1, "x": 1, "✓": 1, "false": 0, "no": 0, "-": 0, "–": 0, ".": 0}
_SPACES = " '’"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"([1-9][0-9]{{0,2}}([{thousands}{_SPACES}][0-9]{{3}})+|[0-9]+)"
    return rf"^[-+−]?(({whole}([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[-+]?[0-9]+)?|inf)$"


_STYLES = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ANY_STYLE = re.compile("|".join(_STYLES.values()))
_WORDS = {"": BLANK} | dict.fromkeys(_MARKS, MARK) | dict.fromkeys(MISSING, UNKNOWN)


def _distinct_words(values: pa.Array) -> tuple[pa.Array, np.ndarray]:
    encoded = values.dictionary_encode()
    return pc.utf8_lower(encoded.dictionary), as_numpy(encoded.indices)


def kinds_of(values: pa.Array) -> np.ndarray:
    """What each cell holds: BLANK, NUMBER, MARK, UNKNOWN or TEXT."""
    kinds = np.full(len(values), NUMBER, np.int8)
    if (is_other := ~is_plain_number(values)).any():
        words, places = _distinct_words(take(values, is_other))
        found = [
            _WORDS.get(word, NUMBER if _ANY_STYLE.fullmatch(word) else TEXT)
            for word in words.to_pylist()
        ]
        kinds[is_other] = np.array(found, np.int8)[places]
    return kinds


def read_numbers(
    values: pa.Array,
    lines: np.ndarray,
    *,
    blank: float = np.nan,
    decimal: str | None = None,
    delimiter: str | None = None,
) -> np.ndarray:
    """Cells as floats, with NaN for a missing value. `lines` holds the line of each row."""
    if decimal != "comma" and (plain := as_floats(values)) is not None:
        return plain
    words, places = _distinct_words(values)
    fits = {style: matches(words, pattern) for style, pattern in _STYLES.items()}
    decimal = decimal or _decimal_mark(words, fits, delimiter)
    digits = take(words, fits[decimal])
    thousands = "," if decimal == "point" else "."
    digits = pc.replace_substring_regex(digits, f"[+{thousands}{_SPACES}]", "")
    digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
    numbers = np.full(len(words), np.nan)
    numbers[fits[decimal]] = as_numpy(digits.cast(pa.float64()))
    understood = fits[decimal] | among(words, sorted(MISSING))
    for word, number in {**_MARKS, "": blank}.items():
        found = among(words, [word])
        numbers[found] = number
        understood |= found
    if not understood.all():
        first = int(np.argmin(understood[places]))
        raise not_numbers(
            [values[first].as_py()], f"Line {lines[first * len(lines) // len(values)]:,}"
        )
    return numbers[places]


def with_decimal_points(cells: list[str], decimal: str | None, delimiter: str | None) -> list[str]:
    """A column of numbers with decimal commas, respelled with points. Others come back as given."""

    def fits(style: str) -> bool:
        others = filterfalse(re.compile(_STYLES[style], re.I).match, cells)
        return all(not cell or cell.lower() in MISSING for cell in others)

    if decimal == "point" or "," not in "".join(cells) or not fits("comma"):
        return cells
    # Between commas, a quoted "1,2" is more likely a list; and 1,234 may well be thousands.
    is_sure = delimiter == "semicolon" or (
        delimiter in ("tab", "bar", "space") and not fits("point")
    )
    if not decimal and not is_sure:
        return cells
    changes = str.maketrans(",−", ".-", "." + _SPACES)
    return [cell.translate(changes) for cell in cells]


def _decimal_mark(words: pa.Array, fits: dict[str, np.ndarray], delimiter: str | None) -> str:
    n_point, n_comma = fits["point"].sum(), fits["comma"].sum()
    if n_point != n_comma:
        return "point" if n_point > n_comma else "comma"
    doubtful = take(words, fits["point"] & matches(words, ","))
    if not len(doubtful):
        return "point"
    if delimiter == "semicolon":
        return "comma"
    reason = f"The comma in {doubtful[0].as_py()!r} could mark decimals or thousands."
    raise ChoiceNeededError(reason, "decimal", tuple(_STYLES))
