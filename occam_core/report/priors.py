"""The Priors page's question: which prior says what networks in my field look like?"""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from occam_core.elicit.candidates import Candidate
from occam_core.elicit.previews import DrawStore
from occam_core.elicit.ranges import Range
from occam_core.elicit.weigh import RangeEvidence, weigh_ranges
from occam_core.errors import look_up
from occam_core.models.model import Model
from occam_core.models.size import Nodes
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.progress import OnProgress, ignore

if TYPE_CHECKING:
    from occam_core.io.network import Network


@dataclass(frozen=True)
class PriorsQuestion:
    """Everything chosen on the Priors page. The defaults are its opening example.

    Attributes
    ----------
    n_nodes
        The number of nodes, or the two sides' sizes.
    features
        The features shown. Every range is on one of them.
    """

    n_nodes: Nodes = 100
    candidates: tuple[Candidate, ...] = tuple(Candidate(n, MODELS[n]()) for n in DEFAULT_MODELS)
    features: tuple[str, ...] = ("degree_centralization", "degree_entropy")
    ranges: tuple[Range, ...] = (
        Range("degree_centralization", 0.1, 0.4),
        Range("degree_entropy", 1.8, 2.4),
    )
    draws: int = 2000
    seed: int = 0

    def models(self) -> dict[str, Model]:
        return {candidate.name: candidate.model for candidate in self.candidates}

    def fitted_to(self, digest: str) -> tuple[str, ...]:
        """The candidates that were shaped by the values of the network with this digest."""
        return tuple(item.name for item in self.candidates if item.fitted_to == digest)

    def candidate(self, name: str) -> Candidate:
        return look_up({item.name: item for item in self.candidates}, name, "candidate")

    def range_of(self, feature: str) -> Range | None:
        return next((item for item in self.ranges if item.feature == feature), None)

    def with_model(self, name: str, model: Model) -> PriorsQuestion:
        edited = replace(self.candidate(name), model=model)
        candidates = tuple(edited if item.name == name else item for item in self.candidates)
        return replace(self, candidates=candidates)

    def with_features(self, features: Iterable[str]) -> PriorsQuestion:
        """Show these features, and drop the ranges of the others."""
        features = tuple(dict.fromkeys(features))
        ranges = tuple(item for feature in features if (item := self.range_of(feature)))
        return replace(self, features=features, ranges=ranges)

    def with_range(self, new: Range) -> PriorsQuestion:
        added = replace(self, ranges=(new, *self.ranges))
        return added.with_features([*self.features, new.feature])

    def without_range(self, feature: str) -> PriorsQuestion:
        return replace(self, ranges=tuple(item for item in self.ranges if item.feature != feature))

    def answer(
        self,
        network: Network | None = None,
        progress: OnProgress = ignore,
        *,
        executor: Executor | None = None,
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
