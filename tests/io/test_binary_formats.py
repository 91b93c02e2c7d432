"""Workbooks against openpyxl's reading, and MATLAB and npz files against SciPy's."""

import datetime as dt
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from scipy import sparse

from occam_core import InputError
from occam_core.io.files import File
from occam_core.io.limits import LIMITS
from occam_core.io.readers.matlab import load_variables
from occam_core.io.trees.workbook import Workbook

VALUES = [None, 7, 7.0, -0.1, 1e22, True, "007", " a&b ", "#N/A", "é\nb", dt.time(3, 4)]
VALUES += [dt.datetime(2020, 3, 1, 12), dt.timedelta(hours=30)]
VALUES += [CellRichText("Ann ", TextBlock(InlineFont(b=True), "Lee"))]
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


def texts_of(content):
    sheet = Workbook(File("x", content)).sheet("Sheet")
    places = zip(sheet.rows.tolist(), sheet.columns.tolist(), strict=True)
    return dict(zip(places, sheet.texts.to_pylist(), strict=True))


@given(
    st.lists(st.lists(st.sampled_from(VALUES), max_size=30), max_size=4),
    st.sampled_from([None, dt.datetime(1904, 1, 1)]),
)
def test_cells_hold_what_openpyxl_reads(rows, epoch):
    content = workbook(rows, epoch)
    expected = {
        (cell.row - 1, cell.column - 1): str(int(x) if x == 1e22 else x).strip()
        for row in openpyxl.load_workbook(io.BytesIO(content)).active
        for cell in row
        if (x := cell.value) is not None
    }
    assert texts_of(content) == expected


def test_cells_and_rows_that_state_no_place_follow_the_last():
    content = workbook([[1, 2], [], [3, None, 4, 5], [6]])
    bare = with_sheet(content, lambda xml: re.sub(rb' r="([ABD]\d|[14])"', b"", xml))
    assert bare != content
    assert texts_of(bare) == {
        (0, 0): "1",
        (0, 1): "2",
        (2, 0): "3",
        (2, 2): "4",
        (2, 3): "5",
        (3, 0): "6",
    }


def test_entities_in_a_workbook_are_refused(load):
    content = with_sheet(workbook([["a", "b"]]), b'<!DOCTYPE w [<!ENTITY e "x">]>'.__add__)
    with pytest.raises(InputError, match="entities"):
        load(content)


def test_a_sheet_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setitem(LIMITS, "sheet cells", 5)
    with pytest.raises(InputError, match="more than 5 sheet cells"):
        load(workbook([["a", "b"], ["b", "c"], ["c", "d"]]))


def test_matlabs_own_files_hold_what_scipy_reads():
    folder = Path(scipy.io.__file__).parent / "matlab" / "tests" / "data"
    kinds = ("3dmatrix", "double", "matrix", "sparse", "sparsefloat", "stringarray", "unicode")
    paths = [path for kind in kinds for path in folder.glob(f"test{kind}_[67]*.mat")]
    if not paths:
        pytest.skip("SciPy was installed without its samples")
    for path in [*paths, folder / "logical_sparse.mat"]:
        [(name, found)] = load_variables(path.read_bytes()).items()
        expected = scipy.io.loadmat(path, spmatrix=False)[name]
        if sparse.issparse(expected):
            found, expected = found.toarray(), expected.toarray()
        assert np.array_equal(found, expected), path.name


STRUCT = {"A": sparse.csc_array(MATRIX), "names": np.array(["a", "b", "c"], object), "n": 3}
MATLAB = [
    written(lambda f: scipy.io.savemat(f, {"P": STRUCT})),
    written(lambda f: scipy.io.savemat(f, {"A": MATRIX}, do_compression=True)),
]


@settings(max_examples=400)
@given(st.sampled_from(MATLAB), st.integers(124, 900), st.binary(min_size=1, max_size=2))
def test_a_damaged_matlab_file_gives_a_graph_or_a_message(load, content, place, scrap):
    try:
        graph = load(content[:place] + scrap + content[place + len(scrap) :]).graph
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
