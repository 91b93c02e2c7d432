"""Matrices as people write them."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import InputError

WEIGHTS = {"a-b": 2, "a-c": 1, "b-c": 3, "c-d": 4}
NAMED = {
    "whole": ",a,b,c,d\na,0,2,1,0\nb,2,0,3,0\nc,1,3,0,4\nd,0,0,4,0\n",
    "named corner": "from/to,a,b,c,d\na,0,2,1,0\nb,2,0,3,0\nc,1,3,0,4\nd,0,0,4,0\n",
    "no corner": "a b c d\na 0 2 1 0\nb 2 0 3 0\nc 1 3 0 4\nd 0 0 4 0\n",
    "header only": "a,b,c,d\n0,2,1,0\n2,0,3,0\n1,3,0,4\n0,0,4,0\n",
    "row names only": "a,0,2,1,0\nb,2,0,3,0\nc,1,3,0,4\nd,0,0,4,0\n",
    "columns in another order": ",d,b,a,c\na,0,2,0,1\nb,0,0,2,3\nc,4,3,1,0\nd,0,0,0,4\n",
    "another case": ",A,B,C,D\na,0,2,1,0\nb,2,0,3,0\nc,1,3,0,4\nd,0,0,4,0\n",
    "sparse": ",a,b,c,d\na,,2,1,\nb,2,,3,\nc,1,3,,4\nd,,,4,\n",
    "upper": ",a,b,c,d\na,,2,1,0\nb,,,3,0\nc,,,,4\nd,,,,\n",
    "lower, ragged": "a b c d\na 0\nb 2 0\nc 1 3 0\nd 0 0 4 0\n",
    "upper, padded with NA": ",a,b,c,d\na,NA,2,1,0\nb,NA,NA,3,0\nc,NA,NA,NA,4\nd,NA,NA,NA,NA\n",
    "dashes": ",a,b,c,d\na,-,2,1,0\nb,2,-,3,0\nc,1,3,-,4\nd,0,0,4,-\n",
    "title, gaps and totals": "Table 2;;;;;\n;;;;;\n;a;b;c;d;Total\na;0;2,0;1;0;3\n\nb;2;0;3;0;5\n"
    "c;1;3;0;4;8\nd;0;0;4;0;4\nTotal;3;5;8;4;20\n\nCounted in May\n",
    "groups beside": ",,G,,H,\n,,a,b,c,d\nG,a,0,2,1,0\n,b,2,0,3,0\nH,c,1,3,0,4\n,d,0,0,4,0\n",
}
UNNAMED = {
    "whole": "0 2 1 0\n2 0 3 0\n1 3 0 4\n0 0 4 0\n",
    "title": "Counts of visits\n0,2,1,0\n2,0,3,0\n1,3,0,4\n0,0,4,0\n",
    "sparse": ",2,1,\n2,,3,\n1,3,,4\n,,4,\n",
    "upper": ",2,1,\n,,3,\n,,,4\n,,,\n",
    "lower, with the diagonal": "0\n2 0\n1 3 0\n0 0 4 0\n",
    "lower, without it": "2\n1 3\n0 0 4\n",
    "upper, with the diagonal": "0 2 1 0\n0 3 0\n0 4\n0\n",
    "upper, without it": "2 1 0\n3 0\n4\n",
    "pandas": ",0,1,2,3\n0,0,2,1,0\n1,2,0,3,0\n2,1,3,0,4\n3,0,0,4,0\n",
    "pandas, no index": "0,1,2,3\n0,2,1,0\n2,0,3,0\n1,3,0,4\n0,0,4,0\n",
    "R": '"","X0","X1","X2","X3"\n"0",0,2,1,0\n"1",2,0,3,0\n"2",1,3,0,4\n"3",0,0,4,0\n',
}


@pytest.mark.parametrize("text", NAMED.values(), ids=NAMED)
def test_named_matrices_read_alike(load, ties, text):
    graph = load(text).graph
    assert (ties(graph), graph.n_nodes, graph.n_pairs) == (WEIGHTS, 4, 6)
    assert not any("Directions" in sentence for sentence in graph.discarded)


@pytest.mark.parametrize("text", UNNAMED.values(), ids=UNNAMED)
def test_unnamed_matrices_read_alike(load, ties, text):
    graph = load(text).graph
    assert (ties(graph), graph.n_nodes) == ({"0-1": 2, "0-2": 1, "1-2": 3, "2-3": 4}, 4)


@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(5, 5), (12, 12), (40, 40), (6, 9), (30, 5), (7, 8), (8, 7)]),
    values=st.sampled_from([[1], [1, 2, 7], [0.25, 1.5], [True]]),
    names=st.sampled_from(["words", "default", "ids"]),
    index=st.booleans(),
    header=st.booleans(),
    mark=st.sampled_from(",;\t"),
)
def test_a_random_matrix_saved_by_pandas_comes_back(
    load, seed, shape, values, names, index, header, mark
):
    random = np.random.default_rng(seed)
    matrix = random.choice(values, shape) * (random.random(shape) < 0.4)
    is_square = shape[0] == shape[1]
    frame = pd.DataFrame(matrix)
    if names != "default":
        labels = [f"n {i}" if names == "words" else 100 + 3 * i for i in range(sum(shape))]
        frame.index, frame.columns = (
            labels[: shape[0]],
            labels[0 if is_square else shape[0] :][: shape[1]],
        )
    if names != "words" and not (is_square and header):
        index = header  # Otherwise nothing tells numbers that are names from values.
    graph = load(frame.to_csv(sep=mark, index=index, header=header)).graph
    found = graph.to_sparse().toarray() > 0
    if is_square:
        assert (found == ((matrix + matrix.T > 0) & ~np.eye(len(matrix), dtype=bool))).all()
    else:
        assert graph.side_sizes == shape
        assert (found[: shape[0], shape[0] :] == (matrix > 0)).all()


def test_an_asymmetric_matrix_says_how_it_was_merged(load, ties):
    text = ",a,b,c\na,0,5,1\nb,2,0,0\nc,0,3,0\n"
    either, both = load(text), load(text, directions="both", threshold=1)
    assert ties(either) == {"a-b": 5, "a-c": 1, "b-c": 3}
    assert "1 mutual tie and 2 one-way" in " ".join(either.summary)
    assert "either way" in either.graph.discarded[0]
    assert list(ties(both)) == ["a-b"]
    assert "both ways" in both.graph.discarded[0]


def test_a_square_matrix_with_other_names_across_the_top_is_two_mode(load):
    text = ",bee,fly,moth\nrose,1,1,0\nlily,0,1,0\niris,0,x,1\n"
    assert (load(text).graph.side_sizes, load(text).graph.n_edges) == ((3, 3), 5)
    assert load(text, two_mode=False).graph.n_nodes == 3


@pytest.mark.parametrize(
    "names", [("007", "7", "1e3"), ("NA", "x", "#c"), ("source", "target", "w")]
)
def test_names_that_look_like_other_things_still_label_a_matrix(load, names):
    graph = load(",{0},{1},{2}\n{0},0,1,1\n{1},1,0,0\n{2},1,0,0\n".format(*names)).graph
    assert (graph.names, graph.n_edges) == (names, 2)


def test_a_column_of_remarks_beside_a_matrix_is_left_out(load, ties):
    assert (
        ties(load(NAMED["whole"].replace("\n", ",seen\n").replace("seen", "remark", 1))) == WEIGHTS
    )


def test_columns_that_are_some_of_the_rows_are_matched_by_name(load, ties):
    graph = load(",c,a\na,1,0\nb,0,2\nc,1,0\nd,3,0\n").graph
    assert (ties(graph), graph.sides) == ({"a-c": 1, "a-b": 2, "c-d": 3}, None)


def test_people_with_a_column_but_no_row_can_be_taken_as_not_answering(load):
    text = ",a,b,c\na,0,1,1\nb,1,0,0\n"
    assert load(text).graph.n_pairs == 3
    assert load(text, blanks="unobserved").graph.unobserved.tolist() == [[0, 2], [1, 2]]


def test_empty_rows_in_a_sheet_that_writes_its_zeros_are_unobserved(load):
    text = ",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,,,,\nd,0,1,0,0\n"
    assert load(text).graph.unobserved.tolist() == [[0, 2], [1, 2], [2, 3]]
    assert not len(load(text, blanks="absent").graph.unobserved)
    assert not len(load(text.replace("0", "")).graph.unobserved)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NAMED["whole"].replace("3,0,4", "3,o,4"), "Line 4 holds 'o'"),
        ("0 1 1 0 1\n1 0 1 0 0\n1 1 0 0\n0 0 0 0 1\n1 0 0 1 0\n", "Line 3 has 4 cells"),
        (NAMED["whole"].replace("\nb,", "\n,"), "no name"),
        (NAMED["whole"].replace("\nb,", "\na,"), "repeats a name"),
        ("3,4,5,6,7\n" * 9, "layout="),
    ],
)
def test_a_damaged_or_doubtful_matrix_is_refused_with_its_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def long_table(*columns):
    return "\n".join(",".join(map(str, row)) for row in np.column_stack(columns).tolist())


@pytest.mark.parametrize("width", [3, 4])
@pytest.mark.parametrize("n_rows", [301, 6000])
def test_a_long_matrix_of_small_counts_is_asked_about(load, n_rows, width):
    counts = np.random.default_rng(0).poisson(1.5, (n_rows, width))
    with pytest.raises(InputError, match="a row for each tie or a matrix"):
        load(long_table(counts))
    graph = load(long_table(counts), layout="matrix").graph
    assert (graph.side_sizes, graph.n_edges) == ((n_rows, width), np.count_nonzero(counts))


def test_a_spoiled_cell_does_not_turn_counts_into_ties(load):
    rows = long_table(np.random.default_rng(0).poisson(1.5, (400, 3))).split("\n")
    rows[20] = "#DIV/0!,1,2"
    with pytest.raises(InputError, match="a row for each tie or a matrix"):
        load("\n".join(rows))
    with pytest.raises(InputError, match="Line 21 holds '#DIV/0!'"):
        load("\n".join(rows), layout="matrix")


LARGER_COUNTS = {
    "bell": lambda random: random.poisson(100, (400, 3)),
    "unlike columns": lambda random: random.poisson([3, 50, 200, 9], (400, 4)),
    "heavy tail": lambda random: random.lognormal(6, 1.5, (400, 3)).astype(int),
    "overdispersed": lambda random: random.negative_binomial(0.5, 0.002, (400, 3)),
    "extra zeros": lambda random: random.poisson(500, (400, 3)) * random.integers(2, size=(400, 3)),
    "numbered rows": lambda random: np.c_[np.arange(1, 401), random.poisson(2, (400, 3))],
}


@pytest.mark.parametrize("draw", LARGER_COUNTS.values(), ids=LARGER_COUNTS)
def test_a_long_table_that_could_be_counts_is_asked_about(load, draw):
    text = long_table(draw(np.random.default_rng(0)))
    with pytest.raises(InputError, match=r"400 rows .* a row for each tie or a matrix.*layout="):
        load(text)
    assert load(text, layout="matrix").graph.side_sizes[0] == 400


def test_long_lists_of_numbered_ties_are_not_taken_for_counts(load):
    random, n = np.random.default_rng(0), 900
    first, weights = random.integers(20, size=n), random.integers(1, 9, n)
    lists = {
        "random": (random.integers(300, size=(n, 2)), weights),
        "contacts": (first, (first + random.integers(1, 20, n)) % 20, weights - 1),
        "mail over time": (random.zipf(1.3, (n, 2)) % 200, np.sort(random.integers(10**6, size=n))),
        "tree": (np.arange(1, n + 1), (random.random(n) * np.arange(n)).astype(int), weights),
        "all pairs": (*np.divmod(np.arange(n), 30), random.poisson(2, n)),
    }
    for name, columns in lists.items():
        assert load(long_table(*columns)).to_dict()["options"]["layout"] == "edges", name


def skewed(random, n_nodes, shape):
    activity = random.lognormal(0, 1.5, n_nodes)
    return random.choice(n_nodes, shape, p=activity / activity.sum())


NETWORKS = {
    "uniform": lambda _: np.array(nx.gnm_random_graph(300, 900, seed=1).edges),
    "grown": lambda _: np.array(nx.barabasi_albert_graph(200, 4, seed=1).edges),
    "blocks": lambda _: np.array(nx.planted_partition_graph(4, 50, 0.2, 0.01, seed=1).edges),
    "geometric": lambda _: np.array(nx.random_geometric_graph(200, 0.12, seed=1).edges),
    "contacts": lambda random: np.array(nx.karate_club_graph().edges)[skewed(random, 78, 2500)],
    "messages, some to oneself": lambda random: skewed(random, 200, (2500, 2)),
    "users and items": lambda random: np.c_[skewed(random, 90, 900), skewed(random, 300, 900)],
}


@pytest.mark.parametrize("draw", NETWORKS.values(), ids=NETWORKS)
def test_edge_lists_are_read_whatever_their_ids_weights_and_order(load, draw):
    random = np.random.default_rng(0)
    pairs = draw(random)
    n_nodes, n_rows = pairs.max() + 1, len(pairs)
    ids = [np.arange(n_nodes), np.arange(n_nodes) + 1, random.lognormal(12, 1, n_nodes).astype(int)]
    thirds = [
        np.ones(n_rows, int),
        random.integers(1, 6, n_rows),
        random.poisson(2, n_rows),
        random.poisson(n_nodes, n_rows),
        random.zipf(2, n_rows),
        random.integers(n_nodes, size=n_rows),
    ]
    orders = [pairs[np.lexsort(pairs.T[::-1])], random.permutation(random.permuted(pairs, axis=1))]
    for names, third, rows in product(ids, thirds, orders):
        assert load(long_table(names[rows], third)).to_dict()["options"]["layout"] == "edges"


# Each would pass for counts, but for the one sign that it is named after.
TELLING = {
    "a flat column": lambda r: (r.poisson(9, (900, 2)), r.integers(50, size=900)),
    "ends with a tail half as full": lambda r: (
        (300 * np.linspace(0, 1, 1800) ** 2).astype(int)[r.permutation(1800)].reshape(-1, 2),
        r.poisson(2, 900),
    ),
    "weights from 1": lambda r: (r.poisson(9, (900, 2)), r.geometric(0.3, 900)),
    "no self-loops": lambda r: [(x := r.poisson(9, (900, 3)))[x[:, 0] != x[:, 1]]],
    "gaps": lambda r: (2 * r.geometric(0.002, (900, 2)), r.poisson(2, 900)),
    "hubs": lambda r: (
        np.where(
            r.random((900, 2)) < 0.1, r.choice([20, 30, 40], (900, 2)), r.poisson(5, (900, 2))
        ),
        r.poisson(2, 900),
    ),
}


@pytest.mark.parametrize("draw", TELLING.values(), ids=TELLING)
def test_one_sign_of_ties_settles_the_layout(load, draw):
    text = long_table(*draw(np.random.default_rng(0)))
    assert load(text).to_dict()["options"]["layout"] == "edges"
