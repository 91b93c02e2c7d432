"""Ten visitors at once, on loopback: `python -m benchmarks.room [MINUTES]`. Linux only.

Each uploads networks under names of its own, and moves sliders. The run fails if a page shows an
error or another visitor's name. The server's memory is printed for each minute.
"""

import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

import occam_core as occam
from benchmarks.dashboard import PAINTED, chromium, dashboard, drag_slider, settle, visit
from benchmarks.memory import process_megabytes
from benchmarks.timing import Table

_VISITORS = 10
_ONLY_ON = {"Priors": "Prior to adjust", "Evidence": "Only the paper's three models"}


def _visitor(address: str, number: int, minutes: float) -> list[float]:
    """The seconds that each round took: an upload, its verdict, and a move on Priors."""
    rounds = []
    with chromium() as browser:
        page = visit(browser, address)
        deadline = time.monotonic() + 60 * minutes
        for turn in count():
            start = time.monotonic()
            if start > deadline:
                break
            graph = occam.sample_graph(occam.BlockModel(), 60 + number, seed=1000 * number + turn)
            text = "\n".join(f"visitor{number}x{i},visitor{number}x{j}" for i, j in graph.edges)
            name = f"visitor{number}x{turn}.csv"
            page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(
                {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
            )
            page.get_by_test_id("stMain").get_by_text(name).first.wait_for()
            for title in _ONLY_ON:
                settle(page)
                seen = set(re.findall(r"visitor(\d+)x", page.content()))
                assert seen <= {str(number)}, f"visitor {number} saw {seen}"
                assert not page.locator("[data-testid=stException], .occam-error").count()
                page.get_by_role("link", name=title).click()
                # The old page stays up until the new one is drawn, and takes its uploader with it.
                page.get_by_text(_ONLY_ON[title]).first.wait_for()
                settle(page)
                page.wait_for_selector(PAINTED)
                if title == "Priors":
                    drag_slider(page, 12 if turn % 10 < 5 else -11)
            rounds.append(time.monotonic() - start)
    return rounds


def main(minutes: float) -> None:
    with dashboard() as (address, server), ThreadPoolExecutor(_VISITORS) as room:
        visitors = [room.submit(_visitor, address, number, minutes) for number in range(_VISITORS)]
        memory = []
        while wait(visitors, timeout=60).not_done:
            memory.append(f"{process_megabytes(server, 'VmRSS'):,.0f}")
            print(f"Minute {len(memory)}: {memory[-1]} MB", file=sys.stderr)
            for visitor in visitors:
                if visitor.done():
                    visitor.result()
        rounds = [duration for visitor in visitors for duration in visitor.result()]
    print(f"{len(rounds)} rounds with no error; the median took {statistics.median(rounds):.0f} s.")
    minute_numbers = [str(minute + 1) for minute in range(len(memory))]
    print(Table("The server's memory", ["Minute", *minute_numbers], [["MB", *memory]]))


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
