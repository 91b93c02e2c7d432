"""Thirty small cases, each computed beforehand by two independent methods."""

import json
from pathlib import Path

import networkx as nx
import pytest

from occam_core import Graph, score_models

CASES = json.loads(Path(__file__).with_name("reference_values.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_evidence_matches_the_reference(case):
    family, labels, prior = case["model"], case["labels"], case["prior"]
    is_summed = family.endswith("_unknown_labels")
    family = family.removesuffix("_unknown_labels")
    if family == "rank1_rdpg":
        family, labels = "rank1_sbm", range(case["n"])
    edges = list(nx.karate_club_graph().edges) if isinstance(case["edges"], str) else case["edges"]
    attributes = {} if labels is None else {"label": list(labels)}
    # The rank families' stored priors are those matched to the uniform one.
    (row,) = score_models(
        Graph.from_edges(case["n"], edges, attributes=attributes),
        groups=list(attributes),
        families=[family],
        n_blocks=prior.get("blocks"),
        prior=(1, 1) if family.startswith("rank") else (prior["a"], prior["b"]),
        self_loops=case["self_loops"],
        infer_blocks=is_summed,
        shuffles=0,
    ).models
    tolerance = 0.2 if is_summed else 1e-8 if row.kind == "exact" else 0.02
    assert row.log_evidence == pytest.approx(case["log_evidence"], abs=tolerance)
    assert abs(row.log_evidence - case["log_evidence"]) <= 4 * row.error + 1e-6
