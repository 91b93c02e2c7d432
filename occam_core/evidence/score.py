"""The evidence of every model for one graph."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np

from occam_core.errors import InputError, look_up, name_list, whole_number
from occam_core.evidence.blocks.finder import BlockFinder
from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.explain import explanations, log_mean, ranked
from occam_core.evidence.families.closed import beta_evidence, fit_er
from occam_core.evidence.groups import Groups, known_groups, no_blocks, numbered_blocks, shuffled
from occam_core.evidence.matching import check_prior
from occam_core.evidence.plan import Plan, Task, make_plan
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.result import INFERRED, Blocks, ModelScore, Scores, model_name
from occam_core.evidence.table import FAMILIES
from occam_core.evidence.verdict import decide, judge_grouping
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.workers import map_in_order

Item = TypeVar("Item")
Value = TypeVar("Value")

_NOT_WORTH_A_THREAD = 0.005


def score_models(
    graph: GraphLike,
    groups: Groups = None,
    families: str | Iterable[str] | None = None,
    n_blocks: int | None = None,
    prior: Sequence[float] = (1, 1),
    self_loops: bool = False,
    seed: int = 0,
    *,
    infer_blocks: bool = True,
    shuffles: int | None = None,
    progress: OnProgress = ignore,
) -> Scores:
    """Rank random-graph models by their evidence: the probability that each gives this graph.

    Parameters
    ----------
    graph
        A Graph, a networkx graph, or an adjacency matrix.
    groups
        Node attributes to test as known groups. A tuple of names, or "a × b", crosses them.
    families
        Names from `FAMILIES`; all of them by default.
    n_blocks
        The number of inferred blocks. By default it is inferred too.
    prior
        The Beta prior on Erdős–Rényi's p. The other families' priors are matched to it.
    self_loops
        Whether a node's tie to itself counts as a pair.
    seed
        The same seed gives the same numbers.
    infer_blocks
        False scores only known groups and the models without groups, which is much quicker.
    shuffles
        How often to shuffle each grouping's labels, for scale. By default 3 to 39, by their cost.
    progress
        Told of each finished row, with the result so far.

    Returns
    -------
    Scores
        The ranked models, one row for each explanation, and the verdict.

    Examples
    --------
    >>> import networkx as nx
    >>> scores = score_models(nx.karate_club_graph(), groups=["club"], families=["er", "sbm"])
    >>> round(scores["sbm (club)"].log_bayes_factor, 1)
    22.7
    """
    problem = _problem(as_graph(graph), prior, self_loops, seed)
    if not isinstance(families, Iterable | None):
        raise InputError(f"families must be a list of names, not {families!r}.")
    names = name_list(FAMILIES if families is None else families)
    for name in names:
        look_up(FAMILIES, name, "family")
    if n_blocks is not None:
        n_blocks = whole_number(n_blocks, "n_blocks", 1, problem.graph.n_nodes)
    if shuffles is not None:
        shuffles = whole_number(shuffles, "shuffles", 0, 10_000)
    known = known_groups(problem.graph, groups)
    plan = make_plan(problem, names, known, infer_blocks=infer_blocks, shuffles=shuffles)
    run = _Run(problem, plan, n_blocks, progress)
    try:
        _score_all(run, replace(problem, progress=run.pulse))
    finally:
        run.is_over = True
    return run.scores()


def _problem(graph: Graph, prior: Sequence[float], self_loops: bool, seed: int) -> Problem:
    if graph.n_nodes < 3 or graph.n_pairs == 0:
        raise InputError(
            f"The network has {graph.n_nodes} nodes and {graph.n_pairs} observed pairs, which is "
            "too few to compare models. Give at least 3 nodes, with some pairs observed."
        )
    if not isinstance(self_loops, bool | np.bool_):
        raise InputError(f"self_loops must be True or False, not {self_loops!r}.")
    if self_loops and graph.sides is not None:
        raise InputError("A two-mode network cannot have self-loops. Turn self-loops off.")
    seed = whole_number(seed, "seed", 0, 2**63 - 1)
    return Problem(graph, check_prior(prior), bool(self_loops), seed)


@dataclass
class _Run:
    """The rows so far, and the reports on them."""

    problem: Problem
    plan: Plan
    n_blocks: int | None
    progress: OnProgress
    rows: dict[str, ModelScore] = field(default_factory=dict)
    shuffled: dict[str, list[float]] = field(default_factory=dict)
    latest: Progress = field(default_factory=lambda: Progress(0, 1, "Scoring models"))
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_over: bool = False

    def each(
        self,
        work: Callable[[Item], Value],
        items: Sequence[Item],
        message: str,
        in_place: bool = False,
    ) -> Iterator[Value]:
        """Yield the results in order, and report once the caller has stored each."""
        self.latest = replace(self.latest, message=message)
        for value in map(work, items) if in_place else map_in_order(work, items):
            yield value
            if self.progress is not ignore:
                done = self.latest.done + 1
                self.latest = Progress(done, self.plan.n_steps, message, self.scores(done))
                self.pulse(self.latest)

    def pulse(self, inner: Progress) -> None:
        """Repeat the latest report from within a long row, so that the listener can cancel."""
        if self.is_over:
            raise CancelledError
        with self.lock:
            self.progress(self.latest)

    def scores(self, done: float | None = None) -> Scores:
        problem, plan = self.problem, self.plan
        models = ranked(self.rows.values())
        folded = explanations(models)
        pending = tuple(name for name in plan.names if name not in self.rows)
        verdict = decide(problem, folded)
        if done is not None and done < plan.n_steps - len(plan.shuffles):
            verdict = replace(verdict, sentence=f"Still scoring. So far: {verdict.sentence}")
        groupings = []
        if all(task.name in self.rows for task in plan.given):
            plain = [model for model in models if model.groups is None] or [_baseline(problem)]
            groupings = [
                judge_grouping(row, plain, self.shuffled.get(str(row.groups), ()))
                for row in folded
                if row.topic == "grouping"
            ]
        n_edges, n_pairs = problem.totals
        return Scores(
            models=models,
            explanations=folded,
            groupings=tuple(groupings),
            verdict=verdict,
            skipped=plan.skipped,
            priors={
                name: FAMILIES[name].describe_prior(problem.prior, n_pairs)
                for name in plan.families
            },
            n_nodes=problem.graph.n_nodes,
            n_edges=n_edges,
            n_pairs=n_pairs,
            prior=problem.prior,
            self_loops=problem.self_loops,
            seed=problem.seed,
            n_blocks=self.n_blocks,
            pending=pending,
        )


def _score_all(run: _Run, problem: Problem) -> None:
    plan = run.plan
    finder = BlockFinder(problem, run.n_blocks) if plan.inferred else None
    is_quick = sum(task.cost for task in plan.given) < _NOT_WORTH_A_THREAD
    for row in run.each(partial(_score_given, problem), plan.given, "Scoring models", is_quick):
        run.rows[row.name] = row
    if finder:
        _infer(run, problem, finder)
    for name, value in run.each(
        partial(_score_shuffle, problem, plan), plan.shuffles, "Shuffling labels"
    ):
        run.shuffled.setdefault(name, []).append(value)


def _infer(run: _Run, problem: Problem, finder: BlockFinder) -> None:
    """Bound each family's evidence, then sum over labellings where that could change the order."""
    bounds = []
    bound = partial(finder.bound, progress=problem.progress)
    for found in run.each(bound, run.plan.inferred, "Finding blocks"):
        bounds.append(found)
        run.rows[model_name(found.family, INFERRED)] = _inferred_row(problem, found)
    values = {name: row.log_evidence for name, row in run.rows.items()}

    def summed(found: InferredBlocks) -> InferredBlocks:
        own = model_name(found.family, INFERRED)
        rivals = [value for name, value in values.items() if name != own]
        return finder.summed(found, rivals, problem.progress)

    for found in run.each(summed, bounds, "Summing over labellings"):
        run.rows[model_name(found.family, INFERRED)] = _inferred_row(problem, found)


def _score_given(problem: Problem, task: Task) -> ModelScore:
    fit = FAMILIES[task.family].fit(problem, task.blocks.labels)
    return _row(problem, task.family, task.groups, task.blocks, fit)


def _score_shuffle(problem: Problem, plan: Plan, shuffle: tuple[str, int]) -> tuple[str, float]:
    name, index = shuffle
    tasks = [task for task in plan.given if task.groups == name]
    random = np.random.default_rng([problem.seed, index, 1])
    labels = shuffled(problem.graph, tasks[0].blocks.labels, random)
    rough = replace(problem, rough=True)
    fits = [FAMILIES[task.family].fit(rough, labels) for task in tasks]
    return name, log_mean([fit.log_evidence for fit in fits])


def _baseline(problem: Problem) -> ModelScore:
    blocks = no_blocks(problem.graph)
    return _row(problem, "er", None, blocks, fit_er(problem, blocks.labels))


def _inferred_row(problem: Problem, found: InferredBlocks) -> ModelScore:
    fit = replace(found.fit, log_evidence=found.log_evidence, error=found.error, kind=found.kind)
    row = _row(problem, found.family, INFERRED, numbered_blocks(found.labels), fit)
    headroom = found.headroom if found.kind == "lower_bound" else 0.0
    return replace(
        row,
        headroom=float(headroom),
        evidence_by_blocks=found.by_count,
        summed_counts=found.summed_counts,
    )


def _row(problem: Problem, family: str, groups: str | None, blocks: Blocks, fit: Fit) -> ModelScore:
    entry = FAMILIES[family]
    if groups is None:
        label = f"{entry.label}, no groups" if entry.takes_groups else entry.label
    else:
        label = f"{entry.label}, inferred" if groups == INFERRED else f"{entry.label} by {groups}"
    return ModelScore(
        name=model_name(family, groups),
        label=label,
        family=family,
        groups=groups,
        n_blocks=len(blocks.names) if entry.takes_groups else 1 if family == "er" else None,
        log_evidence=float(fit.log_evidence),
        error=float(fit.error),
        kind=fit.kind,
        log_bayes_factor=float(fit.log_evidence - beta_evidence(*problem.totals, problem.prior)),
        probability=np.nan,
        fit=float(fit.log_likelihood),
        flexibility=float(fit.log_likelihood - fit.log_evidence),
        blocks=blocks,
        draw=fit.draw,
        headroom=4 * fit.error if fit.kind == "lower_bound" else 0.0,
    )
