"""The second paper's §4: do features tell preferential attachment from ten blocks?"""

from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from occam_core.checks.parameters import parameter_posterior
from occam_core.compare.comparison import decide
from occam_core.compare.evidence import weigh
from occam_core.compare.observation import Observation, observe
from occam_core.compare.simulation import Simulation, plan_simulation, simulate
from occam_core.elicit.probability import Share
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.block_model import BlockModel
from occam_core.predictive.simulate import sample_graph
from occam_core.studies.result import Finding, Plot, Reproduction, Run, tally

_N_NODES, _MEAN_DEGREE = 200, 10
_FEATURES = ("tail_exponent", "n_blocks", "degree_entropy")
_TRUTHS = {"BA": BarabasiAlbert(exponent=3.2), "SBM": BlockModel(n_blocks=10, mixing=0.2)}
_LOSSES = ("quadratic", "absolute")
_QUESTIONS = {
    "BA": ("P(exponent in [2.9, 3.1] | D)", "exponent", (2.9, 3.1), "0.67"),
    "SBM": ("P(K = 9 | D)", "n_blocks", (9, 9), "0.37"),
}


def hubs_or_blocks(run: Run) -> Reproduction:
    n_graphs, draws = (8, 500) if run.quick else (100, 2000)
    # Every graph has the same number of edges, so one simulation serves them all.
    candidates = {"BA": BarabasiAlbert(), "SBM": BlockModel()}
    plan = plan_simulation(_observation(run.seed, "BA", 0), candidates, True, run.seed, ())
    simulation = simulate(
        plan, dict.fromkeys(candidates, draws), run.executor, progress=run.progress
    )
    cases = list(product(_TRUTHS, range(n_graphs)))
    judged = run.each(partial(_judge, simulation, run.seed), cases)
    rows = tuple(row for pair in judged for row in pair)
    findings, shares = [], {}
    for truth, loss in product(_TRUTHS, _LOSSES):
        chosen = [row["Chosen"] for row in rows if (row["Truth"], row["Loss"]) == (truth, loss)]
        shares[f"{truth}, {loss}"] = share = Share.of(np.equal(chosen, truth))
        ours = tally(share)
        findings.append(Finding(f"{truth} data select {truth}, {loss} loss", ours, "concludes so"))
    for truth, (question, _, _, paper) in _QUESTIONS.items():
        values = [row["Posterior"] for row in rows[:: len(_LOSSES)] if row["Truth"] == truth]
        ours = f"{np.mean(values):.2f} ± {np.std(values, ddof=1) / np.sqrt(n_graphs):.2f}"
        findings.append(Finding(f"Mean {question}, on {truth} data", ours, paper))
    right = sum(row["Chosen"] == row["Truth"] for row in rows)
    return Reproduction(
        f"The features pick the model that made the graph in {right:,} of {len(rows):,} decisions.",
        f"{n_graphs} graphs from Barabási–Albert with exponent 3.2, and {n_graphs} from ten blocks "
        f"with a fifth of the ties between them; {_N_NODES} nodes of mean degree {_MEAN_DEGREE}. "
        f"Each is compared with {draws:,} draws of both models under their default priors, on the "
        "tail exponent, the number of blocks and the degree entropy. The paper gives no priors or "
        "graph size, so its conclusion can be checked, but not its probabilities.",
        tuple(findings),
        {"success": {case: share.value for case, share in shares.items()}},
        rows,
        (Plot("histogram", "ln odds of BA over SBM", colour="Truth", panel="Loss"),),
    )


def _observation(seed: int, truth: str, index: int) -> Observation:
    n_edges = _N_NODES * _MEAN_DEGREE // 2
    return observe(sample_graph(_TRUTHS[truth], _N_NODES, n_edges, seed + 1, index), _FEATURES)


def _judge(simulation: Simulation, seed: int, case: tuple[str, int]) -> list[dict[str, Any]]:
    truth, index = case
    evidence = weigh(replace(simulation, observation=_observation(seed, truth, index)))
    _, parameter, limits, _ = _QUESTIONS[truth]
    posterior = parameter_posterior(evidence, truth, parameter).probability(*limits).value
    return [
        {
            "Truth": truth,
            "Graph": index + 1,
            "Loss": loss,
            "Chosen": (comparison := decide(evidence, loss=loss)).best,
            "ln odds of BA over SBM": comparison.pair("BA", "SBM").log_odds,
            "Posterior": posterior,
        }
        for loss in _LOSSES
    ]
