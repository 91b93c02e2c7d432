"""A real browser on a copy of the product that is installed outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import PAINTED, chromium, dashboard, find_browser, new_page

CHECKOUT = Path(__file__).resolve().parents[2]
# The first page to need a kernel waits for it to compile.
PATIENCE_MS = 1000 * int(os.environ.get("OCCAM_PATIENCE", "150"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    if find_browser() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A read-only folder with the wheel in it."""
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, CHECKOUT], check=True)
    folders = [folder, *filter(Path.is_dir, folder.rglob("*"))]
    for each in folders:
        each.chmod(0o555)
    yield folder
    for each in folders:
        each.chmod(0o755)


@pytest.fixture(scope="session")
def address(browser, request):
    """The address of a running dashboard. OCCAM_DASHBOARD names one to use instead."""
    if given := os.environ.get("OCCAM_DASHBOARD"):
        yield given
        return
    folder = request.getfixturevalue("installed")
    with dashboard(folder / "bin" / "occam", PYTHONPATH=str(folder)) as (started, _):
        yield started


@pytest.fixture
def visit(browser, address):
    """Open a page ("", "priors", …) as a new visitor. No visit may crash or call another host."""
    pages, outside = [], []

    def watch(request):
        if not request.url.startswith((address, "data:", "blob:")):
            outside.append(request.url)

    def open_page(path=""):
        page = new_page(browser, PATIENCE_MS)
        page.on("request", watch)
        pages.append(page)
        page.goto(f"{address}/{path}")
        page.wait_for_selector(f"{PAINTED}, [data-testid=stException]")
        return page

    yield open_page
    crashes = [page.get_by_test_id("stException").count() for page in pages if not page.is_closed()]
    for page in pages:
        page.close()
    assert not any(crashes)
    assert not outside
