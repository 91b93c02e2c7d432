"""The Compare page as a report, with a script that reproduces it."""

import re
from collections.abc import Mapping
from typing import Any

import occam_core
from occam_core.charts import compare_checks as check_charts
from occam_core.charts.compare import feature_histograms, score_bars
from occam_core.charts.theme import model_colours
from occam_core.checks.parameters import model_posteriors
from occam_core.checks.recovery import can_recover, model_recovery
from occam_core.checks.sensitivity import decision_sensitivity
from occam_core.compare import verdict
from occam_core.compare.comparison import Comparison
from occam_core.compare.losses import LOSSES
from occam_core.io.network import Network
from occam_core.report import compare_tables as tables
from occam_core.report import references
from occam_core.report.compare_text import describe_model, methods_paragraph
from occam_core.report.document import Report


def compare_report(
    network: Network | None, options: Mapping[str, Any], comparison: Comparison
) -> Report:
    """The report on `comparison`, which `compare_models` gave for these keyword `options`.

    Each model in `options` is given as Python. `network` is None for typed values.
    """
    evidence, simulation = comparison.evidence, comparison.evidence.simulation
    colours, sensitivity = model_colours(simulation.models), decision_sensitivity(comparison)
    recovery = model_recovery(evidence, each_feature=False) if can_recover(evidence) else None
    figures = {
        "Scores, with two standard errors.": score_bars(comparison),
        "Each model's simulated features, and the observed ones.": feature_histograms(evidence),
    }
    frames = {
        "Models. Ratios are to the best; ± is one standard error.": tables.models_table(comparison),
        "Each feature on its own.": tables.features_table(comparison),
    }
    if comparison.lead:
        caption = f"The winner under other weights and losses. {' '.join(sensitivity.sentences)}"
        figures[caption] = check_charts.winner_grid(sensitivity, colours)
    if recovery:
        figures[recovery.sentence] = check_charts.confusion_matrix(recovery)
        caption = f"Calibration on held-out networks: an error of {recovery.calibration_error:.3f}."
        figures[caption] = check_charts.calibration_curve(recovery)
    if posteriors := model_posteriors(evidence, comparison.best):
        caption = f"The parameters of {comparison.best}"
        caption += "." if comparison.models[0].fits else ", in its networks that come nearest."
        figures[caption] = check_charts.posterior_histograms(posteriors, colours[comparison.best])
        frames[caption] = tables.posterior_table(posteriors)
    settings = {
        f"Model {name}": f"{describe_model(simulation, name)}; {draws:,} draws"
        for name, draws in simulation.draws.items()
    }
    way = [verdict.way(comparison.lead)] if comparison.lead else []
    return Report(
        title=f"Which model reproduces {network.name if network else 'these values'}?",
        verdict=comparison.verdict,
        notes=(*comparison.notes, *way, verdict.ABOUT_FEATURES_ONLY),
        network=network,
        figures=figures,
        tables=frames,
        settings=settings
        | {
            "Edges": "matched to the network" if simulation.match_edges else "as each model draws",
            "Loss": LOSSES[comparison.loss].label,
            "Seed": str(simulation.seed),
        },
        methods=methods_paragraph(comparison, sensitivity, recovery),
        references=(references.SUMMARY_BAYES_FACTORS,),
        script=_script(network, options, comparison),
    )


def _script(network: Network | None, options: Mapping[str, Any], comparison: Comparison) -> str:
    typed = comparison.evidence.simulation.observation
    source = f"Observation({typed.n_nodes!r}, {typed.values!r}, n_edges={typed.n_edges!r})"
    given = {name: value for name, value in options.items() if value not in (None, [])}
    lines = [
        f"graph = {network.source if network else source}",
        "comparison = compare_models(",
        "    graph,",
        "    models={",
        *(f"        {name!r}: {model}," for name, model in given.pop("models").items()),
        "    },",
        *(f"    {name}={value!r}," for name, value in given.items()),
        ")",
        'print(comparison, decision_sensitivity(comparison), sep="\\n\\n")',
    ]
    if can_recover(comparison.evidence):
        lines.append("print(model_recovery(comparison.evidence))")
    lines.append('print(*model_posteriors(comparison.evidence, comparison.best), sep="\\n")')
    body = "\n".join(lines)
    names = sorted(set(re.findall(r"\w+(?=[(.])", body)) & set(occam_core.__all__))
    imports = "".join(f"    {name},\n" for name in names)
    return f"from occam_core import (\n{imports})\n\n{body}\n"
