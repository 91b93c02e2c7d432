"""The families of models. Adding one is a function that fits it, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occam_core.evidence.families.closed import fit_er, fit_ie, fit_planted, fit_sbm
from occam_core.evidence.families.degree_corrected import fit_degree_corrected
from occam_core.evidence.families.pooled import fit_pooled
from occam_core.evidence.families.rank import fit_rank1
from occam_core.evidence.families.rank2 import fit_rank2
from occam_core.evidence.families.rdpg import fit_rdpg
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.result import Topic


@dataclass(frozen=True)
class Family:
    """A family of models.

    Attributes
    ----------
    fit
        Its evidence for given labels. A model without groups takes `Problem.no_groups`.
    prior
        Its prior in words. {p} is Erdős–Rényi's, {x} that of √p and {pair} that of one pair.
    method
        How its evidence is computed, in a few words.
    without_groups
        The question that it answers with no groups, if any.
    max_blocks
        The most blocks that it can be scored with in reasonable time; 0 if it takes no groups.
    one_mode_only
        Why it has no two-mode form, if it has none.
    cost
        Roughly the seconds of a rough fit, from the numbers of nodes and blocks. It orders the
        work and sets the number of shuffles.
    """

    label: str
    summary: str
    fit: Callable[[Problem, np.ndarray], Fit]
    prior: str
    method: str = "closed form"
    without_groups: Topic | None = None
    max_blocks: int = 0
    infers_blocks: bool = False
    one_mode_only: str = ""
    cost: Callable[[int, int], float] = lambda n, k: 1e-4 + 1e-7 * (n + k**2)

    @property
    def takes_groups(self) -> bool:
        return self.max_blocks > 0

    def describe_prior(self, prior: tuple[float, float], n_pairs: int) -> str:
        """The prior matched to Erdős–Rényi's, in words."""
        a, b = prior
        shapes = {"p": prior, "x": position_prior(prior), "pair": (a / n_pairs, b / n_pairs)}
        betas = {
            name: f"Beta({first:.4g}, {second:.4g})" for name, (first, second) in shapes.items()
        }
        return self.prior.format(**betas)


_ONE_SPACE = "it places all nodes in one space, which has no two-mode form."

FAMILIES = {
    "er": Family(
        "Erdős–Rényi",
        "Every pair is tied with the same probability.",
        fit_er,
        "p ~ {p}",
        without_groups="none",
    ),
    "ie": Family(
        "Independent edges",
        "Every pair has a probability of its own.",
        fit_ie,
        "each pair's p ~ {pair}",
        without_groups="pairs",
    ),
    "rank1_sbm": Family(
        "Rank-1 blocks",
        "Some blocks are more active than others; none prefers its own members.",
        fit_rank1,
        "p = x x′, with each block's x ~ {x}",
        method="quadrature, or importance sampling above three blocks",
        max_blocks=500,
        infers_blocks=True,
        one_mode_only=_ONE_SPACE,
        cost=lambda n, k: 1e-3 + 2e-4 * k + 3e-6 * k**2,
    ),
    "rank2_sbm": Family(
        "Rank-2 blocks",
        "Blocks differ in activity and lie along an arc; nearer ones are more often tied.",
        fit_rank2,
        "p = √(R R′) cos(θ − θ′), with each block's R ~ {p} and θ ~ Uniform(0, π/2)",
        method="quadrature, or sequential Monte Carlo above two blocks",
        max_blocks=20,
        one_mode_only=_ONE_SPACE,
        cost=lambda n, k: 2e-3 if k == 2 else 4e-3 + 2e-4 * k**2,
    ),
    "planted": Family(
        "Planted partition",
        "One probability within blocks, and one between them.",
        fit_planted,
        "p within and p between ~ {p}",
        max_blocks=2000,
        one_mode_only="it needs ties within blocks, and a two-mode block lies on one side.",
    ),
    "sbm": Family(
        "Block model",
        "A free probability for each pair of blocks.",
        fit_sbm,
        "each pair of blocks' p ~ {p}",
        max_blocks=2000,
        infers_blocks=True,
    ),
    "pooled_sbm": Family(
        "Pooled block model",
        "A probability for each pair of blocks, learning from one another what is typical.",
        fit_pooled,
        "each pair of blocks' p ~ Beta(s / (1 − μ), 1 + s / μ), with μ ~ {p} and "
        "1 / s ~ Gamma(3, rate 4.5)",
        method="quadrature",
        max_blocks=2000,
        infers_blocks=True,
        cost=lambda n, k: 2e-3 + 2e-4 * k,
    ),
    "dc_sbm": Family(
        "Degree-corrected model",
        "Each node has its own tendency to form ties, on top of that of its block.",
        fit_degree_corrected,
        "logit p = B + σ(ε + ε′), with each pair of blocks' expit(B) ~ {p}, each node's "
        "ε ~ Normal(0, 1) and σ ~ HalfNormal(1)",
        method="mean field with a linear-response correction",
        without_groups="degrees",
        max_blocks=400,
        infers_blocks=True,
        cost=lambda n, k: 5e-3 + 1e-6 * n + 6e-5 * k**2,
    ),
    "rdpg": Family(
        "Random dot product",
        "Each node has its own activity, and a tie's probability is the product of the two.",
        fit_rdpg,
        "p = x x′, with each node's logit x = m + σε, expit(m) ~ {x}, ε ~ Normal(0, 1) and "
        "σ ~ HalfNormal(1)",
        method="mean field with a linear-response correction",
        without_groups="degrees",
        one_mode_only=_ONE_SPACE,
        cost=lambda n, k: 5e-3 + 1e-5 * n,
    ),
}

PAPER_FAMILIES = ("er", "ie", "rank1_sbm")
