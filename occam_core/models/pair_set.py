"""A set of whole numbers for kernels: a bit for each where that is small, else a hash table."""

import numpy as np

from occam_core.kernel import inline, kernel
from occam_core.streams import Whole

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def new_set(limit: int, most_members: int) -> np.ndarray:
    """Storage for up to `most_members` numbers below `limit`. Call `clear` before each use."""
    return np.empty(min(limit // 64 + 1, 4 * most_members + 8), np.uint64)


def set_of(numbers: np.ndarray, limit: int) -> tuple[np.ndarray, int]:
    """The table and layout of a set that holds `numbers`."""
    table = new_set(limit, len(numbers))
    layout = clear(table, limit, len(numbers))
    if len(numbers):
        _add_all(table, layout, numbers)
    return table, layout


@kernel
def _add_all(table: np.ndarray, layout: int, numbers: np.ndarray) -> None:
    for number in numbers:
        add(table, layout, number)


@kernel
def find_each(table: np.ndarray, layout: int, numbers: np.ndarray, found: np.ndarray) -> None:
    """Set `found` to whether the set holds each of `numbers`."""
    for index in range(len(numbers)):
        found[index] = contains(table, layout, numbers[index])


@kernel
def needs_hashing(limit: int, members: int) -> bool:
    """Whether a bit for each number below `limit` would take more room than a hash table."""
    return limit // 64 + 1 > 4 * members + 8


@kernel
def clear(table: np.ndarray, limit: int, members: int) -> int:
    """Empty the set, for up to `members` numbers below `limit`. Returns the layout for `add`."""
    layout = 4 * members + 8 if needs_hashing(limit, members) else 0
    for word in range(layout or limit // 64 + 1):
        table[word] = 0
    return layout


@inline
def contains(table: np.ndarray, layout: int, number: Whole) -> bool:
    slot, mark = _find(table, layout, number)
    return table[slot] & mark != 0


@inline
def add(table: np.ndarray, layout: int, number: Whole) -> bool:
    """Add `number`, and return whether it is new."""
    slot, mark = _find(table, layout, number)
    word = table[slot]
    table[slot] = word | mark
    return word & mark == 0


@kernel
def _find(table: np.ndarray, layout: int, number: Whole) -> tuple[np.uint64, np.uint64]:
    """The word where `number` is or would go, and the bits that mark it there."""
    code, one = np.uint64(number), np.uint64(1)
    if layout == 0:
        return code >> np.uint64(6), one << (code & np.uint64(63))
    code += one
    slot = ((code * _GOLDEN) >> np.uint64(32)) * np.uint64(layout) >> np.uint64(32)
    while table[slot] != 0 and table[slot] != code:
        slot = (slot if slot else np.uint64(layout)) - one
    return slot, code
