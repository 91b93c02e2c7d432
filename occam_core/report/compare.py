"""The Compare page's question: all that the user chose, and its answer."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from occam_core.compare.budget import Budget, plan_budget
from occam_core.compare.comparison import Comparison, decide
from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.observation import Observation, default_features
from occam_core.compare.run import compare_models
from occam_core.compare.simulation import usable_models
from occam_core.elicit.candidates import Candidate
from occam_core.errors import InputError, look_up
from occam_core.evidence.blocks.graphon import empirical_graphon
from occam_core.features.table import check_features
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.network import Network
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.progress import OnProgress, ignore
from occam_core.report.document import Report

# Offered beside the families, though it is built from the network.
GRAPHON = "Graphon"


@dataclass(frozen=True)
class TypedNetwork:
    """A size and (feature, low, high) values, in place of the loaded network."""

    n_nodes: Nodes
    n_edges: int | None
    values: tuple[tuple[str, float, float], ...]

    def observation(self) -> Observation:
        values = {name: (low, high) for name, low, high in self.values}
        return Observation(self.n_nodes, values, self.n_edges)


@dataclass(frozen=True)
class CompareQuestion:
    """Which model best reproduces the features that I care about?

    Attributes
    ----------
    families
        The families to compare with their default priors, and perhaps `GRAPHON`.
    candidates
        Models with priors of the user's own.
    typed
        Values of the `features` to compare on, in place of the network's.
    match_edges
        None matches them unless there are `candidates`, whose mean degree is part of their claim.
    weights, prior_probabilities
        (name, number) pairs, for those that differ from their default.
    features, draws, max_draws, seed, loss
        As in `compare_models`.
    """

    families: tuple[str, ...] = DEFAULT_MODELS
    candidates: tuple[Candidate, ...] = ()
    features: tuple[str, ...] | None = None
    typed: TypedNetwork | None = None
    match_edges: bool | None = None
    draws: int | None = None
    max_draws: int | None = None
    seed: int = 0
    weights: tuple[tuple[str, float], ...] = ()
    loss: str = "quadratic"
    prior_probabilities: tuple[tuple[str, float], ...] = ()

    def model_names(self) -> list[str]:
        return [*self._family_names().values(), *(candidate.name for candidate in self.candidates)]

    def _family_names(self) -> dict[str, str]:
        """A family yields its name to a prior of the user's own."""
        taken, names = {candidate.name for candidate in self.candidates}, {}
        for family in self.families:
            names[family] = family
            while names[family] in taken:
                names[family] = f"Default {names[family]}"
        return names

    def _models(self, graphon: Callable[[], Model]) -> dict[str, Model]:
        makers = MODELS | {GRAPHON: graphon}
        names = self._family_names()
        models = {name: look_up(makers, family, "model")() for family, name in names.items()}
        return models | {candidate.name: candidate.model for candidate in self.candidates}

    def is_two_mode(self, graph: Graph | None) -> bool:
        if self.typed:
            return isinstance(self.typed.n_nodes, tuple)
        return graph is not None and graph.sides is not None

    def feature_names(self, graph: Graph | None) -> tuple[str, ...]:
        return default_features(self.is_two_mode(graph)) if self.features is None else self.features

    def matches_edges(self) -> bool:
        if self.match_edges is not None:
            return self.match_edges
        return not self.candidates and (self.typed is None or self.typed.n_edges is not None)

    def budget(self, graph: Graph) -> Budget:
        """The draws that the answer will take at first, and how long."""
        graph = as_graph(graph)
        shape = self.typed or TypedNetwork(graph.side_sizes or graph.n_nodes, graph.n_edges, ())
        size = Size.of(shape.n_nodes, shape.n_edges if self.matches_edges() else None)
        features = check_features(self.feature_names(graph), two_mode=self.is_two_mode(graph))
        # The graphon is not fitted yet; its graphs cost about as much as these.
        stand_in = partial(ErdosRenyi, mean_degree=2 * graph.n_edges / max(graph.n_nodes, 1))
        models, _ = usable_models(self._models(stand_in), self.is_two_mode(graph))
        return plan_budget(models.values(), size, features, self.draws, self.max_draws)

    def without_preferences(self) -> Self:
        """The part of the question that the simulation depends on."""
        return replace(self, weights=(), loss="quadratic", prior_probabilities=())

    def options(self, graph: Graph | None) -> dict[str, Any]:
        """The keyword arguments of `compare_models` that ask this question, but for `models`."""
        digests = () if self.typed or graph is None else (graph.digest, graph.observed.digest)
        models, priors = self.model_names(), dict(self.prior_probabilities)
        return {
            "features": list(self.feature_names(graph)),
            "weights": dict(self.weights) or None,
            "loss": self.loss,
            "prior_probabilities": dict.fromkeys(models, 1.0) | priors if priors else None,
            "match_edges": self.matches_edges(),
            "draws": self.draws,
            "max_draws": self.max_draws,
            "seed": self.seed,
            "fitted": [each.name for each in self.candidates if each.fitted_to in digests],
        }

    def answer(
        self,
        network: Network | None,
        progress: OnProgress = ignore,
        executor: Executor | None = None,
    ) -> Comparison:
        graph = network.graph if network else None
        source = self.typed.observation() if self.typed else graph
        if source is None:
            raise InputError("There is nothing to compare on. Give a network, or typed values.")

        def graphon() -> Model:
            if isinstance(source, Observation):
                raise InputError("The graphon needs a network. Remove it, or do not type values.")
            return empirical_graphon(source, seed=self.seed, progress=progress)

        models, options = self._models(graphon), self.options(graph)
        return compare_models(source, models, **options, executor=executor, progress=progress)

    def report(self, network: Network | None, comparison: Comparison) -> Report:
        """The answer with its figures, a methods paragraph, and a script that reproduces it."""
        from occam_core.report.compare_report import compare_report

        # A graphon's repr is as long as the network, so the script fits it again instead.
        sources = {name: repr(model) for name, model in self._models(ErdosRenyi).items()}
        if GRAPHON in self.families:
            sources[self._family_names()[GRAPHON]] = f"empirical_graphon(graph, seed={self.seed})"
        options = {"models": sources} | self.options(network.graph if network else None)
        return compare_report(None if self.typed else network, options, comparison)

    def decide(self, evidence: FeatureEvidence) -> Comparison:
        """The answer, from the evidence of a question that differs only in its preferences."""
        options = self.options(None)
        return decide(evidence, options["weights"], self.loss, options["prior_probabilities"])
