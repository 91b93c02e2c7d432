"""Node-link JSON, as D3, networkx, Cytoscape, graphology and vis.js write it."""

import json
from itertools import chain
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, some
from occam_core.io.records import Column, Records, columns_of, scalar_columns
from occam_core.io.ties import Ties, numbered

_OWN = ("id", "source", "target", "from", "to")


def read_node_link(file: File, options: ReadOptions) -> Ties:
    """A list of nodes, and a list of links that point to their ids or to their places."""
    try:
        document = json.loads(file.text(options.encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is damaged: {error}. Export the file again.") from error
    nodes, links, directed = _parts(document)
    node_values, link_values = _columns(nodes), _columns(links)
    ends = _ends(link_values, len(links))
    mentioned = {end: _text(end) for end in dict.fromkeys(ends)}
    keys = {
        key: [*map(_text, node_values[key].values)]
        for key in ("id", "key", "name", "label")
        if key in node_values and len(node_values[key].rows) == len(nodes)
    }
    places, known = numbered(len(nodes)), set(mentioned.values())
    # D3 points to places in the list of nodes; the others point to ids.
    ids = max([*keys.values(), places], key=lambda ids: len(known.intersection(ids)))
    names = dict.fromkeys(chain(ids, mentioned.values()))
    numbers = {name: number for number, name in enumerate(names)}
    end_numbers = {end: numbers[name] for end, name in mentioned.items()}
    listed = np.array([numbers[name] for name in ids], int)
    own = ["index", *(key for key in keys if keys[key] is ids)]
    attributes = {
        name: Column(listed[column.rows], column.values)
        for name, column in scalar_columns(node_values, nodes).items()
        if name not in own
    }
    return Records(
        list(names),
        np.fromiter(map(end_numbers.__getitem__, ends), np.int32, len(ends)).reshape(-1, 2),
        directed,
        attributes,
        link_values,
        declared=np.arange(len(names)) <= listed.max(initial=-1),
    ).ties(options, next(iter(keys), None) if ids is places else None)


def _parts(document: Any) -> tuple[list[dict[str, Any]], list[dict[str, Any]], bool | None]:
    if isinstance(document, list):
        document = {"edges": document}
    if not isinstance(document, dict):
        document = {}
    document = {key.lower(): value for key, value in document.items()}
    for wrapper in ("elements", "graph", "data"):
        if "nodes" not in document and isinstance(document.get(wrapper), dict):
            document = document | document[wrapper]
    nodes, links = document.get("nodes", []), document.get("links", document.get("edges"))
    if isinstance(nodes, dict):
        nodes = [
            (values if isinstance(values, dict) else {}) | {"id": name}
            for name, values in nodes.items()
        ]
    if not isinstance(nodes, list) or not isinstance(links, list):
        raise InputError(
            "The JSON has no list of 'links' or 'edges'. Save the network in node-link form."
        )
    directed = document.get("directed")
    nodes = [node if type(node) is dict else {"id": node} for node in nodes]
    links = [link if type(link) is dict else _as_link(link) for link in links]
    return nodes, links, directed if isinstance(directed, bool) else None


def _as_link(link: Any) -> dict[str, Any]:
    if isinstance(link, list):
        return dict(zip(("source", "target", "weight"), link, strict=False))
    return {"id": link}


def _columns(items: list[dict[str, Any]]) -> dict[str, Column]:
    """The items' values, with those that some tools keep one level down."""
    columns = columns_of(items)
    for inner in ("attributes", "data", "metadata"):
        if inner in columns:
            nested = [v if type(v) is dict else {} for v in columns[inner].spread(len(items))]
            columns = _merged([*columns_of(nested).items(), *columns.items()])
    return _merged([(k.lower() if k.lower() in _OWN else k, v) for k, v in columns.items()])


def _merged(named: list[tuple[str, Column]]) -> dict[str, Column]:
    """One column for each name. Where two have a value, the later wins."""
    columns: dict[str, Column] = {}
    for name, column in named:
        if name in columns:
            both = (zip(c.rows.tolist(), c.values, strict=True) for c in (columns[name], column))
            values = dict(chain.from_iterable(both))
            rows = sorted(values)
            column = Column(np.array(rows), [values[row] for row in rows])
        columns[name] = column
    return columns


def _ends(columns: dict[str, Column], n_links: int) -> list[Any]:
    """Each link's source and target in turn, as text or whole numbers. Their columns go."""
    ends = _popped(columns, "source", "target", n_links)
    if None in ends:
        others = _popped(columns, "from", "to", n_links)
        for start in range(0, len(ends), 2):
            if None in ends[start : start + 2]:
                ends[start : start + 2] = others[start : start + 2]
    kinds = set(map(type, ends))
    if type(None) in kinds:
        link = ends.index(None) // 2
        keys = [name for name, column in columns.items() if link in column.rows]
        only = f", only {some(keys)}" if keys else ""
        raise InputError(f"Link {link + 1:,} has no source and target{only}. Give it both.")
    return ends if kinds <= {str, int} else [*map(_text, ends)]


def _popped(columns: dict[str, Column], source: str, target: str, n_links: int) -> list[Any]:
    ends: list[Any] = [None] * (2 * n_links)
    if source in columns and target in columns:
        ends[::2], ends[1::2] = (columns.pop(key).spread(n_links) for key in (source, target))
    return ends


def _text(name: Any) -> str:
    if isinstance(name, dict):  # D3 replaces each end by its node once a layout has run.
        name = name.get("id", name.get("name"))
    return str(int(name) if isinstance(name, float) and name.is_integer() else name).strip()
