"""The information criteria that approximate a log evidence, to set beside the real one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaln, expit

from occam_core.errors import InputError
from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.families.closed import log_likelihood
from occam_core.evidence.families.rank import find_mode, log_kernel, rank1_terms
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED, ModelScore, Scores
from occam_core.io.convert import GraphLike, as_graph
from occam_core.results import format_table, plain

# A power this small leaves a maximum where it is, but keeps it off the boundary.
_NUDGE = 1e-6


@dataclass(frozen=True)
class Criteria:
    """One model's criteria, each on the scale of a log evidence; None where it is not defined.

    With k parameters, the N pairs as observations, and the mode θ̂ and the prior ρ in logit space:

    Attributes
    ----------
    bic
        The highest log likelihood, less (k/2) ln N.
    prior_corrected_bic
        ln L(θ̂) + ln ρ(θ̂) − (k/2) ln N.
    kashyap
        ln L(θ̂) + ln ρ(θ̂) − ½ ln |I(θ̂) / 2π|, where I is the graph's Fisher information.
    laplace
        Wang, Pisano and Priebe's approximation for the rank-1 model, at the mode in x. It is too
        high when that mode lies on the boundary.
    """

    name: str
    log_evidence: float
    bic: float | None = None
    prior_corrected_bic: float | None = None
    kashyap: float | None = None
    laplace: float | None = None


class CriteriaTable(tuple[Criteria, ...]):
    """The criteria of each model, in the order of the scores."""

    def to_dict(self) -> dict[str, Any]:
        return {"criteria": plain(self)}

    def __str__(self) -> str:
        header = ["Model", "Log evidence", "BIC", "Prior-corrected BIC", "Kashyap", "Laplace"]
        rows = (list(vars(row).values()) for row in self)
        cells = ([name, *("" if v is None else f"{v:,.2f}" for v in rest)] for name, *rest in rows)
        return format_table(header, cells)


def information_criteria(graph: GraphLike, scores: Scores) -> CriteriaTable:
    """BIC, prior-corrected BIC, Kashyap's criterion and the Laplace value of each scored model.

    They need a fixed number of identifiable parameters. So there are none for inferred blocks, the
    hierarchical families or rank 2, and only BIC for independent edges.
    """
    problem = Problem(as_graph(graph), scores.prior, scores.self_loops)
    if (problem.graph.n_nodes, *problem.totals) != (scores.n_nodes, scores.n_edges, scores.n_pairs):
        raise InputError("These scores are of another network. Pass the one that was scored.")
    return CriteriaTable(
        Criteria(row.name, row.log_evidence, *_criteria(problem, row)) for row in scores.models
    )


def _criteria(problem: Problem, row: ModelScore) -> tuple[float | None, ...]:
    n_pairs = problem.totals[1]
    if row.family == "ie":
        return (-n_pairs / 2 * math.log(n_pairs),)
    if row.groups == INFERRED or row.family not in ("er", "planted", "sbm", "rank1_sbm"):
        return ()
    counts = problem.counts(row.blocks.labels)
    if row.family == "rank1_sbm":
        return _of_rank1(counts, problem.prior, n_pairs)
    edges, pairs = counts.planted() if row.family == "planted" else counts.by_cell()
    edges, pairs, (a, b) = edges[pairs > 0], pairs[pairs > 0], problem.prior
    chance = (a + edges) / (a + b + pairs)
    penalty = len(pairs) / 2 * math.log(n_pairs)
    peak = log_likelihood(a + edges, a + b + pairs, chance) - len(pairs) * float(betaln(a, b))
    volume = float(np.log(pairs * chance * (1 - chance) / (2 * math.pi)).sum()) / 2
    return log_likelihood(edges, pairs, edges / pairs) - penalty, peak - penalty, peak - volume


def _of_rank1(
    counts: BlockCounts, prior: tuple[float, float], n_pairs: int
) -> tuple[float | None, ...]:
    (a, b), (degrees, absent) = position_prior(prior), rank1_terms(counts)
    penalty, constant = counts.n_blocks / 2 * math.log(n_pairs), counts.n_blocks * betaln(a, b)

    def highest(powers: np.ndarray, power: float) -> tuple[np.ndarray, np.ndarray, float]:
        mode = find_mode(powers + _NUDGE, power + _NUDGE, absent)[0]
        return expit(mode), expit(-mode), log_kernel(mode[None], powers, power, absent).item()

    x, rest, peak = highest(degrees + a, b)
    odds = np.outer(x, x) / (rest[:, None] + np.outer(x, rest))
    told = (counts.pairs + np.diag(counts.pairs.diagonal())) * odds
    information = (told + np.diag(told.sum(axis=1))) * np.outer(rest, rest)
    kashyap, laplace = _less_volume(peak - constant, information), None
    if (degrees + a).min() > 1 and b >= 1:
        x, rest, top = highest(degrees + a - 1, b - 1)
        bend = (absent + np.diag(absent.diagonal())) / (rest[:, None] + np.outer(x, rest)) ** 2
        own = (degrees + a - 1) / x**2 + (b - 1) / rest**2 + bend @ x**2
        laplace = _less_volume(top - constant, bend + np.diag(own))
    return highest(degrees, 0.0)[2] - penalty, float(peak - constant - penalty), kashyap, laplace


def _less_volume(peak: float, curvature: np.ndarray) -> float | None:
    """peak − ½ ln |curvature / 2π|, unless some direction is flat."""
    scales = np.sqrt(curvature.diagonal())
    if not scales.all() or np.linalg.eigvalsh(curvature / np.outer(scales, scales))[0] < 1e-9:
        return None
    return float(peak - np.linalg.slogdet(curvature / (2 * math.pi))[1] / 2)
