"""Bring the candidates of the Priors page to Compare."""

from dataclasses import replace

from occam_core.report.compare import CompareQuestion
from occam_core.report.priors import PriorsQuestion
from occam_core.ui import state


def use_priors() -> None:
    """Compare the visitor's own priors, in place of the models chosen so far."""
    asked = replace(
        state.question(CompareQuestion),
        families=(),
        candidates=state.question(PriorsQuestion).candidates,
        match_edges=None,
        prior_probabilities=(),
    )
    state.restore([asked])
