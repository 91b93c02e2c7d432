"""The answers in words: which explanation wins, and whether a grouping matters."""

import math
from collections.abc import Sequence

from occam_core.evidence.explain import TOPICS
from occam_core.evidence.groups import MISSING
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import Explanation, Grouping, ModelScore, Verdict
from occam_core.evidence.table import FAMILIES
from occam_core.results import format_factor

# Kass and Raftery (1995), "Bayes factors": each word holds from its factor upwards.
SCALE = ((3, "positive"), (20, "strong"), (150, "very strong"))
SLIGHT = "slight"
TOO_CLOSE = "too close to call"

_CLEAR = math.log(SCALE[0][0])
# The share of shuffles that may do as well as a grouping that matters. It is lower when no model
# of uneven degrees was scored, since the shuffles are then the only guard.
_SHUFFLE_SHARE, _UNGUARDED_SHUFFLE_SHARE = 0.05, 0.02


def strength(log_factor: float) -> str:
    """The word on the scale for a Bayes factor, in either direction."""
    words = [word for factor, word in SCALE if abs(log_factor) >= math.log(factor)]
    return words[-1] if words else SLIGHT


def decide(problem: Problem, explanations: Sequence[Explanation]) -> Verdict:
    """Name the simplest explanation that the best one is not clearly ahead of."""
    best = explanations[0]
    close = [row for row in explanations if _lead(best, row) < _CLEAR]
    winner = min(close, key=_complexity)
    notes = tuple(_notes(problem, explanations))
    others = [row for row in explanations if row is not winner]
    if not others:
        sentence = f"Only {_phrase(winner)} was scored, so there is nothing to compare it with."
        return Verdict(sentence, winner.name, None, 0.0, SLIGHT, notes)
    # A lower bound further down may be a closer rival than the runner-up.
    rival = (
        min(others, key=lambda row: _lead(winner, row) - row.headroom) if winner is best else best
    )
    lead = _lead(winner, rival) - rival.headroom
    overlap = lead <= 0 and _lead(rival, winner) <= winner.headroom
    word = TOO_CLOSE if overlap else strength(max(lead, 0))
    log_factor = winner.log_evidence - rival.log_evidence
    sentence = _sentence(problem, winner, rival, word)
    return Verdict(sentence, winner.name, rival.name, log_factor, word, notes)


def judge_grouping(
    grouping: Explanation, without_groups: Sequence[ModelScore], shuffled: Sequence[float]
) -> Grouping:
    """Weigh a grouping against the best of the ranked models without groups, and its shuffles."""
    name, baseline = str(grouping.groups), without_groups[0]
    log_factor = grouping.log_evidence - baseline.log_evidence
    factors = tuple(value - baseline.log_evidence for value in shuffled)
    n_as_good = sum(factor >= log_factor for factor in factors)
    is_guarded = any(FAMILIES[row.family].without_groups == "degrees" for row in without_groups)
    share = _SHUFFLE_SHARE if is_guarded else _UNGUARDED_SHUFFLE_SHARE
    beats_shuffles = n_as_good <= share * len(factors)
    lead = _lead(grouping, baseline)
    matters = lead >= _CLEAR and beats_shuffles
    is_informative = _stands_out(log_factor, factors)
    against = f"the best model without groups ({baseline.label})"
    times = f"{format_factor(abs(log_factor))} times as probable"
    if log_factor >= 0:
        figures = f"the network is {times} with it as under {against}"
    else:
        figures = f"the network is {times} under {against}"
    if matters:
        sentence = f"{name} matters: {figures}, {_graded(strength(lead), log_factor)}."
    elif is_informative:
        sentence = f"{name} says something about the ties, but does not explain them: {figures}."
    elif _lead(baseline, grouping) >= _CLEAR:
        sentence = f"There is no sign that {name} matters: {figures}."
    else:
        sentence = f"It is not clear that {name} matters: {figures}."
    if is_informative and not matters:
        gain = format_factor(log_factor - max(factors))
        sentence += f" It beats all {len(factors)} shuffles of its labels by {gain} or more."
    elif factors and log_factor > 0:
        count = f"{n_as_good or 'None'} of {len(factors)} shuffles of its labels did as well"
        sentence += f" {count}; the best reached a factor of {format_factor(max(factors))}."
    error = math.hypot(grouping.error, baseline.error)
    return Grouping(name, matters, log_factor, error, baseline.name, factors, sentence)


def _graded(word: str, log_factor: float) -> str:
    """The word allows for the error, so it can be weaker than the quoted factor suggests."""
    which = "which is" if word == strength(log_factor) else "which, allowing for its error, is"
    return f"{which} {'only ' * (word == SLIGHT)}{word} evidence"


def _stands_out(value: float, others: Sequence[float]) -> bool:
    """Whether a value is above the others by twice their range, and by a strong factor besides."""
    return len(others) >= 3 and value > 3 * max(others) - 2 * min(others) + math.log(SCALE[1][0])


def _lead(first: Explanation | ModelScore, second: Explanation | ModelScore) -> float:
    """How far the first is ahead, less two standard errors."""
    margin = 0 if first is second else 2 * math.hypot(first.error, second.error)
    return first.log_evidence - second.log_evidence - margin


def _complexity(explanation: Explanation) -> tuple[int, int]:
    return list(TOPICS).index(explanation.topic), explanation.models[0].n_blocks or 0


def _phrase(explanation: Explanation) -> str:
    n_blocks = explanation.models[0].n_blocks or 0
    return {
        "none": "no structure (Erdős–Rényi)",
        "degrees": "uneven degrees",
        "grouping": f"grouping by {explanation.groups}",
        "inferred": f"{n_blocks} hidden blocks" if n_blocks > 1 else "hidden blocks",
        "pairs": "independent edges",
    }[explanation.topic]


def _sentence(problem: Problem, winner: Explanation, rival: Explanation, word: str) -> str:
    ahead, behind = sorted((winner, rival), key=lambda row: -row.log_evidence)
    gap = ahead.log_evidence - behind.log_evidence
    factor, first, second = format_factor(gap), _phrase(winner), _phrase(rival)
    if ahead.topic == "pairs":
        (edges, pairs), (a, b) = problem.totals, problem.prior
        return (
            f"Independent edges is ahead of {_phrase(behind)} by a factor of {factor}, but that is "
            f"no sign of structure: it amounts to Erdős–Rényi with p fixed at {a / (a + b):.3g}, "
            f"and the density happens to be {edges / pairs:.3g}."
        )
    if word == TOO_CLOSE:
        cause = f"the factor of {factor} between them is within the numerical error"
        if behind.kind == "lower_bound":
            cause = f"the evidence for {_phrase(behind)} is only a lower bound, and could catch up"
        simpler = _phrase(min(winner, rival, key=_complexity))
        return f"Too close to call between {first} and {second}: {cause}. The simpler is {simpler}."
    if rival.kind == "lower_bound" and rival is behind:
        gap -= rival.headroom
        factor = f"about {format_factor(gap)} or more"
    elif ahead.kind == "lower_bound":
        factor = f"at least {factor}"
    if word == SLIGHT:
        return (
            f"The simplest explanation that holds up is {first}: {second} is "
            f"{'ahead' if rival is ahead else 'behind'} by a factor of {factor}, "
            f"{_graded(word, gap)}."
        )
    return (
        f"The best explanation is {first}: it is favoured over {second} by a factor of {factor}, "
        f"{_graded(word, gap)}."
    )


def _notes(problem: Problem, explanations: Sequence[Explanation]) -> list[str]:
    graph, notes = problem.graph, []
    if graph.side_sizes:
        first, second = graph.side_sizes
        notes.append(f"Only pairs across the two sides ({first:,} × {second:,} nodes) are counted.")
    if n_hidden := len(graph.unobserved):
        possible = graph.n_pairs + n_hidden
        notes.append(
            f"{n_hidden:,} of the {possible:,} pairs ({100 * n_hidden / possible:.3g}%) were not "
            "observed. They count neither as ties nor as their absence."
        )
    if graph.n_self_loops and not problem.self_loops:
        notes.append(f"Self-loops are not counted; the network has {graph.n_self_loops:,}.")
    groupings = [row for row in explanations if row.topic == "grouping"]
    for row in groupings:
        blocks = row.models[0].blocks
        lacking = [block for block, name in enumerate(blocks.names) if MISSING in name]
        if lacking:
            count = sum(int((blocks.labels == block).sum()) for block in lacking)
            notes.append(f"Nodes with no {row.groups} ({count:,}) form a group of their own.")
    if groupings and not any(row.topic == "degrees" for row in explanations):
        notes.append(
            "No model of uneven degrees was scored, and uneven degrees alone can put meaningless "
            "groups ahead of Erdős–Rényi."
        )
    return notes
