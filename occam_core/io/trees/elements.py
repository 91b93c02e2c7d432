"""An XML document as arrays, with a row for each element. Entities are refused.

A network's file repeats a few tags thousands of times, with plain text between their quotes. Expat
reads everything else: the prolog, each distinct tag once, each value that is not plain text, and
the epilog. So it decides what is well formed and what a value means, at a fraction of the cost.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import LIMITS, check_size
from occam_core.io.tables.arrow import as_arrow, as_numpy, replaced, strings, take
from occam_core.io.trees import tags

ABSENT = -1
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")


@dataclass(frozen=True, eq=False)
class _Shape:
    """A start tag without its values. `defaults` holds the places of those that a DOCTYPE adds."""

    tag: str
    slots: dict[str, int]
    defaults: dict[str, int]


@dataclass(frozen=True, eq=False)
class Elements:
    """Elements are numbered in the document's order, and values by their place in `values`."""

    data: bytes
    root_start: int
    values: pa.Array
    table: np.ndarray
    kinds: np.ndarray
    shapes: list[_Shape]

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def parents(self) -> np.ndarray:
        return self.table[:, tags.PARENT]

    def find(self, *names: str) -> np.ndarray:
        """The elements with one of these tags, in any namespace."""
        is_wanted = [shape.tag in names for shape in self.shapes]
        return np.array(is_wanted).take(self.kinds if any(is_wanted) else ()).nonzero()[0]

    def attribute(self, elements: np.ndarray, name: str) -> np.ndarray:
        """The place of each element's value for an attribute, or ABSENT."""
        kinds = self.kinds.take(elements)
        slots = np.array([shape.slots.get(name, ABSENT) for shape in self.shapes]).take(kinds)
        places = self.table[:, tags.FIRST_VALUE][elements] + slots
        if len(slots) and slots.min() == ABSENT:
            defaults = np.array([shape.defaults.get(name, ABSENT) for shape in self.shapes])
            return np.where(slots == ABSENT, defaults.take(kinds), places)
        return places

    def required(self, elements: np.ndarray, name: str) -> np.ndarray:
        """The places of an attribute that each element must have."""
        places = self.attribute(elements, name)
        if len(places) and places.min() == ABSENT:
            start = self.table[elements[places.argmin()], tags.START]
            line = self.data.count(b"\n", 0, self.root_start + start) + 1
            raise InputError(f"The element on line {line:,} has no {name!r}. Add it.")
        return places

    def text(self, elements: np.ndarray) -> np.ndarray:
        """The place of the text that comes just before each element's end tag; 0 if it has none."""
        return self.table[:, tags.TEXT][elements]

    def read(self, places: np.ndarray) -> list[str | None]:
        """The values at these places."""
        texts = take(self.values, np.maximum(places, 0)).to_pylist()
        return [
            None if at == ABSENT else text for at, text in zip(places.tolist(), texts, strict=True)
        ]

    def each(self, elements: np.ndarray, name: str) -> list[str | None]:
        """Each element's value for an attribute, or None."""
        return self.read(self.attribute(elements, name))

    def enclosing(self, elements: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Each element's nearest ancestor among `candidates`, or ABSENT."""
        is_end = np.zeros(len(self) + 1, bool)
        is_end[candidates] = is_end[ABSENT] = True
        found = self.parents[elements]
        jumps = None
        while not is_end.take(found).all():
            # The stride doubles, so deep nesting takes few rounds.
            if jumps is None:
                jumps = np.where(is_end, np.arange(len(is_end)), np.append(self.parents, ABSENT))
                jumps[ABSENT] = ABSENT
            else:
                jumps = jumps.take(jumps)
            found = jumps.take(found)
        return found


def parse_xml(file: File, encoding: str | None = None, *, strip: bool = True) -> Elements:
    """The elements of a well-formed document. `strip` removes the padding around texts."""
    data = file.utf8(encoding or _declared_encoding(file.data)).lstrip()
    try:
        return _parse(data, strip)
    except expat.ExpatError as error:
        fault = _first_fault(data) or error
        raise InputError(f"The XML is damaged: {fault}. Export the file again.") from error


def _first_fault(data: bytes) -> expat.ExpatError | None:
    """Only the whole document gives the right line and column."""
    try:
        _parser().Parse(data, True)
    except expat.ExpatError as error:
        return error
    return None


def _declared_encoding(data: bytes) -> str | None:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0")):
        return "utf-16"
    return match[1].decode() if (match := _DECLARATION.match(data)) else None


def _parser(on_start: Callable[..., None] | None = None) -> expat.XMLParserType:
    def refuse(*_: object) -> NoReturn:
        raise InputError("The XML declares entities, which are never expanded. Remove its DOCTYPE.")

    parser = expat.ParserCreate("utf-8")
    parser.EntityDeclHandler, parser.StartElementHandler = refuse, on_start
    return parser


def _root_start(data: bytes) -> int:
    starts = []

    def stop(*_: object) -> NoReturn:
        starts.append(parser.CurrentByteIndex)
        raise StopIteration

    parser = _parser(stop)
    with suppress(StopIteration):
        parser.Parse(data, True)
    return starts[0]


def _parse(data: bytes, strip: bool) -> Elements:
    start = _root_start(data)
    characters = np.frombuffer(data, np.uint8, offset=start)
    most = min(len(characters) // 2 + 4, LIMITS["cells"])
    table = np.empty((most, tags.N_COLUMNS), np.int32)
    shapes, text = np.empty(len(characters), np.uint8), np.empty(len(characters), np.uint8)
    shape_ends, ends, doubts = (np.empty(most, np.int32) for _ in range(3))
    end, n_elements, n_values, n_doubts = tags.cut_tags(
        characters, tags.SPECIAL, table.ravel(), shapes, shape_ends, text, ends, doubts
    )
    if end == tags.FULL:
        check_size(most + 1, "cells")
    if end < 0:
        raise expat.ExpatError("its tags do not match")
    table, doubts = table[:n_elements], doubts[:n_doubts]
    values = strings(text, ends[: n_values + 1])
    encoded = strings(shapes, shape_ends[: n_elements + 1]).dictionary_encode()
    read = partial(_read_pieces, data[:start], data[start + end :])
    is_text = doubts < 0
    values = _interpreted(values, doubts[~is_text], partial(_attribute_values, read))
    values = _interpreted(values, -doubts[is_text], partial(_texts, read, strip))
    kinds, defaults = _shapes(read, encoded.dictionary.to_pylist(), n_values)
    values = pa.concat_arrays([values, as_arrow(defaults)]) if defaults else values
    return Elements(data, start, values, table, as_numpy(encoded.indices), kinds)


def _read_pieces(prolog: bytes, epilog: bytes, pieces: Iterable[str], **handlers: Any) -> None:
    """Have expat read the pieces within one element, in the place of the document's root."""
    parser = _parser()
    parser.ordered_attributes = parser.buffer_text = True
    for name, handler in handlers.items():
        setattr(parser, name, handler)
    parser.Parse(b"%b<_>%b</_>%b" % (prolog, "".join(pieces).encode(), epilog), True)


def _interpreted(
    values: pa.Array, places: np.ndarray, meanings: Callable[[list[str]], list[str]]
) -> pa.Array:
    """The values, with those at these places replaced by their meanings. Each is read once."""
    if not len(places):
        return values
    encoded = take(values, places).dictionary_encode()
    found = as_arrow(meanings(encoded.dictionary.to_pylist()))
    return replaced(values, places, found.take(encoded.indices))


def _attribute_values(read: Callable[..., None], raw: list[str]) -> list[str]:
    found: list[str] = []
    pieces = (f"<v v='{value}'/>" if '"' in value else f'<v v="{value}"/>' for value in raw)
    read(pieces, StartElementHandler=lambda _, attributes: found.extend(attributes[1:2]))
    return found[-len(raw) :]


def _texts(read: Callable[..., None], strip: bool, raw: list[str]) -> list[str]:
    parts: list[str] = []
    # No text in XML can hold a NUL.
    read(
        (f"<t>{text}</t>" for text in raw),
        CharacterDataHandler=parts.append,
        EndElementHandler=lambda _: parts.append("\0"),
    )
    texts = "".join(parts).split("\0")[: len(raw)]
    return [*map(str.strip, texts)] if strip else texts


def _shapes(
    read: Callable[..., None], spellings: list[str], n_values: int
) -> tuple[list[_Shape], list[str]]:
    """Each distinct tag; and the defaults from the DOCTYPE, whose places follow the values'."""
    shapes: list[_Shape] = []
    added: dict[str, int] = {}
    remaining = iter(["<_>", *spellings])

    def add(tag: str, attributes: list[str]) -> None:
        spelling = next(remaining)
        n_given = (spelling.count('"') + spelling.count("'")) // 2
        pairs = [*zip(attributes[::2], attributes[1::2], strict=True)]
        slots = {name: slot for slot, (name, _) in enumerate(pairs[:n_given])}
        defaults = {k: added.setdefault(v, n_values + len(added)) for k, v in pairs[n_given:]}
        shapes.append(_Shape(tag.rpartition(":")[2], slots, defaults))

    read(
        (tag if tag.endswith("/>") else tag[:-1] + "/>" for tag in spellings),
        StartElementHandler=add,
    )
    return shapes[1:], list(added)
