"""The Compare page's question: all that the user chose, and its answer."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, Self

from occam_core.compare.budget import Budget, plan_budget
from occam_core.compare.comparison import Comparison, decide
from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.observation import Observation, default_features
from occam_core.compare.run import compare_models
from occam_core.compare.simulation import usable_models
from occam_core.elicit.candidates import Candidate
from occam_core.errors import InputError, look_up
from occam_core.features.table import check_features
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.network import Network
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.progress import OnProgress, ignore
from occam_core.report.document import Report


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
        The families to compare with their default priors.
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
        return list(self.models())

    def models(self) -> dict[str, Model]:
        """Every candidate by name. A family yields its name to a prior of the user's own."""
        own = {candidate.name: candidate.model for candidate in self.candidates}
        models = {}
        for family in self.families:
            name = family
            while name in own:
                name = f"Default {name}"
            models[name] = look_up(MODELS, family, "model")()
        return models | own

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
        models, _ = usable_models(self.models(), self.is_two_mode(graph))
        return plan_budget(models.values(), size, features, self.draws, self.max_draws)

    def without_preferences(self) -> Self:
        """The part of the question that the simulation depends on."""
        return replace(self, weights=(), loss="quadratic", prior_probabilities=())

    def options(self, graph: Graph | None) -> dict[str, Any]:
        """The keyword arguments of `compare_models` that ask this question."""
        digests = () if self.typed or graph is None else (graph.digest, graph.observed.digest)
        models, priors = self.models(), dict(self.prior_probabilities)
        return {
            "models": models,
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
        return compare_models(source, **self.options(graph), executor=executor, progress=progress)

    def report(self, network: Network | None, comparison: Comparison) -> Report:
        """The answer with its figures, a methods paragraph, and a script that reproduces it."""
        from occam_core.report.compare_report import compare_report

        options = self.options(network.graph if network else None)
        options["models"] = {name: repr(model) for name, model in options["models"].items()}
        return compare_report(None if self.typed else network, options, comparison)

    def decide(self, evidence: FeatureEvidence) -> Comparison:
        """The answer, from the evidence of a question that differs only in its preferences."""
        options = self.options(None)
        return decide(evidence, options["weights"], self.loss, options["prior_probabilities"])
