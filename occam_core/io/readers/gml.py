"""GML, with the repeated edges, missing labels and odd keys that real files have."""

import html
import re
from typing import Any

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions, pick, some
from occam_core.io.records import Records
from occam_core.io.ties import Ties

_TOKEN = re.compile(r'#[^\r\n]*|"[^"]*"?|[\[\]]|[^\s\[\]"]+')
_DEEPEST = 100


def read_gml(file: File, options: ReadOptions) -> Ties:
    """Nested lists of keys and values: graph [ node [ id 1 ] edge [ source 1 target 2 ] ]."""
    graphs: dict[str, Records] = {}
    records, label = Records(), "label"
    stack: list[tuple[str, dict[str, Any]]] = [("", {})]
    key = None
    for match in _TOKEN.finditer(file.text(options.encoding)):
        token = match[0]
        if token[0] == "#":
            continue
        if token == "]" and key is None and len(stack) > 1:
            kind, values = stack.pop()
            if len(stack) == 2 and stack[1][0] == "graph":
                _add(records, kind, values)
                label = "name" if kind == "node" and "label" not in values else label
            elif len(stack) == 1 and kind == "graph":
                records.directed = {"0": False, "1": True}.get(values.get("directed", ""))
                graphs[f"graph {len(graphs) + 1}"], records = records, Records()
        elif key is None and token[0] not in '[]"':
            key = token
        elif key is None or token == "]" or len(stack) > _DEEPEST:
            line = match.string.count("\n", 0, match.start()) + 1
            raise InputError(
                f"Line {line:,} of the GML has {some([token])} out of place. Check its brackets "
                "and quotes."
            )
        elif token == "[":
            stack.append((key.lower(), {}))
            key = None
        else:
            stack[-1][1][key] = html.unescape(token.strip('"')) if token[0] == '"' else token
            key = None
    if len(stack) > 1:
        raise InputError("The GML ends before its brackets close. Export or copy the file again.")
    return graphs[pick(list(graphs), options.sheet, "sheet", "graph")].ties(options, label)


def _add(records: Records, kind: str, values: dict[str, Any]) -> None:
    try:
        if kind == "node":
            records.add_node(values.pop("id"), values)
        elif kind == "edge":
            records.add_edge(values.pop("source"), values.pop("target"), values)
    except KeyError as error:
        raise InputError(f"A GML {kind} has no {error}. Give one to every {kind}.") from error
