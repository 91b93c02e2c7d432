"""XML as arrays, against the standard library's tree."""

from xml.dom.expatbuilder import parseString
from xml.parsers import expat

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from occam_core import InputError, read_network
from occam_core.io.files import File
from occam_core.io.limits import LIMITS
from occam_core.io.trees import elements

XML = (
    '<?xml version="1.0"?><!DOCTYPE a [<!ATTLIST b z CDATA "given">]><!-- <b> -->\n'
    '<a x=\'1"\' y="é&amp;>">\n <b x="2"/><p:b x = \'\'> t&#65;<![CDATA[<&]]]>u </p:b >\r\n'
    '<?do it?><c><b z="3">v<!-- - -->w</b>tail</c><b x="a\tb"> </b><b x="4">plain</b></a> <!---->'
)
SCRAPS = [*"<>/&;\"'=!?-[] \n\r\0\x01\ufffeab:", "", "]]>", "<!--", "-->", "<b>", "</b>", ' x="5"']


def by_tree(data):
    nodes, found = parseString(data.lstrip(), namespaces=False).getElementsByTagName("*"), []
    for node in nodes:
        text = ""
        for child in node.childNodes:
            if child.nodeType == child.ELEMENT_NODE:
                text = ""
            elif child.nodeType in (child.TEXT_NODE, child.CDATA_SECTION_NODE):
                text += child.data
        parent = nodes.index(node.parentNode) if node.parentNode in nodes else -1
        found.append((node.tagName, parent, node.getAttribute("x"), text.strip() or None))
    return found


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.sampled_from(range(2, len(XML))), st.integers(0, 3), st.sampled_from(SCRAPS)),
        max_size=2,
    ),
    st.sampled_from([None] * 2 * len(XML) + [*range(1, len(XML))]),
    st.sampled_from([1, 7, 1000]),
)
@example([], None, 7)
def test_xml_is_read_as_its_tree_wherever_the_pieces_end(changes, length, piece):
    text = XML
    for place, n_lost, scrap in changes:
        text = text[:place] + scrap + text[place + n_lost :]
    file = File("x", text[:length].encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(elements, "_PIECE", piece)
        try:
            expected = by_tree(file.data)
        except expat.ExpatError:
            with pytest.raises(InputError, match=r"XML is damaged: .* line \d+, column"):
                elements.parse_xml(file, None, {})
            return
        xml = elements.parse_xml(file, None, {})
    tags = [list(xml.words)[code] for code in xml.tags]
    values = [value or "" for value in xml.each(np.arange(len(xml)), "x")]
    assert [*zip(tags, xml.parents, values, xml.read(xml.texts), strict=True)] == expected


@pytest.mark.parametrize("what", ["nodes", "ties", "cells"])
def test_a_limit_stops_the_parser_before_the_end(load, monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 100)
    items = "".join(f'<node id="{i}"/><edge source="0" target="{i}"/>' for i in range(5000))
    with pytest.raises(InputError, match=f"more than 100 {what}"):
        load(f"<graphml><graph>{items}</damaged>")


def test_defaults_in_a_doctype_apply_but_cannot_blow_a_file_up(load, monkeypatch):
    def with_default(value):
        doctype = f'<!DOCTYPE graphml [<!ATTLIST edge target CDATA "{value}">]>'
        return doctype + "<graphml><graph>" + '<edge source="a"/>' * 1000 + "</graph></graphml>"

    assert load(with_default("b")).graph.names == ("a", "b")
    with pytest.raises(InputError, match="too many default values"):
        load(with_default("b" * 2000))
    monkeypatch.setitem(LIMITS, "bytes", 100_000)
    with pytest.raises(InputError, match="more than 100,000 bytes"):
        load(with_default("b" * 500))


def test_a_missing_attribute_is_reported_with_its_line(load):
    with pytest.raises(InputError, match="line 3 has no 'target'"):
        load('<graphml>\n<graph><node id="a"/>\n<edge source="a"/></graph></graphml>')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_xml_is_read_in_the_encoding_that_it_declares(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>'
    text += '<graphml><graph><node id="é"/></graph></graphml>'
    assert read_network(("x.graphml", text.encode(encoding))).names == ("é",)


def test_deeply_nested_nodes_keep_their_own_data():
    inner = "<g>" * 5000 + '<data key="team">b</data>' + "</g>" * 5000
    text = (
        f'<node id="a"><graph><node id="b">{inner}</node></graph><data key="team">a</data></node>'
    )
    graph = read_network(("x", f"<graphml><graph>{text}</graph></graphml>".encode()))
    assert graph.attributes["team"].tolist() == ["a", "b"]
