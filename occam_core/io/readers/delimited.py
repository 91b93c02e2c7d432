"""Plain text: any delimited table, and the dialects of KONECT, Cytoscape and networkx."""

import re
from dataclasses import replace

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.options import ReadOptions
from occam_core.io.tables.cells import split_text
from occam_core.io.tables.edge_list import neighbour_ties
from occam_core.io.tables.layout import table_ties
from occam_core.io.ties import Ties


def read_table(file: File, options: ReadOptions) -> Ties:
    """An edge list, a matrix or lists of neighbours, with any delimiter."""
    text = file.utf8(options.encoding)
    text = re.sub(rb"(?m)^```\w*\r?$", b"", text) if text.startswith(b"```") else text
    # networkx's write_edgelist ends each line with a dict: "a b {'weight': 2}".
    if b"{" in text[:2000] and re.search(rb"(?m)[ \t,;]\{('.*)?\}\r?$", text[:2000]):
        text = _without_dicts(text)
    if file.suffix == ".adjlist" and options.layout is None:
        options = replace(options, layout="neighbours", header=False)
    return table_ties(split_text(text, options.delimiter), options)


def _without_dicts(text: bytes) -> bytes:
    """Each line's dict becomes its weight, or nothing if no line has one."""
    if b"'weight': " not in text:
        return re.sub(rb"[ \t,;]\{[^\r\n]*", b"", text)

    def weight(match: re.Match[bytes]) -> bytes:
        return match[1] + (match[2] or b"1")

    stated = rb"[^\r\n]*?'weight': (?:np\.\w+\()?([^,})\r\n]+)"
    return re.sub(rb"([ \t,;])\{(?:%b)?[^\r\n]*" % stated, weight, text)


def read_konect(file: File, options: ReadOptions) -> Ties:
    """KONECT's out.* files: two ids, then a weight and a time. "% bip" numbers each side from 1."""
    text = file.utf8(options.encoding)
    kind = re.match(rb"\s*%\s*(\w*)", text)
    declared = kind[1].decode().lower() if kind else ""
    defaults = {"layout": "edges", "header": False, "source": "1", "target": "2"}
    options = ReadOptions.checked(**{**defaults, "two_mode": declared == "bip", **options.chosen()})
    ties = table_ties(split_text(text, "space"), options)
    return replace(ties, directed=declared == "asym")


def read_sif(file: File, options: ReadOptions) -> Ties:
    """Cytoscape's lines of a node, a kind of interaction, and any number of targets."""
    text = file.utf8(options.encoding)
    cells = split_text(text, options.delimiter or ("tab" if b"\t" in text else "space"))
    cells = cells[cells.filled > 0]
    cells = cells[~cells.starting_with("#", r"#(\s|$)")]
    if (cells.filled == 2).any():
        raise InputError(
            f"Line {cells.lines[cells.filled == 2][0]:,} has two cells, but SIF needs a node, an "
            "interaction and a target. Complete it, or read the file with format= (--format) table."
        )
    return neighbour_ties(cells, options, first_neighbour=2)
