"""The passes over raw text, interpreted and compiled, against the standard library's parsers."""

import csv
import io
import math
import subprocess
import sys
from xml.parsers import expat

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from occam_core import InputError, read_network
from occam_core.io.files import File
from occam_core.io.tables import digits, split
from occam_core.io.tables.arrow import as_arrow
from occam_core.io.tables.cells import split_text
from occam_core.io.trees import brackets, tags
from occam_core.io.trees.elements import parse_xml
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
@given(st.text("0123456789.-e", max_size=19) | st.decimals(-1e9, 1e9, places=6).map(str))
def test_numbers_equal_pythons_to_the_last_bit(either_way, text):
    values, expected = as_arrow(["1", text])[1:], as_float(text)
    assert digits.is_plain_number(values).tolist() == [expected is not None]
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


XML = (
    '<?xml version="1.0"?><!DOCTYPE a [<!ATTLIST b z CDATA "given">]><!-- <b> -->\n'
    '<a x=\'1"\' y="é&amp;>">\n <b x="2"/><p:b x = \'\'> t&#65;<![CDATA[<&]]]>u </p:b >\r\n'
    '<?do it?><c><b z="3">v<!-- - -->w</b>tail</c><b x="a\tb"> </b><b x="4">plain</b></a> <!---->'
)
SCRAPS = [*"<>/&;\"'=!?-[] \n\r\0\x01\ufffeab:", "", "]]>", "<!--", "-->", "<b>", "</b>", ' x="5"']


def by_expat(data):
    found, open_, text = [], [], []

    def start(tag, attributes):
        text.clear()
        found.append([tag.rpartition(":")[2], open_[-1] if open_ else -1, attributes, ""])
        open_.append(len(found) - 1)

    def end(_):
        found[open_.pop()][3] = "".join(text).strip()
        text.clear()

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text.append
    parser.Parse(data.lstrip(), True)
    return found


@settings(max_examples=1000)
@given(
    st.lists(
        st.tuples(st.sampled_from(range(2, len(XML))), st.integers(0, 3), st.sampled_from(SCRAPS)),
        max_size=2,
    ),
    st.sampled_from([None] * 2 * len(XML) + [*range(1, len(XML))]),
)
@example([], None)
def test_xml_is_accepted_and_read_exactly_as_by_expat(either_way, changes, length):
    text = XML
    for place, n_lost, scrap in changes:
        text = text[:place] + scrap + text[place + n_lost :]
    file = File("x", text[:length].encode())
    try:
        expected = by_expat(file.data)
    except expat.ExpatError as error:
        with pytest.raises(InputError, match=f"line {error.lineno}, column {error.offset}"):
            parse_xml(file)
        return
    xml = parse_xml(file)
    found = []
    for element, kind in enumerate(xml.kinds):
        own, shape = np.array([element]), xml.shapes[kind]
        attributes = {name: xml.each(own, name)[0] for name in shape.slots | shape.defaults}
        found.append([shape.tag, xml.parents[element], attributes, *xml.read(xml.text(own))])
    assert found == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_xml_is_read_in_the_encoding_that_it_declares(either_way, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>'
    text += '<graphml><graph><node id="é"/></graph></graphml>'
    assert read_network(("x.graphml", text.encode(encoding))).names == ("é",)


def test_deeply_nested_nodes_keep_their_own_data(either_way):
    inner = "<g>" * 5000 + '<data key="team">b</data>' + "</g>" * 5000
    text = (
        f'<node id="a"><graph><node id="b">{inner}</node></graph><data key="team">a</data></node>'
    )
    graph = read_network(("x", f"<graphml><graph>{text}</graph></graphml>".encode()))
    assert graph.attributes["team"].tolist() == ["a", "b"]


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf])
@settings(max_examples=20)
@given(st.lists(st.text("a<&\"'#[]é", min_size=1, max_size=4), min_size=2, max_size=8, unique=True))
def test_awkward_names_come_back_as_networkx_wrote_them(either_way, write, names):
    reference, stream = nx.path_graph([f"v{name}" for name in names]), io.BytesIO()
    write(reference, stream)
    graph = read_network(("x", stream.getvalue()))
    assert nx.utils.edges_equal(graph.to_networkx().edges, reference.edges)


def test_the_warm_up_compiles_each_pass_for_one_signature():
    compile_readers()
    modules = (split, digits, brackets, tags)
    scanners = [x for module in modules for x in vars(module).values() if isinstance(x, Scanner)]
    assert [len(scanner._compiled.signatures) for scanner in scanners] == [1] * 6


def test_a_small_file_is_read_without_the_slow_imports():
    script = (
        "import sys, occam_core; occam_core.read_network(('x', b'a,b,1\\nb,c,2'));"
        "print(*{'numba', 'scipy', 'pandas', 'networkx'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()
