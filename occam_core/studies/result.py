"""What a study is given, and what it gives back."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from occam_core.elicit.probability import Share
from occam_core.progress import OnProgress, Progress
from occam_core.results import format_probability, format_table, plain
from occam_core.workers import map_in_order

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Run:
    """`quick` asks for a size fit for a live demonstration, in place of the paper's."""

    quick: bool
    seed: int
    executor: Executor | None
    progress: OnProgress

    def each(self, work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """`work` on every item. Its randomness must come from the item and the seed alone."""
        values: list[Value] = []

        def report() -> None:
            self.progress(Progress(len(values), len(items), "Running the study"))

        for value in map_in_order(work, items, self.executor, waiting=report):
            values.append(value)
            report()
        return values


@dataclass(frozen=True)
class Finding:
    """Our figure, with its error, beside what the paper states."""

    what: str
    ours: str
    paper: str


def tally(share: Share) -> str:
    """A count, with the exact 95% interval of its share."""
    low, high = map(format_probability, share.interval)
    return f"{share.hits:,} of {share.draws:,} ({low} to {high})"


@dataclass(frozen=True)
class Plot:
    """How to draw a study's rows: the other fields name columns.

    `y` is unused in a histogram, and `colour` is a heatmap's value or else splits the series.
    """

    kind: Literal["lines", "heatmap", "histogram"]
    x: str
    y: str = ""
    colour: str = ""
    panel: str = ""


@dataclass(frozen=True)
class Reproduction:
    """A study's outcome. `numbers` are its headline figures, and `rows` the data of its plots."""

    verdict: str
    recipe: str
    findings: tuple[Finding, ...]
    numbers: dict[str, Any]
    rows: tuple[dict[str, Any], ...]
    plots: tuple[Plot, ...]

    def to_dict(self) -> dict[str, Any]:
        text = {"verdict": self.verdict, "recipe": self.recipe, "findings": self.findings}
        return plain({**text, **self.numbers, "rows": self.rows})

    def __str__(self) -> str:
        rows = [(each.what, each.ours, each.paper) for each in self.findings]
        table = format_table(["", "Ours", "The paper"], rows)
        return "\n\n".join([self.verdict, table, self.recipe])
