"""What a person waits for, by the clock on the wall, on all cores."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

import occam_core as occam
from benchmarks.dashboard import chromium, dashboard, drag_slider, settle, visit
from benchmarks.timing import NETWORKS, Table, format_seconds, seconds

Wait = tuple[str, float, float | None]

_MOVES = 9
_WATCH = """() => {
    window.wait = new Promise(resolve => {
        let released;
        document.addEventListener("pointerup", () => (released = performance.now()), true);
        const painted = () => setTimeout(() => resolve(performance.now() - released));
        new MutationObserver(() => released && requestAnimationFrame(painted))
            .observe(document.querySelector(".occam-chart"), {attributeFilter: ["data-painted"]});
    });
}"""


def run() -> Iterator[Table]:
    with chromium() as browser:
        waits = [*_starts(browser), *_gestures(browser)]
    rows = [
        [
            work,
            format_seconds(wait) + " **(missed)**" * bool(target and wait > target),
            format_seconds(target) if target else "–",
        ]
        for work, wait, target in [*waits, *_calls(), *_commands()]
    ]
    yield Table("What a person waits for", ["Work", "Wait", "Target"], rows)


def _starts(browser: Browser) -> Iterator[Wait]:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        with dashboard(NUMBA_CACHE_DIR=empty) as (address, _):
            page = visit(browser, address)
            yield "Browser: the very first start, to a chart", time.perf_counter() - start, 20
            page.get_by_role("button", name="Report").and_(page.locator(":enabled")).wait_for()
            yield "Browser: the same, to the final verdict", time.perf_counter() - start, None
            page.close()


def _gestures(browser: Browser) -> Iterator[Wait]:
    with dashboard() as (address, _):
        page = visit(browser, f"{address}/compare")
        settle(page)
        page.close()
    start = time.perf_counter()
    with dashboard() as (address, _):
        page = visit(browser, address)
        yield "Browser: a later start, to a chart", time.perf_counter() - start, 5
        settle(page)
        page.get_by_role("combobox", name="Or an example").click()
        page.get_by_role("option").nth(1).click()
        settle(page)
        yield "Browser: Evidence, strength slider to chart, 100 nodes", _slide(page), None
        page.close()
        for n_nodes, target in [(100, 0.25), (1000, 0.4)]:
            page = visit(browser, f"{address}/priors")
            page.get_by_label("Nodes", exact=True).fill(str(n_nodes))
            page.keyboard.press("Enter")
            settle(page)
            yield f"Browser: Priors, slider to chart, {n_nodes:,} nodes", _slide(page), target
            page.close()


def _slide(page: Page) -> float:
    """The median wait. Each move goes somewhere new, so that none is answered from memory."""
    waits = []
    for _ in range(_MOVES):
        page.evaluate(_WATCH)
        drag_slider(page, 6)
        waits.append(page.evaluate("window.wait") / 1000)
        settle(page)
    return statistics.median(waits)


def _wall(call: Callable[[], object]) -> float:
    return seconds(call, clock=time.perf_counter)


def _calls() -> Iterator[Wait]:
    graph = occam.sample_graph(occam.BlockModel(n_blocks=3, mean_degree=8, mixing=0.3), seed=5)
    yield "API: a comparison, 100 nodes", _wall(lambda: occam.compare_models(graph)), 1.5
    ranges = {"mean_degree": (4, 8), "degree_entropy": (1.7, 2.4), "transitivity": (0.05, 0.2)}
    fitting = _wall(lambda: occam.fit_prior(occam.BarabasiAlbert, ranges, n_nodes=100))
    yield "API: fitting a prior to three ranges, 100 nodes", fitting, 2
    if not NETWORKS.is_dir():
        return
    scans = NETWORKS.parent / "connectomes"
    scan = occam.read_network(scans / "scan1_edges.csv", scans / "scan1_nodes.csv")
    groups = ["hemisphere", "tissue", "Y"]
    quick = {"families": ["er", "ie", "planted", "sbm", "rank1_sbm"], "infer_blocks": False}
    closed = _wall(lambda: occam.score_models(scan, groups, **quick))
    yield "API: a 764-node connectome, closed-form and rank-1 rows", closed, 0.5
    yield "API: the same, every family", _wall(lambda: occam.score_models(scan, groups)), 5


def _commands() -> Iterator[Wait]:
    yield "CLI: `occam --help`", _command("--help"), 0.3
    yield "CLI: `occam evidence karate`", _command("evidence", "karate"), None
    yield "CLI: `occam compare karate`", _command("compare", "karate"), None
    if not NETWORKS.is_dir():
        return
    edges, nodes = NETWORKS / "facebook_edges.csv", NETWORKS / "facebook_target.csv"
    every = _command("evidence", edges, "--nodes", nodes, "--groups", "page_type")
    yield "CLI: 22,470 Facebook pages, every family", every, 60
    with tempfile.TemporaryDirectory() as folder:
        for number in range(112):
            for role in ("edges", "nodes"):
                original = NETWORKS.parent / "connectomes" / f"scan{number % 4 + 1}_{role}.csv"
                Path(folder, f"scan{number}_{role}.csv").write_bytes(original.read_bytes())
        cohort = _command("cohort", folder, "--paper", "--groups", "tissue", "hemisphere", "Y")
    yield "CLI: a cohort of 112 connectomes (four, repeated), five models", cohort, 20


def _command(*arguments: str | os.PathLike[str]) -> float:
    start = time.perf_counter()
    program = Path(sys.executable).with_name("occam")
    subprocess.run([program, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
