"""The evidence of every model for one graph."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from occam_core.errors import InputError, look_up, name_list, whole_number
from occam_core.evidence.blocks.finder import BlockFinder
from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.explain import explanations, log_mean, ranked
from occam_core.evidence.groups import Groups, known_groups, shuffled
from occam_core.evidence.matching import check_prior
from occam_core.evidence.plan import Plan, make_plan
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED, ModelScore, Scores, model_name
from occam_core.evidence.rows import baseline_row, given_row, inferred_row
from occam_core.evidence.steps import Step, run_steps
from occam_core.evidence.table import FAMILIES
from occam_core.evidence.verdict import decide, judge_grouping
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore

_NOT_WORTH_A_THREAD = 0.001
_LONGEST_FIRST = ("pooled_sbm", "dc_sbm", "rank1_sbm", "sbm")
_SHUFFLING = "Shuffling labels"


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
        run.do(_steps(run, replace(problem, progress=run.pulse)))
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
    bounds: dict[str, InferredBlocks] = field(default_factory=dict)
    shuffled: dict[tuple[str, int], float] = field(default_factory=dict)
    latest: Progress = field(default_factory=lambda: Progress(0, 1, "Scoring models"))
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_over: bool = False

    def do(self, steps: list[Step]) -> None:
        """Run the steps, and report after each."""
        for done, waiting in enumerate(run_steps(steps), 1):
            if self.progress is not ignore:
                message = (waiting or steps[-1]).message
                is_scored = waiting is None or waiting.message == _SHUFFLING
                self.latest = Progress(done, len(steps), message, self.scores(is_scored=is_scored))
                self.pulse(self.latest)

    def pulse(self, inner: Progress) -> None:
        """Repeat the latest report from within a long row, so that the listener can cancel."""
        if self.is_over:
            raise CancelledError
        with self.lock:
            self.progress(self.latest)

    def scores(self, *, is_scored: bool = True) -> Scores:
        problem, plan = self.problem, self.plan
        models = ranked(self.rows[name] for name in plan.names if name in self.rows)
        folded = explanations(models)
        pending = tuple(name for name in plan.names if name not in self.rows)
        verdict = decide(problem, folded)
        if not is_scored:
            verdict = replace(verdict, sentence=f"Still scoring. So far: {verdict.sentence}")
        groupings = []
        if all(task.name in self.rows for task in plan.given):
            plain = [model for model in models if model.groups is None] or [baseline_row(problem)]
            groupings = [
                judge_grouping(row, plain, self._shuffled(row.groups))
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

    def _shuffled(self, groups: str | None) -> list[float]:
        deals = (deal for deal in self.plan.shuffles if deal[0] == groups)
        return [self.shuffled[deal] for deal in deals if deal in self.shuffled]


def _steps(run: _Run, problem: Problem) -> list[Step]:
    """All the work, most urgent first. Shuffles come last, and fill any core that would wait."""
    plan, steps = run.plan, []
    for task in plan.given:
        keep = partial(run.rows.__setitem__, task.name)
        work = partial(given_row, problem, task)
        steps.append(Step("Scoring models", work, keep, is_quick=task.cost < _NOT_WORTH_A_THREAD))
    if plan.inferred:
        steps = _with_inference(run, problem, steps)
    for deal in plan.shuffles:
        work_deal = partial(_score_shuffle, problem, plan, *deal)
        steps.append(Step(_SHUFFLING, work_deal, partial(run.shuffled.__setitem__, deal)))
    return steps


def _with_inference(run: _Run, problem: Problem, given: list[Step]) -> list[Step]:
    """Bound each family's evidence, then sum over labellings where that could change the order."""
    finder = BlockFinder(problem, run.n_blocks)
    families = [family for family in _LONGEST_FIRST if family in run.plan.inferred]

    def keep(found: InferredBlocks) -> None:
        run.bounds.setdefault(found.family, found)
        run.rows[model_name(found.family, INFERRED)] = inferred_row(problem, found)

    def summed(family: str) -> InferredBlocks:
        rivals = [run.rows[task.name].log_evidence for task in run.plan.given]
        rivals += [found.bound for other, found in run.bounds.items() if other != family]
        return finder.summed(run.bounds[family], rivals, problem.progress)

    def bound(family: str, after: list[Step]) -> Step:
        return Step("Finding blocks", partial(finder.bound, family, problem.progress), keep, after)

    # Two other searches set out from the block model's, so it starts before any slow row.
    first = [bound("sbm", [])] if "sbm" in families else []
    bounds = [bound(f, [] if f == "rank1_sbm" else first) for f in families if f != "sbm"]
    quick, slow = ([step for step in given if step.is_quick == kind] for kind in (True, False))
    scoring = [*quick, *first, *slow, *bounds]
    return scoring + [
        Step("Summing over labellings", partial(summed, family), keep, scoring)
        for family in families
    ]


def _score_shuffle(problem: Problem, plan: Plan, name: str, index: int) -> float:
    tasks = [task for task in plan.given if task.groups == name]
    random = np.random.default_rng([problem.seed, index, 1])
    labels = shuffled(problem.graph, tasks[0].blocks.labels, random)
    rough = replace(problem, rough=True)
    return log_mean([FAMILIES[task.family].fit(rough, labels).log_evidence for task in tasks])
