"""MATLAB files up to version 7.

From version 5 a file is a series of tagged elements, which are read here as views of its bytes.
SciPy's reader trusts those tags, and a damaged one can crash the interpreter.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import ReadOptions
from occam_core.io.readers.arrays import variable_ties
from occam_core.io.ties import Ties

Element = tuple[int, memoryview]

_HEADER = 128
_MATRIX, _COMPRESSED, _UTF8 = 14, 15, 16
_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8"}
_TYPES |= {13: "u8", 16: "u1", 17: "u2", 18: "u4"}
_CELL, _STRUCT, _TEXT, _SPARSE = 1, 2, 4, 5
_NUMERIC = range(6, 16)
_COMPLEX = 0x800


def read_matlab(file: File, options: ReadOptions) -> Ties:
    """A matrix, dense or sparse, at the top level or in a struct."""
    if file.data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB 7.3 files are not read. In MATLAB, save it again with '-v7'.")
    try:
        variables = load_variables(file.data)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, struct.error, zlib.error) as error:
        raise InputError(
            f"{file.name!r} is a damaged MATLAB file. Save or copy it again."
        ) from error
    return variable_ties(variables, options)


def load_variables(data: bytes) -> dict[str, Any]:
    """The real matrices and the lists of names. A struct's fields are called `name.field`."""
    if 0 in data[:4]:  # Version 4, which SciPy reads in Python.
        from scipy.io import loadmat

        return loadmat(io.BytesIO(data), spmatrix=False)
    order = {b"IM": "<", b"MI": ">"}[data[_HEADER - 2 : _HEADER]]
    variables: dict[str, Any] = {}
    total = 0
    for kind, content in _elements(memoryview(data)[_HEADER:], order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            kind, size = struct.unpack(order + "II", stream.decompress(content, 8))
            check_size(total := total + size, "bytes")
            # One byte more, so that the checksum is reached.
            content = memoryview(stream.decompress(stream.unconsumed_tail, size + 1))
            if len(content) != size:
                raise ValueError("a variable is not of its stated size")
        if kind != _MATRIX:
            raise ValueError("an element is no variable")
        variables.update(_variables(content, order))
    # The nameless one is MATLAB's own store of objects.
    return {name: value for name, value in variables.items() if name}


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    """The type and the content of each element in turn."""
    place = 0
    while place < len(data):
        kind, size = struct.unpack_from(order + "II", data, place)
        if kind >> 16:  # Up to four bytes are kept in the tag itself.
            kind, size, start, place = kind & 0xFFFF, kind >> 16, place + 4, place + 8
        else:
            start = place + 8
            place = start + size + (0 if kind == _COMPRESSED else -size % 8)
        if start + size > min(place, len(data)):
            raise ValueError("an element is cut short")
        yield kind, data[start : start + size]


def _numbers(element: Element, order: str) -> np.ndarray:
    return np.frombuffer(element[1], order + _TYPES[element[0]])


def _variables(data: memoryview, order: str, name: str = "") -> Iterator[tuple[str, Any]]:
    """The variable in a matrix element, or those in its fields; nothing for other classes."""
    if not data:
        return
    head, *parts = _elements(data, order)
    flags = int(_numbers(head, order)[0])
    form = flags & 0xFF
    if flags & _COMPLEX or form not in (_CELL, _STRUCT, _TEXT, _SPARSE, *_NUMERIC):
        return
    shape = tuple(_numbers(parts[0], order).tolist())
    name, parts = name or str(parts[1][1], "latin-1"), parts[2:]
    if min(shape) < 0:
        raise ValueError("a size is negative")
    if form in _NUMERIC:
        yield name, _numbers(parts[0], order).reshape(shape, order="F")
    elif form == _SPARSE:
        yield name, _sparse(shape, parts, order)
    elif form == _TEXT:
        yield name, _lines(shape, parts[0], order)
    elif form == _CELL:
        cells: list[Any] = [
            dict(_variables(content, order, name)).get(name) for _, content in parts
        ]
        if all(isinstance(cell, np.ndarray) and cell.dtype.kind == "U" for cell in cells):
            texts = np.array(["".join(np.ravel(cell)) for cell in cells], str)
            yield name, texts.reshape(shape, order="F").ravel()
    elif math.prod(shape) == 1:
        fields = np.frombuffer(parts[1][1], f"S{_numbers(parts[0], order)[0]}").tolist()
        for field, (_, content) in zip(fields, parts[2:], strict=True):
            own = field.partition(b"\0")[0].decode("latin-1")
            yield from _variables(content, order, f"{name}.{own}")


def _sparse(shape: tuple[int, ...], parts: list[Element], order: str) -> Any:
    from scipy import sparse

    rows, offsets = (_numbers(part, order).astype(np.int32) for part in parts[:2])
    size = int(offsets[shape[1]])
    # MATLAB writes truth values as bytes, and tags them as doubles.
    is_logical = len(parts[2][1]) < size * np.dtype(_TYPES[parts[2][0]]).itemsize
    values = np.frombuffer(parts[2][1], np.uint8) if is_logical else _numbers(parts[2], order)
    return sparse.csc_array(
        (values[:size].astype(float), rows[:size], offsets[: shape[1] + 1]), shape
    )


def _lines(shape: tuple[int, ...], element: Element, order: str) -> np.ndarray:
    """The rows of a matrix of characters."""
    if element[0] == _UTF8:
        text = str(element[1], "utf-8", "replace")
    else:
        units = _numbers(element, order).astype("<u4")
        text = units.tobytes().decode("utf-32-le", "replace")
    n_lines = min(math.prod(shape[:-1]), len(text))
    return np.array([text[line::n_lines] for line in range(n_lines)], str)
