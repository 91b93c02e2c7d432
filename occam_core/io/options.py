"""Every choice that reading a network involves, and how a reader asks or reports a guess."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from occam_core.errors import InputError, look_up


def _option(kind: type, label: str, explanation: str, *choices: str, default: Any = None) -> Any:
    about = {"kind": kind, "label": label, "help": explanation, "choices": choices}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_network`, the command line's flags and the dashboard's corrections.

    None leaves a choice to the reader.
    """

    format: str | None = _option(str, "Format", "the file's format, such as table, gml or pajek")
    member: str | None = _option(str, "File in the archive", "the file to take from a zip archive")
    sheet: str | None = _option(str, "Sheet", "the sheet of a workbook, or one of several networks")
    variable: str | None = _option(str, "Variable", "the matrix to take from a MATLAB or npz file")
    encoding: str | None = _option(str, "Text encoding", "the text encoding, if it is not UTF-8")
    delimiter: str | None = _option(
        str,
        "Cells separated by",
        "what separates cells",
        "tab",
        "semicolon",
        "comma",
        "bar",
        "space",
    )
    decimal: str | None = _option(str, "Decimal mark", "the decimal mark", "point", "comma")
    layout: str | None = _option(
        str,
        "Layout",
        "a row for each tie, a matrix, or a row for each node with its neighbours",
        "edges",
        "matrix",
        "neighbours",
    )
    header: bool | None = _option(bool, "Names in first row", "the first row names the columns")
    labels: bool | None = _option(
        bool, "Names in first column", "a matrix's first column names its rows"
    )
    source: str | None = _option(str, "One end", "the column of one end, by name or number from 1")
    target: str | None = _option(str, "The other end", "the column of the other end")
    weight: str | None = _option(str, "Weight", "the column or attribute of weights, or 'none'")
    blanks: str | None = _option(
        str, "Empty cells mean", "what a matrix's empty cells mean", "absent", "unobserved"
    )
    node_id: str | None = _option(str, "Match nodes by", "the node table's column of ids")
    two_mode: bool | None = _option(
        bool, "Two-mode", "ties join two kinds of node, such as rows and columns"
    )
    sides: str | None = _option(str, "Sides", "the node attribute that gives the two sides")
    directions: str = _option(
        str,
        "A tie needs",
        "whether a tie in either direction makes an edge, or only one in both",
        "either",
        "both",
        default="either",
    )
    negative: str | None = _option(
        str, "Negative weights", "drop negative weights, or use their size", "drop", "absolute"
    )
    threshold: float | None = _option(float, "Least weight", "keep ties of at least this weight")
    density: float | None = _option(
        float, "Density", "keep the strongest ties, up to this share of all pairs"
    )
    largest_component: bool = _option(
        bool, "Largest component only", "keep only the largest connected part", default=False
    )

    @classmethod
    def checked(cls, **given: Any) -> ReadOptions:
        """Options from a user's keywords."""
        return cls(
            **{name: _check(name, value) for name, value in given.items() if value is not None}
        )

    def chosen(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {
            name: value for name, value in vars(self).items() if value != getattr(ReadOptions, name)
        }


OPTIONS = {option.name: option.metadata for option in fields(ReadOptions)}
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}


def _check(name: str, value: Any) -> Any:
    about = look_up(OPTIONS, name, "reading option")
    if about["choices"]:
        spelled = {mark: word for word, mark in DELIMITERS.items()} | {".": "point"}
        value = spelled.get(str(value), value)
        return look_up({choice: choice for choice in about["choices"]}, value, f"{name} choice")
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if about["kind"] is float and is_number:
        return float(value)
    if about["kind"] is str and (is_number or isinstance(value, str)):
        return str(value)
    if about["kind"] is bool and isinstance(value, bool):
        return value
    expected = {float: "a finite number", str: "a name", bool: "True or False"}[about["kind"]]
    raise InputError(f"{name} must be {expected}, not {value!r}.")


@dataclass(frozen=True)
class Guess:
    """The value that a reader used for an option, and the values that could replace it."""

    option: str
    value: Any
    choices: tuple[Any, ...] = ()


class ChoiceNeededError(InputError):
    """The file can be read in more than one way. Pass one of `choices` as `option`."""

    def __init__(self, reason: str, option: str, choices: Sequence[Any]) -> None:
        super().__init__(reason, option, tuple(choices))
        self.reason, self.option, self.choices = reason, option, tuple(choices)

    def __str__(self) -> str:
        if self.choices == (True, False):
            name = self.option
            return f"{self.reason} Pass {name}=True (--{name}) or {name}=False (--no-{name})."
        return f"{self.reason} Pass {spell(self.option)}, one of: {some(self.choices, 12)}."


def spell(option: str) -> str:
    """An option as both the API and the command line write it."""
    return f"{option}= (--{option.replace('_', '-')})"


def some(names: Sequence[str], most: int = 3) -> str:
    """The first few of a user's names, quoted and cut short, for a one-line message."""
    shown = [repr(name if len(name) <= 60 else name[:60] + "…") for name in names[:most]]
    return ", ".join(shown) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def count(number: int, noun: str) -> str:
    """ "1 tie", "1,200 ties"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def pick(names: Sequence[str], chosen: str | None, option: str, what: str) -> str:
    """The chosen one of a file's parts, or its only one; otherwise ask."""
    if chosen in names:
        return str(chosen)
    if not names:
        raise InputError(f"The file holds no {what} that could be a network. Check its contents.")
    if chosen is not None:
        raise ChoiceNeededError(f"The file has no {what} called {chosen!r}.", option, names)
    if len(names) > 1:
        raise ChoiceNeededError(f"The file holds {count(len(names), what)}.", option, names)
    return names[0]
