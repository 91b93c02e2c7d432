"""A script that copies a MATLAB file's matrices and lists of names from its input to its output.

SciPy's reader can crash the interpreter on a damaged file. Run apart, it cannot take the dashboard
with it.
"""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, savemat


def _plain_variables(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if sparse.issparse(value):
        value.check_format(full_check=True)
        yield name, value.tocoo()
    elif not isinstance(value, np.ndarray):
        return
    elif value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _plain_variables(f"{name}.{field}", value[field].item())
    elif value.dtype.kind in "biufU":
        yield name, value
    elif value.dtype == object and all(np.asarray(cell).dtype.kind == "U" for cell in value.flat):
        yield name, np.array(["".join(cell.flat) for cell in value.flat], str)


if __name__ == "__main__":
    loaded = loadmat(io.BytesIO(sys.stdin.buffer.read()))
    copy = io.BytesIO()
    savemat(copy, dict(pair for item in loaded.items() for pair in _plain_variables(*item)))
    sys.stdout.buffer.write(copy.getbuffer())
