"""From a slider's release to the painted histograms: `python -m benchmarks.elicit_latency URL`.

URL is a running dashboard. The times are wall times, taken inside the browser.
"""

import shutil
import statistics
import sys

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import Table

_MOVES = 15
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
_WATCH = """() => {
    window.wait = new Promise(resolve => {
        let released;
        document.addEventListener("pointerup", () => (released = performance.now()), true);
        const painted = () => setTimeout(() => resolve(performance.now() - released));
        new MutationObserver(() => released && requestAnimationFrame(painted))
            .observe(document.querySelector(".occam-chart"), {attributeFilter: ["data-painted"]});
    });
}"""


def _settle(page: Page) -> None:
    page.wait_for_timeout(700)
    page.wait_for_selector("[class*=st-key-occam-running]", state="detached")
    page.wait_for_timeout(700)


def _move(page: Page, pixels: int) -> float:
    thumb = page.get_by_test_id("stSidebar").get_by_test_id("stSliderThumbValue").first
    box = thumb.locator("..").bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate(_WATCH)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()
    milliseconds = page.evaluate("window.wait")
    _settle(page)
    return milliseconds


def main(address: str) -> None:
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        for n_nodes, target in [(100, 250), (1000, 400)]:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{address}/priors")
            page.wait_for_selector(".occam-chart[data-painted]", timeout=120_000)
            page.get_by_label("Nodes", exact=True).fill(str(n_nodes))
            page.keyboard.press("Enter")
            _settle(page)
            # Each move goes somewhere new, so that none is answered from memory.
            waits = [_move(page, 5) for _ in range(_MOVES)]
            summary = (min(waits), statistics.median(waits), max(waits), target)
            rows.append([f"{n_nodes:,}", *(f"{wait:.0f} ms" for wait in summary)])
            page.close()
    print(Table("Slider to painted chart", ["Nodes", "Least", "Median", "Most", "Target"], rows))


if __name__ == "__main__":
    main(sys.argv[1])
