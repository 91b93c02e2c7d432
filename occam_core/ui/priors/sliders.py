"""A slider for each of a model's parameters, built from the family's own description of them."""

from functools import partial

import streamlit as st

from occam_core.elicit.candidates import Candidate
from occam_core.elicit.sliders import movable, notches
from occam_core.models.concordance import Concordance
from occam_core.models.parameter import Parameter
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.editing import asked, bound
from occam_core.ui.text import note

STRENGTHS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0, 50.0)
STRENGTH_HELP = (
    "At 3, a network just outside a range is e³, about 20, times less likely than it was."
)


def prior_sliders(candidate: Candidate) -> None:
    """One two-ended slider for each parameter in use."""
    n_nodes = asked().n_nodes
    if isinstance(candidate.model, Concordance):
        _strength_slider(candidate.name, candidate.model)
    parameters = movable(candidate.model, n_nodes)
    for name, prior in candidate.model.priors(n_nodes).items():
        if (parameter := parameters.get(name)) is None:
            continue
        ends = prior.support if prior.is_interval else prior.interval(0.98)
        stops = sorted({*notches(parameter), *ends})
        st.select_slider(
            parameter.label,
            stops,
            value=ends,
            format_func="{:.6g}".format,
            help=parameter.explanation,
            disabled=len(stops) == 1,
            **bound(
                f"{candidate.name}-{name}", ends, partial(_moved, candidate.name, name, parameter)
            ),
        )
        if not prior.is_interval:
            note(f"The central 98% of {prior}. Moving it makes an even interval.")


def _strength_slider(name: str, model: Concordance) -> None:
    def moved(question: PriorsQuestion, strength: float) -> PriorsQuestion:
        return question.with_model(name, model.replace(strength=strength))

    st.select_slider(
        "Strength λ",
        sorted({*STRENGTHS, model.strength}),
        format_func="{:g}".format,
        help=STRENGTH_HELP,
        **bound(f"{name}-strength", model.strength, moved),
    )


def _moved(
    candidate: str,
    name: str,
    parameter: Parameter,
    question: PriorsQuestion,
    ends: tuple[float, float],
) -> PriorsQuestion:
    model = question.candidate(candidate).model
    return question.with_model(candidate, model.replace(**{name: parameter.between(*ends)}))
