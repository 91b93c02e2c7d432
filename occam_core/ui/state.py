"""What one visitor has chosen. It is the same on every page, and no other visitor's."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from occam_core.io.examples import default_network
from occam_core.io.network import Network

Question = TypeVar("Question")
Value = TypeVar("Value")


def network() -> Network:
    """The loaded network; at first, an example."""
    if "occam-network" not in st.session_state:
        set_network(default_network())
    return st.session_state["occam-network"]


def set_network(loaded: Network) -> None:
    st.session_state["occam-network"] = loaded


def question(kind: type[Question]) -> Question:
    """The visitor's current question of this kind; at first, its defaults."""
    return cache("questions").setdefault(kind, kind())


def remember(asked: object) -> None:
    cache("questions")[type(asked)] = asked


def restore(questions: Iterable[object]) -> None:
    """Replace the questions, and let every widget start again from them."""
    for asked in questions:
        remember(asked)
    st.session_state["occam-edition"] = st.session_state.get("occam-edition", 0) + 1


def key(name: str, *depends_on: object) -> str:
    """A widget's key. After `restore`, or with new `depends_on`, the widget starts afresh."""
    return "-".join(map(str, [name, st.session_state.get("occam-edition", 0), *depends_on]))


def cache(name: str) -> dict[Any, Any]:
    """A dict that lasts for this visit."""
    return st.session_state.setdefault(f"occam-cache-{name}", {})


def latest(name: str, depends_on: object, make: Callable[[], Value]) -> Value:
    """What `make` returns, made again only when `depends_on` has changed."""
    kept = cache("latest").get(name)
    if kept is None or kept[0] != depends_on:
        kept = cache("latest")[name] = depends_on, make()
    return kept[1]
