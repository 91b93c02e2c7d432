"""The Evidence page's question: all that the user chose, and its answer."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from occam_core.checks.fit import FitCheck, check_fit
from occam_core.checks.robustness import Robustness
from occam_core.evidence.result import Scores
from occam_core.evidence.score import score_models
from occam_core.evidence.table import PAPER_FAMILIES
from occam_core.graph import Graph
from occam_core.io.groups import suggest_groups
from occam_core.io.network import Network
from occam_core.progress import OnProgress, ignore
from occam_core.report.document import Report

_USED_TWICE = "The prior was fitted to this same network, so the data are used twice."


@dataclass(frozen=True)
class EvidenceQuestion:
    """Which model explains the network, and by how much?

    Attributes
    ----------
    groups
        The node attributes to test. None takes those that look like groupings.
    crossed
        Also test each pair of them, crossed.
    paper_view
        Score only the three models of Wang, Pisano and Priebe. As in that paper, blocks are then
        inferred only when no grouping is given.
    families, n_blocks, prior, self_loops, seed
        As in `score_models`.
    prior_fitted_to
        The digest of the graph from whose own features the prior was made, if any.
    """

    groups: tuple[str, ...] | None = None
    crossed: bool = False
    paper_view: bool = False
    families: tuple[str, ...] | None = None
    n_blocks: int | None = None
    prior: tuple[float, float] = (1.0, 1.0)
    self_loops: bool = False
    seed: int = 0
    prior_fitted_to: str | None = None

    def options(self, graph: Graph) -> dict[str, Any]:
        """The keyword arguments of `score_models` that ask this question."""
        groups = suggest_groups(graph) if self.groups is None else list(self.groups)
        families = PAPER_FAMILIES if self.paper_view else self.families
        return {
            "groups": [*groups, *(combinations(groups, 2) if self.crossed else ())],
            "families": None if families is None else list(families),
            "n_blocks": self.n_blocks,
            "prior": self.prior,
            "self_loops": self.self_loops,
            "seed": self.seed,
            "infer_blocks": not (self.paper_view and groups and self.n_blocks is None),
        }

    def answer(self, network: Network, progress: OnProgress = ignore) -> Scores:
        scores = score_models(network.graph, **self.options(network.graph), progress=progress)
        if self.prior_fitted_to != network.graph.digest:
            return scores
        notes = (_USED_TWICE, *scores.verdict.notes)
        return replace(scores, verdict=replace(scores.verdict, notes=notes))

    def report(
        self,
        network: Network,
        result: Scores,
        *,
        fit: FitCheck | None = None,
        robustness: Robustness | None = None,
    ) -> Report:
        """The report on this question's answer. It always checks the fit, unless given that."""
        # Plotly and pandas are slow to import, and only a report needs them.
        from occam_core.report.evidence_report import evidence_report

        fit = fit or check_fit(network.graph, result)
        return evidence_report(network, self.options(network.graph), result, fit, robustness)
