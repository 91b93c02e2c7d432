"""A dashboard of our own on loopback, and a browser to drive it."""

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
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
_IDLE = """() => {
    const app = document.querySelector(".stApp");
    const busy = app.dataset.testScriptState !== "notRunning"
        || app.querySelector("[class*=st-key-occam-running]");
    if (busy) window.idleSince = performance.now();
    return performance.now() - window.idleSince > 700;
}"""


@contextmanager
def dashboard(**environment: str) -> Iterator[tuple[str, int]]:
    """The address and process id of a dashboard that has just begun to listen."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    occam = str(Path(sys.executable).with_name("occam"))
    command = [occam, "--server.port", str(port), "--server.headless", "true"]
    server = subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", server.pid
    finally:
        server.terminate()
        server.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)


def visit(browser: Browser, address: str) -> Page:
    """A new visitor's page, once its first chart is painted."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(180_000)
    page.goto(address)
    page.wait_for_selector(PAINTED)
    return page


def settle(page: Page) -> None:
    """Wait until the page has been idle for a while."""
    page.evaluate("window.idleSince = performance.now()")
    page.wait_for_function(_IDLE, polling=50)


def drag_slider(page: Page, pixels: int) -> None:
    """Move the sidebar's first slider."""
    thumb = page.get_by_test_id("stSidebar").get_by_test_id("stSliderThumbValue").first
    thumb.scroll_into_view_if_needed()
    box = thumb.locator("..").bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()
