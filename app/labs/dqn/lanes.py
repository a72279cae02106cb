"""Sixty-four float32 numbers that a kernel holds in registers and works on at once.

At this network's size a BLAS product spends half its time repacking its operands, and cannot
skip the units that ReLU has silenced, which are most of them. Loops left to numba keep their
sums in memory. These few operations avoid both; LLVM lowers them for whatever processor it finds.

They work only in compiled code, on C-ordered float32 tables, and check no bounds.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 64

_FLOAT = ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_TABLE = types.Array(types.float32, 2, "C")


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType()


def _address(context: Any, builder: Any, table: Any, row: Any, column: Any) -> Any:
    array = context.make_array(_TABLE)(context, builder, table)
    entry = cgutils.get_item_pointer(context, builder, _TABLE, array, [row, column])
    return builder.bitcast(entry, _VECTOR.as_pointer())


def _call(builder: Any, name: str, returns: Any, *arguments: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(returns, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.v{WIDTH}f32")
    return builder.call(function, arguments, **flags)


@intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda *_: _ZEROS


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Return table[row, column : column + 64]."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, *arguments), align=4)

    return _LANES(_TABLE, types.intp, types.intp), build


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Set table[row, column : column + 64]."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, *arguments[:3]), align=4)

    return types.void(_TABLE, types.intp, types.intp, _LANES), build


@intrinsic
def add_scaled(_: Any, total: Any, scale: Any, lanes: Any) -> Any:
    """Return total + scale·lanes."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        total, scale, lanes = arguments
        first = builder.insert_element(_ZEROS, scale, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
        return _call(builder, "llvm.fmuladd", _VECTOR, spread, lanes, total)

    return _LANES(_LANES, types.float32, _LANES), build


@intrinsic
def dot(_: Any, first: Any, second: Any) -> Any:
    """Return Σ first·second, added in whichever order is quickest."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        loose = ("reassoc", "contract")
        products = builder.fmul(*arguments, flags=loose)
        start = _FLOAT(-0.0)
        return _call(builder, "llvm.vector.reduce.fadd", _FLOAT, start, products, fastmath=loose)

    return types.float32(_LANES, _LANES), build


@intrinsic
def where_positive(_: Any, gate: Any, lanes: Any) -> Any:
    """Return lanes where gate > 0, and 0 elsewhere: ReLU, and its derivative."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        gate, lanes = arguments
        return builder.select(builder.fcmp_ordered(">", gate, _ZEROS), lanes, _ZEROS)

    return _LANES(_LANES, _LANES), build


@intrinsic
def positive_bits(_: Any, lanes: Any) -> Any:
    """Return a whole number whose bit k says whether lane k is above 0."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", arguments[0], _ZEROS), ir.IntType(WIDTH))

    return types.int64(_LANES), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """Return the position of the lowest bit that is set."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), build
