"""The Evidence page's results as tables, for the page, its downloads and the report."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from occam_core.checks.agreement import Agreement
from occam_core.checks.fit import FitCheck
from occam_core.checks.robustness import Robustness
from occam_core.evidence.counts import total_counts
from occam_core.evidence.criteria import information_criteria
from occam_core.evidence.posterior import BlockProbabilities
from occam_core.evidence.result import ModelScore, Scores
from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph

_LN10 = math.log(10)
_CRITERIA = {
    "bic": "BIC",
    "prior_corrected_bic": "Prior-corrected BIC",
    "kashyap": "Kashyap",
    "laplace": "Laplace",
}


def ranking_table(scores: Scores) -> pd.DataFrame:
    """Each explanation, with its models beneath it."""
    records = []
    for explanation in scores.explanations:
        for model in (None, *explanation.models):
            row = model or explanation
            records.append(
                {
                    "Explanation": explanation.name,
                    "Model": model.name if model else "(mean of its models)",
                    "Blocks": str(model.n_blocks or "") if model else "",
                    "Log evidence": row.log_evidence,
                    "Standard error": row.error,
                    "Kind": row.kind.replace("_", " "),
                    "log10 Bayes factor over ER": row.log_bayes_factor / _LN10,
                    "Probability": None if model else row.probability,
                }
            )
    return pd.DataFrame(records)


def grouping_table(scores: Scores) -> pd.DataFrame:
    # With no scored model that lacks groups, the baseline is Erdős–Rényi all the same.
    labels = {model.name: model.label for model in scores.models}
    return pd.DataFrame(
        {
            "Grouping": row.groups,
            "Matters": "yes" if row.matters else "not shown",
            "Compared with": labels.get(row.baseline, FAMILIES["er"].label),
            "log10 Bayes factor": row.log_bayes_factor / _LN10,
            "Shuffles": len(row.shuffled),
            "Best shuffle (log10)": max(row.shuffled, default=math.nan) / _LN10,
        }
        for row in scores.groupings
    )


def razor_table(scores: Scores, graph: Graph | None = None) -> pd.DataFrame:
    """Each model's fit and flexibility; given the graph, the information criteria too."""
    table = pd.DataFrame(
        {
            "Model": model.label,
            "Fit": model.fit,
            "Flexibility": model.flexibility,
            "Log evidence": model.log_evidence,
        }
        for model in scores.models
    )
    if graph is not None:
        criteria = information_criteria(graph, scores)
        for field, heading in _CRITERIA.items():
            table[heading] = np.array([getattr(row, field) for row in criteria], float)
    return table


def probability_table(chances: BlockProbabilities) -> pd.DataFrame:
    """One row for each pair of blocks that could have had a tie."""
    first, second = np.nonzero(np.triu(~np.isnan(chances.mean)))
    names = np.array(chances.names, object)
    return pd.DataFrame(
        {
            "Block": names[first],
            "With block": names[second],
            "Share tied": chances.observed[first, second],
            "Chance of a tie": chances.mean[first, second],
            "2.5%": chances.low[first, second],
            "97.5%": chances.high[first, second],
        }
    )


def membership_table(graph: Graph, model: ModelScore) -> pd.DataFrame:
    """Each node's block, beside its degree and its attributes."""
    blocks = np.array(model.blocks.names, object)[model.blocks.labels]
    own = pd.DataFrame({"Node": graph.names, "Block": blocks, "Degree": graph.degrees})
    for name, column in graph.attributes.items():
        own[f"{name} (attribute)" if name in own else name] = column
    return own


def agreement_table(agreements: Iterable[Agreement]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Grouping": row.groups,
            "Adjusted Rand index": row.adjusted_rand,
            "In block's commonest group": row.majority,
            "The same by chance": row.majority_by_chance,
        }
        for row in agreements
    )


def fit_table(fit: FitCheck) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Statistic": row.label,
            "Your network": row.observed,
            "Model's mean": row.mean,
            "2.5%": row.low,
            "97.5%": row.high,
            "Outcome": row.outcome,
        }
        for row in fit.statistics
    )


def robustness_table(robustness: Robustness) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Setting": sweep.setting,
            "Value": value,
            "Winner there": sweep.winners[point],
            "Favoured": robustness.winner,
            "Over": rival,
            "log10 Bayes factor": factors[point] / _LN10,
        }
        for sweep in robustness.sweeps
        for point, value in enumerate(sweep.values)
        for rival, factors in sweep.log_bayes_factors.items()
    )


def prior_table(graph: Graph, prior: tuple[float, float], *, self_loops: bool) -> pd.DataFrame:
    """Every family's prior, as matched to Erdős–Rényi's."""
    n_pairs = max(total_counts(graph, self_loops=self_loops)[1], 1)
    return pd.DataFrame(
        {"Model": family.label, "Matched prior": family.describe_prior(prior, n_pairs)}
        for family in FAMILIES.values()
    )
