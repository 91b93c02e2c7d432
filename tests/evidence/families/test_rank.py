from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from occam_core.evidence.families.rank import fit_rank1
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem


@pytest.mark.parametrize("n_blocks", [2, 3, 5, 9])
@pytest.mark.parametrize("prior", [(1.0, 1.0), (0.5, 2.0)])
def test_rank1_matches_the_mean_likelihood_over_its_prior(
    random_graph, observed_pairs, n_blocks, prior
):
    graph, labels = random_graph(9, 0.3, 3, loops=True, hidden=0.5), np.arange(9) % n_blocks
    x = stats.beta(*position_prior(prior)).rvs((n_blocks, 100_000), random_state=0)[labels]
    terms = sum(
        np.log(x[i] * x[j] if is_edge else 1 - x[i] * x[j])
        for i, j, is_edge in observed_pairs(graph, True)
    )
    fit = fit_rank1(Problem(graph, prior, self_loops=True), labels)
    assert fit.log_evidence == pytest.approx(logsumexp(terms) - np.log(len(terms)), abs=0.04)


@pytest.mark.parametrize(("n", "n_blocks"), [(30, 10), (80, 40)])
def test_the_stated_error_matches_the_spread_between_seeds(random_graph, n, n_blocks):
    problem, labels = Problem(random_graph(n, 0.08, 0)), np.arange(n) % n_blocks
    fits = [fit_rank1(replace(problem, seed=seed), labels) for seed in range(12)]
    spread = np.std([fit.log_evidence for fit in fits], ddof=1)
    assert 0.5 < spread / np.mean([fit.error for fit in fits]) < 2
    assert spread < 0.02
