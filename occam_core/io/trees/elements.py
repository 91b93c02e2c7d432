"""An XML document as arrays, from one pass of expat. Entities are refused."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import NoReturn
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.tables.arrow import as_arrow, take

ABSENT = -1
_PIECE = 2**16  # bytes
_LONGEST_DEFAULTS = 1000  # characters


@dataclass(frozen=True, eq=False)
class Elements:
    """Elements are numbered in the document's order, and values by their place in `values`.

    Attributes
    ----------
    words
        A code for each name of a tag or an attribute, as `tags` and `names` hold them.
    tags, parents, lines
        One for each element.
    texts
        The place of the trimmed text just before each element's end tag, or ABSENT.
    values
        The attributes' values, and then the texts.
    names, owners
        The name and the element of each attribute.
    """

    words: Mapping[str, int]
    tags: np.ndarray
    parents: np.ndarray
    lines: np.ndarray
    texts: np.ndarray
    values: pa.Array
    names: np.ndarray
    owners: np.ndarray

    def __len__(self) -> int:
        return len(self.tags)

    def find(self, *tags: str) -> np.ndarray:
        """The elements with one of these tags, in any namespace."""
        is_wanted = np.array([word.rpartition(":")[2] in tags for word in self.words])
        return is_wanted.take(self.tags).nonzero()[0]

    def attribute(self, elements: np.ndarray, name: str) -> np.ndarray:
        """The place of each element's value for an attribute, or ABSENT."""
        own = np.flatnonzero(self.names == self.words.get(name, ABSENT))
        return _spread(own, self.owners[own], len(self) + 1)[elements]

    def required(self, elements: np.ndarray, name: str) -> np.ndarray:
        """The places of an attribute that each element must have."""
        places = self.attribute(elements, name)
        if len(places) and places.min() == ABSENT:
            line = self.lines[elements[places.argmin()]]
            raise InputError(f"The element on line {line:,} has no {name!r}. Add it.")
        return places

    def read(self, places: np.ndarray) -> list[str | None]:
        """The values at these places, or None."""
        texts = iter(take(self.values, places[places != ABSENT]).to_pylist())
        return [None if place == ABSENT else next(texts) for place in places.tolist()]

    def each(self, elements: np.ndarray, name: str) -> list[str | None]:
        """Each element's value for an attribute, or None."""
        return self.read(self.attribute(elements, name))

    def enclosing(self, elements: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Each element's nearest ancestor among `candidates`, or ABSENT."""
        jumps = np.append(self.parents, np.int32(ABSENT))
        jumps[candidates] = candidates
        found = self.parents[elements]
        while not np.array_equal(above := jumps.take(found), found):
            # The stride doubles, so deep nesting takes few rounds.
            found, jumps = above, jumps.take(jumps)
        return found


def parse_xml(file: File, encoding: str | None, limited: Mapping[str, str]) -> Elements:
    """The elements of a document. `limited` names the limit, if any, that a tag counts towards."""
    data = (file.utf8(encoding) if encoding else file.data).lstrip()
    parser = _guarded_parser(encoding and "utf-8")
    parents, lines, sizes, worded = (array("i") for _ in range(4))
    tags: list[str] = []
    attributes: list[str] = []
    texts: list[str] = []
    scraps: list[str] = []
    current = ABSENT

    def start(tag: str, names_and_values: list[str]) -> None:
        nonlocal current
        parents.append(current)
        current = len(lines)
        lines.append(parser.CurrentLineNumber)
        sizes.append(len(names_and_values))
        tags.append(tag)
        attributes.extend(names_and_values)
        scraps.clear()

    def end(_: str) -> None:
        nonlocal current
        if scraps:
            if text := "".join(scraps).strip():
                texts.append(text)
                worded.append(current)
            scraps.clear()
        current = parents[current]

    parser.ordered_attributes = parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = scraps.append
    words: dict[str, int] = defaultdict(count().__next__)
    tag_codes, name_codes = array("i"), array("i")
    value_pieces, text_pieces = [], []
    totals: Counter[str] = Counter()
    # Python's strings are large, so those of each piece are packed into arrays before the next.
    for place in range(0, len(data) + 1, _PIECE):
        try:
            parser.Parse(data[place : place + _PIECE], place + _PIECE > len(data))
        except expat.ExpatError as error:
            raise InputError(f"The XML is damaged: {error}. Export the file again.") from error
        tag_codes.fromlist([*map(words.__getitem__, tags)])
        name_codes.fromlist([*map(words.__getitem__, attributes[::2])])
        value_pieces.append(as_arrow(attributes[1::2]))
        text_pieces.append(as_arrow(texts))
        totals.update({what: tags.count(tag) for tag, what in limited.items()})
        totals.update(cells=len(tags) + len(attributes) // 2, bytes=value_pieces[-1].nbytes)
        for what, total in totals.items():
            check_size(total, what)
        del tags[:], attributes[:], texts[:]
    return Elements(
        dict(words),
        np.asarray(tag_codes),
        np.asarray(parents),
        np.asarray(lines),
        _spread(len(name_codes) + np.arange(len(worded)), np.asarray(worded), len(lines)),
        pa.concat_arrays(value_pieces + text_pieces),
        np.asarray(name_codes),
        np.arange(len(lines), dtype=np.int32).repeat(np.asarray(sizes) // 2),
    )


def _guarded_parser(encoding: str | None) -> expat.XMLParserType:
    """Entities, and defaults that are copied to each element, could make a small file enormous."""
    length = 0

    def on_entity(*_: object) -> NoReturn:
        raise InputError("The XML declares entities, which are never expanded. Remove its DOCTYPE.")

    def on_attribute(_tag: str, name: str, _type: str, default: str | None, _required: int) -> None:
        nonlocal length
        length += 0 if default is None else len(name) + len(default)
        if length > _LONGEST_DEFAULTS:
            raise InputError("The XML declares too many default values. Remove its DOCTYPE.")

    parser = expat.ParserCreate(encoding)
    parser.EntityDeclHandler, parser.AttlistDeclHandler = on_entity, on_attribute
    return parser


def _spread(places: np.ndarray, owners: np.ndarray, n_elements: int) -> np.ndarray:
    """For each element, the place that it owns, or ABSENT."""
    spread = np.full(n_elements, ABSENT, np.int32)
    spread[owners] = places
    return spread
