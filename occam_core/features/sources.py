"""Searches from every node can be dealt out in shares, so that one large graph uses every core."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

# Takes a search, as a function of (share, number of shares), and the fewest sources that are worth
# a share. Yields the result of each share.
Deal: TypeAlias = Callable[[Callable[[int, int], Any], int], Iterable[Any]]


def in_one(search: Callable[[int, int], Any], fewest_sources: int) -> Iterable[Any]:
    """For a batch of many graphs, which takes one core while other batches take the rest."""
    return [search(0, 1)]
