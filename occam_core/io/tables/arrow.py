"""Between Arrow's arrays of text and NumPy.

Arrow's own conversions import pandas, which takes longer than reading a million edges.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occam_core.io.limits import check_size


def strings(data: bytes, offsets: np.ndarray) -> pa.Array:
    """The pieces of UTF-8 `data` between successive offsets, without a copy."""
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data)
    )


def as_arrow(texts: Iterable[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    return strings(b"".join(encoded), np.cumsum([0, *map(len, encoded)], dtype=np.int64))


def as_numpy(values: pa.Array) -> np.ndarray:
    """Numbers or truth values, read-only."""
    if values.type == pa.bool_():
        return as_numpy(values.cast(pa.uint8())).view(bool)
    dtype = np.dtype(str(values.type))
    data = values.buffers()[1] or b""
    return np.frombuffer(data, dtype, len(values), values.offset * dtype.itemsize)


def take(values: pa.Array, which: np.ndarray) -> pa.Array:
    """The values at these places, or where this mask is true."""
    places = np.flatnonzero(which) if which.dtype == bool else np.ascontiguousarray(which)
    kind = pa.int32() if places.dtype == np.int32 else pa.int64()
    return values.take(pa.Array.from_buffers(kind, len(places), [None, pa.py_buffer(places)]))


def is_blank(values: pa.Array) -> np.ndarray:
    return as_numpy(pc.binary_length(values)) == 0


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return as_numpy(pc.match_substring_regex(values, pattern))


def among(values: pa.Array, choices: Sequence[str] | pa.Array) -> np.ndarray:
    known = choices if isinstance(choices, pa.Array) else as_arrow(choices)
    return as_numpy(pc.is_in(values, known))


def encode(values: pa.Array) -> tuple[np.ndarray, list[str]]:
    """A number for each name, and the distinct names in order of first appearance."""
    if (found := _encode_small_integers(values)) is not None:
        return found
    encoded = values.dictionary_encode()
    check_size(len(encoded.dictionary), "nodes")
    return as_numpy(encoded.indices), encoded.dictionary.to_pylist()


def _encode_small_integers(values: pa.Array) -> tuple[np.ndarray, list[str]] | None:
    """The same by a direct table, which stays in the cache long after a table of text does not."""
    try:
        values.slice(0, 100).cast(pa.uint32())
        ids = as_numpy(values.cast(pa.uint32()))
    except pa.ArrowInvalid:
        return None
    if not len(ids) or ids.max() > 4 * len(ids):
        return None
    n_digits = len(ids) + sum(np.count_nonzero(ids >= 10**k) for k in range(1, len(str(ids.max()))))
    if n_digits != pc.sum(pc.binary_length(values)).as_py():  # 007 is not 7.
        return None
    table = np.full(int(ids.max()) + 1, len(ids), np.int32)
    np.minimum.at(table, ids, np.arange(len(ids), dtype=np.int32))
    found = ids[np.sort(table[table < len(ids)])]
    check_size(len(found), "nodes")
    table[found] = np.arange(len(found))
    return table[ids], list(map(str, found.tolist()))
