"""The passes over raw text, interpreted and compiled, against the standard library's parsers."""

import csv
import io
import math
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occam_core import InputError, import_network, read_network
from occam_core.io.tables import digits, split
from occam_core.io.tables.arrow import as_arrow
from occam_core.io.tables.cells import split_text
from occam_core.io.tables.numbers import NUMBER, kinds_of
from occam_core.io.trees import brackets
from occam_core.io.warm_up import compile_readers
from occam_core.scanner import Scanner


@pytest.fixture(scope="module", params=["interpreted", "compiled"])
def either_way(request):
    """The interpreter checks every index, so it also shows that compiled code stays in bounds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Scanner, "_is_worth_compiling", lambda *_: request.param == "compiled")
        yield


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.text('ab é,;"\n', max_size=5), min_size=2, max_size=4), min_size=1),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_are_those_that_the_csv_module_wrote(either_way, rows, quoting):
    stream = io.StringIO()
    csv.writer(stream, delimiter=";", quoting=quoting).writerows(rows)
    cells = split_text(stream.getvalue().encode(), "semicolon")
    assert [*map(cells.row, range(len(cells)))] == [[x.strip() for x in row] for row in rows]


@given(st.text("a1 \t\n\r", max_size=30))
def test_runs_of_spaces_cut_as_split_does(either_way, text):
    cells = split_text(text.encode() + b"\n", "space")
    assert [*map(cells.row, range(len(cells)))] == [*map(str.split, (text + "\n").splitlines())]


def as_float(text):
    try:
        return float(text)
    except ValueError:
        return None


@settings(max_examples=500)
@given(st.text("0123456789-e.", max_size=19) | st.decimals(-1e9, 1e9, places=6).map(str))
def test_numbers_equal_pythons_to_the_last_bit(text):
    values, expected = as_arrow(["1", text])[1:], as_float(text)
    assert (kinds_of(values) == NUMBER).tolist() == [expected is not None]
    if expected is not None and math.isfinite(expected):
        assert digits.as_floats(values)[0].hex() == expected.hex()


@given(
    st.lists(
        st.integers(0, 9).map(str)
        | st.sampled_from(["07", "", "0x1", "+1", "1.0", "4000000000", "²"])
    )
)
def test_ids_are_numbered_in_order_of_first_appearance(either_way, ids):
    ids *= 3
    codes, names = digits.encode(as_arrow(ids))
    assert (names, [names[code] for code in codes]) == (list(dict.fromkeys(ids)), ids)


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf])
@settings(max_examples=20)
@given(st.lists(st.text("a<&\"'#[]é", min_size=1, max_size=4), min_size=2, max_size=8, unique=True))
def test_awkward_names_come_back_as_networkx_wrote_them(either_way, write, names):
    reference, stream = nx.path_graph([f"v{name}" for name in names]), io.BytesIO()
    write(reference, stream)
    graph = read_network(("x", stream.getvalue()))
    assert nx.utils.edges_equal(graph.to_networkx().edges, reference.edges)


SAMPLES = [
    b'from;to;weight\r\n"a ""x""";b;1,5\r\n b ;"c;d";2\r\n',
    b'# ids\n1 2 0.5\n2\t3  1\n"10" 3 2\n3 1\n',
    b'graph [ # c\n node [ id 1 label "a&amp;" g [ x 1 ] ] edge [ source 1 target 2 ] ]',
    b'*Vertices 3\n1 "a b"\n*Arcs\n1 2 3\n2 3\n',
]
SCRAPS = [b"", b'""', b"\r\n", "é".encode(), b"9" * 9, *(bytes([x]) for x in b'"[]#&;, \t\r\n0')]


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), st.sampled_from(SCRAPS)), max_size=4),
    st.none() | st.integers(1, 80),
)
def test_compiled_and_interpreted_passes_agree_on_damaged_files(content, changes, length):
    for place, n_lost, scrap in changes:
        content = content[:place] + scrap + content[place + n_lost :]

    def outcome(is_compiled):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Scanner, "_is_worth_compiling", lambda *_: is_compiled)
            try:
                network = import_network(("x", content[:length]))
            except InputError as error:
                return str(error)
        return network.graph.digest, network.graph.names, network.summary

    # The interpreter goes first: where it finds an index out of bounds, the two differ.
    assert outcome(False) == outcome(True)


def test_the_warm_up_compiles_each_pass_for_one_signature():
    compile_readers()
    modules = (split, digits, brackets)
    scanners = [x for module in modules for x in vars(module).values() if isinstance(x, Scanner)]
    assert [len(scanner._compiled.signatures) for scanner in scanners] == [1] * 4


def test_a_small_file_is_read_without_the_slow_imports():
    script = (
        "import sys, occam_core; occam_core.read_network(('x', b'a,b,1\\nb,c,2'));"
        "print(*{'numba', 'scipy', 'pandas', 'networkx'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()
