"""Stage three: weights, a loss and prior probabilities turn the evidence into a decision.

    expected loss = Π over features of (its expected loss) ^ weight
    score ∝ prior probability × joint density of the features ÷ expected loss

This is arithmetic on a few numbers: it never simulates or fits.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.losses import LOSSES
from occam_core.errors import look_up


@dataclass(frozen=True)
class ModelScore:
    """One model's row. Each error is a Monte Carlo standard error; `error` is `log_evidence`'s.

    Attributes
    ----------
    log_evidence
        The log joint density of the observed features.
    kind
        "estimate"; or "outside" where the model does not reach them, and the density only says
        how near it comes.
    probability
        The posterior probability from the features alone.
    score
        The share of probability ÷ expected loss, which decides.
    p_value, fits
        The share of the model's own graphs that are as unusual, and whether that is enough.
    """

    name: str
    log_evidence: float
    error: float
    kind: str
    prior_probability: float
    probability: float
    probability_error: float
    expected_loss: float
    expected_loss_error: float
    score: float
    score_error: float
    p_value: float
    fits: bool


@dataclass(frozen=True)
class Pair:
    """The way to the decision between two models, in natural logs, `first` over `second`.

        odds = prior odds × feature Bayes factor ÷ loss ratio

    `arithmetic_loss_ratio` is the weighted arithmetic mean of the features' loss ratios, which the
    published rule uses in place of the geometric one. `arithmetic_reversed` is the same with the
    models swapped, and `arithmetic_choice` is None when the two directions disagree.
    """

    first: str
    second: str
    log_prior_odds: float
    log_bayes_factor: float
    log_bayes_factor_error: float
    log_loss_ratio: float
    log_loss_ratio_error: float
    log_odds: float
    log_odds_error: float
    arithmetic_loss_ratio: float
    arithmetic_reversed: float
    arithmetic_choice: str | None

    @property
    def is_settled(self) -> bool:
        """Whether the odds are too far from even for Monte Carlo error to reverse them."""
        return abs(self.log_odds) > 2 * self.log_odds_error


@dataclass(frozen=True, eq=False)
class Decision:
    """The evidence, read with `weights` and `priors` that each sum to 1."""

    evidence: FeatureEvidence
    weights: Mapping[str, float]
    loss: str
    priors: Mapping[str, float]

    def __post_init__(self) -> None:
        look_up(LOSSES, self.loss, "loss")

    def ranking(self) -> tuple[ModelScore, ...]:
        """A row for each model, best first."""
        # In an order of the models' own, so that theirs in the call changes no sum and no tie.
        names = sorted(self.evidence.models, key=self.evidence.simulation.streams.__getitem__)
        models = [self.evidence.models[name] for name in names]
        joints = list(map(self.evidence.joint, names))
        errors = np.array([joint.error for joint in joints])
        posterior = np.array([self._log_posterior(name) for name in names])
        log_loss, loss_errors = np.transpose([self._log_loss(name) for name in names])
        probability, probability_errors = _shares(posterior, errors)
        score, score_errors = _shares(posterior - log_loss, np.hypot(errors, loss_errors))
        return tuple(
            ModelScore(
                names[i],
                joints[i].log_evidence,
                joints[i].error,
                joints[i].kind,
                self.priors[names[i]],
                probability[i],
                probability_errors[i],
                math.exp(log_loss[i]),
                math.exp(log_loss[i]) * float(loss_errors[i]),
                score[i],
                score_errors[i],
                models[i].p_value,
                models[i].fits,
            )
            for i in np.argsort(log_loss - posterior, kind="stable")
        )

    def pair(self, first: str, second: str) -> Pair:
        """The way to the decision between two of the models."""
        one, other = (look_up(self.evidence.models, name, "model") for name in (first, second))
        (loss, loss_error), (their_loss, their_error) = map(self._log_loss, (first, second))
        posterior = self._log_posterior(first) - self._log_posterior(second)
        ours, theirs = map(self.evidence.joint, (first, second))
        factor = ours.log_evidence - theirs.log_evidence
        factor_error = math.hypot(ours.error, theirs.error)
        ratio_error = math.hypot(loss_error, their_error)
        ratios = one.losses[self.loss].means / other.losses[self.loss].means
        forward, backward = float(self._weights @ ratios), float(self._weights @ (1 / ratios))
        votes = (math.log(forward) < posterior, math.log(backward) < -posterior)
        return Pair(
            first,
            second,
            _log(self.priors[first]) - _log(self.priors[second]),
            factor,
            factor_error,
            loss - their_loss,
            ratio_error,
            posterior - loss + their_loss,
            math.hypot(factor_error, ratio_error),
            forward,
            backward,
            {(True, False): first, (False, True): second}.get(votes),
        )

    @property
    def _weights(self) -> np.ndarray:
        return np.array([self.weights[name] for name in self.evidence.features])

    def _log_posterior(self, name: str) -> float:
        return _log(self.priors[name]) + self.evidence.joint(name).log_evidence

    def _log_loss(self, name: str) -> tuple[float, float]:
        losses, weights = self.evidence.models[name].losses[self.loss], self._weights
        variance = max(weights @ losses.covariance @ weights, 0)
        return float(weights @ np.log(losses.means)), math.sqrt(variance)


def _log(probability: float) -> float:
    return math.log(probability) if probability else -math.inf


def _shares(logs: np.ndarray, errors: np.ndarray) -> tuple[list[float], list[float]]:
    """exp(logs) scaled to sum to 1, with errors by the delta method."""
    shares = np.exp(logs - logs.max())
    shares /= shares.sum()
    slopes = np.diag(shares) - np.outer(shares, shares)
    return shares.tolist(), np.sqrt(slopes**2 @ errors**2).tolist()
