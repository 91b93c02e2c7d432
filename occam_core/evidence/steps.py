"""Run the steps of one scoring on all cores, each as soon as those that it needs are done."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from occam_core.workers import as_finished


@dataclass(frozen=True, eq=False)
class Step:
    """`work` runs on any thread, and `keep` gets its value on the caller's.

    A step that `is_quick` would take longer to hand to a thread than to do, and waits for no other.
    """

    message: str
    work: Callable[[], Any]
    keep: Callable[[Any], None]
    after: Sequence["Step"] = ()
    is_quick: bool = False


def run_steps(steps: Sequence[Step]) -> Iterator[Step | None]:
    """Earlier steps start first. After each, yield the earliest that is unfinished, if any is."""
    unfinished, unstarted = dict.fromkeys(steps), [step for step in steps if not step.is_quick]

    def take() -> Step | None:
        for place, step in enumerate(unstarted):
            if unfinished.keys().isdisjoint(step.after):
                return unstarted.pop(place)
        return None

    quick = ((step, step.work()) for step in steps if step.is_quick)
    for results in (quick, as_finished(lambda step: step.work(), take)):
        for step, value in results:
            step.keep(value)
            del unfinished[step]
            yield next(iter(unfinished), None)
