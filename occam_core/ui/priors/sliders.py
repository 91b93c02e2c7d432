"""A slider for each of a model's parameters, built from the family's own description of them."""

from functools import partial

import streamlit as st

from occam_core.elicit.candidates import Candidate
from occam_core.elicit.sliders import notches
from occam_core.models.parameter import Parameter
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.editing import asked, bound


def prior_sliders(candidate: Candidate) -> None:
    """One two-ended slider for each parameter in use."""
    n_nodes = asked().n_nodes
    parameters = candidate.model.parameters(n_nodes)
    for name, prior in candidate.model.priors(n_nodes).items():
        parameter = parameters[name]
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


def _moved(
    candidate: str,
    name: str,
    parameter: Parameter,
    question: PriorsQuestion,
    ends: tuple[float, float],
) -> PriorsQuestion:
    model = question.candidate(candidate).model
    return question.with_model(candidate, model.replace(**{name: parameter.between(*ends)}))
