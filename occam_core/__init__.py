"""Occam: which random-graph model explains a network?

Names are imported on first use, since NumPy and Numba alone take over half a second to load.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "empirical_graphon": "evidence.blocks.graphon",
    "find_blocks": "evidence.blocks.finder",
    "BarabasiAlbert": "models.barabasi_albert",
    "BlockModel": "models.block_model",
    "Concordance": "models.concordance",
    "preview_tilt": "predictive.preview",
    "Graphon": "models.graphon",
    "consensus_posterior": "predictive.consensus",
    "Draws": "predictive.draws",
    "DegreeCorrectedBlockModel": "models.degree_corrected",
    "HolmeKim": "models.holme_kim",
    "RandomGeometric": "models.geometric",
    "WattsStrogatz": "models.watts_strogatz",
    "ErdosRenyi": "models.erdos_renyi",
    "Model": "models.model",
    "Prior": "models.prior",
    "model_from_dict": "models.table",
    "model_to_dict": "models.table",
    "prior_predictive": "predictive.simulate",
    "sample_graph": "predictive.simulate",
    "FEATURES": "features.table",
    "Graph": "graph",
    "InputError": "errors",
    "Progress": "progress",
    "fit_prior": "elicit.fit",
    "fit_priors": "elicit.fit",
    "weigh_ranges": "elicit.weigh",
    "block_agreement": "checks.agreement",
    "check_fit": "checks.fit",
    "check_robustness": "checks.robustness",
    "prior_from_neighbours": "evidence.neighbours",
    "score_models": "evidence.score",
    "ConjugatePrior": "evidence.exponential",
    "FAMILIES": "evidence.table",
    "block_probabilities": "evidence.posterior",
    "conjugate_evidence": "evidence.exponential",
    "information_criteria": "evidence.criteria",
    "example_network": "io.examples",
    "import_network": "io.read",
    "read_network": "io.read",
    "suggest_groups": "io.groups",
    "describe": "features.describe",
    "Study": "report.study",
    "open_study": "report.study",
    "save_study": "report.study",
    "score_cohort": "cohort",
    "reproduce": "studies.table",
    "example_cohort": "io.example_cohort",
    "Comparison": "compare.comparison",
    "Observation": "compare.observation",
    "compare_models": "compare.run",
    "decide": "compare.comparison",
    "decision_sensitivity": "checks.sensitivity",
    "model_posteriors": "checks.parameters",
    "model_recovery": "checks.recovery",
    "parameter_posterior": "checks.parameters",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
