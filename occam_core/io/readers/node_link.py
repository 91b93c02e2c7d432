"""Node-link JSON, as D3, networkx, Cytoscape, graphology and vis.js write it."""

import json
from typing import Any

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, some
from occam_core.io.records import Records
from occam_core.io.ties import Ties, numbered

_ENDS = (("source", "target"), ("from", "to"))


def read_node_link(file: File, options: ReadOptions) -> Ties:
    """A list of nodes, and a list of links that point to their ids or to their places."""
    try:
        document = json.loads(file.text(options.encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is damaged: {error}. Export the file again.") from error
    nodes, links, directed = _parts(document)
    ends = [_ends(link) for link in links]
    mentioned = {end for pair in ends for end in pair}
    keys = {
        key: [_text(node[key]) for node in nodes]
        for key in ("id", "key", "name", "label")
        if all(key in node for node in nodes)
    }
    places = numbered(len(nodes))
    # D3 points to places in the list of nodes; the others point to ids.
    ids = max([*keys.values(), places], key=lambda ids: len(mentioned.intersection(ids)))
    records = Records()
    records.directed = directed
    label = next(iter(keys), None) if ids is places else None
    for name, node in zip(ids, nodes, strict=True):
        own = ["index", *(key for key in keys if keys[key] is ids)]
        records.add_node(name, {key: value for key, value in node.items() if key not in own})
    for (source, target), link in zip(ends, links, strict=True):
        records.add_edge(source, target, link)
    return records.ties(options, label)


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
        nodes = [_flat(values) | {"id": name} for name, values in nodes.items()]
    if not isinstance(nodes, list) or not isinstance(links, list):
        raise InputError(
            "The JSON has no list of 'links' or 'edges'. Save the network in node-link form."
        )
    directed = document.get("directed")
    links = [
        dict(zip(("source", "target", "weight"), link, strict=False))
        if isinstance(link, list)
        else _flat(link)
        for link in links
    ]
    return [_flat(node) for node in nodes], links, directed if isinstance(directed, bool) else None


def _flat(item: Any) -> dict[str, Any]:
    """An item's values, with those that some tools keep one level down."""
    if not isinstance(item, dict):
        return {"id": item}
    for inner in ("attributes", "data", "metadata"):
        if isinstance(item.get(inner), dict):
            item = item[inner] | item
    own = ("id", "source", "target", "from", "to")
    return {key.lower() if key.lower() in own else key: value for key, value in item.items()}


def _ends(link: dict[str, Any]) -> tuple[str, str]:
    for source, target in _ENDS:
        if link.get(source) is not None and link.get(target) is not None:
            return _text(link.pop(source)), _text(link.pop(target))
    raise InputError(
        f"A link has no source and target, only {some(list(link)) or 'nothing'}. Give it both."
    )


def _text(name: Any) -> str:
    if isinstance(name, dict):  # D3 replaces each end by its node once a layout has run.
        name = name.get("id", name.get("name"))
    return str(int(name) if isinstance(name, float) and name.is_integer() else name).strip()
