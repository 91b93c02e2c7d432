from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from occam_core.evidence.families.rank2 import fit_rank2
from occam_core.evidence.problem import Problem


@pytest.mark.parametrize(("n_blocks", "prior"), [(2, (2, 3)), (3, (1, 1)), (4, (2, 3))])
def test_rank2_matches_the_mean_likelihood_over_its_prior(
    random_graph, observed_pairs, n_blocks, prior
):
    labels, random = np.arange(8) % n_blocks, np.random.default_rng(0)
    graph = random_graph(8, np.where(labels[:, None] == labels, 0.8, 0.2), 1, loops=True)
    own = random.beta(*prior, (n_blocks, 200_000))[labels]
    angles = random.uniform(0, np.pi / 2, (n_blocks, 200_000))[labels]
    total = 0.0
    for i, j, is_edge in observed_pairs(graph, True):
        p = np.sqrt(own[i] * own[j]) * np.cos(angles[i] - angles[j])
        total += np.log(p if is_edge else 1 - p)
    fit = fit_rank2(Problem(graph, prior, self_loops=True), labels)
    expected = logsumexp(total) - np.log(len(total))
    assert fit.log_evidence == pytest.approx(expected, abs=3 * fit.error + 0.02)
    assert fit.error < 0.1


def test_the_stated_error_matches_the_spread_between_seeds(random_graph):
    labels = np.arange(24) % 3
    problem = Problem(random_graph(24, np.where(labels[:, None] == labels, 0.6, 0.15), 0))
    fits = [fit_rank2(replace(problem, seed=seed), labels) for seed in range(12)]
    spread = np.std([fit.log_evidence for fit in fits], ddof=1)
    assert 0.5 < spread / np.mean([fit.error for fit in fits]) < 2
