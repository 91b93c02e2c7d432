"""The table of formats, and the way from a file's bytes to its reader."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from occam_core.errors import InputError, look_up
from occam_core.io.archives import gunzip, open_zip, unzip
from occam_core.io.files import File
from occam_core.io.nodes import add_node_cells, add_node_table
from occam_core.io.options import ReadOptions
from occam_core.io.readers.arrays import read_npy, read_npz
from occam_core.io.readers.delimited import read_konect, read_sif, read_table
from occam_core.io.readers.excel import read_excel
from occam_core.io.readers.gml import read_gml
from occam_core.io.readers.matlab import read_matlab
from occam_core.io.readers.matrix_market import read_matrix_market
from occam_core.io.readers.node_link import read_node_link
from occam_core.io.readers.pajek import read_pajek
from occam_core.io.readers.ucinet import read_ucinet
from occam_core.io.readers.xml import read_gexf, read_graphml
from occam_core.io.simplify import Remarks
from occam_core.io.ties import Ties


@dataclass(frozen=True)
class Format:
    """A file is in the first format whose `signature` it begins with; failing that, by suffix."""

    label: str
    read: Callable[[File, ReadOptions], Ties]
    suffixes: tuple[str, ...] = ()
    signature: bytes | None = None


FORMATS = {
    "table": Format("Delimited text", read_table),
    "excel": Format("Excel workbook", read_excel),
    "npz": Format("NumPy archive", read_npz),
    "npy": Format("NumPy array", read_npy, (".npy",), rb"\x93NUMPY"),
    "matlab": Format("MATLAB", read_matlab, (".mat",), rb"MATLAB \d\.\d MAT-file"),
    "graphml": Format("GraphML", read_graphml, (".graphml",), rb"(?=<)(?s:.*?)<(\w+:)?graphml\b"),
    "gexf": Format("GEXF", read_gexf, (".gexf",), rb"(?=<)(?s:.*?)<(\w+:)?gexf\b"),
    "mtx": Format("Matrix Market", read_matrix_market, (".mtx",), rb"%+MatrixMarket"),
    "konect": Format("KONECT", read_konect, (), rb"% *(sym|asym|bip)\b"),
    "pajek": Format(
        "Pajek", read_pajek, (".net", ".paj"), rb"([%#][^\r\n]*+\s*+)*+\*(vertices|network)\b"
    ),
    "dl": Format("UCINET DL", read_ucinet, (".dl",), rb"dl[\s,]++(n[rcm]?[\s=]++\d|format\b)"),
    "gml": Format("GML", read_gml, (".gml",), rb"((#|creator|version)[^\r\n]*+\s*+)*+graph\s*+\["),
    "json": Format("Node-link JSON", read_node_link, (".json", ".cyjs"), rb'\{\s*"|\[\s*[\[{]'),
    "sif": Format("SIF", read_sif, (".sif",)),
}

# Files that people do bring, and what to do about each.
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as .xlsx or CSV",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never loaded. Save it as GraphML or CSV",
    rb"RD[XA]\d\n|X\n\0\0": "R data. Save it with write.csv or igraph's write_graph",
    rb"\x89HDF|PAR1|%PDF|\x89PNG|\xff\xd8\xff": "not in a network format. Save it as CSV",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|(?s:.{257})ustar": "an unusual archive. Unpack it first",
    rb"version https://git-lfs": "a Git LFS pointer. Download the file that it stands for",
    rb"(?i:\s*<(!doctype html|html))": "a web page. Download the raw file instead",
    rb'\s*(strict )?(di)?graph\s+("[^"]*"\s*|\w+\s*)?\{': "in Graphviz's DOT. Save it as CSV",
}
_SUFFIXES = {suffix: name for name, form in FORMATS.items() for suffix in form.suffixes}
_MOST_WRAPPINGS = 3


def read_ties(file: File, nodes: File | None, options: ReadOptions) -> Ties:
    """Unpack a file, read it in its format, and add the node table that came with it."""
    remarks: Remarks = []
    with _damage_reported(file, "an archive"):
        file, packed_nodes = _unpack(file, options, remarks)
    form = look_up(FORMATS, options.format or _detect(file), "format")
    with _damage_reported(file, form.label):
        ties = form.read(file, options).noting(f"Format: {form.label}.", *remarks)
    if nodes := nodes or packed_nodes:
        ties = with_node_file(ties, nodes, options)
    elif ties.node_cells is not None:
        ties = add_node_cells(ties, ties.node_cells, options)
    if not ties.names:
        raise InputError(f"{file.name!r} holds no nodes. Check that it is the right file.")
    return ties


def with_node_file(ties: Ties, nodes: File, options: ReadOptions) -> Ties:
    """Unpack a node table, and add its columns as attributes."""
    with _damage_reported(nodes, "a node table"):
        return add_node_table(ties, _unpack(nodes, ReadOptions(), [])[0], options)


@contextmanager
def _damage_reported(file: File, what: str) -> Iterator[None]:
    """The libraries behind the binary formats raise all manner of errors on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(
            f"{file.name!r} is too large for this machine. Take a part of it."
        ) from error
    except Exception as error:
        cause = " ".join(str(error).split())[:120].rstrip(".") or type(error).__name__
        raise InputError(
            f"{file.name!r} could not be read as {what} ({cause}). Save or copy it again."
        ) from error


def _unpack(file: File, options: ReadOptions, remarks: Remarks) -> tuple[File, File | None]:
    nodes = None
    for _ in range(_MOST_WRAPPINGS + 1):
        if file.data.startswith(b"\x1f\x8b"):
            file = gunzip(file)
        elif _zip_kind(file) == "zip":
            file, nodes = unzip(file, options, {*_SUFFIXES, ".xlsx", ".npz"}, remarks)
        elif not file.data or file.data.isspace():
            raise InputError(f"{file.name!r} is empty. Check that it is the right file.")
        else:
            return file, nodes
    raise InputError("The file is archives within archives. Unpack it first.")


def _zip_kind(file: File) -> str | None:
    """Workbooks and NumPy archives are zip files too."""
    if not file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    names = open_zip(file).namelist()
    if "xl/workbook.xml" in names:
        return "excel"
    if "content.xml" in names or "[Content_Types].xml" in names:
        raise InputError(f"{file.name!r} is a kind of document that is not read. Save it as .xlsx.")
    return "npz" if names and all(name.endswith(".npy") for name in names) else "zip"


def _detect(file: File) -> str:
    if kind := _zip_kind(file):
        return kind
    start = file.data[:50_000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for name, form in FORMATS.items():
        if form.signature and re.match(form.signature, start, re.IGNORECASE):
            return name
    for signature, what in _REFUSED.items():
        if re.match(signature, file.data[:1000]):
            raise InputError(f"{file.name!r} is {what}.")
    name = _SUFFIXES.get(file.suffix, "table")
    # Plain edge lists and matrices are often called .net or .mat.
    is_plain = name in ("pajek", "matlab") and not re.search(rb"(?m)^\s*\*|\0", start[:2000])
    return "table" if is_plain else name
