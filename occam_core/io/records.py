"""Nodes and edges with named values, a column at a time: XML, GML, JSON and networkx."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, filterfalse, repeat
from numbers import Real
from operator import contains, itemgetter
from typing import Any

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.io.options import Guess, ReadOptions, count, some
from occam_core.io.ties import Ties, distinct, not_numbers

MISSING = frozenset({"na", "nan", "n/a", "#n/a", "<na>", "null", "none", "missing", "?"})
_WEIGHT_WORDS = (
    "weights?|wt|w", "value|strength|count|freq(uency)?|n|visits", r".*weight.*|.*score|corr.*"
)  # fmt: skip
_CODE = re.compile("[A-Z]{2}")
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,17})(\.0+)?")
_REAL = re.compile(r"[-+]?((0|[1-9]\d{0,17})(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def plain_text(text: str) -> str:
    """Text with one spelling of each accent and space, so that names that look equal are equal."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return text.replace("\u00a0", " ").replace("\u202f", " ")


def plain_utf8(data: bytes) -> bytes:
    return data if data.isascii() else plain_text(data.decode()).encode()


def plain_texts(texts: list[str]) -> list[str]:
    return texts if "".join(texts).isascii() else [*map(plain_text, texts)]


def weight_name(names: Sequence[str]) -> str | None:
    """The name that most suggests a weight, if any does."""
    found = (name for words in _WEIGHT_WORDS for name in names if re.fullmatch(words, name, re.I))
    return next(found, None)


def attribute_column(values: Sequence[Any]) -> np.ndarray:
    """One attribute as integers, real numbers or text, with None or NaN where it is missing."""
    spellings = ["" if value is None else f"{value!s}" for value in values]
    places = {spelling: place for place, spelling in enumerate(dict.fromkeys(spellings))}
    levels = _typed([*map(str.strip, plain_texts([*places]))])
    return levels[np.fromiter(map(places.__getitem__, spellings), np.intp, len(spellings))]


def _typed(texts: list[str]) -> np.ndarray:
    def all_known_match(pattern: re.Pattern[str]) -> bool:
        others = filterfalse(pattern.fullmatch, texts)
        return all(not text or text.lower() in MISSING for text in others)

    if all_known_match(_WHOLE):
        whole = [int(text.partition(".")[0]) if text[-1:].isdigit() else None for text in texts]
        return np.array(whole, object if None in whole else np.int64)
    if all_known_match(_REAL):
        return np.array([float(text) if _REAL.match(text) else np.nan for text in texts])
    # Among words, "none" is an answer; among codes such as EU and AS, so is NA.
    absent = {"", "nan", "NaN", "<NA>", "#N/A", "N/A", "n/a"}
    if not all_known_match(_CODE):
        absent.add("NA")
    return np.array([None if text in absent else text for text in texts], object)


@dataclass(frozen=True, eq=False)
class Column:
    """The values of one attribute, and the node or edge that has each."""

    rows: np.ndarray
    values: Any

    def listed(self, most: int | None = None) -> list[Any]:
        return self.values if most is None else self.values[:most]

    def spread(self, n_rows: int) -> list[Any]:
        """A value for every row, or None."""
        if np.array_equal(self.rows, np.arange(n_rows)):
            return self.listed()
        values = np.full(n_rows, None)
        values[self.rows] = np.fromiter(self.listed(), object, len(self.rows))
        return values.tolist()

    def numbers(self, name: str) -> np.ndarray:
        values = self.listed()
        try:
            return np.fromiter(map(float, values), float, len(values))
        except (TypeError, ValueError, OverflowError):
            numbers = [*map(_number, values)]
        if None in numbers:
            raise not_numbers([str(values[numbers.index(None)])], f"The edge attribute {name!r}")
        return np.array(numbers)


def columns_of(items: Sequence[Mapping[Any, Any]], skip: Iterable[str] = ()) -> dict[str, Column]:
    """A column for each key of these mappings, in order of first appearance."""
    # A set is built from the hashes that dicts hold, and as a rule the first item has every key.
    is_regular = items and len(items[0]) == len(set().union(*items))
    keys = dict.fromkeys(items[0] if is_regular else chain.from_iterable(items))
    if len(keys) * len(items) > 10 * sum(map(len, items)):
        # With many rare keys, a pass for each would take quadratic time.
        found: dict[Any, list[int]] = {key: [] for key in keys}
        for row, item in enumerate(items):
            for key in item:
                found[key].append(row)
        return {
            str(key): Column(np.array(rows), [items[row][key] for row in rows])
            for key, rows in found.items()
            if key not in skip
        }
    return {str(key): _column_of(items, key) for key in keys if key not in skip}


def _column_of(items: Sequence[Mapping[Any, Any]], key: Any) -> Column:
    try:
        return Column(np.arange(len(items)), [*map(itemgetter(key), items)])
    except KeyError:
        has_key = [*map(contains, items, repeat(key))]
        return Column(np.flatnonzero(has_key), [*map(itemgetter(key), compress(items, has_key))])


def scalar_columns(
    columns: Mapping[str, Column], items: Sequence[Mapping[Any, Any]]
) -> dict[str, Column]:
    """The columns with their text and numbers only: a list or an object is no node attribute."""
    scalars = {}
    for name, column in columns.items():
        kinds = {k for k in set(map(type, column.values)) if issubclass(k, str | Real | np.bool_)}
        kept = [*map(kinds.__contains__, map(type, column.values))]
        if kinds:
            scalars[name] = Column(column.rows[kept], [*compress(column.values, kept)])

    def first_appearance(name: str) -> tuple[int, int]:
        row = scalars[name].rows[0]
        return row, [*map(str, items[row]), name].index(name)

    return {name: scalars[name] for name in sorted(scalars, key=first_appearance)}


@dataclass(frozen=True, eq=False)
class Records:
    """Nodes and edges as a file lists them.

    Attributes
    ----------
    declared
        Which nodes are listed, and not only named by an edge. None stands for all.
    mutual
        Which edges are undirected, in a graph that has directed ones too.
    """

    ids: list[str]
    pairs: np.ndarray
    directed: bool | None
    node_values: Mapping[str, Column] = field(default_factory=dict)
    edge_values: Mapping[str, Column] = field(default_factory=dict)
    declared: np.ndarray | None = None
    mutual: np.ndarray | None = None

    def ties(self, options: ReadOptions, label: str | None = None) -> Ties:
        """`label` is the node attribute that holds display names, if any."""
        n_nodes, pairs = len(self.ids), self.pairs
        columns = {name: column.spread(n_nodes) for name, column in self.node_values.items()}
        # A "label" that many nodes share is a class, as in machine-learning data.
        is_name = label in columns and len(set(columns[label]) - {None}) > n_nodes / 2
        labels = columns.pop(str(label)) if is_name else None
        weights, remarks = self._weights(options)
        if self.directed and self.mutual is not None and self.mutual.any():
            pairs = np.concatenate([pairs, pairs[self.mutual, ::-1]])
            weights = None if weights is None else np.append(weights, weights[self.mutual])
        n_declared = n_nodes if self.declared is None else int(self.declared.sum())
        if self.declared is not None and 0 < n_declared < n_nodes:
            if not self.declared[pairs].any():
                raise InputError("No edge names a listed node. Use the nodes' ids in the edges.")
            added = count(n_nodes - n_declared, "node")
            remarks.append(f"Added {added} that only the edges mention.")
        ties = Ties(
            distinct(plain_texts(self.ids)),
            pairs,
            weights,
            self.directed,
            {name: attribute_column(values) for name, values in columns.items()},
            order="fixed" if n_declared else "none",
        ).noting(*remarks)
        if labels is None:
            return ties
        texts = ["" if text is None else f"{text!s}" for text in labels]
        return ties.labelled([*map(str.strip, plain_texts(texts))])

    def _weights(self, options: ReadOptions) -> tuple[np.ndarray | None, list[str | Guess]]:
        columns = self.edge_values
        numeric = [
            name
            for name, column in columns.items()
            if any(_number(value) is not None for value in column.listed(20))
        ]
        name = options.weight or weight_name(numeric) or "none"
        remarks: list[str | Guess] = [Guess("weight", name, ("none", *numeric))] if numeric else []
        if name == "none":
            unused = [f"Did not use the edges' {some(numeric)} as weights."] if numeric else []
            return None, remarks + unused
        column = look_up(columns, name, "edge attribute")
        weights = np.ones(len(self.pairs))
        weights[column.rows] = column.numbers(name)
        remarks.append(f"Took weights from {name!r}.")
        if n_without := len(weights) - len(column.rows):
            remarks.append(f"Gave a weight of 1 to {count(n_without, 'edge')} without one.")
        return weights, remarks


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan if str(value).strip().lower() in MISSING | {""} else None
