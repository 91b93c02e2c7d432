"""The Priors page's question: which prior says what networks in my field look like?"""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING

from occam_core.compare.observation import default_features
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.fit import fit_priors
from occam_core.elicit.fitted import PriorFit, PriorFits
from occam_core.elicit.network import ranges_around
from occam_core.elicit.previews import DrawStore
from occam_core.elicit.ranges import Range
from occam_core.elicit.sliders import loosened, movable, within_limits
from occam_core.elicit.weigh import RangeEvidence, weigh_ranges
from occam_core.errors import InputError, look_up
from occam_core.evidence.blocks.graphon import empirical_graphon
from occam_core.features.table import FEATURES
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.predictive.simulate import DEFAULT_FEATURES
from occam_core.progress import OnProgress, ignore
from occam_core.results import join_words

if TYPE_CHECKING:
    from occam_core.io.network import Network
    from occam_core.report.document import Report

MAX_CANDIDATES = 10


@dataclass(frozen=True)
class PriorsQuestion:
    """Everything chosen on the Priors page. The defaults are its opening example.

    Attributes
    ----------
    n_nodes
        The number of nodes, or the two sides' sizes.
    features
        The features shown. Every range is on one of them.
    ranges_from, observed
        The digest of the network that the ranges started from, if any, and its values.
    """

    n_nodes: Nodes = 100
    candidates: tuple[Candidate, ...] = tuple(Candidate(n, MODELS[n]()) for n in DEFAULT_MODELS)
    features: tuple[str, ...] = DEFAULT_FEATURES
    ranges: tuple[Range, ...] = (
        Range("degree_centralization", 0.1, 0.4, n_nodes=100),
        Range("degree_entropy", 1.8, 2.4, n_nodes=100),
    )
    draws: int = 2000
    seed: int = 0
    ranges_from: str | None = None
    observed: tuple[tuple[str, float], ...] = ()

    @classmethod
    def from_scratch(
        cls, n_nodes: Nodes, mean_degree: tuple[float, float], features: Iterable[str]
    ) -> PriorsQuestion:
        """A start with nothing said but the size and the mean degree, which every prior takes."""
        stated = Range("mean_degree", *mean_degree, n_nodes=n_nodes)
        parameter = MODELS["ER"].parameters(n_nodes)["mean_degree"]
        if stated.low <= 0 or stated.high > parameter.limits[1]:
            raise InputError(
                f"With {Size.of(n_nodes)}, the mean number of neighbours is above 0 and at most "
                f"{parameter.limits[1]:,.4g}. Give a range within that."
            )
        prior = parameter.between(*mean_degree)
        candidates = [Candidate(n, MODELS[n]().replace(mean_degree=prior)) for n in DEFAULT_MODELS]
        start = cls(n_nodes, tuple(candidates), ranges=(stated,))
        return start.with_features(["mean_degree", *features])

    def from_network(self, network: Network, progress: OnProgress = ignore) -> PriorsQuestion:
        """The same priors at the network's size, with a range around each of its values."""
        graph = network.graph
        sized = self.with_size(graph.side_sizes or graph.n_nodes)
        sized = sized.with_features(["mean_degree", *sized.features])
        observed, ranges = ranges_around(graph, sized.features, progress=progress)
        return replace(
            sized, ranges=ranges, ranges_from=graph.digest, observed=tuple(observed.items())
        )

    def with_graphon(self, network: Network, progress: OnProgress = ignore) -> PriorsQuestion:
        """Add the network's empirical graphon, which draws at that network's size only."""
        model = empirical_graphon(network.graph, progress=progress)
        sized = self if model.n_nodes == self.n_nodes else self.with_size(model.n_nodes)
        return sized.with_candidate(
            Candidate(self.free_name("Graphon"), model, network.graph.digest)
        )

    def models(self) -> dict[str, Model]:
        return {candidate.name: candidate.model for candidate in self.candidates}

    def candidate(self, name: str) -> Candidate:
        return look_up({item.name: item for item in self.candidates}, name, "prior")

    def range_of(self, feature: str) -> Range | None:
        return next((item for item in self.ranges if item.feature == feature), None)

    def free_name(self, stem: str) -> str:
        """`stem`, or the first of "stem 2", "stem 3", … that no candidate has."""
        names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
        return next(name for name in names if name not in self.models())

    def with_size(self, n_nodes: Nodes) -> PriorsQuestion:
        """Priors are cut to the new limits. A change of mode brings in that mode's features."""
        two_mode = Size.of(n_nodes).sides is not None
        candidates = tuple(
            replace(item, model=within_limits(item.model, n_nodes), fitted_ranges=())
            for item in self.candidates
        )
        sized = replace(self, n_nodes=n_nodes, candidates=candidates, observed=())
        if two_mode == isinstance(self.n_nodes, tuple):
            return sized
        kept = [feature for feature in self.features if FEATURES[feature].kind == "size"]
        return sized.with_features(
            [*kept, *(default_features(True) if two_mode else DEFAULT_FEATURES)]
        )

    def with_features(self, features: Iterable[str]) -> PriorsQuestion:
        """Show these features, and drop the ranges of the others."""
        features = tuple(dict.fromkeys(features))
        ranges = tuple(item for feature in features if (item := self.range_of(feature)))
        return replace(self, features=features, ranges=ranges)

    def with_range(self, new: Range) -> PriorsQuestion:
        added = replace(self, ranges=(replace(new, n_nodes=self.n_nodes), *self.ranges))
        return added.with_features([*self.features, new.feature])

    def without_range(self, feature: str) -> PriorsQuestion:
        return replace(self, ranges=tuple(item for item in self.ranges if item.feature != feature))

    def with_candidate(self, new: Candidate, instead_of: str | None = None) -> PriorsQuestion:
        """Add a candidate, or put it in another's place."""
        if not new.name.strip() or (new.name != instead_of and new.name in self.models()):
            raise InputError(f"The name {new.name!r} is empty or taken. Give each prior its own.")
        listed = tuple(new if item.name == instead_of else item for item in self.candidates)
        if instead_of is None and len(listed) >= MAX_CANDIDATES:
            raise InputError(f"{MAX_CANDIDATES} priors are as many as fit a chart. Remove one.")
        return replace(self, candidates=listed if instead_of else (*listed, new))

    def without_candidate(self, name: str) -> PriorsQuestion:
        others = tuple(item for item in self.candidates if item.name != name)
        return replace(self, candidates=others or self.candidates)

    def with_model(self, name: str, model: Model) -> PriorsQuestion:
        """Change a prior by hand. With a network's values in view, that too is fitting to it."""
        fitted_to = self.ranges_from or self.candidate(name).fitted_to
        return self.with_candidate(Candidate(name, model, fitted_to), name)

    def families(self) -> dict[str, Model]:
        """What a fit starts from: each candidate that has sliders, with all of them opened."""
        return {
            name: loosened(model, self.n_nodes)
            for name, model in self.models().items()
            if movable(model, self.n_nodes)
        }

    def fit(self, progress: OnProgress = ignore, executor: Executor | None = None) -> PriorFits:
        """Fit every candidate's family to the ranges."""
        return fit_priors(
            self.families(),
            self.ranges,
            self.n_nodes,
            seed=self.seed,
            executor=executor,
            progress=progress,
        )

    def with_fits(self, found: PriorFits) -> PriorsQuestion:
        """Move the priors to their fits, and add any other family that succeeded in their place."""
        moved = self
        for name, fit in found.every.items():
            new = Candidate(name, fit.model, self.ranges_from, self.ranges)
            if name in found.fits or len(moved.candidates) < MAX_CANDIDATES:
                moved = moved.with_candidate(new, name if name in self.models() else None)
        return moved

    @property
    def fitted(self) -> list[str]:
        """The candidates that stand where a fit to these very ranges left them."""
        return [item.name for item in self.candidates if item.fitted_ranges == self.ranges != ()]

    def standing(self, found: PriorFits | None) -> list[PriorFit]:
        """Those of the fits that are still this question's priors, for its ranges."""
        models, fits = self.models(), found.every.values() if found else ()
        return [f for f in fits if f.ranges == self.ranges and models.get(f.name) == f.model]

    def notes(self, network: Network | None) -> tuple[str, ...]:
        """What a reader must know to take the numbers rightly."""
        notes = []
        digest = network.graph.digest if network else ""
        if network and (twice := [c.name for c in self.candidates if c.fitted_to == digest]):
            notes.append(
                f"Fitted to the values of {network.name}: {join_words(twice)}. Comparing such a "
                "prior on that same network uses the data twice."
            )
        stated = [
            r for r in self.ranges if r.n_nodes != self.n_nodes and r.feature != "mean_degree"
        ]
        if stale := [f"{r.label} for {Size.of(r.n_nodes)}" for r in stated if r.n_nodes]:
            notes.append(
                f"Features depend on size, and you stated {join_words(stale)}. Check that this "
                f"still holds for {Size.of(self.n_nodes)}."
            )
        return tuple(notes)

    def answer(
        self,
        network: Network | None = None,
        progress: OnProgress = ignore,
        executor: Executor | None = None,
        *,
        store: DrawStore | None = None,
    ) -> RangeEvidence:
        """Each candidate's draws, weighed against the ranges. No network is needed."""
        return weigh_ranges(
            self.ranges,
            self.models(),
            n_nodes=self.n_nodes,
            features=self.features,
            draws=self.draws,
            seed=self.seed,
            executor=executor,
            store=store,
            progress=progress,
        )

    def report(
        self, network: Network | None, result: RangeEvidence, fits: PriorFits | None = None
    ) -> Report:
        """The report of `result`. The fit is run again if there was one and it is not given."""
        from occam_core.report.priors_report import priors_report

        return priors_report(self, network, result, fits or (self.fit() if self.fitted else None))
