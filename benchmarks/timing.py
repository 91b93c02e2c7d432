"""What the suites share: timing, memory, and Markdown tables."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Call = Callable[[], Any]

# Public networks, beside the checkout. Rows that need them are left out when it is absent.
NETWORKS = Path(__file__).resolve().parents[2] / "shared" / "data" / "networks"


@dataclass(frozen=True)
class Table:
    """Prints as Markdown."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def __str__(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        body = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
        return f"### {self.title}\n\n{body}\n"


@dataclass(frozen=True)
class Row:
    """The seconds that one piece of work took Occam and each peer, and the ratio aimed at."""

    work: str
    ours: float
    peers: Mapping[str, float]
    target: float | None = None

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest_peer] / self.ours


def timed(
    call: Call, *, budget: float = 0.03, clock: Callable[[], float] = time.process_time
) -> tuple[float, Any]:
    """The least time of one call, and its value.

    The call is repeated until `budget` seconds are spent. The clock is the process's CPU time, to
    which other programs add little; pass `time.perf_counter` for work on several threads.
    """
    best, spent, repeats = float("inf"), 0.0, 1
    while spent < budget:
        start = clock()
        for _ in range(repeats):
            value = call()
        elapsed = clock() - start
        spent += elapsed
        # Reading the clock costs about a microsecond, so quick calls are timed in runs.
        if elapsed < budget / 50:
            repeats *= 4
        else:
            best = min(best, elapsed / repeats)
    return best, value


def seconds(call: Call, **options: Any) -> float:
    """The least time of one call, after a first call that may compile. Options are `timed`'s."""
    call()
    return timed(call, **options)[0]


def race(
    work: str,
    ours: Call,
    peers: Mapping[str, Call],
    *,
    per_call: int = 1,
    same: Callable[[Any, Any], bool] | None = None,
    target: float | None = None,
) -> Row:
    """Time Occam and each peer on the same work.

    `ours` does the work `per_call` times in one call, and each peer once. `same(our value, the
    peer's)` must hold for every peer, or the run stops.
    """
    ours()
    our_time, our_value = timed(ours)
    times = {}
    for name, peer in peers.items():
        times[name], value = timed(peer)
        if same and not same(our_value, value):
            raise AssertionError(f"{work}: Occam gave {our_value}, and {name} gave {value}.")
    return Row(work, our_time / per_call, times, target)


def ratio_table(title: str, rows: Iterable[Row]) -> Table:
    """A column for each peer, and Occam's speed over the fastest of them."""
    rows = list(rows)
    peers = list(dict.fromkeys(name for row in rows for name in row.peers))
    lines = [
        [
            row.work,
            format_seconds(row.ours),
            *(format_seconds(row.peers[name]) if name in row.peers else "–" for name in peers),
            format_ratio(row.ratio, row.target),
            f"{row.target:g}×" if row.target else "–",
        ]
        for row in rows
    ]
    return Table(title, ["Work", "Occam", *peers, "Ratio", "Target"], lines)


def format_ratio(ratio: float, target: float | None = None) -> str:
    text = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:{'.1f' if ratio >= 0.1 else '.1g'}}×"
    return f"**{text} (missed)**" if target and ratio < target else text


def format_seconds(duration: float) -> str:
    unit, scale = ("s", 1) if duration >= 1 else ("ms", 1e3) if duration >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{duration * scale:.3g}'):,g} {unit}"


def peak_megabytes(call: Call) -> float:
    """The most memory that one call holds in Python objects, NumPy arrays and kernels' arrays."""
    import tracemalloc

    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
