"""GraphML and GEXF, streamed. Namespaces and versions are ignored, and entities refused."""

import re
from collections.abc import Callable
from typing import Any, NoReturn
from xml.parsers import expat

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, pick
from occam_core.io.records import Records
from occam_core.io.ties import Ties

Attributes = dict[str, str]


def _walk(
    file: File,
    options: ReadOptions,
    start: Callable[[str, Attributes], None],
    end: Callable[[str, str], None],
) -> None:
    """Call `start(tag, attributes)` and `end(tag, text)` for each element."""
    text: list[str] = []

    def on_start(tag: str, attributes: Attributes) -> None:
        text.clear()
        start(tag.rpartition(":")[2], attributes)

    def on_end(tag: str) -> None:
        end(tag.rpartition(":")[2], "".join(text).strip())
        text.clear()

    def refuse(*_: object) -> NoReturn:
        raise InputError("The XML declares entities, which are never expanded. Remove its DOCTYPE.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse
    try:
        parser.Parse(
            file.text(options.encoding).lstrip() if options.encoding else file.data.lstrip(), True
        )
    except expat.ExpatError as error:
        raise InputError(f"The XML is damaged: {error}. Export the file again.") from error
    except KeyError as error:
        raise InputError(
            f"The element on line {parser.CurrentLineNumber:,} has no {error}. Add it."
        ) from error


class _GraphML:
    def __init__(self) -> None:
        self.graphs: dict[str, Records] = {}
        self.records = Records()
        self.titles: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.open: list[tuple[str, Attributes, dict[str, Any]]] = []
        self.key: Attributes = {}
        self.data_key = ""
        self.is_numbered = True

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "data":
            self.data_key = attributes["key"]
        elif tag in ("node", "edge"):
            self.open.append((tag, attributes, dict(self.defaults[tag])))
            if tag == "node":
                self.records.add_node(attributes["id"], {})
                self.is_numbered &= bool(re.fullmatch(r"n\d+(::n\d+)*", attributes["id"]))
        elif tag == "key":
            self.key = attributes
            title = attributes.get("attr.name", attributes["id"])
            self.titles[attributes.get("for", "all") + attributes["id"]] = title
        elif tag == "graph" and not self.open:
            name = attributes.get("id", "graph")
            name += f" {len(self.graphs) + 1}" * (name in self.graphs)
            self.records = self.graphs[name] = Records()
            default = attributes.get("edgedefault")
            self.records.directed = None if default is None else default == "directed"
        elif tag == "hyperedge":
            raise InputError("The file has hyperedges. Save them as a two-mode edge list.")

    def end(self, tag: str, text: str) -> None:
        if tag == "data" and self.open and text:
            kind, _, values = self.open[-1]
            key = self.data_key
            values[self.titles.get(kind + key) or self.titles.get("all" + key, key)] = text
        elif tag == "node":
            _, attributes, values = self.open.pop()
            self.records.add_node(attributes["id"], values)
        elif tag == "edge":
            _, attributes, values = self.open.pop()
            own = attributes.get("directed")
            mutual = not self.records.directed if own is None else own == "false"
            self.records.add_edge(attributes["source"], attributes["target"], values, mutual)
            self.records.has_arcs |= own == "true"
        elif tag == "NodeLabel" and self.open and text:
            self.open[-1][2].setdefault("name", text)
        elif tag == "default" and text:
            for kind, defaults in self.defaults.items():
                if self.key.get("for", "all") in (kind, "all"):
                    defaults[self.key.get("attr.name", self.key["id"])] = text


def read_graphml(file: File, options: ReadOptions) -> Ties:
    """GraphML. Where the ids are igraph's or yEd's n0, n1, …, the nodes' own names are used."""
    reader = _GraphML()
    _walk(file, options, reader.start, reader.end)
    records = reader.graphs[pick(list(reader.graphs), options.sheet, "sheet", "graph")]
    return records.ties(options, "name" if reader.is_numbered else None)


class _Gexf:
    def __init__(self) -> None:
        self.records = Records()
        self.titles: dict[tuple[str, str], str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.open: list[tuple[str, Attributes, dict[str, Any]]] = []
        self.kind, self.title = "node", ""
        self.timed: set[str] = set()

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "attvalue" and self.open:
            kind, _, values = self.open[-1]
            key = attributes.get("for") or attributes["id"]
            title = self.titles.get((kind, key), key)
            if attributes.keys().isdisjoint(("start", "end", "timestamp")):
                values[title] = attributes["value"]
            else:
                self.timed.add(title)
        elif tag in ("node", "edge"):
            own = "label" if tag == "node" else "weight"
            values = self.defaults[tag] | ({own: attributes[own]} if own in attributes else {})
            self.open.append((tag, attributes, values))
            if tag == "node":
                self.records.add_node(attributes["id"], {})
        elif tag == "attributes":
            self.kind = attributes.get("class", "node")
        elif tag == "attribute":
            self.title = attributes.get("title", attributes["id"])
            self.titles[self.kind, attributes["id"]] = self.title
        elif tag == "graph":
            default = attributes.get("defaultedgetype", attributes.get("defaultedgestyle"))
            self.records.directed = None if default is None else default == "directed"

    def end(self, tag: str, text: str) -> None:
        if tag == "node":
            _, attributes, values = self.open.pop()
            self.records.add_node(attributes["id"], values)
        elif tag == "edge":
            _, attributes, values = self.open.pop()
            own = attributes.get("type")
            mutual = not self.records.directed if own is None else own != "directed"
            self.records.add_edge(attributes["source"], attributes["target"], values, mutual)
            self.records.has_arcs |= own == "directed"
        elif tag == "default" and text and self.kind in self.defaults:
            self.defaults[self.kind][self.title] = text


def read_gexf(file: File, options: ReadOptions) -> Ties:
    """Gephi's GEXF. A dynamic graph is flattened over time."""
    reader = _Gexf()
    _walk(file, options, reader.start, reader.end)
    ties = reader.records.ties(options, "label")
    if reader.timed:
        return ties.noting(
            "Merged all times into one network, without the values that vary in time."
        )
    return ties
