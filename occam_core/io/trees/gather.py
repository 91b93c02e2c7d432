"""From the items of a nested file to records. Every value is known by its place in one array."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from occam_core.io.limits import check_size
from occam_core.io.records import Column, Records
from occam_core.io.tables.arrow import take
from occam_core.io.tables.digits import as_floats, encode


@dataclass(frozen=True, eq=False)
class Entries:
    """Item `owners[i]` has the value at `places[i]` for the attribute `names[codes[i]]`."""

    owners: np.ndarray
    places: np.ndarray
    codes: np.ndarray
    names: Sequence[str]

    @classmethod
    def named(cls, name: str, owners: np.ndarray, places: np.ndarray | int) -> "Entries":
        return cls(owners, np.broadcast_to(places, len(owners)), np.zeros(len(owners), int), [name])


@dataclass(frozen=True, eq=False)
class Items:
    """Nodes or edges: their positions in the file, and the places of their ids or their two ends.

    Of two entries for one item's attribute, the later wins.
    """

    positions: np.ndarray
    keys: Sequence[np.ndarray]
    entries: Sequence[Entries]


class _TextColumn(Column):
    """Its values are an Arrow array, and most never become Python's strings."""

    def listed(self, most: int | None = None) -> list[Any]:
        return self.values[:most].to_pylist()

    def numbers(self, name: str) -> np.ndarray:
        numbers = as_floats(self.values)
        return super().numbers(name) if numbers is None else numbers


def gather(
    values: pa.Array,
    nodes: Items,
    edges: Items,
    directed: bool | None,
    mutual: np.ndarray | None = None,
) -> Records:
    """Nodes are numbered in the order of first mention, by a node or by an edge."""
    n_listed = len(nodes.positions)
    check_size(len(edges.positions), "ties")
    mentions = np.concatenate([*nodes.keys, np.column_stack(edges.keys).ravel()])
    if n_listed and len(edges.positions) and nodes.positions[-1] > edges.positions[0]:
        order = np.concatenate([nodes.positions, edges.positions.repeat(2)]).argsort(kind="stable")
        in_order, ids = encode(take(values, mentions[order]))
        numbers = np.empty_like(in_order)
        numbers[order] = in_order
    else:
        numbers, ids = encode(take(values, mentions))
    declared = np.zeros(len(ids), bool)
    declared[numbers[:n_listed]] = True
    return Records(
        ids,
        numbers[n_listed:].reshape(-1, 2),
        directed,
        {name: _TextColumn(numbers[rows], text) for name, rows, text in _columns(values, nodes)},
        {name: _TextColumn(rows, text) for name, rows, text in _columns(values, edges)},
        declared,
        mutual,
    )


def by_code(codes: np.ndarray, n_codes: int) -> list[np.ndarray]:
    """For each code, the indices at which it occurs."""
    order = codes.astype(np.min_scalar_type(n_codes)).argsort(kind="stable")
    bounds = [0, *np.bincount(codes, minlength=n_codes).cumsum().tolist()]
    return [order[start:end] for start, end in pairwise(bounds)]


def _columns(values: pa.Array, items: Items) -> Iterator[tuple[str, np.ndarray, pa.Array]]:
    """Each attribute in order of first appearance, with the items that have it and their values."""
    found = []
    for rank, entries in enumerate(items.entries):
        numbers = {name: number for number, name in enumerate(dict.fromkeys(entries.names))}
        codes = np.array([numbers[name] for name in entries.names], np.int32).take(entries.codes)
        for name, which in zip(numbers, by_code(codes, len(numbers)), strict=True):
            if len(which):
                owners = entries.owners[which]
                found.append(((owners[0], rank, which[0]), name, owners, entries.places[which]))
    parts: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {
        name: [] for _, name, _, _ in sorted(found, key=lambda part: part[0])
    }
    for _, name, owners, places in found:
        parts[name].append((owners, places))
    for name, pieces in parts.items():
        owners, places = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
        if (owners[1:] <= owners[:-1]).any():
            owners, lasts = np.unique(owners[::-1], return_index=True)
            places = places[::-1][lasts]
        is_all = len(owners) == len(items.positions)
        rows = np.arange(len(owners)) if is_all else items.positions.searchsorted(owners)
        yield name, rows, take(values, places)
