"""A file uploader that loses no file on a busy server."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from occam_core.ui import state


def uploader(label: str, key: str, take: Callable[[], None], **options: Any) -> None:
    """`take` is called when the files in `st.session_state[key]` change.

    Streamlit calls back in one run only, and the browser's next message can end that run first.
    So each run also looks for files that were never taken.
    """
    taken = state.cache("taken-files")

    def deliver() -> None:
        files = _file_ids(key)
        take()
        taken[key] = files

    st.file_uploader(label, key=key, on_change=deliver, **options)
    if _file_ids(key) not in ([], taken.get(key)):
        deliver()
        st.rerun()


def _file_ids(key: str) -> list[str]:
    held = st.session_state[key] or []
    return [file.file_id for file in (held if isinstance(held, list) else [held])]
