"""GraphML and GEXF. Namespaces and versions are ignored, and nested graphs flattened."""

import re
from collections.abc import Callable

import numpy as np

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, pick
from occam_core.io.tables.arrow import among, take
from occam_core.io.tables.digits import encode
from occam_core.io.ties import Ties
from occam_core.io.trees.elements import ABSENT, Elements, parse_xml
from occam_core.io.trees.gather import Entries, Items, gather

_KEYS = {"node": ("id",), "edge": ("source", "target")}
_LIMITED = {"node": "nodes", "edge": "ties"}
_NUMBERED = re.compile(r"(n\d++(::n\d++)*+\0)*+")


def read_graphml(file: File, options: ReadOptions) -> Ties:
    """GraphML. Where the ids are igraph's or yEd's n0, n1, …, the nodes' own names are used."""
    xml = parse_xml(file, options.encoding, _LIMITED)
    if len(xml.find("hyperedge")):
        raise InputError("The file has hyperedges. Save them as a two-mode edge list.")
    everything = xml.find("node", "edge")
    graph, end = _chosen_graph(xml, everything, options)
    keys = xml.find("key")
    ids, kinds = xml.read(xml.required(keys, "id")), xml.each(keys, "for")
    names = xml.each(keys, "attr.name")
    about = {
        key: (kind or "all", own, own if name is None else name)
        for key, kind, own, name in zip(keys.tolist(), kinds, ids, names, strict=True)
    }
    titles = {(kind, own): name for kind, own, name in about.values()}
    defaults = [(about[key], place) for key, place in _defaults(xml, keys)]
    data, labels = (_with_text(xml, xml.find(tag)) for tag in ("data", "NodeLabel"))
    data_owners, label_owners = (xml.enclosing(inner, everything) for inner in (data, labels))

    def items(tag: str) -> Items:
        own = xml.find(tag)
        own = own[own.searchsorted(graph) : own.searchsorted(end)]
        is_own = _marked(xml, own)
        has_data, has_label = is_own.take(data_owners), is_own.take(label_owners)
        # yEd's first label is a name, unless the data give one.
        named, firsts = np.unique(label_owners[has_label], return_index=True)
        entries = [
            Entries.named("name", named, xml.texts[labels[has_label][firsts]]),
            *(
                Entries.named(str(name), own, place)
                for (kind, _, name), place in defaults
                if kind in (tag, "all")
            ),
            _entries(
                xml,
                data_owners[has_data],
                xml.required(data[has_data], "key"),
                xml.texts[data[has_data]],
                lambda key: titles.get((tag, key)) or titles.get(("all", key), key),
            ),
        ]
        return Items(own, [xml.required(own, key) for key in _KEYS[tag]], entries)

    nodes, edges = items("node"), items("edge")
    [default] = xml.each(np.array([graph]), "edgedefault")
    stated = xml.attribute(edges.positions, "directed")
    directed, mutual = _directions(xml, default, stated, "true", "false")
    listed = take(xml.values, nodes.keys[0]).to_pylist()
    label = "name" if _NUMBERED.fullmatch("\0".join([*listed, ""])) else None
    return gather(xml.values, nodes, edges, directed, mutual).ties(options, label)


def _chosen_graph(xml: Elements, items: np.ndarray, options: ReadOptions) -> tuple[int, int]:
    """The element of one of the outermost graphs, and where the next begins."""
    graphs = xml.find("graph")
    graphs = graphs[xml.enclosing(graphs, items) == ABSENT]
    bounds = [*graphs.tolist(), len(xml)]
    spans: dict[str, tuple[int, int]] = {}
    for number, name in enumerate(xml.each(graphs, "id")):
        name = "graph" if name is None else name
        spans[name + f" {number + 1}" * (name in spans)] = bounds[number], bounds[number + 1]
    return spans[pick(list(spans), options.sheet, "sheet", "graph")]


def read_gexf(file: File, options: ReadOptions) -> Ties:
    """Gephi's GEXF. A dynamic graph is flattened over time."""
    xml = parse_xml(file, options.encoding, _LIMITED)
    keys = xml.find("attribute")
    lists = xml.enclosing(keys, xml.find("attributes"))
    ids, kinds = xml.read(xml.required(keys, "id")), xml.each(lists, "class")
    about = {
        key: (kind or "node", own, own if name is None else name)
        for key, kind, own, name in zip(
            keys.tolist(), kinds, ids, xml.each(keys, "title"), strict=True
        )
    }
    titles = {(kind, own): name for kind, own, name in about.values()}
    defaults = [(about[key], place) for key, place in _defaults(xml, keys)]
    data = xml.find("attvalue")
    owners = xml.enclosing(data, xml.find("node", "edge"))
    times = [xml.attribute(data, name) != ABSENT for name in ("start", "end", "timestamp")]
    is_timed = np.logical_or.reduce(times) & (owners != ABSENT)

    def items(tag: str, inline: str) -> Items:
        own = xml.find(tag)
        is_kept = _marked(xml, own).take(owners) & ~is_timed
        places, kept = xml.attribute(own, inline), data[is_kept]
        subjects = xml.attribute(kept, "for")
        subjects[subjects == ABSENT] = xml.required(kept[subjects == ABSENT], "id")
        entries = [
            *(Entries.named(str(name), own, at) for (kind, _, name), at in defaults if kind == tag),
            Entries.named(inline, own[places != ABSENT], places[places != ABSENT]),
            _entries(
                xml,
                owners[is_kept],
                subjects,
                xml.required(kept, "value"),
                lambda key: titles.get((tag, key), key),
            ),
        ]
        return Items(own, [xml.required(own, key) for key in _KEYS[tag]], entries)

    nodes, edges = items("node", "label"), items("edge", "weight")
    graph = xml.find("graph")[-1:]
    styles = [*xml.each(graph, "defaultedgetype"), *xml.each(graph, "defaultedgestyle")]
    default = next((style for style in styles if style is not None), None)
    stated = xml.attribute(edges.positions, "type")
    directed, mutual = _directions(xml, default, stated, "directed", None)
    ties = gather(xml.values, nodes, edges, directed, mutual).ties(options, "label")
    if is_timed.any():
        return ties.noting(
            "Merged all times into one network, without the values that vary in time."
        )
    return ties


def _marked(xml: Elements, elements: np.ndarray) -> np.ndarray:
    """A mask of the elements, whose last place stands for ABSENT."""
    mask = np.zeros(len(xml) + 1, bool)
    mask[elements] = True
    return mask


def _with_text(xml: Elements, elements: np.ndarray) -> np.ndarray:
    return elements[xml.texts[elements] != ABSENT]


def _defaults(xml: Elements, keys: np.ndarray) -> list[tuple[int, int]]:
    """Each key that has a default, and the place of its value."""
    defaults = _with_text(xml, xml.find("default"))
    found = zip(xml.enclosing(defaults, keys).tolist(), xml.texts[defaults].tolist(), strict=True)
    return [(key, place) for key, place in found if key != ABSENT]


def _entries(
    xml: Elements,
    owners: np.ndarray,
    keys: np.ndarray,
    places: np.ndarray,
    title: Callable[[str], str | None],
) -> Entries:
    codes, distinct_keys = encode(take(xml.values, keys))
    return Entries(owners, places, codes, [str(title(key)) for key in distinct_keys])


def _directions(
    xml: Elements, default: str | None, stated: np.ndarray, arc: str, edge: str | None
) -> tuple[bool | None, np.ndarray | None]:
    """Whether any edge is directed, and which are not. Without `edge`, any word but `arc` is."""
    directed = None if default is None else default == "directed"
    is_stated = stated != ABSENT
    if not is_stated.any():
        return directed, None
    words = take(xml.values, stated[is_stated])
    is_arc = among(words, [arc])
    mutual = np.full(len(stated), not directed)
    mutual[is_stated] = ~is_arc if edge is None else among(words, [edge])
    return bool(is_arc.any()) or directed, mutual
