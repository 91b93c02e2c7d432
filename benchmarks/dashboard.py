"""A dashboard of our own on loopback, and a browser to drive it. The browser tests use it too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

PAINTED = ".occam-chart[data-painted]"
OCCAM = Path(sys.executable).with_name("occam")

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
_IDLE = """() => {
    const app = document.querySelector(".stApp");
    const busy = app.dataset.testScriptState !== "notRunning"
        || app.querySelector("[class*=st-key-occam-running]");
    if (busy) window.idleSince = performance.now();
    return performance.now() - window.idleSince > 500;
}"""


@contextmanager
def dashboard(program: Path = OCCAM, /, **environment: str) -> Iterator[tuple[str, int]]:
    """The address and process id of a dashboard that has just begun to listen."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [program, "--server.port", str(port), "--server.headless", "true"],
        cwd=program.parent,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
    )
    try:
        while not _is_listening(port):
            assert server.poll() is None, "the dashboard did not start"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", server.pid
    finally:
        server.terminate()
        server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_browser() -> str | None:
    """Chromium or Chrome, or the program that OCCAM_BROWSER names."""
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return os.environ.get("OCCAM_BROWSER") or next(filter(None, found), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=_FLAGS)


def new_page(browser: Browser, patience_ms: int = 180_000) -> Page:
    """A new visitor's page, the size of a projector's screen."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(patience_ms)
    return page


def visit(browser: Browser, address: str) -> Page:
    """A new visitor's page, once its first chart is painted."""
    page = new_page(browser)
    page.goto(address)
    page.wait_for_selector(PAINTED)
    return page


def settle(page: Page) -> None:
    """Wait until the page has stayed idle, with no job running, for half a second."""
    page.evaluate("window.idleSince = performance.now()")
    page.wait_for_function(_IDLE)


def upload(page: Page, path: Path) -> None:
    """Upload a network, and wait until the page speaks of it."""
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(path)
    page.get_by_test_id("stMain").get_by_text(f"{path.name}:").first.wait_for()


def drag_slider(page: Page, pixels: int) -> None:
    """Move the first slider that the sidebar shows."""
    thumbs = page.get_by_test_id("stSidebar").get_by_test_id("stSliderThumbValue")
    thumb = thumbs.filter(visible=True).first
    thumb.scroll_into_view_if_needed()
    box = thumb.locator("..").bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()
