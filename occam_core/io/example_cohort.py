"""A synthetic cohort, as the files that a user would bring."""

import numpy as np

from occam_core.io.files import File

_N_NODES = 80
_N_NETWORKS = 24


def example_cohort() -> list[File]:
    """Networks of two kinds, with a node table and a table of subjects.

    In kind A the nodes of one hemisphere prefer one another. In kind B one tissue is more active.
    Either effect varies in strength from network to network.
    """
    nodes = np.arange(_N_NODES)
    is_left, is_grey = nodes < _N_NODES // 2, nodes % 2 == 0
    rows = zip(np.where(is_left, "left", "right"), np.where(is_grey, "grey", "white"), strict=True)
    node_table = ["id,hemisphere,tissue", *(f"{i},{h},{t}" for i, (h, t) in enumerate(rows))]
    contrasts = {
        "A": np.where(is_left[:, None] == is_left, 1, -1),
        "B": np.add.outer(is_grey * 1, is_grey * 1) - 1,
    }
    files, subjects = [_csv("nodes.csv", node_table)], ["subject,kind"]
    random = np.random.default_rng(0)
    for number in range(1, _N_NETWORKS + 1):
        kind = "AB"[number % 2]
        chances = 0.12 * (1 + random.uniform(0.15, 0.75) * contrasts[kind])
        edges = np.argwhere(np.triu(random.random(chances.shape) < chances, 1))
        files.append(_csv(f"scan{number}.csv", ["source,target", *(f"{i},{j}" for i, j in edges)]))
        subjects.append(f"scan{number},{kind}")
    return [*files, _csv("subjects.csv", subjects)]


def _csv(name: str, lines: list[str]) -> File:
    return File(name, "\n".join(lines).encode())
