"""Reading from text, and a graph as something to compare."""

import pytest

from occam_core import import_network


@pytest.fixture(scope="session")
def load():
    """Import text or bytes as if they were a file, with an optional node table."""

    def as_bytes(content):
        return content.encode() if isinstance(content, str) else content

    def load_content(content, name="network.csv", nodes=None, **options):
        table = None if nodes is None else ("nodes.csv", as_bytes(nodes))
        return import_network((name, as_bytes(content)), table, **options)

    return load_content


@pytest.fixture(scope="session")
def ties():
    """A network's edges as {"a-b": weight}, by name, with a weight of 1 where it has none."""

    def by_name(network):
        graph = getattr(network, "graph", network)
        weights = [1] * graph.n_edges if graph.weights is None else graph.weights.tolist()
        names = ["-".join(sorted(graph.names[end] for end in edge)) for edge in graph.edges]
        return dict(zip(names, weights, strict=True))

    return by_name
