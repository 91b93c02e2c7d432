"""The result of a comparison, as data and as text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from occam_core.compare import verdict
from occam_core.compare.decision import Decision, ModelScore, Pair
from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.preferences import Shares, feature_weights, model_priors
from occam_core.models.table import model_to_dict
from occam_core.results import format_factor, format_probability, format_table, plain


@dataclass(frozen=True)
class FeatureScore:
    """One model on one feature.

    `log_bayes_factor` is against the model that is best on this feature, so it is 0 or less.
    `percentile` places the observation among the model's draws; it `fails` beyond 99% of them.
    """

    feature: str
    model: str
    log_evidence: float
    error: float
    kind: str
    log_bayes_factor: float
    expected_loss: float
    expected_loss_error: float
    percentile: float
    fails: bool


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Decision):
    """Which model best reproduces the features, and why."""

    @cached_property
    def models(self) -> tuple[ModelScore, ...]:
        """A row for each model, best first."""
        return self.ranking()

    @property
    def best(self) -> str:
        """The model with the highest score. If `none_fits`, it is only the nearest."""
        return self.models[0].name

    @property
    def none_fits(self) -> bool:
        """Whether the observation would be a rarity under every model."""
        return self.evidence.none_fits

    @property
    def lead(self) -> Pair | None:
        """The best model against the runner-up, if there is one."""
        return self.pair(self.best, self.models[1].name) if len(self.models) > 1 else None

    @property
    def verdict(self) -> str:
        return verdict.sentence(self.evidence, self.models, self.lead)

    @property
    def notes(self) -> tuple[str, ...]:
        """What qualifies the verdict."""
        return tuple(verdict.notes(self.evidence, self.models, self.lead))

    def by_feature(self, feature: str) -> list[FeatureScore]:
        """Each model's row for one feature, in the order of `models`."""
        index = self.evidence.features.index(feature)
        top = max(each.by_feature[feature].log_evidence for each in self.evidence.models.values())
        rows = []
        for name in (row.name for row in self.models):
            model = self.evidence.models[name]
            estimate, losses = model.by_feature[feature], model.losses[self.loss]
            rows.append(
                FeatureScore(
                    feature,
                    name,
                    estimate.log_evidence,
                    estimate.error,
                    estimate.kind,
                    estimate.log_evidence - top,
                    float(losses.means[index]),
                    float(losses.means[index] * losses.covariance[index, index] ** 0.5),
                    model.positions[feature].percentile,
                    model.positions[feature].fails,
                )
            )
        return rows

    def __getitem__(self, name: str) -> ModelScore:
        return {row.name: row for row in self.models}[name]

    def to_dict(self) -> dict[str, Any]:
        simulation = self.evidence.simulation
        features = [
            {
                "name": name,
                "observed": value,
                "weight": self.weights[name],
                "in_joint_density": name not in self.evidence.redundant,
                "models": self.by_feature(name),
            }
            for name, value in simulation.observation.values.items()
        ]
        skipped = [{"name": name, "reason": why} for name, why in simulation.skipped.items()]
        return plain(
            {
                "best": self.best,
                "none_fits": self.none_fits,
                "verdict": self.verdict,
                "notes": self.notes,
                "models": self.models,
                "lead": self.lead,
                "features": features,
                "skipped": skipped,
                "candidates": {name: model_to_dict(m) for name, m in simulation.models.items()},
                "loss": self.loss,
                "match_edges": simulation.match_edges,
                "draws": simulation.draws,
                "seed": simulation.seed,
            }
        )

    def __str__(self) -> str:
        models = format_table(
            ("model", "score", "probability", "log evidence", "kind", "expected loss", "fit p"),
            [
                (
                    row.name,
                    format_probability(row.score),
                    format_probability(row.probability),
                    f"{row.log_evidence:.2f} ± {row.error:.2f}",
                    row.kind,
                    f"{row.expected_loss:.4g} ± {row.expected_loss_error:.2g}",
                    f"{row.p_value:.2g}",
                )
                for row in self.models
            ],
        )
        features = format_table(
            ("feature", "model", "factor against the best", "expected loss", "percentile"),
            [
                (
                    row.feature,
                    row.model,
                    format_factor(row.log_bayes_factor) + "*" * (row.kind == "outside"),
                    f"{row.expected_loss:.4g}",
                    f"{row.percentile:.1f}",
                )
                for name in self.evidence.simulation.observation.values
                for row in self.by_feature(name)
            ],
        )
        way = [verdict.way(self.lead)] if self.lead else []
        footer = f"* outside the model's draws. {verdict.ABOUT_FEATURES_ONLY}"
        opening = "\n".join([self.verdict, *self.notes])
        return "\n\n".join([opening, *way, models, features, footer])

    __repr__ = __str__


def decide(
    evidence: FeatureEvidence,
    weights: Shares | None = None,
    loss: str = "quadratic",
    prior_probabilities: Shares | None = None,
) -> Comparison:
    """Decide from a comparison's `evidence`, without simulating. Options as in `compare_models`."""
    simulation = evidence.simulation
    return Comparison(
        evidence,
        feature_weights(weights, simulation.observation.features, evidence.redundant),
        loss,
        model_priors(prior_probabilities, simulation.names, simulation.skipped),
    )
