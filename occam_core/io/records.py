"""Nodes and edges that come one at a time with named values: XML, GML, JSON and networkx."""

from __future__ import annotations

import math
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, compress
from numbers import Real
from typing import Any

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.io.limits import check_size
from occam_core.io.options import Guess, ReadOptions, count, some
from occam_core.io.ties import Ties, distinct, not_numbers

MISSING = frozenset({"na", "nan", "n/a", "#n/a", "<na>", "null", "none", "missing", "?"})
_WEIGHT_WORDS = (
    "weights?|wt|w", "value|strength|count|freq(uency)?|n|visits", r".*weight.*|.*score|corr.*"
)  # fmt: skip


def plain_text(text: str) -> str:
    """Text with one spelling of each accent and space, so that names that look equal are equal."""
    if text.isascii():
        return text
    text = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text))
    return re.sub("[\u00a0\u202f]", " ", text)


def weight_name(names: Sequence[str]) -> str | None:
    """The name that most suggests a weight, if any does."""
    found = (name for words in _WEIGHT_WORDS for name in names if re.fullmatch(words, name, re.I))
    return next(found, None)


def attribute_column(values: Sequence[Any]) -> np.ndarray:
    """One attribute as integers, real numbers or text, with None or NaN where it is missing."""
    texts = ["" if value is None else plain_text(str(value)).strip() for value in values]
    levels = set(texts) - {""}
    known = {level for level in levels if level.lower() not in MISSING}
    if all(re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.0+)?", level) for level in known):
        whole = [int(text.partition(".")[0]) if text in known else None for text in texts]
        return np.array(whole, object if None in whole else np.int64)
    if all(
        re.fullmatch(r"[-+]?((0|[1-9]\d{0,17})(\.\d*)?|\.\d+)([eE][-+]?\d+)?", x) for x in known
    ):
        return np.array([float(text) if text in known else np.nan for text in texts])
    # Among words, "none" is an answer; among codes such as EU and AS, so is NA.
    absent = {"", "nan", "NaN", "<NA>", "#N/A", "N/A", "n/a"}
    if not all(re.fullmatch("[A-Z]{2}", level) for level in known):
        absent.add("NA")
    return np.array([None if text in absent else text for text in texts], object)


class Records:
    """Collects nodes and edges in any order. An edge may name a node that is never declared.

    `directed` is the graph's default, and `has_arcs` whether some edge declares itself directed.
    """

    def __init__(self) -> None:
        self.directed: bool | None = None
        self.has_arcs = False
        self._numbers: dict[Hashable, int] = {}
        self._declared: set[int] = set()
        self._ends = array("i")
        self._both_ways: list[int] = []
        self._node_values: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        self._edge_values: defaultdict[str, dict[int, Any]] = defaultdict(dict)

    def add_node(self, key: Hashable, values: Mapping[Any, Any]) -> None:
        node = self._numbers.setdefault(key, len(self._numbers))
        check_size(node + 1, "nodes")
        self._declared.add(node)
        for name, value in values.items():
            if isinstance(value, str | Real | np.bool_):
                self._node_values[str(name)][node] = value

    def add_edge(
        self, source: Hashable, target: Hashable, values: Mapping[Any, Any], mutual: bool = False
    ) -> None:
        """`mutual` marks an undirected edge in a graph that may have directed ones too."""
        numbers, edge = self._numbers, len(self._ends) // 2
        check_size(edge + 1, "ties")
        self._ends.append(numbers.setdefault(source, len(numbers)))
        self._ends.append(numbers.setdefault(target, len(numbers)))
        if mutual:
            self._both_ways.append(edge)
        for name, value in values.items():
            self._edge_values[str(name)][edge] = value

    def add_adjacency(self, adjacency: Mapping[Hashable, Mapping[Hashable, Any]]) -> None:
        """All the edges of declared nodes at once, from {node: {neighbour: values}}."""
        number, rows = self._numbers.__getitem__, adjacency.values()
        sources = np.repeat(np.fromiter(map(number, adjacency), np.int32), list(map(len, rows)))
        targets = np.fromiter(map(number, chain.from_iterable(rows)), np.int32)
        kept = (sources <= targets) | bool(self.directed)
        first = len(self._ends) // 2
        self._ends.frombytes(np.column_stack([sources[kept], targets[kept]]).tobytes())
        values = [*chain.from_iterable(row.values() for row in rows)]
        for edge, named in enumerate(compress(values, kept.tolist()) if any(values) else (), first):
            for name, value in named.items():
                self._edge_values[str(name)][edge] = value

    def ties(self, options: ReadOptions, label: str | None = None) -> Ties:
        """The ties collected. `label` is the node attribute that holds display names, if any."""
        nodes = range(len(self._numbers))
        columns = dict(self._node_values)
        labels = columns.get(label or "", {})
        # A "label" that many nodes share is a class, as in machine-learning data.
        is_name = len(set(labels.values())) > len(nodes) / 2
        if is_name:
            del columns[str(label)]
        pairs = np.array(self._ends, np.int32).reshape(-1, 2)
        weights, remarks = self._weights(options)
        directed = self.has_arcs or self.directed
        if directed and self._both_ways:
            pairs = np.concatenate([pairs, pairs[self._both_ways, ::-1]])
            weights = None if weights is None else np.append(weights, weights[self._both_ways])
        if self._declared and (n_undeclared := len(nodes) - len(self._declared)):
            if self._declared.isdisjoint(self._ends):
                raise InputError("No edge names a listed node. Use the nodes' ids in the edges.")
            remarks.append(f"Added {count(n_undeclared, 'node')} that only the edges mention.")
        ties = Ties(
            distinct([plain_text(str(key)) for key in self._numbers]),
            pairs,
            weights,
            directed,
            {name: attribute_column([*map(values.get, nodes)]) for name, values in columns.items()},
            order="fixed" if self._declared else "none",
        ).noting(*remarks)
        return (
            ties.labelled([plain_text(str(labels.get(n, ""))).strip() for n in nodes])
            if is_name
            else ties
        )

    def _weights(self, options: ReadOptions) -> tuple[np.ndarray | None, list[str | Guess]]:
        columns = self._edge_values
        numeric = [name for name, column in columns.items() if _is_numeric(column)]
        name = options.weight or weight_name(numeric) or "none"
        remarks: list[str | Guess] = [Guess("weight", name, ("none", *numeric))] if numeric else []
        if name == "none":
            unused = [f"Did not use the edges' {some(numeric)} as weights."] if numeric else []
            return None, remarks + unused
        column = look_up(columns, name, "edge attribute")
        values = [_number(value) for value in column.values()]
        if None in values:
            wrong = list(column.values())[values.index(None)]
            raise not_numbers([str(wrong)], f"The edge attribute {name!r}")
        weights = np.ones(len(self._ends) // 2)
        weights[list(column)] = values
        remarks.append(f"Took weights from {name!r}.")
        if n_without := len(weights) - len(column):
            remarks.append(f"Gave a weight of 1 to {count(n_without, 'edge')} without one.")
        return weights, remarks


def _is_numeric(column: Mapping[int, Any]) -> bool:
    return any(
        _number(value) is not None for value, _ in zip(column.values(), range(20), strict=False)
    )


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan if str(value).strip().lower() in MISSING | {""} else None
