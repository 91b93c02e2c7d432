"""GML, with the repeated edges, missing labels and odd keys that real files have."""

import numpy as np

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, pick
from occam_core.io.records import plain_utf8
from occam_core.io.ties import Ties
from occam_core.io.trees.brackets import TOP, Brackets, parse_gml
from occam_core.io.trees.gather import Entries, Items, by_code, gather


def read_gml(file: File, options: ReadOptions) -> Ties:
    """Nested lists of keys and values: graph [ node [ id 1 ] edge [ source 1 target 2 ] ]."""
    gml = parse_gml(plain_utf8(file.utf8(options.encoding)))
    rows = by_code(gml.codes, len(gml.keys))
    found = _lists(gml, rows, "graph", TOP)
    graphs = {f"graph {number}": row for number, row in enumerate(found.tolist(), 1)}
    graph = graphs[pick(list(graphs), options.sheet, "sheet", "graph")]
    nodes = _items(gml, rows, "node", graph, ("id",))
    edges = _items(gml, rows, "edge", graph, ("source", "target"))
    [stated] = _places(gml, rows, "directed", np.array([graph]))
    directed = None if stated < 0 else {"0": False, "1": True}.get(gml.values[stated].as_py())
    label = "label" if (_places(gml, rows, "label", nodes.positions) >= 0).all() else "name"
    return gather(gml.values, nodes, edges, directed).ties(options, label)


def _lists(gml: Brackets, rows: list[np.ndarray], kind: str, parent: int) -> np.ndarray:
    """The lists of one kind, however it is capitalised, that lie directly in another."""
    parts = [own for key, own in zip(gml.keys, rows, strict=True) if key.lower() == kind]
    found = parts[0] if len(parts) == 1 else np.sort(np.concatenate([np.empty(0, int), *parts]))
    return found[gml.is_list[found] & (gml.parents[found] == parent)]


def _places(gml: Brackets, rows: list[np.ndarray], key: str, lists: np.ndarray) -> np.ndarray:
    """The row of each list's last value for a key, or −1."""
    places = np.full(len(gml.codes) + 1, -1, np.int32)
    if key in gml.keys:
        own = rows[gml.keys.index(key)]
        own = own[~gml.is_list[own]]
        places[gml.parents[own]] = own
    return places[lists]


def _items(
    gml: Brackets, rows: list[np.ndarray], kind: str, graph: int, keys: tuple[str, ...]
) -> Items:
    lists = _lists(gml, rows, kind, graph)
    places = [_places(gml, rows, key, lists) for key in keys]
    for key, own in zip(keys, places, strict=True):
        if (own < 0).any():
            raise InputError(f"A GML {kind} has no {key!r}. Give one to every {kind}.")
    is_item = np.zeros(len(gml.codes) + 1, bool)
    is_item[lists] = True
    is_value = is_item.take(gml.parents) & ~gml.is_list
    for key in set(keys).intersection(gml.keys):
        is_value[rows[gml.keys.index(key)]] = False
    own = is_value.nonzero()[0]
    return Items(lists, places, [Entries(gml.parents[own], own, gml.codes[own], gml.keys)])
