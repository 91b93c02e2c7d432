"""What the web server does besides running pages.

This imports nothing slow, so that a browser fetches and starts its scripts while the rest loads.
"""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

_PLOTLY_VERSION = version("plotly")
# Saying "identity" keeps the server from compressing five megabytes again for each visitor.
_PLOTLY_HEADERS = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
_SLOW_MODULES = ("occam_core.ui.warm_up", "occam_core.ui.frame", "occam_core.ui.table")

_importing = threading.Lock()


def plotly_address() -> str:
    """Where this server offers plotly.js, so that no page asks another host for it."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return "/" + f"{base}/occam/plotly-{_PLOTLY_VERSION}.js".lstrip("/")


def routes() -> list[Route]:
    def plotly(request: Request) -> FileResponse:
        script = str(files("plotly") / "package_data" / "plotly.min.js")
        return FileResponse(script, headers=_PLOTLY_HEADERS)

    return [Route(plotly_address(), plotly)]


def finish_imports() -> None:
    """Import the slow libraries, or wait for that. Two threads could each see one half done."""
    with _importing:
        for name in _SLOW_MODULES:
            import_module(name)


def _prepare() -> None:
    finish_imports()
    import_module("occam_core.ui.warm_up").warm_up()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=_prepare, daemon=True).start()
    yield
