"""A control for each guess that the reader made."""

from typing import Any

import streamlit as st

from occam_core.io.options import OPTIONS, Guess
from occam_core.ui import state
from occam_core.ui.network.upload import Upload

_WORDS = {
    "layout": {"edges": "Edge list", "matrix": "Matrix", "neighbours": "Neighbour lists"},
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
    columns = st.columns(4)
    for place, name in enumerate(sorted(guesses, key=["source", "target", *OPTIONS].index)):
        with columns[place % 4]:
            _select(upload, guesses[name])
    is_largest = upload.options.get("largest_component", False)
    key = _key(upload, "largest_component", is_largest)
    st.toggle(
        "Keep only the largest connected part",
        is_largest,
        key=key,
        on_change=lambda: upload.choose(largest_component=st.session_state[key]),
    )


def _key(upload: Upload, option: str, value: Any) -> str:
    """A key that is renewed when the option changes other than through its own widget.

    A widget in a closed popover never hears of a new value, and would send its old one back.
    """
    editions = state.cache("corrections")
    key = state.key(f"network-{option}", upload.token, editions.get(option, 0))
    if st.session_state.get(key, value) != value:
        editions[option] = editions.get(option, 0) + 1
    return state.key(f"network-{option}", upload.token, editions.get(option, 0))


def _select(upload: Upload, guess: Guess) -> None:
    about = OPTIONS[guess.option]
    value = upload.options.get(guess.option, guess.value)
    choices = (True, False) if about["kind"] is bool else guess.choices or about["choices"]
    choices = choices if value is None or value in choices else (*choices, value)
    key = _key(upload, guess.option, value)
    st.selectbox(
        about["label"],
        choices,
        index=None if value is None else choices.index(value),
        format_func=lambda choice: describe_choice(guess.option, choice),
        placeholder="Not chosen",
        key=key,
        on_change=lambda: upload.choose(**{guess.option: st.session_state[key]}),
    )
