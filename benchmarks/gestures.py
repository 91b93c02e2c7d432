"""From a gesture in the browser to the first chart that it changes, and to the finished page."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

import occam_core as occam
from benchmarks.dashboard import chromium, dashboard, drag_slider, settle, upload, visit
from benchmarks.timing import Table, format_seconds

# The work, the seconds to the first chart and to the finished page, and the target for the first.
Timing = tuple[str, float, float, float | None]

_MOVES = 7
_REPEATS = 3
_PAGES = ("Priors", "Compare", "Cohort", "Studies")
_NETWORKS = occam.BlockModel(n_blocks=3, mean_degree=8, mixing=0.3)
_WATCH = """() => {
    const note = () => Object.assign(window, {gesture: performance.now(), paints: []});
    for (const type of ["pointerup", "change"]) document.addEventListener(type, note, true);
    const painted = () => setTimeout(() => window.paints?.push(performance.now()));
    new MutationObserver(() => requestAnimationFrame(painted))
        .observe(document.body, {subtree: true, attributeFilter: ["data-painted"]});
}"""
_TIMES = """() => [paints[0], Math.max(idleSince, ...paints)].map(at => (at - gesture) / 1000)"""


def browser_waits() -> Table:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        timings = [_start(browser, "The very first start", 20, NUMBA_CACHE_DIR=folder)]
        with dashboard() as (address, _):
            gestures = list(_gestures(browser, address, Path(folder)))
        timings += [_start(browser, "A later start", 5), *gestures]
    rows = [
        [work, *beside_target(first, target), format_seconds(last)]
        for work, first, last, target in timings
    ]
    header = ["Gesture", "First chart", "Target", "Finished page"]
    return Table("What a person waits for in the browser", header, rows)


def beside_target(wait: float, target: float | None) -> tuple[str, str]:
    """Two cells of a table."""
    missed = " **(missed)**" * bool(target and wait > target)
    return format_seconds(wait) + missed, format_seconds(target) if target else "–"


def _start(browser: Browser, work: str, target: float, **environment: str) -> Timing:
    start = time.perf_counter()
    with dashboard(**environment) as (address, _), visit(browser, address) as page:
        first = time.perf_counter() - start
        page.get_by_role("button", name="Report").and_(page.locator(":enabled")).wait_for()
        return work, first, time.perf_counter() - start, target


def _gestures(browser: Browser, address: str, folder: Path) -> Iterator[Timing]:
    # Every page is opened once first, so that no row includes compiling or importing.
    _switches(browser, address)
    yield from _switches(browser, address)
    with _watched(browser, address) as page:
        page.get_by_role("combobox", name="Or an example").click()
        page.get_by_role("option").nth(1).click()
        settle(page)
        yield "Evidence: the strength slider, 100 nodes", *_slide(page), None
        for n_nodes in (100, 1000):
            yield f"Evidence: an upload, {n_nodes:,} nodes", *_uploads(page, folder, n_nodes), None
    for n_nodes, target in [(1000, 0.4), (100, 0.25)]:
        with _watched(browser, f"{address}/priors") as page:
            page.get_by_label("Nodes", exact=True).fill(str(n_nodes))
            page.keyboard.press("Enter")
            settle(page)
            yield f"Priors: a slider, {n_nodes:,} nodes", *_slide(page), target
    with _watched(browser, f"{address}/priors") as page:
        fit = page.get_by_role("button", name="Fit priors").click
        yield "Priors: fitting three families, 100 nodes", *_time(page, fit), 2
    with _watched(browser, f"{address}/compare") as page:
        yield "Compare: an upload and its run, 100 nodes", *_uploads(page, folder, 100), None
        page.get_by_text("Weights and loss").click()
        settle(page)
        yield "Compare: a weight", *_slide(page), None


def _watched(browser: Browser, address: str) -> Page:
    page = visit(browser, address)
    settle(page)
    page.evaluate(_WATCH)
    return page


def _time(page: Page, gesture: Callable[[], None]) -> tuple[float, float]:
    gesture()
    page.wait_for_function("paints.length")
    settle(page)
    return tuple(page.evaluate(_TIMES))


def _median(times: list[tuple[float, float]]) -> tuple[float, float]:
    first, last = map(statistics.median, zip(*times, strict=True))
    return first, last


def _slide(page: Page) -> tuple[float, float]:
    """Each move goes somewhere new, so that none is answered from memory."""
    return _median([_time(page, partial(drag_slider, page, 6)) for _ in range(_MOVES)])


def _uploads(page: Page, folder: Path, n_nodes: int) -> tuple[float, float]:
    times = []
    for seed in range(_REPEATS):
        file = folder / f"{n_nodes}-{seed}.txt"
        np.savetxt(file, occam.sample_graph(_NETWORKS, n_nodes, seed=seed).edges, "%d")
        times.append(_time(page, partial(upload, page, file)))
    return _median(times)


def _switches(browser: Browser, address: str) -> list[Timing]:
    """A new visitor opens each page in turn, and then returns to the first."""
    with _watched(browser, address) as page:
        return [
            (
                f"Switching {way} {title}",
                *_time(page, page.get_by_role("link", name=title).click),
                None,
            )
            for way, title in [*(("to", title) for title in _PAGES), ("back to", "Evidence")]
        ]
