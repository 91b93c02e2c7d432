"""Node tables, and which attributes are offered as groups."""

import numpy as np
import pytest

from occam_core import Graph, InputError, suggest_groups
from occam_core.io.collection import gather
from occam_core.io.files import File
from occam_core.io.records import attribute_column
from occam_core.io.subjects import read_subjects

EDGES = "source,target\n2,1\n2,3\n"
MATRIX = "0 1 0\n1 0 1\n0 1 0\n"


def column(network, name):
    return dict(zip(network.graph.names, network.graph.attributes[name].tolist(), strict=True))


@pytest.mark.parametrize(
    "table",
    [
        "id,team\n1,red\n2,blue\n3,red\n",
        "team;ID\nred;3\nred;1\nblue;2\n",
        "Players\n\nnumber\tteam\n 3 \t red\n\n1\tred\n2\tblue\n",
        ",id,team\n1,3,red\n2,1,red\n3,2,blue\n",
        "id,team\n1.0,red\n2.0,blue\n3.0,red\n",
        "id,team\n1,red\n2,blue\n3,red\n3,red\n",
        '"team" "age"\n"1" "red" 8\n"2" "blue" 9\n"3" "red" 9\n',
    ],
)
def test_rows_are_matched_by_id_in_any_order(load, table):
    assert column(load(EDGES, nodes=table), "team") == {"1": "red", "2": "blue", "3": "red"}


def test_the_table_adds_isolated_nodes_and_the_summary_names_those_it_lacks(load):
    network = load(EDGES, nodes="id,team\n1,red\n2,blue\n9,red\n")
    assert column(network, "team") == {"1": "red", "2": "blue", "3": None, "9": "red"}
    assert "no row for 1 node: '3'" in " ".join(network.summary)
    assert "Added 1 node without ties: '9'" in " ".join(network.summary)


@pytest.mark.parametrize(
    "table",
    [
        "region,side\nCA1,L\nCA2,L\nCA3,R\n",
        "id,region,side\n3,CA3,R\n1,CA1,L\n2,CA2,L\n",
        "id,region,side\n2,CA3,R\n0,CA1,L\n1,CA2,L\n",
    ],
)
def test_a_matrix_without_names_takes_the_table_in_order_whether_it_counts_from_0_or_1(load, table):
    assert column(load(MATRIX, nodes=table), "side") == {"CA1": "L", "CA2": "L", "CA3": "R"}


def test_a_list_of_names_names_a_matrix(load):
    assert load(MATRIX, nodes="Left insula\nPons\nRight insula\n").graph.names[0] == "Left insula"


def test_a_table_may_use_a_files_ids_or_its_labels(load):
    pajek = "*Vertices 2\n1 Ann\n2 Bob\n*Edges\n1 2\n"
    for table in ("id,g\n2,y\n1,x\n", "name,g\nBob,y\nAnn,x\n", "*Partition g\n*Vertices 2\nx\ny"):
        assert column(load(pajek, nodes=table), "g") == {"Ann": "x", "Bob": "y"}


@pytest.mark.parametrize(
    ("network", "table", "cause"),
    [
        (EDGES, "id,team\nAnn,red\nBob,blue\nCai,red\n", "No column"),
        (EDGES, "id,team\n1,red\n2,red\n1,blue\n", "two different rows for '1'"),
        (EDGES, EDGES, "lists ties"),
        (EDGES, "\n", "empty"),
        (MATRIX, "region,side\nCA1,L\nCA2,L\nCA3,R\nCA4,R\n", "4 rows for 3 nodes"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(load, network, table, cause):
    with pytest.raises(InputError, match=cause):
        load(network, nodes=table)


def test_attributes_are_numbers_only_where_nothing_is_lost():
    assert attribute_column(["1", "2.0", "NA", ""]).tolist() == [1, 2, None, None]
    assert attribute_column(["01", "1"]).tolist() == ["01", "1"]
    assert attribute_column(["EU", "NA", ""]).tolist() == ["EU", "NA", None]
    assert attribute_column(["some", "none", "NA"]).tolist() == ["some", "none", None]
    np.testing.assert_equal(attribute_column(["0.5", "NA"]), [0.5, np.nan])


def test_groups_are_offered_and_ids_positions_and_measurements_are_not():
    node = np.arange(30)
    attributes = {
        "team": np.array(["a", "b", None], object)[node % 3],
        "region": node % 7,
        "id": node,
        "x": node % 5,
        "degree": node % 4,
        "height": node % 2 + 0.5,
        "species": ["human"] * 30,
    }
    assert suggest_groups(Graph.from_edges(30, [], attributes=attributes)) == ["team", "region"]


def test_headings_above_a_node_tables_header_add_no_node(load):
    graph = load("a,b\nb,c\n", nodes="Who,,Measures\npupil,team,age\na,x,7\nb,x,8\nc,y,9\n").graph
    assert (graph.names, graph.attributes["age"].tolist()) == (("a", "b", "c"), [7, 8, 9])


def test_decimal_commas_in_a_node_table_are_numbers(load):
    table = "id;age;teams\n1,5;31,5;a,b\n2,5;1.200,25;b\nc;NA;a\n"
    graph = load("1,5;2,5\n2,5;c\n", nodes=table, header=False, layout="edges").graph
    assert graph.attributes["age"].tolist()[:2] == [31.5, 1200.25]
    assert graph.attributes["teams"].tolist() == ["a,b", "b", "a"]


def test_a_quoted_list_between_commas_stays_text(load):
    graph = load("a,b\n", nodes='id,teams\na,"1,2"\nb,3\n').graph
    assert graph.attributes["teams"].tolist() == ["1,2", "3"]


def test_decimal_commas_in_a_table_of_subjects_are_numbers():
    files = [("s1.csv", b"a,b"), ("s2.csv", b"a,c")]
    networks = [member.network for member in gather(files).members]
    rows = read_subjects(File("subjects.csv", b"subject;age\ns1;31,5\ns2;40\n"), networks)
    assert rows == [{"age": 31.5}, {"age": 40}]
