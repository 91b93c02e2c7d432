"""Which columns of an edge list hold the two ends and the weight, and whether it has a header."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from occam_core.errors import InputError
from occam_core.io.options import ChoiceNeededError, Guess, ReadOptions, count, some
from occam_core.io.records import weight_name
from occam_core.io.simplify import Remarks
from occam_core.io.tables.arrow import among, matches, take
from occam_core.io.tables.cells import Cells
from occam_core.io.tables.headers import (
    TOP_ROWS,
    column_names,
    is_id_name,
    just_counts,
    named_ends,
    plain_name,
    row_naming_ends,
    twin_columns,
    without_title,
)
from occam_core.io.tables.numbers import BLANK, MARK, NUMBER, TEXT, kinds_of
from occam_core.io.ties import distinct

_SAMPLE_ROWS = 3000
_MOST_COLUMNS = 200
# Words that head a column of nodes, and are nobody's name.
_NODE_WORDS = re.compile(
    r"(first|second|other)?(node|vertex|id|name|actor|person|people|user|member|student|pupil|"
    r"respondent|nominator|nominee|friend|partner|contact|individual|subject|employee|manager|"
    r"advis[eo]r|author|coauthor|paper|citing|cited|follower|follow(ed|ee)|character|gene|protein|"
    r"interactor|bait|prey|predator|regulator|tf|drug|disease|neuron|region|roi|species|plant|"
    r"pollinator|insect|animal|host|parasite|consumer|resource|site|event|group|item|movie|country|"
    r"city|exporter|importer|company|winner|loser|source|target|from|to|var|v|x|col(umn)?)"
    r"s?(id|name|species)?[12ab]?"
)
_DATE = re.compile(r"(\d+[-/.]\d+[-/.]\d+[T ]?|(?=\d\d?:))(\d\d?:\d\d.*)?")
_FRACTION = re.compile(r"[.,]\d*[1-9]\d*\0")
_NOT_A_WEIGHT = re.compile(
    r".*(id|index|key|time(stamp)?|date|year|month|day|week|wave|start|end|type|layer|label|"
    r"class|group|code|directed|lat|lon)|t"
)


@dataclass(frozen=True)
class Columns:
    names: list[str]
    has_header: bool
    ends: tuple[int, int]
    weight: int | None


def find_columns(cells: Cells, options: ReadOptions, remarks: Remarks) -> tuple[Cells, Columns]:
    """The rows of data, and what each column is."""
    named_row = row_naming_ends(cells)
    cells = without_title(cells, remarks, named_row)
    if named_row is None and options.header is not False:
        cells = without_title(cells, remarks, _last_row_of_words(cells))
    sample = cells[1 :: max(1, len(cells) // _SAMPLE_ROWS)] if len(cells) > 1 else cells
    usual = np.bincount(sample.widths[sample.widths > 1], minlength=3).argmax()
    width = (
        max(int(usual), 2)
        if cells.delimiter == "space"
        else max(int(usual), int(cells.widths[0]), 2)
    )
    if cells.delimiter == "space" and width == 2 and _has_optional_weights(sample):
        width = 3
    if width > _MOST_COLUMNS:
        raise ChoiceNeededError(
            f"The table has {width:,} columns, too many for a list of ties.", "layout", ["matrix"]
        )
    kinds = kinds_of(sample.columns(*range(width))).reshape(-1, width)
    has_header = options.header
    if has_header is None:
        has_header = named_row is not None or _has_header(cells, sample, kinds, remarks)
    first = cells.row(0) if has_header else []
    if has_header and len(first) == width - 1 >= 2 and _counts_rows(cells[1:], 0):
        first = ["", *first]  # R's write.table gives no name to its column of row numbers.
    names = distinct(column_names(first, width))
    body = cells[1:] if has_header else cells
    ends = _find_ends(body, sample, kinds, names, has_header, options)
    weight = _find_weight(body, sample, kinds, names, ends, options)
    source, target = names[ends[0]], names[ends[1]]
    remarks += [
        f"Read {count(len(body), 'row')} as ties between {source!r} and {target!r}, "
        + ("without weights." if weight is None else f"with weights from {names[weight]!r}."),
        Guess("header", has_header),
        Guess("source", source, tuple(names)),
        Guess("target", target, tuple(names)),
        Guess("weight", "none" if weight is None else names[weight], ("none", *names)),
    ]
    return body, Columns(names, has_header, ends, weight)


def _has_optional_weights(sample: Cells) -> bool:
    third = kinds_of(sample.columns(2))
    return bool((third == NUMBER).any() and not (third == TEXT).any())


def _last_row_of_words(cells: Cells) -> int:
    """Above a column of numbers, rows of words are a title, and the last may be a header."""
    kinds = kinds_of(cells[: TOP_ROWS + 200].columns(*range(6))).reshape(-1, 6)
    lower = kinds[len(kinds) // 3 :]
    is_numeric = (lower == NUMBER).any(axis=0) & ~(lower == TEXT).any(axis=0)
    worded = np.flatnonzero((kinds[:, is_numeric] == TEXT).any(axis=1))
    if not len(worded) or (kinds[: worded[-1], is_numeric] == NUMBER).any():
        return 0
    last = int(worded[-1])
    # A word in the first row of data is a mistake to report, and the row above it is the header.
    while (
        last
        and cells.widths[last - 1] == cells.widths[last + 1]
        and cells.filled[last - 1] >= cells.filled[last] > 2
    ):
        last -= 1
    return last + 1 if cells.widths[last] > cells.widths[last + 1] + 1 else last


def _has_header(cells: Cells, sample: Cells, kinds: np.ndarray, remarks: Remarks) -> bool:
    if len(cells) < 2:
        return False
    first = cells[:1].columns(*range(kinds.shape[1]))
    names, own = first.to_pylist(), kinds_of(first)
    if names[:3] in (["", "0", "1"],) and _counts_rows(cells[1:], 0):
        return True  # pandas, writing a frame without names.
    is_numeric = (kinds == NUMBER).any(axis=0) & (
        (kinds == TEXT).sum(axis=0) <= max(len(kinds) > 2, len(kinds) / 20)
    )
    over_numbers = (own == TEXT) & is_numeric
    if not (own == TEXT).any():
        return False
    if weight_name(take(first, over_numbers).to_pylist()):
        return True
    words = take(first, own != BLANK)[:2]
    if among(cells[1:].columns(*range(min(3, len(names)))), words).any():
        return False
    if over_numbers[:2].all() or over_numbers[2:].any():
        return True
    others = sample.columns(0, 1).to_pylist()
    heads = words.to_pylist()
    if {_stem(name) for name in heads} & {_stem(name) for name in others}:
        return False
    is_lettered = all(len(name) == 1 for name in others)
    if not is_lettered and (
        twin_columns(names) or any(_NODE_WORDS.fullmatch(plain_name(name)) for name in heads)
    ):
        return True
    shapes = {_shape(name) for name in others}
    if len(sample) >= 5 and len(shapes) <= 3 and shapes.isdisjoint(map(_shape, heads)):
        return True
    if len(sample) >= 5 and not is_lettered and not re.search(r"\d", "".join(heads)):
        reason = f"The first row, {some(heads)}, could be a header or a tie: its names never recur."
        raise ChoiceNeededError(reason, "header", (True, False))
    remarks.append(
        f"Took the first row as a tie, though {' and '.join(map(repr, heads))} occur nowhere "
        "else. If it is a header, say so."
    )
    return False


def _stem(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _shape(name: str) -> str:
    """How a name is built: "Ann Lee" and "Bob Smith" are both "Aa Aa"."""
    return re.sub(r"[^\W\dA-Z_]+", "a", re.sub("[A-Z]+", "A", _stem(name)))


def _counts_rows(body: Cells, column: int) -> bool:
    return just_counts(body[:50].columns(column).to_pylist())


def _column_number(names: list[str], chosen: str, option: str) -> int:
    for spelling in (str, plain_name):
        if spelling(chosen) in (spelled := [spelling(name) for name in names]):
            return spelled.index(spelling(chosen))
    if chosen in (numbers := [str(number + 1) for number in range(len(names))]):
        return numbers.index(chosen)
    raise ChoiceNeededError(f"The table has no column called {chosen!r}.", option, names)


def _find_ends(
    body: Cells,
    sample: Cells,
    kinds: np.ndarray,
    names: list[str],
    has_header: bool,
    options: ReadOptions,
) -> tuple[int, int]:
    given = [
        None if chosen is None else _column_number(names, chosen, option)
        for option, chosen in (("source", options.source), ("target", options.target))
    ]
    guessed = named_ends(names) or _guess_ends(body, sample, kinds, names, has_header)
    spare = iter(column for column in guessed if column not in given)
    source, target = (next(spare) if column is None else column for column in given)
    if given[0] is not None and given[1] is None and guessed[1] != source:
        target = guessed[1]
    if source == target:
        raise InputError(f"Both ends are in {names[source]!r}. Choose two different columns.")
    return source, target


def _guess_ends(
    body: Cells, sample: Cells, kinds: np.ndarray, names: list[str], has_header: bool
) -> tuple[int, int]:
    used = np.flatnonzero((kinds != BLANK).any(axis=0)).tolist()
    if len(used) <= 2:
        return (used[0], used[1]) if len(used) == 2 else (0, 1)
    is_text = (kinds == TEXT).any(axis=0)
    values = {column: set(sample.columns(column).to_pylist()) - {""} for column in used[:12]}

    def could_be_an_end(column: int) -> bool:
        name = names[column]
        is_index = is_id_name(name) or name in ("column 1", "edge", "Edge")
        if has_header and (weight_name([name]) or (is_index and _counts_rows(body, column))):
            return False
        if all(map(_DATE.fullmatch, values[column])):
            return False
        return is_text[column] or not _FRACTION.search("\0".join([*values[column], ""]))

    def overlap(pair: tuple[int, int]) -> float:
        first, second = values[pair[0]], values[pair[1]]
        is_telling = is_text[list(pair)].all() or min(len(first), len(second)) > 10
        return len(first & second) / len(first | second) if is_telling else 0

    possible = [column for column in values if could_be_an_end(column)]
    if len(possible) < 2:
        return used[0], used[1]
    if len(possible) == 2:
        return possible[0], possible[1]
    if has_header and (twins := twin_columns([names[column] for column in possible])):
        return possible[twins[0]], possible[twins[1]]
    named = [column for column in possible if _NODE_WORDS.fullmatch(plain_name(names[column]))]
    if has_header and len(named) == 2 and not is_id_name(names[named[0]]):
        return named[0], named[1]
    best = max(combinations(possible, 2), key=overlap)
    if overlap(best) > 0.2 and not values[possible[0]] & values[possible[1]]:
        return best
    worded = [column for column in possible if is_text[column]]
    is_mixed = is_text[possible[0]] != is_text[possible[1]]
    return (worded[0], worded[1]) if is_mixed and len(worded) > 1 else (possible[0], possible[1])


def _find_weight(
    body: Cells,
    sample: Cells,
    kinds: np.ndarray,
    names: list[str],
    ends: tuple[int, int],
    options: ReadOptions,
) -> int | None:
    if options.weight == "none":
        return None
    if options.weight is not None:
        column = _column_number(names, options.weight, "weight")
        if column in ends:
            raise InputError(f"{names[column]!r} holds nodes. Choose another column of weights.")
        return column
    n_numbers = ((kinds == NUMBER) | (kinds == MARK)).sum(axis=0)
    is_numeric = (n_numbers > 0) & (n_numbers >= (kinds == TEXT).sum(axis=0))
    numeric = [column for column in np.flatnonzero(is_numeric).tolist() if column not in ends]
    if named := weight_name([names[column] for column in numeric]):
        return names.index(named)
    plausible = [
        column
        for column in numeric
        if (kinds[:, column] == NUMBER).any()
        and not _NOT_A_WEIGHT.fullmatch(plain_name(names[column]))
        and not _holds_times(sample.columns(column))
        and not (column == 0 and _counts_rows(body, column))
    ]
    is_third = plausible[:1] == [2] and names[2] == "column 3"
    return plausible[0] if is_third or len(plausible) == 1 else None


def _holds_times(values: pa.Array) -> bool:
    pattern = r"^\d{9,13}(\.\d*)?$"
    return bool(re.match(pattern, values[0].as_py()) and matches(values, pattern).all())
