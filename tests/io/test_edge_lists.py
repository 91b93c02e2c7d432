"""Edge lists as people write them."""

import csv
import io

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import InputError
from occam_core.io.options import ChoiceNeededError
from occam_core.io.tables.cells import split_text

PLAIN = {"Ann-Bob": 1, "Bob-Cai": 1, "Ann-Cai": 1, "Cai-Dee": 1}
WEIGHTED = {"Ann-Bob": 2, "Bob-Cai": 0.5, "Ann-Cai": 3, "Cai-Dee": 1}
NUMBERED = {"1-2": 2, "2-3": 0.5, "1-3": 3, "3-4": 1}
ROWS = [("Ann", "Bob", "2"), ("Bob", "Cai", "0.5"), ("Cai", "Ann", "3"), ("Cai", "Dee", "1")]


def rows(pattern):
    return "".join(pattern.format(*row, i=i + 1) + "\n" for i, row in enumerate(ROWS))


def numbered(text):
    for number, name in enumerate(["Ann", "Bob", "Cai", "Dee"], 1):
        text = text.replace(name, str(number))
    return text


WITH_WEIGHTS = {
    "no header": rows("{},{},{}"),
    "tabs": "from\tto\tweight\n" + rows("{}\t{}\t{}"),
    "runs of spaces": rows("  {}   {} \t{} "),
    "bars": rows("{}|{}|{}"),
    "padding": "Source , Target , Weight\n" + rows(" {} ,\u00a0{},  {}"),
    "all quoted": '"source","target","weight"\n' + rows('"{}", "{}", "{}"'),
    "decimal commas": "von;nach;Gewicht\n" + rows("{};{};{}").replace(".", ","),
    "spaces and decimal commas": rows("{} {} {}").replace(".", ","),
    "quoted decimal commas": rows('{},{},"{}"').replace(".", ","),
    "bare carriage returns": rows("{},{},{}").replace("\n", "\r"),
    "byte order mark": "\ufeffsource,target,weight\r\n" + rows("{},{},{}\r"),
    "weight first": "WEIGHT,TARGET,SOURCE\n" + rows("{2},{1},{0}"),
    "weight first, no header": rows("{2},{0},{1}"),
    "weight between": "p1,score,p2\n" + rows("{0},{2},{1}"),
    "edge ids first": "id,gene_a,gene_b,n\n" + rows("{i},{},{},{}"),
    "times": "a1,a2,year,strength\n" + rows("{},{},199{i},{}"),
    "R's row numbers": '"","V1","V2","w"\n' + rows('"{i}","{}","{}",{}'),
    "R's short header": '"from" "to" "w"\n' + rows('"{i}" "{}" "{}" {}'),
    "title": "Friends in class 5, spring\n\nsource,target,weight\n" + rows("{},{},{}"),
    "padded title": "Friends,,\n,,\nwho,whom,hours\n" + rows("{},{},{}"),
    "notes above": "Study 4\nExported:,1 May\n\nwho,whom,hours\n" + rows("{},{},{}"),
    "Excel's separator line": "sep=;\nwho;whom;hours\n" + rows("{};{};{}"),
    "empty rows and columns": ",source,target,weight,,\n" + rows(",{},{},{},,\n,,,,,\n"),
    "comments": "# Made today, by me\n" + rows("{} {} {} # seen\n# a b c"),
    "commented header": "# source, target, weight\n" + rows("{},{},{}"),
    "repeated header": "source,target,weight\n" + rows("{},{},{}\nsource,target,weight"),
    "two rows of header": "People,,Values\nwho,whom,hours\n" + rows("{},{},{}"),
    "Markdown": "```\n| from | to | w |\n|---|---|--:|\n" + rows("| {} | {} | {} |") + "```\n",
    "dates first": "day,visits,guest,host\n" + rows("2024-05-0{i},{2},{0},{1}"),
    "totals": "source,target,weight\n" + rows("{},{},{}") + "Total,,6.5\n",
    "networkx's dicts": rows("{} {} {{'colour': 'dark red', 'weight': {}}}"),
}


@pytest.mark.parametrize("text", WITH_WEIGHTS.values(), ids=WITH_WEIGHTS)
def test_weighted_lists_read_alike(load, ties, text):
    assert ties(load(text)) == WEIGHTED
    assert load(text).graph.n_nodes == 4


@pytest.mark.parametrize("text", WITH_WEIGHTS.values(), ids=WITH_WEIGHTS)
def test_weighted_lists_read_alike_with_numbers_for_names(load, ties, text):
    assert ties(load(numbered(text))) == NUMBERED
    assert load(numbered(text)).graph.n_nodes == 4


@pytest.mark.parametrize(
    "text",
    [
        rows("{0},{1}"),
        "Person 1,Person 2\n" + rows("{0},{1}"),
        "employee,manager\n" + rows("{0},{1}"),
        "u,v\n" + rows("{0},{1}"),
        "Protein A\tProtein B\n" + rows("{0}\t{1}"),
        "My small network\n" + rows("{0},{1}"),
        ",0,1\n" + rows("{i},{0},{1}"),
        rows("{0},likes,{1}"),
        rows("{0} {1} {{}}"),
        rows("{0} {1} 124765843{i}"),
        "name,friend 1,friend 2\nAnn,Bob,Cai\nBob,Cai,NA\nCai,Dee,Ann\nDee,,\n",
        "Ann Bob Cai\nBob Cai\nCai Dee Ann\nDee\n",
    ],
)
def test_unweighted_lists_read_alike(load, ties, text):
    assert ties(load(text)) == PLAIN
    assert load(text).graph.n_nodes == 4


def test_names_stay_text(load):
    names = ["007", "7", "7.0", "1e3", "NA", "null", "#tag", "C#", "%", "José Ñu", "TRUE", 'a"b']
    for header in ("source,target\n", ""):
        text = header + "".join(f"{a},{b}\n" for a, b in nx.utils.pairwise(names, cyclic=True))
        graph = load(text).graph
        assert (list(graph.names), graph.n_edges) == (names, len(names))


def test_lone_names_are_isolated_nodes_even_in_the_first_row(load):
    assert load("a\nb,c\nd\nc,e\n").graph.names == tuple("abcde")


def test_one_name_written_two_ways_is_one_node(load):
    assert load("a,Zoe\u0308\u00a0Li\nZoë Li,b\n").graph.names == ("a", "Zoë Li", "b")
    assert load("1,2.0\n2,3.0\n3,\n").graph.names == ("1", "2", "3")
    assert "'Ann', 'ann'" in " ".join(load("Ann,Bob\nBob,ann\n").summary)


def test_a_lone_pair_in_the_first_row_is_not_taken_for_a_header(load):
    for first in ("Xia,Yan", "n8,n9"):
        assert load(f"{first}\nn1,n2\nn2,Bob\nBob,Ann\n").graph.n_edges == 4


@given(st.lists(st.lists(st.text('ab ,;"\n#é\t', max_size=5), min_size=2, max_size=4), min_size=1))
def test_cells_match_what_the_csv_module_wrote(table):
    for name, mark in [("comma", ","), ("semicolon", ";"), ("tab", "\t")]:
        text = io.StringIO()
        csv.writer(text, delimiter=mark, lineterminator="\n").writerows(table)
        cells = split_text(text.getvalue().encode(), name)
        assert [cells.row(i) for i in range(len(cells))] == [[c.strip() for c in r] for r in table]


def test_zero_and_missing_weights_are_not_edges_but_their_nodes_stay(load, ties):
    network = load("source,target,weight\na,b,1\nb,c,2\nc,d,0\nd,e,NaN\ne,f,\ng,,\n")
    assert ties(network) == {"a-b": 1, "b-c": 2}
    assert network.graph.names == tuple("abcdefg")
    assert network.graph.unobserved.tolist() == [[3, 4], [4, 5]]


def test_thousands_separators_are_read_and_a_doubtful_comma_is_asked_about(load, ties):
    assert ties(load("a;b;1.234,5\nb;c;2\n")) == {"a-b": 1234.5, "b-c": 2}
    assert ties(load("a\tb\t1,234.5\nb\tc\t2\n")) == {"a-b": 1234.5, "b-c": 2}
    with pytest.raises(ChoiceNeededError, match="decimal="):
        load("a\tb\t1,234\nb\tc\t2\n")
    assert ties(load("a\tb\t1,234\nb\tc\t2\n", decimal="comma"))["a-b"] == 1.234


def test_each_guess_can_be_corrected(load, ties):
    text = "1,2,3,4\n5,6,7,8\n6,9,5,1\n"
    assert ties(load(text, source=3, target="1", weight="4")) == {"1-3": 4, "5-7": 8, "5-6": 1}
    assert ties(load(text, header=True, weight="none")) == {"5-6": 1, "6-9": 1}
    assert load(text, layout="matrix").graph.side_sizes == (3, 4)
    assert load("a b,c\nd e,f\n", delimiter="space").graph.names == ("a", "b,c", "d", "e,f")


def test_two_kinds_of_node_make_a_two_mode_network(load):
    visits = "plant,insect\n" + "".join(f"p{i % 3},i{i % 4}\n" for i in range(9))
    assert load(visits).graph.side_sizes == (3, 4)
    assert load(visits, two_mode=False).graph.sides is None
    assert load("hub,a\nhub,b\nhub,c\n").graph.sides is None
    same_ids = load("1 1\n1 2\n2 2\n", two_mode=True).graph
    assert (same_ids.side_sizes, same_ids.n_edges, same_ids.n_self_loops) == ((2, 2), 3, 0)


def test_another_encoding_is_asked_for_by_name(load):
    content = "José,Zoë\nZoë,Ann\n".encode("cp1252")
    with pytest.raises(ChoiceNeededError, match="encoding="):
        load(content)
    assert load(content, encoding="windows-1252").graph.names == ("José", "Zoë", "Ann")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("just\nwords\n", "two names"),
        ("source,target\n", "no nodes"),
        ("a,b,1\nb,c,2\nc,d,many\nd,a,1\n", "Line 3 holds 'many'"),
        ("Rome Oslo\nOslo Bern\nNew York Rome\nBern Rome\n", "Line 3 has 3 cells"),
        ("source,target\nAnn,Bob\nLee, Jo,Ann\nBob,Cai\n", "Line 3 has 3 cells"),
        ("who,whom,hours\na,b,few\nb,c,2\nc,d,1\nd,a,1\n", "Line 2 holds 'few'"),
        ("a,b,1\nb,c,inf\n", "infinite"),
        ("This is a letter.\nIt has no network in it at all.\nYours, me\n", "Line"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_an_unfamiliar_first_row_whose_names_never_recur_is_asked_about(load):
    text = "Mentor,Apprentice\n" + rows("{0},{1}") + "Dee,Eve\n"
    with pytest.raises(ChoiceNeededError, match=r"'Mentor'.*header=True.*--no-header"):
        load(text)
    assert [load(text, header=header).graph.n_nodes for header in (True, False)] == [5, 7]


@pytest.mark.parametrize(
    "text",
    [
        "3,0,5\n0,2,0\n1,1,4\n7,0,0\n2,3,1\n",
        "bee,fly,moth,wasp\n3,0,5,1\n0,2,0,0\n1,1,4,9\n7,0,0,2\n2,3,1,0\n",
        "12,40,7\n33,5,21\n8,19,60\n27,14,3\n51,9,16\n",
        "5,2,0\n1,4,3\n2,0,6\n",
    ],
)
def test_a_narrow_table_of_counts_is_not_silently_a_list_of_ties(load, text):
    with pytest.raises(ChoiceNeededError, match="layout="):
        load(text)


def test_a_matrix_written_out_pair_by_pair_is_a_list_of_ties(load, ties):
    text = "".join(f"{i},{j},{2 * (i + j == 5)}\n" for i in range(1, 5) for j in range(1, 5))
    assert set(ties(load(text))) == {"1-4", "2-3"}
