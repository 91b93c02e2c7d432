"""A real browser on a copy of the product that is installed outside the checkout."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# The first page to need a kernel waits for it to compile.
PATIENCE_MS = 1000 * int(os.environ.get("OCCAM_PATIENCE", "150"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    path = os.environ.get("OCCAM_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)


@pytest.fixture(scope="session")
def dashboard(browser, tmp_path_factory):
    """The address of a running dashboard. OCCAM_DASHBOARD names one to use instead."""
    if address := os.environ.get("OCCAM_DASHBOARD"):
        yield address
        return
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, CHECKOUT], check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [folder / "bin" / "occam", "--server.port", str(port), "--server.headless", "true"]
    server = subprocess.Popen(command, cwd=folder.parent, env={**os.environ, "PYTHONPATH": folder})
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        assert server.poll() is None, "the dashboard did not start"
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def visit(browser, dashboard):
    """Open a page ("", "priors", …) as a new visitor. No visit may crash or call another host."""
    pages, outside = [], []

    def watch(request):
        if not request.url.startswith((dashboard, "data:", "blob:")):
            outside.append(request.url)

    def open_page(path=""):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", watch)
        pages.append(page)
        page.goto(f"{dashboard}/{path}")
        page.wait_for_selector(".occam-chart[data-painted], [data-testid=stException]")
        return page

    yield open_page
    crashes = [page.get_by_test_id("stException").count() for page in pages if not page.is_closed()]
    for page in pages:
        page.close()
    assert not any(crashes)
    assert not outside


@pytest.fixture
def settle():
    """Wait until a page has stayed idle, with no job running, for half a second."""

    def wait(page):
        page.evaluate("window.idleSince = performance.now()")
        page.wait_for_function(
            """() => {
                const app = document.querySelector(".stApp");
                const busy = app.dataset.testScriptState !== "notRunning"
                    || app.querySelector("[class*=st-key-occam-running]");
                if (busy) window.idleSince = performance.now();
                return performance.now() - window.idleSince > 500;
            }"""
        )

    return wait
