"""From the lower bound to the sum over all labellings."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from occam_core.evidence.blocks.ordinate import Explorer, Ordinate
from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.integrate import log_sum, pool_repeats
from occam_core.evidence.problem import Fit

Score = Callable[[np.ndarray, bool], tuple[np.ndarray, Fit, float]]
"""From labels, and whether a rough value will do: them in order, their fit, ln P(graph, them)."""

_REPEATS = 8
_TRIAL_EFFORT, _FEWEST_TRIAL_SWEEPS = 0.1, 200
# A sum is run again, four times as long, if it is this unsure and leads or has a rival near.
# On a larger graph than this, that would take too long.
_UNSURE = 0.8
_MOST_NODES_TO_REPEAT = 500
# Legs that are further apart have not met: the truth is between them, and only the lower is safe.
_WIDEST_GAP = 6.0
# A count of blocks seen in a smaller share of the sweeps is not estimated from that share.
_LEAST_SHARE = 0.01
# A region that the main chain missed is measured if it may be within this many nats of the sum.
_WEIGHTY = 2.0
_MOST_NODES_TO_SCOUT = 200
_IMPLAUSIBLE = math.log(100)


def sum_labellings(
    found: InferredBlocks,
    explorers: list[Explorer],
    scouts: Callable[[np.ndarray], list[Explorer]],
    score: Score,
    sweeps: int,
    rivals: list[float],
    fewest: int,
) -> InferredBlocks:
    """Sum from the most promising of several starts.

    Single-node moves rarely open a whole block, so the starts differ in their number of blocks. A
    short trial ranks them, and the losers still count for the numbers that the winner never visits.
    On a small graph, a loser that may hold much of the sum there gets a full run too, as does one
    of the `scouts`, which start from the winner's partition with a block cut in two.
    `fewest` is the number of blocks that means no structure: one, or one for each side.
    """
    trial_sweeps = max(round(sweeps * _TRIAL_EFFORT), _FEWEST_TRIAL_SWEEPS)
    trials = [explorer.ordinate(trial_sweeps, 2) for explorer in explorers]
    by_count, hopes = dict(found.by_count), []
    for trial in trials:
        value, count = score(trial.reference, True)[2] + trial.lowest, int(trial.shares.argmax())
        by_count[count] = max(value + math.log(trial.shares[count]), by_count.get(count, -np.inf))
        # Short outward legs understate a wide region most, so the ranking allows for that.
        hopes.append(value + min(trial.surprise - trial.lowest, _WIDEST_GAP / 2))
    best = int(np.argmax(hopes))
    is_certain = trials[best].high < 0.3 and trials[best].shares.max() > 0.99

    for effort in (0.25 if is_certain else 1.0, 4.0):
        ordinate = explorers[best].ordinate(round(effort * sweeps), _REPEATS)
        result = _combine(found, by_count, ordinate, score)
        doubt = 3 * result.error + result.headroom
        is_close = any(abs(rival - result.log_evidence) < doubt for rival in rivals)
        matters = is_close or all(rival < result.log_evidence for rival in rivals)
        if doubt < 3 * _UNSURE or not matters or len(found.labels) > _MOST_NODES_TO_REPEAT:
            break
    if len(found.labels) <= _MOST_NODES_TO_SCOUT and result.kind == "estimate":
        others = [pair for i, pair in enumerate(zip(explorers, trials, strict=True)) if i != best]
        others += [(each, each.ordinate(trial_sweeps, 2)) for each in scouts(ordinate.reference)]
        measured = [
            explorer.ordinate(sweeps, _REPEATS)
            for explorer, trial in others
            if _is_missed(trial, ordinate, result.log_evidence, score)
        ]
        result = _with_missed(found, by_count, ordinate, measured, score)
    # Weak blocks are shown only if they are three times as probable as none.
    if found.n_blocks == fewest and result.log_evidence < found.fit.log_evidence + math.log(3):
        return result
    choices = [found.labels, ordinate.reference, *(trial.reference for trial in trials)]
    if found.n_blocks == fewest:
        choices = [labels for labels in choices if labels.max() >= fewest]
    return _with_plausible_labels(result, choices, score)


def average_over_prior(
    found: InferredBlocks, partitions: list[np.ndarray], score: Score
) -> InferredBlocks:
    """The sum as a plain mean over draws from the prior, for when the labels hardly matter."""
    fits = [score(labels, False)[1] for labels in partitions]
    total, error = pool_repeats(np.array([fit.log_evidence for fit in fits]))
    error = math.hypot(error, found.fit.error)
    return replace(found, log_evidence=max(total, found.bound), error=error, kind="estimate")


def _missed_counts(other: Ordinate, main: Ordinate) -> list[int]:
    """The numbers of blocks at which the other chain spent over twice the main one's share."""
    seen, shares = dict(enumerate(main.shares)), enumerate(other.shares)
    return [count for count, share in shares if share > max(2 * seen.get(count, 0), _LEAST_SHARE)]


def _is_missed(trial: Ordinate, main: Ordinate, total: float, score: Score) -> bool:
    """Whether a trial stayed where the main chain seldom went, and may have found much mass."""
    is_apart = trial.shares.argmax() in _missed_counts(trial, main)
    surprise = min(trial.surprise, trial.low + _WIDEST_GAP / 2)
    return is_apart and score(trial.reference, True)[2] + surprise > total - _WEIGHTY


def _with_missed(
    found: InferredBlocks,
    bounds: dict[int, float],
    main: Ordinate,
    others: list[Ordinate],
    score: Score,
) -> InferredBlocks:
    """The main chain's sum, with the other chains' values for the counts that it missed."""
    by_count, summed = dict(bounds), set()
    for other in others:
        region = score(other.reference, False)[2] + _safe_surprise(other)
        for count in _missed_counts(other, main):
            value = region + math.log(other.shares[count])
            if value > by_count.get(count, -np.inf):
                by_count[count] = value
                summed |= {count} if _has_met(other) else set()
    result = _combine(found, by_count, main, score)
    return replace(result, summed_counts=tuple(sorted(summed.union(result.summed_counts))))


def _has_met(ordinate: Ordinate) -> bool:
    return ordinate.surprise - ordinate.low < _WIDEST_GAP


def _safe_surprise(ordinate: Ordinate) -> float:
    return max(ordinate.surprise if _has_met(ordinate) else ordinate.low, 0.0)


def _combine(
    found: InferredBlocks, bounds: dict[int, float], ordinate: Ordinate, score: Score
) -> InferredBlocks:
    _, fit, joint = score(ordinate.reference, False)
    has_met, region = _has_met(ordinate), joint + _safe_surprise(ordinate)
    visited = {k: region + math.log(share) for k, share in enumerate(ordinate.shares) if share > 0}
    # A count that is known to hold twice what the chain saw of it has a region the chain missed.
    summed = [
        k
        for k, value in visited.items()
        if ordinate.shares[k] >= _LEAST_SHARE and value > bounds.get(k, -np.inf) - math.log(2)
    ]
    by_count = bounds | {k: visited[k] for k in summed}
    terms = [max(by_count.get(k, -np.inf), visited.get(k, -np.inf)) for k in by_count | visited]
    total = max(float(log_sum(np.array(terms))), found.bound)
    # What comes from elsewhere rests on bounds and short trials, and is uncertain too.
    error = math.hypot(ordinate.error, min(total - region, 1.0)) if has_met else 0.0
    return replace(
        found,
        log_evidence=total,
        error=math.hypot(error, fit.error),
        kind="estimate" if has_met else "lower_bound",
        headroom=0.0 if has_met else min(max(joint + ordinate.high - total, 0.0), found.headroom),
        by_count=tuple(sorted(by_count.items())),
        summed_counts=tuple(summed) if has_met else (),
    )


def _with_plausible_labels(
    found: InferredBlocks, choices: list[np.ndarray], score: Score
) -> InferredBlocks:
    """Take the first choice whose count has mass: the best partition's may have next to none."""
    by_count = dict(found.by_count)
    enough = max(by_count.values()) - _IMPLAUSIBLE
    for labels in choices:
        if by_count.get(int(labels.max()) + 1, -np.inf) >= enough:
            labels, fit, _ = score(labels, False)
            return replace(found, labels=labels, fit=fit)
    return found
