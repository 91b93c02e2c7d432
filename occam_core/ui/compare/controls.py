"""The sidebar's controls that decide what is simulated: the models, the features, the draws."""

from dataclasses import replace

import streamlit as st

from occam_core.compare.observation import default_features
from occam_core.features.table import FEATURES, features_for
from occam_core.graph import Graph
from occam_core.models.graphon import Graphon
from occam_core.models.table import MODELS
from occam_core.report.compare import GRAPHON, CompareQuestion
from occam_core.ui import state
from occam_core.ui.compare.carry import use_priors
from occam_core.ui.text import note

_DRAWS = (100, 500, 2000, 8000, 32_000)


def ask_models(asked: CompareQuestion) -> CompareQuestion:
    """Families with their default priors, and priors brought from the Priors page."""
    offered = MODELS | {GRAPHON: Graphon}
    families = st.multiselect(
        "Models",
        list(offered),
        [name for name in asked.families if name in offered],
        key=state.key("compare-families"),
        placeholder="Add a model",
        help="\n".join(f"- **{name}**, {m.label}. {m.explanation}" for name, m in offered.items()),
    )
    candidates = asked.candidates
    if candidates:
        names = [candidate.name for candidate in candidates]
        key = state.key("compare-candidates", names)
        kept = st.multiselect("Your priors", names, names, key=key)
        candidates = tuple(candidate for candidate in candidates if candidate.name in kept)
    st.button(
        "Use the models from Priors",
        on_click=use_priors,
        type="tertiary",
        icon=":material/tune:",
        help="Compare the models as you set them on the Priors page.",
    )
    return replace(asked, families=tuple(families), candidates=candidates)


def ask_features(asked: CompareQuestion, graph: Graph) -> CompareQuestion:
    """The features to measure on the network. Only those that suit its mode are offered."""
    two_mode = asked.is_two_mode(graph)
    offered, usual = features_for(two_mode), default_features(two_mode)
    suits = asked.features is not None and set(asked.features) <= set(offered)
    with st.container(gap=None):
        with st.popover("Features to reproduce", width="stretch"), st.container(width=560):
            chosen = st.pills(
                "Choose those that matter to your question",
                offered,
                selection_mode="multi",
                default=asked.features if suits else usual,
                format_func=lambda name: FEATURES[name].label,
                key=state.key("compare-features", two_mode),
                wrap=True,
            )
            for name in chosen:
                st.caption(f"**{FEATURES[name].label}.** {FEATURES[name].explanation}")
        note(", ".join(FEATURES[name].label for name in chosen))
    features = None if set(chosen) == set(usual) else tuple(chosen)
    weights = tuple(pair for pair in asked.weights if pair[0] in chosen)
    return replace(asked, features=features, weights=weights)


def ask_simulation(asked: CompareQuestion) -> CompareQuestion:
    """Whether to match the edges, how many draws to take, and the seed."""
    usual = replace(asked, match_edges=None).matches_edges()
    is_known = asked.typed is None or asked.typed.n_edges is not None
    matches = st.toggle(
        "Match my number of edges",
        asked.matches_edges() and is_known,
        key=state.key("compare-match", usual, is_known),
        disabled=not is_known,
        help="On, every simulated network has exactly your number of edges, and the models differ "
        "only in how they arrange them. Off, each model's own density counts too.",
    )
    counts = [0, *sorted({*_DRAWS, asked.draws or _DRAWS[0]})]
    draws = st.selectbox(
        "Networks from each model",
        counts,
        counts.index(asked.draws or 0),
        format_func=lambda count: f"{count:,}" if count else "Automatic",
        key=state.key("compare-draws"),
        help="More are added by themselves while chance could change the decision.",
    )
    if (draws or None) != asked.draws:
        asked = replace(asked, draws=draws or None, max_draws=None)
    seed = st.number_input("Random seed", 0, value=asked.seed, key=state.key("compare-seed"))
    return replace(
        asked,
        match_edges=None if matches == usual or not is_known else matches,
        seed=seed,
    )
