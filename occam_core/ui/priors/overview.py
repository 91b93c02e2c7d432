"""The path from a slider to the painted histograms. Nothing else is computed on it."""

from functools import partial

from occam_core.charts.grid import panel_index
from occam_core.charts.histograms import histograms
from occam_core.charts.priors import feature_panels
from occam_core.charts.theme import model_colours
from occam_core.elicit.previews import DrawStore
from occam_core.elicit.weigh import RangeEvidence
from occam_core.ui.chart import show_chart
from occam_core.ui.jobs import Outcome, run_job
from occam_core.ui.priors.editing import asked, edit, memory
from occam_core.ui.priors.ranges import with_dragged


def draw_store() -> DrawStore:
    return memory().setdefault("draws", DrawStore())


def simulate() -> Outcome[RangeEvidence]:
    question = asked()
    return run_job("priors", question, partial(question.answer, None, store=draw_store()))


def show_histograms(result: RangeEvidence) -> None:
    panels = memory()["panels"] = feature_panels(result, previous=memory().get("panels"))
    colours = model_colours(asked().models())

    def dragged(axis: str, low: float, high: float) -> None:
        edit(with_dragged, list(panels)[panel_index(axis)], low, high)

    figure = histograms(list(panels.values()), colours=colours, selectable=True)
    show_chart(figure, "prior-histograms", on_select=dragged)
