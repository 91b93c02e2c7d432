"""What the web server does besides running pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from occam_core.ui.warm_up import warm_up_in_background

_PLOTLY_VERSION = version("plotly")


def plotly_address() -> str:
    """Where this server offers plotly.js, so that no page asks another host for it."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return "/" + f"{base}/occam/plotly-{_PLOTLY_VERSION}.js".lstrip("/")


def routes() -> list[Route]:
    def plotly(request: Request) -> FileResponse:
        script = str(files("plotly") / "package_data" / "plotly.min.js")
        return FileResponse(script, headers={"Cache-Control": "max-age=31536000, immutable"})

    return [Route(plotly_address(), plotly)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    warm_up_in_background()
    yield
