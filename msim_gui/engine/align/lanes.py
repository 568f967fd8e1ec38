"""Saturating 16-bit vector arithmetic for numba, in generic LLVM so that any processor runs it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

# Callers leave out the typing context that an intrinsic takes first, which its stub overlooks.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

LANES = 32
_WORD = ir.IntType(16)
_VECTOR = ir.VectorType(_WORD, LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, returns: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [_VECTOR] * len(arguments))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i16")
    return builder.call(function, arguments)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes from a flat offset into a contiguous int16 array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=2)

    return _lanes(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=2)

    return types.void(array, types.int64, _lanes), generate


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(_VECTOR(None), builder.trunc(arguments[0], _WORD), index(0))
        return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

    return _lanes(types.int64), generate


@intrinsic
def largest(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.smax", _WORD, arguments)

    return types.int16(_lanes), generate


def _lane_by_lane(name: str) -> Callable[[Any, Any], Any]:
    def operation(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _call(builder, name, _VECTOR, arguments)

        return _lanes(_lanes, _lanes), generate

    return intrinsic(operation)


plus, minus, higher, lower = map(_lane_by_lane, ("sadd.sat", "ssub.sat", "smax", "smin"))
