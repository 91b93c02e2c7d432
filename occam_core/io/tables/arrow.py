"""Between Arrow's arrays of text and NumPy.

Arrow's own conversions import pandas, which takes longer than reading a million edges.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.io.limits import check_size


def strings(data: bytes | np.ndarray, offsets: np.ndarray) -> pa.Array:
    """The pieces of UTF-8 `data` between successive offsets (int32), without a copy."""
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def as_bytes(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The values' bytes, and their offsets from 0: what `strings` takes. Both are read-only."""
    _, offsets, data = values.buffers()
    bounds = np.zeros(1, np.int32)
    if len(values):
        bounds = np.frombuffer(offsets, np.int32, len(values) + 1, 4 * values.offset)
    characters = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    bounds = bounds - bounds[0] if bounds[0] else bounds
    characters.setflags(write=False)
    bounds.setflags(write=False)
    return characters, bounds


def as_arrow(texts: Iterable[str]) -> pa.Array:
    texts = list(texts)
    data = "".join(texts).encode()
    check_size(len(data), "bytes")
    sizes = map(len, texts if data.isascii() else map(str.encode, texts))
    return strings(data, np.fromiter(chain([0], sizes), np.int32).cumsum(dtype=np.int32))


def as_numpy(values: pa.Array) -> np.ndarray:
    """Numbers or truth values, read-only."""
    if values.type == pa.bool_():
        return as_numpy(values.cast(pa.uint8())).view(bool)
    dtype = np.dtype(str(values.type))
    data = values.buffers()[1] or b""
    return np.frombuffer(data, dtype, len(values), values.offset * dtype.itemsize)


def take(values: pa.Array, which: np.ndarray) -> pa.Array:
    """The values at these places, or where this mask is true."""
    if which.dtype == bool and which.all():
        return values
    places = np.flatnonzero(which) if which.dtype == bool else np.ascontiguousarray(which)
    kind = pa.int32() if places.dtype == np.int32 else pa.int64()
    return values.take(pa.Array.from_buffers(kind, len(places), [None, pa.py_buffer(places)]))


def replaced(values: pa.Array, places: np.ndarray, texts: pa.Array) -> pa.Array:
    """The values, with these texts at these places."""
    if not len(places):
        return values
    order = np.arange(len(values), dtype=np.int32)
    order[places] = np.arange(len(values), len(values) + len(places))
    return take(pa.concat_arrays([values, texts]), order)


def is_blank(values: pa.Array) -> np.ndarray:
    _, offsets = as_bytes(values)
    return offsets[1:] == offsets[:-1]


def has_character(values: pa.Array, character: str) -> bool:
    """Whether any value holds this ASCII character."""
    return bool((as_bytes(values)[0] == ord(character)).any())


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    # Arrow compiles the pattern anew for each call.
    return as_numpy(pc.match_substring_regex(values, pattern)) if len(values) else np.zeros(0, bool)


def among(values: pa.Array, choices: Sequence[str] | pa.Array) -> np.ndarray:
    known = choices if isinstance(choices, pa.Array) else as_arrow(choices)
    return as_numpy(pc.is_in(values, known))
