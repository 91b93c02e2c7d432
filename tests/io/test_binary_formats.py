"""Workbooks, MATLAB and npz files: their kinds of value, their damage and their limits."""

import datetime as dt
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io
from defusedxml import EntitiesForbidden
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from scipy import sparse

from occam_core import InputError, read_network
from occam_core.io.files import File
from occam_core.io.limits import LIMITS
from occam_core.io.readers.excel import node_sheet

TEXTS = [
    (7.0, "7"),
    (-0.1, "-0.1"),
    (1e22, "1" + 22 * "0"),
    (True, "True"),
    ("007", "007"),
    (" a&b ", "a&b"),
    ("#N/A", "#N/A"),
    ("é\nb", "é\nb"),
    (dt.time(3, 4), "03:04:00"),
    (dt.datetime(2020, 3, 1, 12), "2020-03-01 12:00:00"),
    (dt.timedelta(hours=30), "1 day, 6:00:00"),
    (CellRichText("Ann ", TextBlock(InlineFont(b=True), "Lee")), "Ann Lee"),
]
MATRIX = np.array([[0, 2, 0], [2, 0, 0.5], [0, 0.5, 0]])


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def workbook(rows, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    return written(book.save)


def with_sheet(content, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return stream.getvalue()


def rows_of(content):
    cells = node_sheet(File("x", content))
    return [*map(cells.row, range(len(cells)))]


@pytest.mark.parametrize("epoch", [None, dt.datetime(1904, 1, 1)])
def test_each_kind_of_cell_becomes_its_text(epoch):
    values, texts = map(list, zip(*TEXTS, strict=True))
    assert rows_of(workbook([values], epoch)) == [texts]


def test_cells_and_rows_that_state_no_place_follow_the_last():
    content = workbook([[1, 2], [], [3, None, 4, 5], [6]])
    bare = with_sheet(content, lambda xml: re.sub(rb' r="([ABD]\d|[14])"', b"", xml))
    assert bare != content
    assert rows_of(bare) == [["1", "2"], [], ["3", "", "4", "5"], ["6"]]


def test_entities_in_a_workbook_are_refused(load):
    content = with_sheet(workbook([["a", "b"]]), b'<!DOCTYPE w [<!ENTITY e "x">]>'.__add__)
    with pytest.raises(InputError, match="could not be read as Excel") as refusal:
        load(content)
    assert isinstance(refusal.value.__cause__.__cause__, EntitiesForbidden)


def test_a_sheet_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setitem(LIMITS, "sheet cells", 5)
    with pytest.raises(InputError, match="more than 5 sheet cells"):
        load(workbook([["a", "b"], ["b", "c"], ["c", "d"]]))


@pytest.mark.parametrize("name", ["testsparse_7.4_GLNX86.mat", "logical_sparse.mat"])
def test_matlabs_own_files_are_read_as_their_matrices_are(load, ties, name):
    path = Path(scipy.io.__file__).parent / "matlab" / "tests" / "data" / name
    if not path.exists():
        pytest.skip("SciPy was installed without its samples")
    [matrix] = filter(sparse.issparse, scipy.io.loadmat(path, spmatrix=False).values())
    expected = read_network(matrix)
    assert ties(load(path.read_bytes())) == ties(expected) != {}


STRUCT = {"A": sparse.csc_array(MATRIX), "names": np.array(["a", "b", "c"], object), "n": 3}
MATLAB = [
    written(lambda f: scipy.io.savemat(f, {"P": STRUCT})),
    written(lambda f: scipy.io.savemat(f, {"A": MATRIX}, do_compression=True)),
]


@pytest.mark.parametrize("content", MATLAB, ids=["struct", "compressed"])
@pytest.mark.parametrize("place", [126, 133, 160, 190])
def test_a_damaged_matlab_file_gives_a_graph_or_a_message(load, content, place):
    try:
        graph = load(content[:place] + b"\xff\x7f" + content[place + 2 :]).graph
    except InputError:
        return
    assert graph.indices.max(initial=0) < graph.n_nodes


def test_a_matlab_variable_that_unpacks_past_the_limit_is_refused(load, monkeypatch):
    content = written(lambda f: scipy.io.savemat(f, {"A": np.eye(100)}, do_compression=True))
    monkeypatch.setitem(LIMITS, "bytes", 10 * len(content))
    with pytest.raises(InputError, match="bytes, which is the limit"):
        load(content)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia"])
def test_every_sparse_form_is_read(load, ties, form):
    content = written(lambda f: sparse.save_npz(f, sparse.csr_array(MATRIX).asformat(form)))
    assert ties(load(content)) == {"0-1": 2, "1-2": 0.5}
