"""Short vectors for kernels: several numbers that are loaded, combined and stored as one.

Numba vectorises only plain counted loops, and a walk along a node's neighbours is not one. These
are LLVM's portable vector types, which become whatever instructions the processor has. They take
`+ - * /` (floats) and `+ & |` (integers), lane by lane. Widths are constant powers of two.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from occam_core.kernel import inline, kernel

_CACHE_LINE = 64
_INDEX = ir.IntType(32)

# An intrinsic is called without its first parameter, which Numba's annotations do not say.
intrinsic: Callable[..., Any] = extending.intrinsic


class Lanes(types.Type):
    """Numba's type for `width` numbers of one dtype."""

    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _lanewise(function: Callable[..., Any], instruction: Callable[[Any, Lanes], Any]) -> None:
    type_callable(function)(
        lambda context: lambda a, b: a if isinstance(a, Lanes) and a == b else None
    )
    lower_builtin(function, Lanes, Lanes)(
        lambda context, builder, signature, values: instruction(builder, signature.args[0])(*values)
    )


def _add(builder: Any, lanes: Lanes) -> Any:
    return builder.fadd if isinstance(lanes.dtype, types.Float) else builder.add


_lanewise(operator.add, _add)
_lanewise(operator.sub, lambda builder, lanes: builder.fsub)
_lanewise(operator.mul, lambda builder, lanes: builder.fmul)
_lanewise(operator.truediv, lambda builder, lanes: builder.fdiv)
_lanewise(operator.and_, lambda builder, lanes: builder.and_)
_lanewise(operator.or_, lambda builder, lanes: builder.or_)


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: Lanes) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    start = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(lanes.width - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    pointer = context.get_value_type(lanes).as_pointer()
    return builder.bitcast(builder.gep(array.data, [start]), pointer)


def _call(builder: Any, name: str, values: Any) -> Any:
    """One of LLVM's own functions, whose arguments and result are all of one type."""
    function = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, function, name), values)


def fused(builder: Any, *values: Any) -> Any:
    """The instruction for `multiply_add`, for intrinsics to build on."""
    return _call(builder, f"llvm.fmuladd.v{values[0].type.count}f64", values)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(list(lanes)))


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, start: Any, width: Any) -> Any:
    """`array[start : start + width]`, which must lie inside a contiguous array."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    lanes = Lanes(array.dtype, width.literal_value)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, lanes), align=1)

    return lanes(array, start, width), build


@intrinsic
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write the lanes to `array`, from `start` on."""
    if lanes.dtype != array.dtype:
        return None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, lanes), align=1)

    return types.void(array, start, lanes), build


@intrinsic(prefer_literal=True)
def repeat(typing: Any, value: Any, times: Any) -> Any:
    """A number, or some lanes, `times` over."""
    if not isinstance(times, types.IntegerLiteral):
        return None
    value = types.unliteral(value)
    unit = value if isinstance(value, Lanes) else Lanes(value, 1)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        if unit is not value:
            vector = builder.insert_element(context.get_value_type(unit)(None), vector, _INDEX(0))
        return _pick(builder, vector, [*range(unit.width)] * times.literal_value)

    return Lanes(unit.dtype, unit.width * times.literal_value)(value, times), build


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend` in float64 lanes. Its last digit depends on the processor."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return fused(builder, *values)

    return left(left, right, addend), build


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, added in the same order on every processor."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            halves = (_pick(builder, vector, range(start, start + half)) for start in (0, half))
            vector = _add(builder, lanes)(*halves)
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), build


@intrinsic
def count_ones(typing: Any, words: Any) -> Any:
    """The number of bits set in an int64, or in each of its lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = f"v{words.width}i64" if isinstance(words, Lanes) else "i64"
        return _call(builder, f"llvm.ctpop.{kind}", values)

    return words(words), build


@intrinsic
def select(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Lane i of `chosen` where bit i of the integer `mask` is set, and of `other` elsewhere."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.trunc(values[0], ir.IntType(chosen.width))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), chosen.width))
        return builder.select(flags, values[1], values[2])

    return chosen(mask, chosen, other), build


@intrinsic
def less(typing: Any, left: Any, right: Any) -> Any:
    """The mask, for `select`, of the float lanes in which `left` is less than `right`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *values), ir.IntType(left.width))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(left, right), build


@kernel
def aligned_empty(size: int) -> np.ndarray:
    """A float64 array that starts on a cache line, so that no load of eight straddles two."""
    spare = np.empty(size + _CACHE_LINE // 8)
    start = -np.int64(spare.ctypes.data) % _CACHE_LINE // 8
    return spare[start : start + size]


@kernel
def aligned_zeros(size: int) -> np.ndarray:
    array = aligned_empty(size)
    for at in range(size):
        array[at] = 0.0
    return array


@inline
def padded(size: int, width: int) -> int:
    """`size`, rounded up to a multiple of `width`."""
    return (size + width - 1) // width * width
