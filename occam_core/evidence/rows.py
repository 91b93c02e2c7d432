"""A fit becomes a row of the result."""

from dataclasses import replace

import numpy as np

from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.families.closed import beta_evidence, fit_er
from occam_core.evidence.groups import no_blocks, numbered_blocks
from occam_core.evidence.plan import Task
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.result import INFERRED, Blocks, ModelScore, model_name
from occam_core.evidence.table import FAMILIES


def given_row(problem: Problem, task: Task) -> ModelScore:
    """Fit a family with given labels."""
    fit = FAMILIES[task.family].fit(problem, task.blocks.labels)
    return _row(problem, task.family, task.groups, task.blocks, fit)


def baseline_row(problem: Problem) -> ModelScore:
    """Erdős–Rényi, for when no model without groups was asked for."""
    blocks = no_blocks(problem.graph)
    return _row(problem, "er", None, blocks, fit_er(problem, blocks.labels))


def inferred_row(problem: Problem, found: InferredBlocks) -> ModelScore:
    """A family with the blocks that were found for it."""
    fit = replace(found.fit, log_evidence=found.log_evidence, error=found.error, kind=found.kind)
    row = _row(problem, found.family, INFERRED, numbered_blocks(found.labels), fit)
    headroom = found.headroom if found.kind == "lower_bound" else 0.0
    return replace(
        row,
        headroom=float(headroom),
        evidence_by_blocks=found.by_count,
        summed_counts=found.summed_counts,
    )


def _row(problem: Problem, family: str, groups: str | None, blocks: Blocks, fit: Fit) -> ModelScore:
    entry = FAMILIES[family]
    if groups is None:
        label = f"{entry.label}, no groups" if entry.takes_groups else entry.label
    else:
        label = f"{entry.label}, inferred" if groups == INFERRED else f"{entry.label} by {groups}"
    return ModelScore(
        name=model_name(family, groups),
        label=label,
        family=family,
        groups=groups,
        n_blocks=len(blocks.names) if entry.takes_groups else 1 if family == "er" else None,
        log_evidence=float(fit.log_evidence),
        error=float(fit.error),
        kind=fit.kind,
        log_bayes_factor=float(fit.log_evidence - beta_evidence(*problem.totals, problem.prior)),
        probability=np.nan,
        fit=float(fit.log_likelihood),
        flexibility=float(fit.log_likelihood - fit.log_evidence),
        blocks=blocks,
        draw=fit.draw,
        headroom=4 * fit.error if fit.kind == "lower_bound" else 0.0,
    )
