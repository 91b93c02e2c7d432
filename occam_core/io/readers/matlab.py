"""MATLAB files up to version 7."""

import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.limits import check_size
from occam_core.io.options import ReadOptions
from occam_core.io.readers.arrays import variable_ties
from occam_core.io.ties import Ties

_PATIENCE = 60  # seconds
_COMPRESSED = 15


def read_matlab(file: File, options: ReadOptions) -> Ties:
    """A matrix, dense or sparse, at the top level or in a struct."""
    from scipy.io import loadmat

    if file.data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB 7.3 files are not read. In MATLAB, save it again with '-v7'.")
    _check_unpacked_size(file.data)
    command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_copy.py"))]
    copy = subprocess.run(command, input=file.data, capture_output=True, timeout=_PATIENCE)
    if copy.returncode:
        raise InputError(f"{file.name!r} is a damaged MATLAB file. Save or copy it again.")
    variables = loadmat(io.BytesIO(copy.stdout))
    return variable_ties({k: v for k, v in variables.items() if not k.startswith("__")}, options)


def _check_unpacked_size(data: bytes) -> None:
    """Unpack each compressed variable in pieces, counting and keeping nothing."""
    order = "<" if data[126:128] == b"IM" else ">"
    place, total = 128, 0
    while data.startswith(b"MATLAB") and place + 8 <= len(data):
        kind, length = struct.unpack_from(order + "II", data, place)
        place += 8 + length
        unpacker = zlib.decompressobj()
        for start in range(place - length, place, 2**14) if kind == _COMPRESSED else ():
            total += len(unpacker.decompress(data[start : min(start + 2**14, place)]))
            check_size(total, "bytes")
