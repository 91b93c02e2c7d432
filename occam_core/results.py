"""What all results share: plain data for JSON, and numbers and tables as text."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """`value` as dicts, lists, strings and finite numbers. NaN and infinity become None."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def format_factor(log_factor: float) -> str:
    """A factor of any size from its natural log: 1.2, 340, 12,000, 3.1 × 10⁸, 10⁶⁰⁰⁰⁰."""
    log10 = log_factor / math.log(10)
    if abs(log10) >= 100:
        return _power_of_ten(round(log10))
    rounded = f"{10**log10:.1e}"
    if -3 <= log10 < 6:
        return f"{float(rounded):,.7g}"
    mantissa, exponent = rounded.split("e")
    return f"{mantissa} × {_power_of_ten(int(exponent))}"


def _power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def format_probability(probability: float) -> str:
    """A percentage that never rounds to certainty."""
    if probability > 0.999:
        return "> 99.9%"
    if probability < 0.001:
        return "< 0.1%"
    return f"{probability:.1%}"


def format_wait(seconds: float) -> str:
    """A rough duration: "about 40 seconds", "about 3 hours"."""
    units = [("days", 86_400), ("hours", 3600), ("minutes", 60)]
    unit, length = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    """Words as a list in a sentence: a, b and c."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned text: the first column to the left, the others to the right."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
        for line in lines
    )
