"""The path from a slider to the painted histograms. Nothing else is computed on it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from occam_core.charts.grid import panel_index
from occam_core.charts.histograms import histograms
from occam_core.charts.priors import columns_for, feature_panels
from occam_core.charts.theme import model_colours
from occam_core.elicit.cost import expected_seconds
from occam_core.elicit.previews import DrawStore
from occam_core.elicit.weigh import RangeEvidence
from occam_core.features.table import FEATURES
from occam_core.models.model import Model
from occam_core.models.size import Size
from occam_core.predictive.draws import Draws
from occam_core.results import format_wait
from occam_core.ui.chart import show_chart
from occam_core.ui.jobs import Outcome, run_job
from occam_core.ui.priors.editing import asked, button, edit, memory
from occam_core.ui.priors.ranges import with_dragged
from occam_core.ui.text import verdict

_ASK_FIRST = 20  # seconds


def _store() -> DrawStore:
    return memory().setdefault("draws", DrawStore())


def _stored(model: Model) -> Draws | None:
    question = asked()
    return _store().find(model, question.n_nodes, question.seed, question.features, question.draws)


def simulate() -> Outcome[RangeEvidence]:
    """The answer so far. A long run waits until the visitor has seen its cost."""
    question = asked()
    scale = (question.n_nodes, question.features, question.draws)
    models = [m for m in question.models().values() if len(_stored(m) or ()) < question.draws]
    seconds = expected_seconds(models, *scale)
    if seconds > _ASK_FIRST and memory().get("accepted") != scale:
        run_job("priors", None, lambda _: None)
        _ask_first(models, seconds)
        return Outcome(None, done=False)
    return run_job("priors", question, partial(question.answer, None, store=_store()))


def _ask_first(models: list[Model], seconds: float) -> None:
    question = asked()
    costliest = max(
        question.features, key=lambda name: expected_seconds(models, question.n_nodes, [name], 1)
    )
    verdict(
        f"Drawing {question.draws:,} networks of {Size.of(question.n_nodes)} from each prior "
        f"will take {format_wait(seconds)}.",
        [
            f"The costliest feature is {FEATURES[costliest].label.lower()}. Leaving it out, or "
            "using fewer nodes, is quicker."
        ],
    )
    fewer = int(float(f"{question.draws * _ASK_FIRST / 2 / seconds:.1g}"))
    accepted = {"accepted": (question.n_nodes, question.features, question.draws)}
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Run it", on_click=memory().update, args=[accepted])
        if fewer >= 10:
            wait = format_wait(seconds * fewer / question.draws)
            button(f"Draw {fewer:,} instead ({wait})", lambda before: replace(before, draws=fewer))


def colours() -> dict[str, str]:
    return model_colours(asked().models())


def show_histograms(result: RangeEvidence) -> bool:
    """Draw the chart, and say whether it has a ghost."""
    question = asked()
    ghosts = {
        name: draws
        for name, model in memory().get("ghosts", {}).items()
        if name in result.draws and (draws := _stored(model))
    }
    previous = memory().get("panels") if memory().get("panels at") == question.n_nodes else None
    panels = feature_panels(
        result, ghosts=ghosts, observed=dict(question.observed), previous=previous
    )
    memory().update({"panels": panels, "panels at": question.n_nodes})

    def dragged(axis: str, low: float, high: float) -> None:
        edit(with_dragged, list(panels)[panel_index(axis)], low, high)

    columns = columns_for(len(panels))
    figure = histograms(
        list(panels.values()),
        colours=colours(),
        columns=columns,
        row_height=270 if len(panels) == columns else 200,
        selectable=True,
    )
    show_chart(figure, "prior-histograms", on_select=dragged)
    return bool(ghosts)
