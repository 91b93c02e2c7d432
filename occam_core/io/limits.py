"""How large a network may be. Each size is checked before memory is set aside for it."""

from occam_core.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "nodes": 5_000_000,
    "ties": 30_000_000,
    "lines": 30_000_000,
    "columns": 200_000,
    "cells": 120_000_000,
    "sheet cells": 10_000_000,
}


def check_size(size: int, what: str) -> None:
    """Refuse more than the limit of `what`."""
    if size > LIMITS[what]:
        raise InputError(
            f"The network has more than {LIMITS[what]:,} {what}, which is the limit. "
            "Take a part of it, or save a large matrix as an edge list."
        )
