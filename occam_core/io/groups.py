"""Which node attributes look like groups, and not like names, positions or measurements."""

import re
from collections import Counter

from occam_core.graph import Graph

_NOT_A_GROUP = re.compile(
    r"id|index|_?pos|[xyz]|r|g|b|lat(itude)?|lon(g|gitude)?|size|width|height|presence"
    r"|(.*[ _.])?(in|out)?(degree|strength|weight|count|eccentricity|triangles|coord\w*)"
)


def suggest_groups(graph: Graph) -> list[str]:
    """The attributes worth testing as groups, in the order of the file.

    A group attribute is text or whole numbers, known for at least half the nodes, with two or more
    levels and on average three or more nodes to a level (two in a tiny network). One that only
    repeats the sides of a two-mode network is left out.
    """
    return [name for name in graph.attributes if _is_group(graph, name)]


def _is_group(graph: Graph, name: str) -> bool:
    values = graph.attributes[name].tolist()
    levels = {
        level: n for level, n in Counter(values).items() if level is not None and level == level
    }
    n_known = sum(levels.values())
    most_levels = max(n_known / 3, min(n_known / 2, 5))
    if not 2 <= len(levels) <= most_levels or n_known < graph.n_nodes / 2:
        return False
    if not any(isinstance(level, str) for level in levels):
        if any(isinstance(level, float) and not level.is_integer() for level in levels):
            return False
        if _NOT_A_GROUP.fullmatch(name.lower()):
            return False
    return graph.sides is None or len(set(zip(values, graph.sides.tolist(), strict=True))) > 2
