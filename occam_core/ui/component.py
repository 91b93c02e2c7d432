"""The dashboard's own styles and browser scripts."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent / "assets"


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def component(name: str, html: str | None = None) -> Any:
    """The mounting command for `assets/<name>.js`.

    A component belongs to one runtime, so it is declared at each use, not on import.
    """
    return st.components.v2.component(
        f"occam_{name}", html=html, js=asset(f"{name}.js"), isolate_styles=False
    )
