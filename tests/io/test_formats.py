"""Each format, as other libraries write it and as real files bend it."""

import gzip
import io
import json
import pickle
import zipfile

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from occam_core import InputError, read_network
from occam_core.io.formats import FORMATS
from occam_core.io.options import ChoiceNeededError

REFERENCE = nx.relabel_nodes(nx.gnm_random_graph(9, 14, seed=1), lambda node: f"né {node}")
REFERENCE.add_node("alone")
nx.set_node_attributes(REFERENCE, {node: "AB"[i % 2] for i, node in enumerate(REFERENCE)}, "team")
nx.set_edge_attributes(REFERENCE, {e: 1 + i / 2 for i, e in enumerate(REFERENCE.edges)}, "weight")
MATRIX = nx.to_numpy_array(REFERENCE)


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def zipped(members):
    def write(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def workbook(**sheets):
    def write(stream):
        with pd.ExcelWriter(stream) as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)

    return written(write)


EDGES = nx.to_pandas_edgelist(REFERENCE)
NODES = pd.DataFrame(REFERENCE.nodes(data="team"), columns=["id", "team"])
NAMED = {
    "graphml": written(lambda f: nx.write_graphml(REFERENCE, f)),
    "gml": written(lambda f: nx.write_gml(REFERENCE, f)),
    "gexf": written(lambda f: nx.write_gexf(REFERENCE, f)),
    "node-link": json.dumps(nx.node_link_data(REFERENCE)).encode(),
    "cytoscape": json.dumps(nx.cytoscape_data(REFERENCE)).encode(),
    "workbook": workbook(Nodes=NODES, Edges=EDGES),
    "two tables": zipped({"x/edges.csv": EDGES.to_csv(), "x/nodes.csv": NODES.to_csv(index=False)}),
}
MATRICES = {
    "npy": written(lambda f: np.save(f, MATRIX)),
    "npz": written(lambda f: np.savez(f, adjacency=MATRIX, positions=np.ones((10, 3)))),
    "sparse npz": written(lambda f: sparse.save_npz(f, sparse.csr_array(MATRIX))),
    "mtx": written(lambda f: scipy.io.mmwrite(f, sparse.coo_array(MATRIX), symmetry="symmetric")),
    "mtx array": written(lambda f: scipy.io.mmwrite(f, MATRIX)),
    "pajek": written(lambda f: nx.write_pajek(REFERENCE, f)),
    "savetxt": written(lambda f: np.savetxt(f, MATRIX)),
}
WRAPPINGS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "zip": lambda data: zipped({"../up/data": data, "README.txt": "a b", "__MACOSX/._data": "x"}),
}


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize("content", NAMED.values(), ids=NAMED)
def test_names_weights_and_attributes_survive_whatever_the_file_is_called(load, content, wrap):
    found = load(wrap(content), "upload").graph.to_networkx()
    assert dict(found.nodes(data="team")) == dict(REFERENCE.nodes(data="team"))
    assert nx.utils.edges_equal(found.edges(data="weight"), REFERENCE.edges(data="weight"))


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize("content", MATRICES.values(), ids=MATRICES)
def test_matrices_survive_whatever_the_file_is_called(load, content, wrap):
    graph = load(wrap(content), "upload").graph
    assert (nx.to_numpy_array(graph.to_networkx()) == MATRIX).all()


@pytest.mark.parametrize("form", ["graphml", "gml", "pajek", "ncol"])
def test_igraphs_files_read_to_igraphs_edges(tmp_path, ties, form):
    graph = igraph.Graph.Famous("Zachary")
    graph.vs["name"] = [f"v{node}" for node in range(34)]
    graph.es["weight"] = range(1, 79)
    graph.write(str(tmp_path / "network"), format=form)
    expected = {"-".join(sorted(graph.vs[edge.tuple]["name"])): edge["weight"] for edge in graph.es}
    assert ties(read_network(tmp_path / "network")) == expected


PATH = {"a-b": 1, "b-c": 1}
BY_HAND = {
    "two arc sections": '*Vertices 3\n1 "a" 0.1 0.2\n2 b\n3 c\n*Arcs\n1 2\n*Arcs :2 "r"\n3 2 c Red',
    "pajek lists": "*vertices 3\n1 a\n2 b\n3 c\n*arcs\n*edgeslist\n2 1 3\n",
    "pajek matrix": "*Vertices 3\n1 a\n2 b\n3 c\n*Matrix\n0 1 0\n1 0 1\n0 1 0\n",
    "dl labels": "dl n=3\nlabels:\na,b,c\ndata:\n0 1 0 1 0\n1 0 1 0",
    "dl embedded": "DL N = 3\nlabels embedded\ndata:\na b c\na 0 1 0\nb 1 0 1\nc 0 1 0",
    "dl lower half": "dl n=3 format=lowerhalf diagonal=absent\nlabels:\na b c\ndata:\n1\n0 1",
    "dl upper half": "dl n 3\nlabels:\na b c\nformat = upperhalf\ndata:\n0 1 0\n0 1\n0",
    "dl edges": "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b\nb c 1",
    "dl node lists": 'dl n=3, format=nodelist1\nlabels:\n"a" "b" "c"\ndata:\n2 1 3\n1',
    "dl two-mode": "dl nr=2, nc=1\nrow labels:\na c\ncolumn labels:\nb\ndata:\n1\n1",
    "dl two-mode edges": "dl nr=1 nc=2 format=edgelist2\nlabels embedded\ndata:\nb a\nb c",
    "gml repeats": 'graph[node[id 1 label "a" x 1 x 2 graphics[w 1]] node[id 2 label "b"]\n# note\n'
    'node[id 3 label "c"] edge[source 1 target 2] edge[source 1 target 2] edge[target 3 source 2]]',
    "graphml repeats": '<graphml><key id="k" attr.name="n"/><key id="k" attr.name="n"/><graph>'
    '<edge source="a" target="b"/><node id="a"><graph><node id="b"/></graph></node><node id="c"/>'
    '<edge source="b" target="c"/><edge source="b" target="c"/></graph></graphml>',
    "json places": '{"nodes": [{"name": "c"}, {"name": "b"}, {"name": "a"}], '
    '"links": [{"source": 2, "target": 1}, {"source": 0, "target": 1}]}',
    "json pairs": '[["a", "b"], ["b", "c"]]',
}


@pytest.mark.parametrize("text", BY_HAND.values(), ids=BY_HAND)
def test_dialects_read_alike(load, ties, text):
    network = load(text, "pasted")
    assert (ties(network), network.graph.n_nodes) == (PATH, 3)


def test_sif_lists_many_targets_and_lone_nodes(load, ties):
    network = load("b pp a c\nd\n", "x.sif")
    assert (ties(network), network.graph.n_nodes) == (PATH, 4)


def test_an_undirected_edge_among_arcs_counts_as_mutual(load, ties):
    pajek = "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n"
    graphml = (
        '<graphml><graph edgedefault="undirected"><edge source="1" target="2" directed="true"/>'
        '<edge source="2" target="3"/></graph></graphml>'
    )
    assert (
        ties(load(pajek, directions="both")) == ties(load(graphml, directions="both")) == {"2-3": 1}
    )


@pytest.mark.parametrize(
    ("content", "option", "choice"),
    [
        (workbook(one=EDGES[:3], two=EDGES), "sheet", "two"),
        (zipped({"a.csv": "a,b", "b.csv": EDGES.to_csv()}), "member", "b.csv"),
        (written(lambda f: np.savez(f, sc=MATRIX, fc=np.ones((3, 3)))), "variable", "sc"),
        (written(lambda f: scipy.io.savemat(f, {"A": MATRIX, "B": np.eye(3)})), "variable", "A"),
        (written(lambda f: np.save(f, np.stack([MATRIX * 0, MATRIX], axis=2))), "sheet", "2"),
        (written(lambda f: np.save(f, -MATRIX)), "negative", "absolute"),
    ],
    ids=["sheets", "members", "npz", "matlab", "stack", "negative"],
)
def test_an_ambiguous_file_names_the_option_and_its_choices(load, content, option, choice):
    with pytest.raises(ChoiceNeededError, match=f"{option}= \\(--{option}\\)") as caught:
        load(content)
    from_a_worker = pickle.loads(pickle.dumps(caught.value))
    assert (from_a_worker.option, choice in from_a_worker.choices) == (option, True)
    assert load(content, **{option: choice}).graph.n_edges == 14


def test_each_of_a_dl_files_relations_can_be_chosen(load, ties):
    text = "dl n=3 nm=2\nmatrix labels:\nwork play\ndata:\n0 1 0 0 0 0 0 0 0\n0 0 0 0 0 1 0 0 0"
    assert [ties(load(text, sheet=name)) for name in ("work", "play")] == [{"1-2": 1}, {"2-3": 1}]


def test_a_sparse_matrix_in_a_matlab_struct_takes_its_names(load):
    struct = {"A": sparse.csc_array(MATRIX), "names": np.array(list(REFERENCE), object), "n": 10}
    graph = load(written(lambda f: scipy.io.savemat(f, {"P": struct}, do_compression=True))).graph
    assert nx.utils.edges_equal(graph.to_networkx().edges(data=True), REFERENCE.edges(data=True))


def test_a_matlab_file_that_crashes_scipy_is_only_refused(load):
    content = bytearray(written(lambda f: scipy.io.savemat(f, {"A": MATRIX})))
    content[176:178] = b"\xff\x7f"  # The type of the matrix's values.
    with pytest.raises(InputError, match="damaged MATLAB"):
        load(bytes(content))


def test_nothing_is_unpickled(load, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    objects = np.array([Trap()], object)
    for content in (
        pickle.dumps(Trap()),
        written(lambda f: np.save(f, objects)),
        written(lambda f: np.savez(f, objects)),
    ):
        with pytest.raises(InputError, match="pickle"):
            load(content)
    assert not (tmp_path / "sprung").exists()


def test_xml_entities_are_never_expanded(load, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    for entity in ('"aaaa"', f'SYSTEM "{(tmp_path / "other.txt").as_uri()}"'):
        with pytest.raises(InputError, match="entities"):
            load(f'<!DOCTYPE g [<!ENTITY e {entity}>]><graphml><node id="&e;"/></graphml>')


@pytest.mark.parametrize("name", ["graphml", "gml", "gexf", "node-link", "npy", "mtx"])
def test_a_file_cut_short_is_refused(load, name):
    content = (NAMED | MATRICES)[name]
    with pytest.raises(InputError):
        load(content[: len(content) * 2 // 3])


SAMPLES = [
    *NAMED.values(),
    *MATRICES.values(),
    *(text.encode() for text in BY_HAND.values()),
    EDGES.to_csv().encode(),
    nx.to_pandas_adjacency(REFERENCE).to_csv().encode(),
    b"% bip unweighted\n1 1\n1 2\n2 1\n",
]
SCRAPS = [b"", b"\n", b" ", b",", b'"', b"[", b"]", b"-1", b"NA", b"9" * 12, b"#", b"*", b"\xff"]


@settings(max_examples=600)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SCRAPS)), max_size=4),
    st.sampled_from([None, None, None, *(name for name in FORMATS if name != "matlab")]),
)
def test_a_mangled_file_gives_a_graph_or_a_one_line_message(load, content, changes, form):
    for place, length, scrap in changes:
        start = int(place * len(content))
        content = content[:start] + scrap + content[start + length :]
    try:
        graph, message, cause = load(content, format=form).graph, "", None
    except InputError as error:
        graph, message, cause = None, str(error), error.__cause__
    assert "\n" not in message
    assert graph is None or len(set(graph.names)) == graph.n_nodes
    # Libraries may fail in any way, but our own parsers only by a message written for the purpose.
    trace = cause and cause.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if isinstance(cause, IndexError | TypeError | AttributeError | StopIteration):
        assert "occam_core" not in trace.tb_frame.f_code.co_filename
