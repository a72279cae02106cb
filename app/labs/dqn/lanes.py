"""Sixty-four float32 numbers that a kernel holds in registers and works on at once.

At this network's size a BLAS product spends half its time repacking its operands, and cannot
skip the units that ReLU has silenced, which are most of them. Loops left to numba keep their
sums in memory. These few operations avoid both; LLVM lowers them for whatever processor it finds.

They work only in compiled code, on C-ordered float32 tables, and check no bounds.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

WIDTH = 64

# A kernel calls one of these without its first parameter, which no annotation can say.
intrinsic: Any = extending.intrinsic

_INDEX = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_TABLE = types.Array(types.float32, 2, "C")


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _LanesType()


def _address(context: Any, builder: Any, table: Any, row: Any, column: Any) -> Any:
    array = context.make_array(_TABLE)(context, builder, table)
    entry = cgutils.get_item_pointer(context, builder, _TABLE, array, [row, column])
    return builder.bitcast(entry, _VECTOR.as_pointer())


def _pick(builder: Any, vector: Any, positions: Sequence[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(positions)), list(positions))
    return builder.shuffle_vector(vector, vector, mask)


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
        spread = _pick(builder, builder.insert_element(_ZEROS, scale, _INDEX(0)), [0] * WIDTH)
        product = builder.fmul(spread, lanes, flags=["contract"])
        return builder.fadd(total, product, flags=["contract"])

    return _LANES(_LANES, types.float32, _LANES), build


@intrinsic
def dot(_: Any, first: Any, second: Any) -> Any:
    """Return Σ first·second."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        # Half is added to half: LLVM's own reduction makes each addition wait for the last.
        terms = builder.fmul(*arguments, flags=["contract"])
        while (half := terms.type.count // 2) > 0:
            low, high = (_pick(builder, terms, range(at, at + half)) for at in (0, half))
            terms = builder.fadd(low, high, flags=["contract"])
        return builder.extract_element(terms, _INDEX(0))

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
