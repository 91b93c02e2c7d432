"""Arithmetic on eight floats at once, with the exp and log that Numba has only for one at a time.

Rows that kernels read this way are padded to a multiple of `WIDTH`. Lanes mix with plain floats
under `+ - * /`. A mask is an integer with a bit for each lane.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from occam_core.features.lanes import Lanes, fused, intrinsic
from occam_core.kernel import inner

WIDTH = 8
Floats = Any

_FLOATS = Lanes(types.float64, WIDTH)
_REALS, _WORDS, _INDICES = (
    ir.VectorType(kind, WIDTH) for kind in (ir.DoubleType(), ir.IntType(64), ir.IntType(32))
)
# ln 2 in two parts, of which the first times any exponent is exact (Cody and Waite, 1980).
_LOG_TWO = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds a float to a whole number, which is then in the low bits.
_ROUNDER = 1.5 * 2.0**52
_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))


def _reals(value: float) -> Any:
    return _REALS([value] * WIDTH)


def _words(value: int) -> Any:
    return _WORDS([value] * WIDTH)


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _REALS:
        return value
    one = builder.insert_element(_REALS(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(one, one, _INDICES(None))


def _mixed(function: Callable[..., Any], in_place: Callable[..., Any], instruction: str) -> None:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, value) for value in values))

    mixed = {_FLOATS, types.float64}
    type_callable(function)(lambda context: lambda a, b: _FLOATS if {a, b} == mixed else None)
    type_callable(in_place)(
        lambda context: lambda a, b: _FLOATS if a == _FLOATS and b in mixed else None
    )
    lower_builtin(function, _FLOATS, types.float64)(build)
    lower_builtin(function, types.float64, _FLOATS)(build)


_mixed(operator.add, operator.iadd, "fadd")
_mixed(operator.sub, operator.isub, "fsub")
_mixed(operator.mul, operator.imul, "fmul")
_mixed(operator.truediv, operator.itruediv, "fdiv")


def _on_floats(result: Any, instructions: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and the code of an intrinsic whose arguments are lanes or floats."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return instructions(builder, *(_spread(builder, value) for value in values))

    return result(*(kind if kind == _FLOATS else types.float64 for kind in kinds)), build


def _polynomial(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """By Estrin's scheme, whose steps do not wait for one another as Horner's do."""
    terms = [_reals(coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        terms = [fused(builder, x, high, low) for low, high in pairs] + terms[len(terms) & ~1 :]
        x = builder.fmul(x, x)
    return terms[0]


def _exp(builder: Any, x: Any) -> Any:
    rounded = fused(builder, x, _reals(1 / math.log(2)), _reals(_ROUNDER))
    power = builder.fsub(rounded, _reals(_ROUNDER))
    for part in _LOG_TWO:
        x = fused(builder, power, _reals(-part), x)
    series = _polynomial(builder, x, [1 / math.factorial(order) for order in range(14)])
    exponent = builder.shl(builder.bitcast(rounded, _WORDS), _words(52))
    return builder.bitcast(builder.add(builder.bitcast(series, _WORDS), exponent), _REALS)


def _log(builder: Any, x: Any) -> Any:
    """With x = 2ᵉ m and m near 1, ln m = 2 artanh((m − 1) / (m + 1))."""
    bits = builder.bitcast(x, _WORDS)
    exponent = builder.ashr(builder.sub(bits, _words(_ROOT_HALF)), _words(52))
    m = builder.bitcast(builder.sub(bits, builder.shl(exponent, _words(52))), _REALS)
    s = builder.fdiv(builder.fsub(m, _reals(1.0)), builder.fadd(m, _reals(1.0)))
    series = _polynomial(builder, builder.fmul(s, s), [2 / odd for odd in range(1, 21, 2)])
    power, value = (
        builder.sitofp(builder.trunc(exponent, _INDICES), _REALS),
        builder.fmul(s, series),
    )
    for part in reversed(_LOG_TWO):
        value = fused(builder, power, _reals(part), value)
    return value


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def exp(typing: Any, x: Any) -> Any:
    """eˣ to a few units in the last place, for |x| ≤ 700. Other lanes hold nonsense."""
    return _on_floats(_FLOATS, _exp, x)


@intrinsic
def log(typing: Any, x: Any) -> Any:
    """ln x to a few units in the last place, for finite x ≥ 1e-307. Other lanes hold nonsense."""
    return _on_floats(_FLOATS, _log, x)


@intrinsic
def floats(typing: Any, value: Any) -> Any:
    """One number in every lane."""
    return _on_floats(_FLOATS, lambda builder, lanes: lanes, value)


@intrinsic
def larger(typing: Any, a: Any, b: Any) -> Any:
    """In each lane, `a` if it is the larger, and else `b`."""
    return _on_floats(_FLOATS, _larger, a, b)


@intrinsic
def smaller(typing: Any, a: Any, b: Any) -> Any:
    """In each lane, `a` if it is the smaller, and else `b`."""

    def instructions(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), a, b)

    return _on_floats(_FLOATS, instructions, a, b)


@intrinsic
def largest(typing: Any, lanes: Any) -> Any:
    """The largest of the lanes."""

    def instructions(builder: Any, vector: Any) -> Any:
        for step in (4, 2, 1):
            swapped = _INDICES([lane ^ step for lane in range(WIDTH)])
            vector = _larger(builder, vector, builder.shuffle_vector(vector, vector, swapped))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return _on_floats(types.float64, instructions, lanes)


@intrinsic
def keep(typing: Any, lanes: Any, count: Any) -> Any:
    """The first `count` lanes, and 0 in the others."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        limit = _spread(builder, values[1])
        is_kept = builder.fcmp_ordered("<", _REALS([*map(float, range(WIDTH))]), limit)
        return builder.select(is_kept, values[0], _reals(0.0))

    return _FLOATS(lanes, types.float64), build


@inner
def lane_of(index: int, start: int) -> int:
    """The mask of one index among the lanes from `start` on; 0 if it is not among them."""
    return 1 << (index - start) if start <= index < start + WIDTH else 0


@intrinsic
def read(typing: Any, matrix: Any, row: Any, start: Any) -> Any:
    """`matrix[row, start : start + WIDTH]`, which must lie inside a contiguous matrix."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _FLOATS(matrix, types.int64, types.int64), build


@intrinsic
def write(typing: Any, matrix: Any, row: Any, start: Any, lanes: Any) -> Any:
    """Put the lanes where `read` would find them."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=8)

    return types.void(matrix, types.int64, types.int64, _FLOATS), build


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, values[0])
    if context.enable_boundscheck:
        last = values[1], builder.add(values[2], values[2].type(WIDTH - 1))
        cgutils.get_item_pointer(context, builder, kind, matrix, last, boundscheck=True)
    pointer = cgutils.get_item_pointer(context, builder, kind, matrix, values[1:3])
    return builder.bitcast(pointer, _REALS.as_pointer())
