"""Start the dashboard, from a checkout or an installed copy."""

import socket
import threading
import time
import webbrowser
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def launch(flags: list[str]) -> int:
    """Serve the dashboard until it is stopped; `flags` go to Streamlit."""
    from streamlit.web import cli

    installed = _PACKAGE / "_app" / "app.py"
    app = installed if installed.exists() else _PACKAGE.parent / "app.py"
    threading.Thread(target=_open_browser, daemon=True).start()
    cli.main(["run", str(app), *flags], prog_name="occam")
    return 0


def _open_browser() -> None:
    """Streamlit opens no browser for an `st.App`, so wait for its port and open one."""
    import streamlit as st
    from streamlit import runtime

    while not runtime.exists():
        time.sleep(0.1)
    while not st.get_option("server.headless"):
        time.sleep(0.2)
        port = st.get_option("server.port")
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                webbrowser.open(f"http://127.0.0.1:{port}/{st.get_option('server.baseUrlPath')}")
                return
