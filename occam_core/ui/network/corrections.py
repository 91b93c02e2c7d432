"""A control for each guess that the reader made."""

from typing import Any

import streamlit as st

from occam_core.io.options import OPTIONS, Guess
from occam_core.ui.network.upload import Upload

_WORDS = {
    "layout": {
        "edges": "A row for each tie",
        "matrix": "A matrix",
        "neighbours": "A row for each node",
    },
    "directions": {"either": "Either direction", "both": "Both directions"},
    "negative": {"drop": "Leave them out", "absolute": "Count them by their size"},
    "blanks": {"absent": "No tie", "unobserved": "Not observed"},
    "weight": {"none": "No weights"},
    "encoding": {
        "windows-1252": "Western European, from Windows or Excel",
        "utf-16": "UTF-16, Excel's “Unicode text”",
        "mac-roman": "Western European, from an old Mac",
        "utf-8": "UTF-8",
    },
}
# What to offer for a file that has never been read, and so has no guesses.
_FIRST_AID = ("delimiter", "layout", "header", "labels")


def describe_choice(option: str, choice: Any) -> str:
    """A choice in the reader's words. Select boxes show it as plain text."""
    if isinstance(choice, bool):
        return "Yes" if choice else "No"
    return _WORDS.get(option, {}).get(choice, str(choice))


def corrections(upload: Upload) -> None:
    """Let the user correct each guess, and keep only the largest component."""
    made = upload.read.guesses if upload.read else [Guess(name, None) for name in _FIRST_AID]
    guesses = {guess.option: guess for guess in made}
    for name, value in upload.options.items():
        if name not in ("threshold", "density", "largest_component"):
            guesses.setdefault(name, Guess(name, value))
    columns = st.columns(2)
    for place, name in enumerate(name for name in OPTIONS if name in guesses):
        with columns[place % 2]:
            _select(upload, guesses[name])
    key = "network-largest_component"
    st.session_state[key] = upload.options.get("largest_component", False)
    st.toggle(
        "Keep only the largest connected part",
        key=key,
        on_change=lambda: upload.choose(largest_component=st.session_state[key]),
    )


def _select(upload: Upload, guess: Guess) -> None:
    about, key = OPTIONS[guess.option], f"network-{guess.option}"
    value = upload.options.get(guess.option, guess.value)
    choices = (True, False) if about["kind"] is bool else guess.choices or about["choices"]
    st.session_state[key] = value
    st.selectbox(
        about["label"],
        choices if value is None or value in choices else (*choices, value),
        index=None,
        format_func=lambda choice: describe_choice(guess.option, choice),
        placeholder="Let Occam guess",
        key=key,
        on_change=lambda: upload.choose(**{guess.option: st.session_state[key]}),
    )
