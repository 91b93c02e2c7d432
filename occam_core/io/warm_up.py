"""Compile the readers' kernels before a visitor's upload waits for them."""

from occam_core.io.read import read_network
from occam_core.scanner import WORTH_A_KERNEL


def compile_readers() -> None:
    """Read a star in each syntax, with just too many edges to be interpreted."""
    syntaxes = [
        ("", "0 {} 0.5\n", ""),
        ("graph [", "edge [ source 0 target {} ]", "]"),
    ]
    for start, edge, end in syntaxes:
        edges = "".join(map(edge.format, range(1, WORTH_A_KERNEL + 2)))
        read_network(("star", (start + edges + end).encode()))
