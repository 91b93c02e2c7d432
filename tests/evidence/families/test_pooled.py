import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln, expit, logsumexp

from occam_core.evidence.families.pooled import fit_pooled
from occam_core.evidence.problem import Problem


@pytest.mark.parametrize(
    ("n", "n_blocks", "within", "between", "prior"),
    [
        (8, 2, 0.9, 0.1, (1, 1)),
        (60, 2, 0.2, 0.2, (1, 1)),
        (60, 10, 0.5, 0.01, (2, 18)),
        (12, 3, 1.0, 1.0, (1, 1)),
        (12, 3, 0.0, 0.0, (1, 1)),
        (30, 3, 1.0, 0.0, (0.5, 0.5)),
    ],
)
def test_pooled_matches_a_fine_grid(random_graph, n, n_blocks, within, between, prior):
    labels = np.arange(n) % n_blocks
    problem = Problem(
        random_graph(n, np.where(labels[:, None] == labels, within, between), 0), prior
    )
    counts = problem.counts(labels)
    log_odds, log_s = np.meshgrid(np.arange(-16, 16, 0.08), np.arange(-5, 13, 0.2))
    mean, rest, s = expit(log_odds), expit(-log_odds), np.exp(log_s)
    terms = stats.beta(*prior).logpdf(mean) + np.log(mean * rest)
    terms += stats.gamma(3, scale=1 / 4.5).logpdf(1 / s) - log_s
    a, b = s / rest, 1 + s / mean
    for edges, pairs in zip(counts.edges[counts.cells], counts.pairs[counts.cells], strict=True):
        terms += betaln(a + edges, b + pairs - edges) - betaln(a, b)
    fit = fit_pooled(problem, labels)
    assert fit.log_evidence == pytest.approx(logsumexp(terms) + np.log(0.08 * 0.2), abs=0.005)
    assert fit.error < 0.02
