"""Gzip and zip, unpacked in memory and within the limit. No member's name is used as a path."""

import gzip
import io
import re
import zipfile
from collections.abc import Collection

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import Guess, ReadOptions, pick
from occam_core.io.simplify import Remarks

_PIECE = 32_000_000
_NOT_DATA = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.(?!\.?/)|~\$|readme|licen[cs]e|citation|meta\.|ent\.|gprops)|/$"
    r"|\.(pdf|png|jpe?g|svg|md|html?|docx?|py|r|m|bib)$"
)


def is_data_file(name: str) -> bool:
    """False for what travels with data: folders, hidden files, descriptions, pictures, code."""
    return not _NOT_DATA.search(name)


def is_node_file(name: str) -> bool:
    """Whether the name of a file or a sheet says that it describes nodes."""
    name = name.lower().rpartition("/")[2]
    is_about_nodes = re.search(r"nodes?(?![a-z])|node ?list|vertices|attribute|labels|\.clu$", name)
    return bool(is_about_nodes) and not re.search(r"edge|link|\.(gml|graphml|gexf|net)$", name)


def gunzip(file: File) -> File:
    """The contents of a gzip file."""
    with gzip.open(io.BytesIO(file.data)) as stream:
        data = stream.read(_PIECE)
        if len(data) == _PIECE:
            # Gzip does not reliably state its size, so count before keeping anything more.
            while stream.read(_PIECE // 16):
                check_size(stream.tell(), "bytes")
            size = stream.tell()
            stream.seek(0)
            data = stream.read(size)
    return File(re.sub(r"(?i)\.gz(ip)?$", "", file.name), data)


def open_zip(file: File) -> zipfile.ZipFile:
    """An archive whose members together are within the limit. None unpacks past its stated size."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    members = archive.infolist()
    check_size(sum(member.file_size for member in members), "bytes")
    if any(member.flag_bits & 1 for member in members):
        raise InputError("The archive needs a password. Unpack it, and give the file inside.")
    # Python bounds what one read unpacks for these two methods only.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError(
            "The archive's compression is unusual. Unpack it, and give the file inside."
        )
    return archive


def read_member(archive: zipfile.ZipFile, name: str) -> File:
    """One member. Asking for its stated size keeps a false one from taking more memory."""
    with archive.open(name) as stream:
        return File(name.rpartition("/")[2], stream.read(archive.getinfo(name).file_size + 1))


def unzip(
    file: File, options: ReadOptions, network_suffixes: Collection[str], remarks: Remarks
) -> tuple[File, File | None]:
    """The network in a zip archive, and its node table if there is one."""
    archive = open_zip(file)
    names = [name for name in archive.namelist() if is_data_file(name)]
    networks = [name for name in names if not is_node_file(name)] or names
    # Beside a file in a network format, a .txt file is its description.
    if any(File(name, b"").suffix in network_suffixes for name in networks):
        networks = [name for name in networks if not name.lower().endswith(".txt")]
    default = networks[0] if len(networks) == 1 else None
    name = pick(names, options.member or default, "member", "file")
    remarks.append(f"Took {name!r} from the archive.")
    if len(names) > 1:
        remarks.append(Guess("member", name, tuple(names)))
    tables = [other for other in names if is_node_file(other) and other != name]
    table = read_member(archive, tables[0]) if len(tables) == 1 and default else None
    return read_member(archive, name), table
