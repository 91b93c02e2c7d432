"""The error that bad input raises, and the checks that every door shares."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""


def look_up(table: Mapping[str, T], name: str, what: str) -> T:
    """Return `table[name]`, or say which names there are."""
    if isinstance(name, str) and name in table:
        return table[name]
    close = get_close_matches(str(name), list(table), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    choices = f"Choose from: {', '.join(table)}." if table else "There are none to choose from."
    raise InputError(f"There is no {what} called {name!r}.{hint} {choices}")


def whole_number(value: object, name: str, lowest: int = 0, highest: int | None = None) -> int:
    """Return `value` as an int, if it is a whole number within the limits."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= lowest and (highest is None or number <= highest):
            return number
    limits = f"of {lowest:,} or more" if highest is None else f"from {lowest:,} to {highest:,}"
    raise InputError(f"{name} must be a whole number {limits}, not {value!r}.")


def name_list(names: str | Iterable[str]) -> list[str]:
    """One name or several, as a list without repeats."""
    try:
        return [names] if isinstance(names, str) else list(dict.fromkeys(names))
    except TypeError:
        raise InputError(f"Give a name or a list of names, not {names!r:.60}.") from None
