"""How long work reports on itself. A listener cancels the work by raising."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Progress:
    """`done` of `total` steps. `partial`, when given, is the result so far, in its final type."""

    done: float
    total: float
    message: str
    partial: Any = None


OnProgress = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The default listener."""
