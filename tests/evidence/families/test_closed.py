from itertools import combinations, compress, product

import numpy as np
import pytest
from scipy import stats

from occam_core import Graph
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import FAMILIES

PRIOR = (2.0, 3.0)


@pytest.mark.parametrize("family", ["er", "ie", "planted", "sbm"])
@pytest.mark.parametrize(
    ("options", "self_loops"),
    [({}, False), ({"loops": True}, True), ({"hidden": 0.3}, False), ({"first_side": 4}, False)],
)
def test_closed_forms_match_quadrature_over_the_pairs_that_count(
    random_graph, observed_pairs, family, options, self_loops
):
    graph, labels = random_graph(8, 0.4, 1, **options), np.arange(8) // 2
    sets = {}
    for i, j, is_edge in observed_pairs(graph, self_loops):
        blocks = labels[i], labels[j]
        key = {"er": 0, "ie": (i, j), "planted": blocks[0] == blocks[1], "sbm": blocks}[family]
        sets.setdefault(key, []).append(is_edge)
    p, weights = np.polynomial.legendre.leggauss(30)
    p = (p + 1) / 2
    weights *= stats.beta(*PRIOR).pdf(p) / 2
    expected = sum(np.log(weights @ (p ** sum(s) * (1 - p) ** s.count(0))) for s in sets.values())
    fit = FAMILIES[family].fit(Problem(graph, PRIOR, self_loops), labels)
    assert fit.log_evidence == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", FAMILIES)
def test_evidence_sums_to_one_over_all_graphs(name):
    pairs, hidden = list(combinations(range(4), 2))[:4], [(1, 3), (2, 3)]
    labels = np.array([0, 0, 1, 1]) * FAMILIES[name].takes_groups
    fits = []
    for present in product([0, 1], repeat=len(pairs)):
        graph = Graph.from_edges(4, list(compress(pairs, present)), unobserved=hidden)
        fits.append(FAMILIES[name].fit(Problem(graph, PRIOR), labels))
    total = sum(np.exp(fit.log_evidence) for fit in fits)
    assert total == pytest.approx(1, abs=1e-9 + max(fit.error for fit in fits))
