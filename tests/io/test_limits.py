"""Input past a limit is refused before its memory is taken."""

import gzip
import io
import struct
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from occam_core import InputError
from occam_core.io.limits import LIMITS

# Reads each file with 400 MB of address space to spare, less than any of them would need.
UNDER_A_CAP = """
import resource, sys
from occam_core import InputError, read_network

read_network(("first.csv", b"a,b"))
import scipy.io
with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        print(read_network(path))
    except InputError as error:
        print(error)
"""


def zip_that_claims(size):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.txt", b"1 2\n" * 1000)
    content = bytearray(stream.getvalue())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, size)
    return bytes(content)


def npy_that_claims(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        stream, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return stream.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_each_limit_holds_under_a_memory_cap(tmp_path):
    banner = b"%%MatrixMarket matrix coordinate pattern general\n"
    piece = gzip.compress(b"1 2\n" * 2_500_000)
    cases = [
        (piece * 101, "bytes"),
        (zip_that_claims(2_000_000_000), "bytes"),
        (piece * 13, "lines"),
        (gzip.compress(b"a," * 1_000_000), "columns"),
        (b"*Vertices 2000000000\n*Edges\n1 2\n", "nodes"),
        (b"dl n=2000000000 format=edgelist1\ndata:\n1 2\n", "nodes"),
        (banner + b"2000000000 2000000000 1\n1 2\n", "nodes"),
        (banner + b"9 9 2000000000\n1 2\n", "ties"),
        (npy_that_claims((100_000, 100_000)), "cells"),
    ]
    paths = [tmp_path / str(number) for number in range(len(cases) + 1)]
    for path, (content, _) in zip(paths, cases, strict=False):
        path.write_bytes(content)
    with paths[-1].open("wb") as holes:
        holes.truncate(LIMITS["bytes"] + 1)
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True
    )
    limits = [*(what for _, what in cases), "bytes"]
    assert [line.partition(", which")[0] for line in run.stdout.splitlines()] == [
        f"The network has more than {LIMITS[what]:,} {what}" for what in limits
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"dl n=1000000\ndata:\n0 1\n",
        b"*Vertices 100000\n*Matrix\n0 1\n",
        npy_that_claims((10_000, 10_000)),
        zip_that_claims(10),
    ],
    ids=["dl", "pajek", "npy", "zip"],
)
def test_a_false_size_within_the_limits_is_refused(load, content):
    with pytest.raises(InputError, match=r"stated size|CRC"):
        load(content)


def test_a_stray_cell_far_from_the_table_costs_little(load):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["source", "target"], ["a", "b"], ["b", "c"]]:
        book.active.append(row)
    book.active["XFD100000"] = " "
    book.save(stream)
    assert load(stream.getvalue()).graph.n_edges == 2
