"""The first paper's simulations (Figures 4 to 9): ER, independent edges or two rank-1 blocks?

As in the paper, self-loops count and the blocks are two halves fixed in advance. All three
evidences depend on a graph only through its three counts of edges, within each half and between
them, so those are what is drawn.
"""

from functools import partial
from itertools import product

import numpy as np

from occam_core.elicit.probability import Share
from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.families.rank import rank1_evidence
from occam_core.studies.er_and_ie import UNIFORM, er_and_ie_evidence
from occam_core.studies.result import Finding, Plot, Reproduction, Run, tally

MODELS = ("ER", "IE", "SBM")
_SIZES = (50, 80, 120, 250)
_CELLS = [[0, 1], [1, 2]]


def er_recovery(run: Run) -> Reproduction:
    """Figure 4."""
    n_graphs = 20 if run.quick else 300
    cases = list(product(_SIZES, np.arange(1, 20) / 20))
    wins = run.each(
        partial(_rank1_wins, n_graphs, run.seed), [(n, p**0.5, p**0.5) for n, p in cases]
    )
    rows = tuple(
        {"Nodes": n, "Edge probability": p, "Model": model, "Share chosen": count / n_graphs}
        for (n, p), counts in zip(cases, wins, strict=True)
        for model, count in zip(MODELS, counts.tolist(), strict=True)
    )
    away = _share(wins, "ER", [abs(p - 0.5) > 0.07 for _, p in cases])
    at_half = _share(wins, "IE", [p == 0.5 for _, p in cases])
    return Reproduction(
        f"On Erdős–Rényi graphs, ER is chosen {away.headline} of the time, except near a density "
        "of one half.",
        f"{n_graphs} ER graphs for each of four sizes and each edge probability from 0.05 to 0.95. "
        "The paper gives no recipe for this figure.",
        (
            Finding("ER chosen, p at least 0.1 from ½", tally(away), "shown only as a figure"),
            Finding("IE chosen, p = ½", tally(at_half), "tends to 100% (Theorem 3.1)"),
        ),
        {"er_share": away.value, "er_share_interval": away.interval},
        rows,
        (Plot("lines", "Edge probability", "Share chosen", "Model", "Nodes"),),
    )


def sbm_recovery(run: Run) -> Reproduction:
    """Figures 5 to 8."""
    n_graphs, grid = (10, np.arange(1, 10) / 10) if run.quick else (100, np.arange(1, 20) / 20)
    cases = list(product(_SIZES, grid.tolist(), grid.tolist()))
    wins = run.each(partial(_rank1_wins, n_graphs, run.seed), cases)
    rows = tuple(
        {"Nodes": n, "x₁": first, "x₂": second, "Share SBM": counts[2] / n_graphs}
        for (n, first, second), counts in zip(cases, wins, strict=True)
    )
    shares = {
        size: _share(wins, "SBM", [n == size and first != second for n, first, second in cases])
        for size in _SIZES
    }
    return Reproduction(
        f"When the two blocks differ, the block model is chosen {shares[50].headline} of the time "
        f"at 50 nodes, and {shares[250].headline} at 250.",
        f"{n_graphs} graphs with p = x₁x₂ for each size and each pair of activities, in steps of "
        f"{grid[0]:g}. On the diagonal the model is ER.",
        tuple(
            Finding(
                f"SBM chosen off the diagonal, {n} nodes", tally(share), "most, rising with size"
            )
            for n, share in shares.items()
        ),
        {"sbm_share": {n: share.value for n, share in shares.items()}},
        rows,
        (Plot("heatmap", "x₁", "x₂", "Share SBM", "Nodes"),),
    )


def ie_recovery(run: Run) -> Reproduction:
    """Figure 9."""
    n_matrices, n_graphs = (30, 100) if run.quick else (100, 1000)
    wins = run.each(partial(_ie_wins, n_graphs, run.seed), range(n_matrices))
    success = np.array(wins)[:, MODELS.index("IE")] / n_graphs
    mean, error = success.mean(), success.std(ddof=1) / np.sqrt(n_matrices)
    return Reproduction(
        f"When every pair has its own probability, that model is chosen {mean:.1%} of the time.",
        f"{n_matrices} matrices of uniform probabilities on 50 nodes, and {n_graphs:,} graphs from "
        "each. The lowest rate depends much on which matrices are drawn.",
        (
            Finding("Mean success", f"{mean:.2%} ± {error:.2%}", "99.16%"),
            Finding("Lowest success", f"{success.min():.1%}", "93.7%"),
        ),
        {"mean_success": mean, "mean_success_error": error, "min_success": success.min()},
        tuple({"Matrix": i + 1, "Success rate": rate} for i, rate in enumerate(success.tolist())),
        (Plot("histogram", "Success rate"),),
    )


def _pairs(n_nodes: int) -> np.ndarray:
    half = n_nodes // 2
    return np.array([half * (half + 1) // 2, half * half, half * (half + 1) // 2])


def _rank1_wins(n_graphs: int, seed: int, case: tuple[int, float, float]) -> np.ndarray:
    n_nodes, first, second = case
    random = np.random.default_rng([seed, n_nodes, round(1000 * first), round(1000 * second)])
    pairs = _pairs(n_nodes)
    edges = random.binomial(pairs, [first**2, first * second, second**2], (n_graphs, 3))
    return count_wins(edges, pairs)


def _ie_wins(n_graphs: int, seed: int, matrix: int) -> np.ndarray:
    random = np.random.default_rng([seed, matrix])
    pairs = _pairs(50)
    edges = [(random.random((n_graphs, size)) < random.random(size)).sum(axis=1) for size in pairs]
    return count_wins(np.column_stack(edges), pairs)


def count_wins(edges: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """How often each of `MODELS` has the highest evidence, given each graph's three counts."""
    evidences = [
        (
            *er_and_ie_evidence(counts.sum(), pairs.sum()),
            rank1_evidence(BlockCounts(counts[_CELLS,], pairs[_CELLS,].astype(float)), UNIFORM),
        )
        for counts in edges.astype(float)
    ]
    return np.bincount(np.argmax(evidences, axis=1), minlength=len(MODELS))


def _share(wins: list[np.ndarray], model: str, chosen: list[bool]) -> Share:
    counts = np.array(wins)[chosen].sum(axis=0)
    return Share(int(counts[MODELS.index(model)]), int(counts.sum()))
