"""The Evidence page as a report, with a script that reproduces it."""

from collections.abc import Mapping
from typing import Any

from occam_core.charts.evidence import factor_figure, razor_figure, shuffle_figure
from occam_core.charts.evidence_checks import degree_figure, fit_figure, robustness_figure
from occam_core.charts.matrix import matrix_figure
from occam_core.charts.network import network_figure
from occam_core.checks.fit import FitCheck, leading_model
from occam_core.checks.robustness import Robustness
from occam_core.evidence.result import Scores
from occam_core.evidence.table import FAMILIES
from occam_core.io.convert import as_graph
from occam_core.io.network import Network
from occam_core.report import evidence_tables as tables
from occam_core.report import evidence_text as text
from occam_core.report import references
from occam_core.report.document import Report

# Each source, by the words with which the methods paragraph cites it.
_SOURCES = {
    "Priebe, 2023)": references.OCCAM_FACTOR,
    "(Chib, 1995)": references.CHIB,
    "Raftery, 1995)": references.BAYES_FACTORS,
    "Stern, 1996)": references.POSTERIOR_PREDICTIVE,
}


def evidence_report(
    network: Network,
    options: Mapping[str, Any],
    scores: Scores,
    fit: FitCheck,
    robustness: Robustness | None,
) -> Report:
    """The report on `scores`, which `score_models` gave for these keyword `options`."""
    graph, model = as_graph(network.graph), leading_model(scores)
    figures = {
        "Bayes factors. The axis is logarithmic near 1, and compressed further out.": (
            factor_figure(scores)
        ),
        f"The network, by the best model ({model.label}).": (
            network_figure(graph, model.blocks.labels, model.blocks.names)
        ),
        "Its adjacency matrix, in the same blocks.": matrix_figure(graph, model.blocks),
        "Fit and flexibility of each explanation's best model.": razor_figure(scores),
        "Degrees, against graphs drawn from the best model.": degree_figure(scores, fit),
        "Other statistics, against the same graphs.": fit_figure(scores, fit),
    }
    frames = {
        "Explanations, with their models.": tables.ranking_table(scores),
        "The fit of the best model.": tables.fit_table(fit),
    }
    notes = [text.grouping_summary(scores), text.caveats(graph, scores), fit.sentence]
    if scores.groupings:
        figures["Known groupings, beside their shuffled labels."] = shuffle_figure(scores)
        frames["Known groupings."] = tables.grouping_table(scores)
    if robustness:
        caption = " ".join(("Robustness of the verdict.", *robustness.notes))
        figures[caption] = robustness_figure(scores, robustness)
        notes.append(robustness.sentence)
    methods = text.methods_paragraph(graph, scores, fit, robustness)
    settings = {f"Prior: {FAMILIES[name].label}": prior for name, prior in scores.priors.items()}
    settings["Self-loops"] = "counted" if scores.self_loops else "not counted"
    return Report(
        title=f"Which model explains {network.name}?",
        verdict=scores.verdict.sentence,
        notes=(*filter(None, notes), *text.skipped_sentences(scores)),
        network=network,
        figures=figures,
        tables=frames,
        settings=settings | {"Seed": str(scores.seed)},
        methods=methods,
        references=tuple(sorted(source for words, source in _SOURCES.items() if words in methods)),
        script=_script(network, options, with_robustness=robustness is not None),
    )


def _script(network: Network, options: Mapping[str, Any], *, with_robustness: bool) -> str:
    loader, _, arguments = network.source.partition("(")
    names, loading, weighted = [loader], [f"graph = {network.source}"], ""
    if with_robustness and network.unthresholded and loader == "read_network":
        names, weighted = ["import_network"], ", weighted=network.unthresholded"
        loading = [f"network = import_network({arguments}", "graph = network.graph"]
    names += ["score_models", "check_fit", *(["check_robustness"] if with_robustness else [])]
    lines = [
        f"from occam_core import {', '.join(sorted(names))}",
        "",
        *loading,
        "scores = score_models(",
        "    graph,",
        *(f"    {name}={value!r}," for name, value in options.items() if value is not None),
        ")",
        "fit = check_fit(graph, scores)",
        'print(scores, fit, sep="\\n\\n")',
    ]
    if with_robustness:
        lines += [f"robustness = check_robustness(graph, scores{weighted})", "print(robustness)"]
    return "\n".join(lines) + "\n"
