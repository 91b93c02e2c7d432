"""Graphs and questions as JSON data, and back. What is read is checked against its type."""

import dataclasses
import math
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from occam_core.errors import InputError
from occam_core.graph import Graph
from occam_core.models.model import Model
from occam_core.models.table import model_from_dict, model_to_dict

Pairs = list[tuple[int, int]]


class SavedColumn(msgspec.Struct, forbid_unknown_fields=True):
    """A node attribute. JSON has no NaN or infinity, so a column of floats spells them out."""

    kind: Literal["bool", "int", "float", "object"]
    values: list[str | bool | int | float | None]


class SavedGraph(msgspec.Struct, forbid_unknown_fields=True):
    names: list[str]
    edges: Pairs
    weights: list[float | str] | None
    loops: list[int]
    sides: list[Literal[0, 1]] | None
    unobserved: Pairs
    attributes: dict[str, SavedColumn]
    discarded: list[str]


def save_graph(graph: Graph) -> SavedGraph:
    kinds: dict[str, Any] = {"b": "bool", "i": "int", "f": "float"}
    return SavedGraph(
        names=list(graph.names),
        edges=graph.edges.tolist(),
        weights=None if graph.weights is None else save_value(graph.weights.tolist()),
        loops=graph.loops.tolist(),
        sides=None if graph.sides is None else graph.sides.tolist(),
        unobserved=graph.unobserved.tolist(),
        attributes={
            name: SavedColumn(kinds.get(column.dtype.kind, "object"), save_value(column.tolist()))
            for name, column in graph.attributes.items()
        },
        discarded=list(graph.discarded),
    )


def load_graph(saved: SavedGraph) -> Graph:
    weights = saved.weights
    if weights is not None and len(weights) != len(saved.edges):
        raise InputError("its weights and edges differ in number")
    return Graph.from_edges(
        len(saved.names),
        [*saved.edges, *((node, node) for node in saved.loops)],
        names=saved.names,
        attributes={
            name: np.array(each.values, each.kind) for name, each in saved.attributes.items()
        },
        weights=None if weights is None else np.array([*weights, *saved.loops], float),
        sides=saved.sides,
        unobserved=saved.unobserved,
        discarded=saved.discarded,
    )


def save_value(value: Any) -> Any:
    """A question, or any part of one."""
    if isinstance(value, Model):
        return model_to_dict(value)
    if dataclasses.is_dataclass(value):
        return {f.name: save_value(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, list | tuple):
        return [save_value(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def load_value(kind: Any, saved: Any) -> Any:
    """What `save_value` saved, as a `kind`. A field that is absent takes its default."""
    inner = next((each for each in get_args(kind) if dataclasses.is_dataclass(each)), None)
    if kind is Model:
        return model_from_dict(saved)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields, hints = msgspec.convert(saved, dict[str, Any]), get_type_hints(kind)
        return kind(**{name: load_value(hints[name], item) for name, item in fields.items()})
    if inner and get_origin(kind) is UnionType:
        return None if saved is None else load_value(inner, saved)
    if inner:
        return tuple(load_value(inner, item) for item in msgspec.convert(saved, list[Any]))
    return msgspec.convert(saved, kind, strict=False)
