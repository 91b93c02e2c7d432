"""Which rows to score, in what order, and which to skip and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from occam_core.errors import InputError
from occam_core.evidence.groups import no_blocks
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED, Blocks, Skipped, model_name
from occam_core.evidence.table import FAMILIES

_SHUFFLE_SECONDS = 0.6
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 3, 39


@dataclass(frozen=True)
class Task:
    """A family with given labels, and roughly its cost in seconds."""

    family: str
    groups: str | None
    blocks: Blocks
    cost: float

    @property
    def name(self) -> str:
        return model_name(self.family, self.groups)


@dataclass(frozen=True)
class Plan:
    """`given` is cheapest first; `inferred` names families; a shuffle is (grouping, index)."""

    given: tuple[Task, ...]
    inferred: tuple[str, ...]
    shuffles: tuple[tuple[str, int], ...]
    skipped: tuple[Skipped, ...]

    @property
    def names(self) -> list[str]:
        inferred = [model_name(family, INFERRED) for family in self.inferred]
        return [task.name for task in self.given] + inferred

    @property
    def families(self) -> list[str]:
        used = {task.family for task in self.given}.union(self.inferred)
        return [name for name in FAMILIES if name in used]


def make_plan(
    problem: Problem,
    families: Sequence[str],
    known: Mapping[str, Blocks],
    *,
    infer_blocks: bool,
    shuffles: int | None,
) -> Plan:
    """Give every family either its rows or a reason."""
    graph, plain = problem.graph, no_blocks(problem.graph)
    given, inferred, skipped = [], [], []
    for name in families:
        family = FAMILIES[name]
        if graph.sides is not None and family.one_mode_only:
            skipped.append(Skipped(name, family.one_mode_only))
            continue
        options: dict[str | None, Blocks] = {None: plain} if family.without_groups else {}
        options.update(known.items() if family.takes_groups else ())
        for groups, blocks in options.items():
            size = len(blocks.names)
            if groups is not None and size <= len(plain.names):
                skipped.append(Skipped(name, f"{groups} does not divide the nodes.", groups))
            elif groups is not None and size > family.max_blocks:
                reason = f"{size:,} groups are too costly; it takes up to {family.max_blocks:,}."
                skipped.append(Skipped(name, reason, groups))
            else:
                given.append(Task(name, groups, blocks, family.cost(graph.n_nodes, size)))
        if family.infers_blocks and infer_blocks:
            inferred.append(name)
        elif not options:
            skipped.append(Skipped(name, "it needs known groups, and none were chosen."))
    if not given and not inferred:
        cause = (
            f"{skipped[0].family} is skipped: {skipped[0].reason}"
            if skipped
            else "No family was named."
        )
        raise InputError(f"There is nothing to score. {cause} Choose other families or groups.")
    deals = []
    for groups in known:
        if cost := sum(task.cost for task in given if task.groups == groups):
            affordable = min(max(int(_SHUFFLE_SECONDS / cost), _FEWEST_SHUFFLES), _MOST_SHUFFLES)
            deals += [
                (groups, index) for index in range(affordable if shuffles is None else shuffles)
            ]
    given.sort(key=lambda task: task.cost)
    return Plan(tuple(given), tuple(inferred), tuple(deals), tuple(skipped))
