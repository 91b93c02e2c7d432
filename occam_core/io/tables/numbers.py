"""Numbers as people and spreadsheets write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.io.options import ChoiceNeededError
from occam_core.io.records import MISSING
from occam_core.io.tables.arrow import among, as_numpy, matches, take
from occam_core.io.ties import not_numbers

# What a cell holds. A MARK is a word for 0 or 1, and UNKNOWN a word for a missing value.
BLANK, NUMBER, MARK, UNKNOWN, TEXT = range(5)

_MARKS = {"true": 1, "yes": 1, "x": 1, "✓": 1, "false": 0, "no": 0, "-": 0, "–": 0, ".": 0}
_SPACES = " '’"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"([1-9][0-9]{{0,2}}([{thousands}{_SPACES}][0-9]{{3}})+|[0-9]+)"
    return rf"^[-+−]?(({whole}([{decimal}][0-9]*)?|[{decimal}][0-9]+)(e[-+]?[0-9]+)?|inf)$"


_STYLES = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


def _distinct_words(values: pa.Array) -> tuple[pa.Array, np.ndarray]:
    encoded = values.dictionary_encode()
    return pc.utf8_lower(encoded.dictionary), as_numpy(encoded.indices)


def kinds_of(values: pa.Array) -> np.ndarray:
    """What each cell holds: BLANK, NUMBER, MARK, UNKNOWN or TEXT."""
    words, places = _distinct_words(values)
    kinds = np.full(len(words), TEXT, np.int8)
    kinds[matches(words, "|".join(_STYLES.values()))] = NUMBER
    kinds[among(words, list(_MARKS))] = MARK
    kinds[among(words, sorted(MISSING))] = UNKNOWN
    kinds[among(words, [""])] = BLANK
    return kinds[places]


def read_numbers(
    values: pa.Array,
    lines: np.ndarray,
    *,
    blank: float = np.nan,
    decimal: str | None = None,
    delimiter: str | None = None,
) -> np.ndarray:
    """Cells as floats, with NaN for a missing value. `lines` holds the line of each, for errors."""
    if decimal != "comma":
        try:
            return as_numpy(values.cast(pa.float64())).copy()
        except pa.ArrowInvalid:
            pass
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
        raise not_numbers([values[first].as_py()], f"Line {lines[first]:,}")
    return numbers[places]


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
