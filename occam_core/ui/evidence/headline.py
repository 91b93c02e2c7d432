"""The top of the page: the network's size, the verdict, and what qualifies it."""

from occam_core.checks.fit import FitCheck
from occam_core.evidence.result import Scores
from occam_core.graph import Graph
from occam_core.io.network import Network
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.evidence_text import caveats, grouping_summary
from occam_core.ui.evidence.prior import describe_prior
from occam_core.ui.text import note, verdict


def show_size(network: Network, graph: Graph, asked: EvidenceQuestion) -> None:
    """The counts, and any setting that is out of sight but shapes the verdict."""
    size = f"{network.name}: {graph.n_nodes:,} nodes, {network.graph.n_edges:,} edges"
    if graph.n_edges != network.graph.n_edges:
        size += f" ({graph.n_edges:,} on observed pairs)"
    settings = {
        f"prior: {describe_prior(graph, asked.prior)}": asked.prior != EvidenceQuestion().prior,
        "only the chosen models": asked.families is not None and not asked.paper_view,
        f"hidden blocks fixed at {asked.n_blocks}": asked.n_blocks is not None,
        "self-loops counted": asked.self_loops,
    }
    note(" · ".join([size, *(words for words, is_set in settings.items() if is_set)]))


def show_verdict(graph: Graph, scores: Scores) -> None:
    notes = [grouping_summary(scores), caveats(graph, scores)]
    # No-break spaces keep a number such as 8.5 × 10²⁵ on one line.
    sentence = scores.verdict.sentence.replace(" × 10", "\N{NBSP}×\N{NBSP}10")
    verdict(sentence, [" ".join(notes).strip()])


def show_fit_note(fit: FitCheck | None) -> None:
    """Always a line, so that the charts do not move when the check arrives."""
    if fit is None:
        note("The fit of the best model is not checked yet.")
    else:
        note(f"{'✓' if fit.fits else '⚠'} {fit.sentence}")
