"""The Evidence page's results in words: notes beside the verdict, and a methods paragraph."""

from importlib.metadata import version

from occam_core.checks.fit import FitCheck
from occam_core.checks.robustness import Robustness
from occam_core.evidence.result import INFERRED, ModelScore, Scores, format_log_evidence
from occam_core.evidence.table import FAMILIES
from occam_core.evidence.verdict import SCALE, SLIGHT
from occam_core.graph import Graph
from occam_core.results import format_factor, join_words

SCALE_SENTENCE = (
    f"A Bayes factor under {SCALE[0][0]} is {SLIGHT} evidence; "
    + "; ".join(f"from {factor}, {word}" for factor, word in SCALE)
    + " (Kass and Raftery, 1995)."
)


def grouping_summary(scores: Scores) -> str:
    """Which of the known groupings matter, and which explains most, in a line."""
    matter = [row for row in scores.groupings if row.matters]
    names = [f"“{row.groups}”" for row in matter]
    others = [f"“{row.groups}”" for row in scores.groupings if not row.matters]
    sentences = []
    if len(matter) == 1:
        sentences.append(f"The grouping {names[0]} matters.")
    elif matter:
        factor = format_factor(matter[0].log_bayes_factor - matter[1].log_bayes_factor)
        sentences.append(
            f"The groupings {join_words(names)} matter, in that order; the first is favoured over "
            f"the second by a factor of {factor}."
        )
    if others:
        subject = (
            f"grouping {others[0]} does"
            if len(others) == 1
            else f"groupings {join_words(others)} do"
        )
        sentences.append(f"The {subject} not clearly beat the best model without groups.")
    return " ".join(sentences)


def caveats(graph: Graph, scores: Scores) -> str:
    """What was left out of the data or the comparison."""
    return " ".join((*scores.verdict.notes, *graph.discarded))


def skipped_sentences(scores: Scores) -> list[str]:
    """One sentence for each reason to skip a model."""
    by_reason: dict[str, list[str]] = {}
    for row in scores.skipped:
        label = FAMILIES[row.family].label
        by_reason.setdefault(row.reason, []).append(
            label if row.groups in (None, INFERRED) else f"{label} by {row.groups}"
        )
    return [f"Skipped {join_words(names)}: {reason}" for reason, names in by_reason.items()]


def methods_paragraph(
    graph: Graph, scores: Scores, fit: FitCheck, robustness: Robustness | None
) -> str:
    """What was done and found, ready for a paper. It describes only what this result used."""
    sentences = [
        *_on_the_data(graph, scores),
        *_on_the_models(scores),
        *_on_the_blocks(scores),
        *_on_the_numbers(scores),
        scores.verdict.sentence,
        *(row.sentence for row in scores.groupings),
        f"We checked the fit against {fit.draws:,} graphs from the best model's posterior "
        "predictive distribution (Gelman, Meng and Stern, 1996), calling a statistic missed when "
        "it lay outside their central 99% and over a tenth from their mean.",
        fit.sentence.replace("against your", "against the observed"),
    ]
    if robustness:
        sentences += [sweep.sentence for sweep in robustness.sweeps]
        if _inferred(scores):
            sentences.append(
                "As the prior varied, inferred blocks were held fixed, and found again only where "
                "they could change the winner."
            )
    return " ".join(sentences)


def _on_the_data(graph: Graph, scores: Scores) -> list[str]:
    kind = "two-mode" if graph.side_sizes else "undirected"
    loops = ", self-loops included" if scores.self_loops else ""
    return [
        f"We analysed a binary, {kind} network of {scores.n_nodes:,} nodes and {scores.n_edges:,} "
        f"edges{loops}, with Occam {version('occam')} (seed {scores.seed}).",
        *graph.discarded,
        *scores.verdict.notes,
    ]


def _on_the_models(scores: Scores) -> list[str]:
    a, b = scores.prior
    families = join_words(FAMILIES[name].label for name in scores.priors)
    return [
        "We compared random-graph models by their evidence, the marginal likelihood of the whole "
        f"graph (Wang, Pisano and Priebe, 2023). The models were: {families}.",
        f"The Erdős–Rényi edge probability had a Beta({a:.4g}, {b:.4g}) prior, and the other "
        "models' priors were matched to it.",
        *skipped_sentences(scores),
        "Models that answer the same question were averaged, with equal weights, into one "
        "explanation.",
    ]


def _on_the_blocks(scores: Scores) -> list[str]:
    sentences = []
    if scores.groupings:
        shuffles = any(row.shuffled for row in scores.groupings)
        sentences.append(
            "Each known grouping was judged against the best model without groups"
            + (", and against random shuffles of its labels." if shuffles else ".")
        )
    if inferred := _inferred(scores):
        count = (
            "their number K had the prior 1/(K(K − 1)) for K ≥ 2"
            if scores.n_blocks is None
            else f"their number was fixed at {scores.n_blocks}"
        )
        sentences.append(f"For inferred blocks, the proportions had a uniform prior, and {count}.")
        if summed := _labels([model for model in inferred if model.kind != "lower_bound"]):
            sentences.append(
                f"For {summed}, the evidence was summed over labellings by Gibbs sampling "
                "(Chib, 1995)."
            )
        if bounded := _labels([model for model in inferred if model.kind == "lower_bound"]):
            sentences.append(
                f"For {bounded}, we report the joint probability of the graph and the best "
                "partition found, which is a lower bound on the evidence."
            )
    return sentences


def _on_the_numbers(scores: Scores) -> list[str]:
    estimates = [m for m in scores.models if m.kind == "estimate" and m.groups != INFERRED]
    sentences = []
    if estimates:
        largest = max(0.01, *(model.error for model in estimates))
        ways = [
            f"{method} ({_labels([m for m in estimates if FAMILIES[m.family].method == method])})"
            for method in dict.fromkeys(FAMILIES[model.family].method for model in estimates)
        ]
        sentences.append(
            f"Evidences with no closed form were computed by: {'; '.join(ways)}. With the groups "
            f"given, their standard errors were at most {largest:.2f} nats."
        )
    leaders = [f"{format_log_evidence(row)} for “{row.name}”" for row in scores.explanations[:3]]
    return [*sentences, f"The highest log evidences were {join_words(leaders)}.", SCALE_SENTENCE]


def _inferred(scores: Scores) -> list[ModelScore]:
    return [model for model in scores.models if model.groups == INFERRED]


def _labels(models: list[ModelScore]) -> str:
    labels = list(dict.fromkeys(FAMILIES[model.family].label for model in models))
    return join_words(labels) if labels else ""
