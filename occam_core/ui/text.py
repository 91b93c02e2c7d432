"""Text on a page. Streamlit's Markdown is live, remote images included; users' text must not be."""

import html
import re
from collections.abc import Iterable

import streamlit as st


def literal(text: object) -> str:
    """A user's name for something, as a code span, for any label that takes Markdown."""
    flat = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", flat)), default=0))
    return f"{fence} {flat} {fence}"


def verdict(sentence: str, notes: Iterable[str] = ()) -> None:
    """The page's answer, with what qualifies it beneath. Both are plain text."""
    lines = [f'<p class="occam-verdict" role="status">{html.escape(sentence)}</p>']
    lines += [f'<p class="occam-note">{html.escape(line)}</p>' for line in notes]
    st.html("".join(lines))


def note(sentence: str) -> None:
    """A caption of plain text, which may quote users' names."""
    st.html(f'<p class="occam-note">{html.escape(sentence)}</p>')


def show_error(error: object) -> None:
    """A message that may quote users' names, as plain text in a red box."""
    st.html(f'<p class="occam-error" role="alert">{html.escape(str(error))}</p>')
