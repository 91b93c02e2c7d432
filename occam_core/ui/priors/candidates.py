"""Choose, add, copy, rename and remove the named priors."""

from dataclasses import replace
from functools import partial
from itertools import cycle

import streamlit as st

from occam_core.commands.model_option import parse_model
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.sliders import movable
from occam_core.errors import InputError
from occam_core.io.network import Network
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.graphon import Graphon
from occam_core.models.model import Model
from occam_core.models.table import MODELS, family_of
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.carry import evidence_button
from occam_core.ui.priors.editing import asked, bound, button, edit, memory, shown_name
from occam_core.ui.priors.tasks import start_task


def chosen_candidate() -> Candidate:
    """The pills that choose which prior the sliders belong to."""
    names = list(asked().models())
    name = memory().get("chosen")
    name = name if name in names else names[0]
    options = bound("chosen", name, _choosing)
    st.pills("Prior to adjust", names, format_func=shown_name, required=True, **options)
    return asked().candidate(name)


def _choosing(question: PriorsQuestion, name: str) -> PriorsQuestion:
    memory()["chosen"] = name
    return question


def with_new(
    question: PriorsQuestion, stem: str, model: Model, fitted_to: str | None = None
) -> PriorsQuestion:
    """Add a prior, under a name that begins with `stem`."""
    return question.with_candidate(Candidate(question.free_name(stem), model, fitted_to))


def add_menu(network: Network) -> None:
    menu = st.popover("Add", icon=":material/add:", key="priors-add", on_change="rerun")
    if not menu.open:
        return
    two_mode = isinstance(asked().n_nodes, tuple)
    with menu, st.container(width=660, gap="xsmall"):
        columns = cycle(st.columns(2, gap="xsmall"))
        for name, family in MODELS.items():
            reason = family().why_not_two_mode() if two_mode else None
            next(columns).button(
                family().glossed(f"**{family.label}**"),
                help=reason and f"No two-mode form. {reason}",
                disabled=reason is not None,
                width="stretch",
                on_click=_add,
                args=(name,),
            )
        next(columns).button(
            f"**{Graphon.label}** of your network",
            help="A blurred copy of the loaded network. It sets the size to that network's.",
            width="stretch",
            on_click=_add_graphon,
            args=[network],
        )
        st.text_input(
            "Or write one",
            placeholder="SBM(sizes=[3, 1], matrix=[[0.1, 0.02], [0.02, 0.3]])",
            help="Any model, as in Python. A parameter is a number, `4..8`, or `stats.gamma(6)`.",
            **bound("written", "", _with_written),
        )


def _add(name: str) -> None:
    """A new family starts with the mean degree that was stated, if one was."""
    question, model = asked(), MODELS[name]()
    parameter = model.parameters(question.n_nodes)["mean_degree"]
    stated = question.range_of("mean_degree")
    if stated and stated.low > 0 and stated.high <= parameter.limits[1]:
        model = model.replace(mean_degree=parameter.between(stated.low, stated.high))
    edit(with_new, name, model, question.ranges_from if stated else None)
    st.session_state["priors-add"] = False


def _add_graphon(network: Network) -> None:
    start_task(("graphon", network.graph.digest), partial(asked().with_graphon, network))
    st.session_state["priors-add"] = False


def _with_written(question: PriorsQuestion, text: str) -> PriorsQuestion:
    if not text.strip():
        return question
    if text.endswith(".json"):  # On the command line that names a file; a visitor may read none.
        raise InputError("Write the model itself, such as BA(mean_degree=4..8, exponent=3).")
    model = parse_model(text)
    return with_new(question, family_of(model), model)


def candidate_menu(candidate: Candidate) -> None:
    menu = st.popover("This prior", key="priors-this", on_change="rerun")
    if not menu.open:
        return
    question, model = asked(), candidate.model
    with menu, st.container(width=460):
        st.text_input(
            "Name", max_chars=30, **bound("name", candidate.name, partial(_named, candidate))
        )
        with st.container(horizontal=True, gap="xsmall"):
            stem = candidate.name.rstrip("0123456789").strip() or family_of(model)
            button("Duplicate", with_new, stem, model, candidate.fitted_to)
            if family := MODELS.get(family_of(model)):
                fresh = Candidate(candidate.name, family())
                button("Reset", PriorsQuestion.with_candidate, fresh, candidate.name)
            is_last = len(question.candidates) == 1
            button("Remove", PriorsQuestion.without_candidate, candidate.name, disabled=is_last)
        if isinstance(model, ErdosRenyi):
            evidence_button(candidate)
        else:
            _option_toggles(candidate)
        if not isinstance(model, Graphon):
            st.caption("As Python")
            st.code(f"from occam_core import *\n\nprior = {model!r}", wrap_lines=True)


def _named(candidate: Candidate, question: PriorsQuestion, name: str) -> PriorsQuestion:
    renamed = replace(candidate, name=" ".join(name.split()))
    return question.with_candidate(renamed, candidate.name)


def _option_toggles(candidate: Candidate) -> None:
    """The parameters that have no slider until they are asked for."""
    for name, parameter in movable(candidate.model, asked().n_nodes).items():
        if parameter.default is None:
            in_use = getattr(candidate.model, name) is not None
            options = bound(f"option-{name}", in_use, partial(_with_option, candidate, name))
            st.toggle(f"Vary: {parameter.label.lower()}", help=parameter.explanation, **options)


def _with_option(
    candidate: Candidate, name: str, question: PriorsQuestion, is_on: bool
) -> PriorsQuestion:
    parameter = candidate.model.parameters(question.n_nodes)[name]
    prior = parameter.between(*parameter.span) if is_on else None
    return question.with_model(candidate.name, candidate.model.replace(**{name: prior}))
