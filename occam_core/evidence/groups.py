"""Node attributes, singly or crossed, become blocks."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.evidence.result import INFERRED, Blocks
from occam_core.graph import Graph

Groups = str | Iterable[str | Sequence[str]] | None

MISSING = "(missing)"
_CROSS = " × "


def known_groups(graph: Graph, groups: Groups) -> dict[str, Blocks]:
    """The blocks of each grouping, by its name.

    A grouping is an attribute's name, or several to cross: ("a", "b"), "a × b" or "a*b". Nodes
    with no value form a group of their own, so that every model scores the same graph.
    """
    if groups is None:
        return {}
    if not isinstance(groups, Iterable):
        raise InputError(f"groups must be a list of node attributes' names, not {groups!r}.")
    found = {}
    for grouping in [groups] if isinstance(groups, str) else groups:
        attributes = _attribute_names(graph, grouping)
        columns = [
            _levels(look_up(graph.attributes, name, "node attribute")) for name in attributes
        ]
        name = _CROSS.join(attributes)
        found[f"attribute {name}" if name == INFERRED else name] = _cross(graph, columns)
    return found


def numbered_blocks(labels: np.ndarray) -> Blocks:
    """Blocks that have no names but their numbers."""
    return Blocks(labels, tuple(f"Block {block + 1}" for block in range(labels.max() + 1)))


def no_blocks(graph: Graph) -> Blocks:
    """The blocks of a model without groups."""
    if graph.sides is None:
        return Blocks(np.zeros(graph.n_nodes, np.int64), ("All nodes",))
    return Blocks(graph.sides.astype(np.int64), ("First side", "Second side"))


def shuffled(graph: Graph, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The same labels dealt out at random, within each side of a two-mode network."""
    sides = no_blocks(graph).labels
    dealt = np.empty_like(labels)
    dealt[np.argsort(sides, kind="stable")] = labels[np.lexsort((random.random(len(sides)), sides))]
    return dealt


def _attribute_names(graph: Graph, grouping: object) -> list[str]:
    if isinstance(grouping, str):
        return [grouping] if grouping in graph.attributes else re.split(r"\s*[×*]\s*", grouping)
    if isinstance(grouping, list | tuple) and grouping:
        return list(grouping)
    raise InputError(
        f"A grouping must be an attribute's name, or a tuple of names, not {grouping!r:.40}."
    )


def _levels(column: np.ndarray) -> Blocks:
    """Numbers in order, then text in order, then the missing values."""
    values = [None if value != value or value == "" else value for value in column.tolist()]
    texts = [MISSING if value is None else _text(value) for value in values]
    order = {
        text: (value is None, *((0, value) if isinstance(value, int | float) else (1, text)))
        for text, value in dict(zip(texts, values, strict=True)).items()
    }
    number = {text: level for level, text in enumerate(sorted(order, key=order.__getitem__))}
    return Blocks(np.array([number[text] for text in texts], np.int64), tuple(number))


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _cross(graph: Graph, columns: list[Blocks]) -> Blocks:
    if graph.sides is not None:
        columns = [no_blocks(graph), *columns]
    if len(columns) == 1:
        return columns[0]
    keys = np.column_stack([column.labels for column in columns])
    levels, labels = np.unique(keys, axis=0, return_inverse=True)
    names = [
        ", ".join(column.names[level] for column, level in zip(columns, row, strict=True))
        for row in levels
    ]
    return Blocks(labels.ravel(), tuple(names))
