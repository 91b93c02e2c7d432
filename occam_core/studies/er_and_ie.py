"""The first paper's two theorems on ER against independent edges (Figures 2 and 3)."""

import math
from itertools import count, product

import numpy as np
from scipy.special import bdtr, erf

from occam_core.evidence.families.closed import beta_evidence, log_likelihood
from occam_core.studies.result import Finding, Plot, Reproduction, Run

UNIFORM = (1.0, 1.0)


def er_and_ie_evidence(edges: float, pairs: float) -> tuple[float, float]:
    """Under the uniform prior, matched independent edges are ER with p = ½."""
    return beta_evidence(edges, pairs, UNIFORM), log_likelihood(edges, pairs, 0.5)


def er_versus_ie(run: Run) -> Reproduction:
    """Figure 2, summed exactly over the binomial law of the number of edges."""
    shares = {}
    for n_nodes in (50, 150, 250, 500):
        pairs = n_nodes * (n_nodes + 1) // 2
        # IE wins on an interval of edge counts that is symmetric about half the pairs.
        beyond = next(
            edges
            for edges in count(pairs // 2)
            if np.subtract(*er_and_ie_evidence(edges, pairs)) >= 0
        )
        for percent in range(30, 71):
            inside = bdtr([pairs - beyond, beyond - 1], pairs, percent / 100)
            shares[n_nodes, percent] = float(inside[1] - inside[0])
    return Reproduction(
        "The richer model is chosen by mistake only when the density is near one half, and that "
        "window narrows as the graph grows.",
        "The exact probability that an ER graph, with self-loops, has an edge count at which IE "
        "wins. The paper simulates 300 graphs for each point.",
        tuple(
            Finding(
                f"IE chosen, {n} nodes, p = {percent / 100}", f"{shares[n, percent]:.4f}", paper
            )
            for percent, paper in [(50, "tends to 1"), (45, "tends to 0")]
            for n in (50, 500)
        ),
        {"ie_share_at_half": {n: share for (n, percent), share in shares.items() if percent == 50}},
        tuple(
            {"Nodes": n, "Edge probability": percent / 100, "Share choosing IE": share}
            for (n, percent), share in shares.items()
        ),
        (Plot("lines", "Edge probability", "Share choosing IE", "Nodes"),),
    )


def ie_bound(run: Run) -> Reproduction:
    """Figure 3: Theorem 3.2's lower bound at 100 nodes, in the form that its proof gives."""
    pairs = 5050
    smallest = 3.166 / math.sqrt(pairs)
    rows = tuple(
        {
            "ε": epsilon,
            "δ": delta,
            "Lower bound": max(
                0.0, _central((1 - pairs ** (-delta / 2)) ** 2 * math.log(pairs)) - epsilon
            ),
            "Least edge probability": 1.583 / (epsilon * math.sqrt(pairs)),
        }
        for epsilon, delta in product(
            (np.arange(5, 100, 2) / 100).tolist(), (np.arange(1, 50) / 50).tolist()
        )
    )
    best = max(row["Lower bound"] for row in rows)
    return Reproduction(
        f"At 100 nodes the theorem guarantees that IE is chosen up to {best:.0%} of the time, but "
        "only when every edge probability is near one half.",
        "P(Z² ≤ (1 − N^(−δ/2))² ln N) − ε with N = 5,050 pairs, and the least edge probability "
        "1.583/(ε√N) for which it holds. The paper's statement repeats a factor that its proof "
        "has once; we follow the proof.",
        (
            Finding("Highest bound on the grid", f"{best:.3f}", "shown only as a figure"),
            Finding("Smallest ε allowed", f"{smallest:.4f}", "3.166/√N"),
        ),
        {"highest_bound": best},
        rows,
        (Plot("heatmap", "ε", "δ", "Lower bound"), Plot("lines", "ε", "Least edge probability")),
    )


def _central(limit: float) -> float:
    """P(Z² ≤ limit)."""
    return float(erf(math.sqrt(limit / 2)))
