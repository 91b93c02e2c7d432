"""The dashboard's navigation."""

from pathlib import Path

import streamlit as st

from occam_core.ui import server

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    server.finish_imports()
    from occam_core.ui import frame

    titles = ["Evidence", "Priors", "Compare", "Cohort", "Studies"]
    pages = [st.Page(PAGES / f"{title.lower()}.py", title=title) for title in titles]
    with frame.around_page():
        st.navigation(pages, position="top").run()


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
