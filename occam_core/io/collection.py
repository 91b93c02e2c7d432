"""Many files, a folder or a zip become a list of networks, each with its node table."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, cast
from zipfile import BadZipFile

from occam_core.errors import InputError
from occam_core.io.archives import is_data_file, is_node_file, open_zip, read_member
from occam_core.io.files import File, FileLike, open_file
from occam_core.io.options import some

MOST_NETWORKS = 10_000
_ROLE = re.compile(r"(?i)(edge|link|node|attribute|label)s?([ _-]?(list|table))?(?![a-z])|vertices")
_SUBJECTS = re.compile(r"(?i)(^|/)(subjects|participants)\.\w+$")


@dataclass(frozen=True)
class Source:
    """A file that is opened only when its turn comes, so that a cohort need not fit in memory."""

    name: str
    open: Callable[[], File]

    @property
    def stem(self) -> str:
        """The name without its suffixes, or words such as "edges": what a pair of files shares."""
        path = PurePosixPath(self.name.removesuffix(".gz"))
        own = _ROLE.sub("", path.stem).strip(" _-.")
        return str(path.parent / own) if own or path.parent.name else ""


@dataclass(frozen=True)
class Member:
    """One network's files."""

    network: Source
    nodes: Source | None


@dataclass(frozen=True)
class Collection:
    """`subjects` is a table of subjects that lay among the files; `notes` say what was assumed."""

    members: tuple[Member, ...]
    subjects: Source | None
    notes: tuple[str, ...]


def gather(
    paths: FileLike | Iterable[FileLike], nodes: FileLike | None = None, *, leave_out: str = ""
) -> Collection:
    """Find the networks, and pair each with the node table of the same name or the common one.

    `nodes` is one table for all of them. Files named `leave_out` are no networks.
    """
    is_many = isinstance(paths, Iterable) and not _is_one_file(paths)
    given: list[Any] = list(cast(Iterable[FileLike], paths)) if is_many else [paths]
    common = None if nodes is None else _single(nodes)
    if common:
        common.open()
    beside = [] if common else _tables_beside(given)
    given += beside
    sources = _distinct([source for path in given for source in _expand(path)])
    aside = {leave_out, common.name if common else ""}
    sources = [source for source in sources if PurePosixPath(source.name).name not in aside]
    subjects = [source for source in sources if _SUBJECTS.search(source.name)]
    tables = [source for source in sources if is_node_file(source.name)]
    others = {*subjects, *tables}
    networks = [source for source in sources if source not in others]
    if not 0 < len(networks) <= MOST_NETWORKS:
        raise InputError(
            f"Found {len(networks):,} network files. Give from 1 to {MOST_NETWORKS:,} of them."
        )
    own = {} if common else _own_tables(networks, tables)
    used = set(own.values())
    spare = [table for table in tables if table not in used]
    notes = []
    if beside:
        notes.append(f"Used the node tables beside the files: {some([t.name for t in beside])}.")
    if common is None and len(spare) == 1 and not own:
        common = spare.pop()
        notes.append(f"{common.name} is the node table of every network.")
    if spare:
        notes.append(f"Node tables that were not used: {some([table.name for table in spare])}.")
    stems = Counter(network.stem.lower() for network in networks)
    if twins := [network.name for network in networks if stems[network.stem.lower()] > 1]:
        notes.append(
            f"Each of these files counts, though they may repeat a network: {some(twins)}."
        )
    members = tuple(Member(network, own.get(network, common)) for network in networks)
    return Collection(members, subjects[0] if subjects else None, tuple(notes))


def _tables_beside(given: list[Any]) -> list[Path]:
    """The node tables that share a named file's folder and stem, unless some table was named."""
    files = [Path(path) for path in given if isinstance(path, str | os.PathLike)]
    if any(is_node_file(file.name) for file in files):
        return []
    wanted = {(file.parent, _single(file).stem.lower()) for file in files if file.is_file()}
    return [
        file
        for folder in sorted({folder for folder, _ in wanted})
        for file in sorted(folder.glob("*"))
        if is_data_file(file.name) and is_node_file(file.name) and file.is_file()
        if (folder, _single(file).stem.lower()) in wanted
    ]


def _is_one_file(paths: object) -> bool:
    match paths:
        case str() | os.PathLike() | (str(), bytes()):
            return True
    return False


def _single(file: FileLike) -> Source:
    if not _is_one_file(file):
        raise InputError(f"Give a path or a (name, bytes) pair, not {type(file).__name__}.")
    name = file[0] if isinstance(file, tuple) else Path(file).name
    return Source(name, partial(open_file, file))


def _expand(path: FileLike) -> Iterator[tuple[str, Source]]:
    """Each file under `path`, with the folder that tells it from another of the same name."""
    source = _single(path)
    folder = "" if isinstance(path, tuple) else Path(path).resolve().parent.name
    if not isinstance(path, tuple) and Path(path).is_dir():
        files = {file.relative_to(path).as_posix(): file for file in Path(path).rglob("*")}
        for name in _in_natural_order(name for name in files if files[name].is_file()):
            yield Path(path).resolve().name, Source(name, partial(open_file, files[name]))
    elif members := _zipped_networks(source):
        yield from ((source.name, member) for member in members)
    else:
        yield folder, source


def _zipped_networks(source: Source) -> list[Source]:
    """The files of a zip of several networks. Any other zip is left to be read as one network."""
    if not source.name.lower().endswith(".zip"):
        return []
    try:
        archive = open_zip(source.open())
    except (BadZipFile, InputError):
        return []
    names = _in_natural_order(archive.namelist())
    tops = {name.partition("/")[0] for name in names}
    top = tops.pop() if len(tops) == 1 else ""
    members = [
        Source(name.removeprefix(top + "/"), partial(read_member, archive, name)) for name in names
    ]
    stems = {member.stem for member in members if not is_node_file(member.name)}
    return members if len(stems) > 1 else []


def _in_natural_order(names: Iterable[str]) -> list[str]:
    """The names of data files, with scan2 before scan10."""
    return sorted(
        filter(is_data_file, names),
        key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower()),
    )


def _distinct(found: list[tuple[str, Source]]) -> list[Source]:
    """Give files of the same name their folder's name, and failing that a number."""
    repeats, seen, sources = Counter(source.name for _, source in found), Counter[str](), []
    for folder, source in found:
        name = f"{folder}/{source.name}" if folder and repeats[source.name] > 1 else source.name
        seen[name] += 1
        sources.append(Source(name if seen[name] == 1 else f"{seen[name]}/{name}", source.open))
    return sources


def _own_tables(networks: list[Source], tables: list[Source]) -> dict[Source, Source]:
    """Pair by name. Of two files with a table's name, the one called "edges" takes it."""
    owners = {network.stem.lower(): network for network in networks}
    owners |= {network.stem.lower(): network for network in networks if _ROLE.search(network.name)}
    return {owners[table.stem.lower()]: table for table in tables if table.stem.lower() in owners}
