"""Arithmetic on short rows of float32, as vector instructions.

The compiler vectorises a sum only if it may reorder it, and sizes would then differ between processors. Here
the order is fixed. A row is given by an array and the flat index of its first element; `width` is a constant
power of two.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir

from .jit import Array


def _row(context: Any, builder: Any, kind: Any, array: Any, index: Any, width: int) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, ir.VectorType(ir.FloatType(), width).as_pointer())


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(
        vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    )


def _dot(_: Any, left: Any, i: Any, right: Any, j: Any, width: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        lanes = width.literal_value
        terms = builder.fmul(
            builder.load(_row(context, builder, left, given[0], given[1], lanes), align=4),
            builder.load(_row(context, builder, right, given[2], given[3], lanes), align=4),
        )
        while lanes := lanes // 2:
            low, high = (_pick(builder, terms, list(range(start, start + lanes))) for start in (0, lanes))
            terms = builder.fadd(low, high)
        return builder.extract_element(terms, ir.IntType(32)(0))

    return numba.float32(left, numba.intp, right, numba.intp, width), generate


def _add_scaled(_: Any, target: Any, i: Any, source: Any, j: Any, scale: Any, width: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        lanes = width.literal_value
        row = _row(context, builder, target, given[0], given[1], lanes)
        terms = builder.load(_row(context, builder, source, given[2], given[3], lanes), align=4)
        scales = _pick(builder, builder.insert_element(terms, given[4], ir.IntType(32)(0)), [0] * lanes)
        builder.store(builder.fadd(builder.load(row, align=4), builder.fmul(terms, scales)), row, align=4)
        return context.get_dummy_value()

    return numba.void(target, numba.intp, source, numba.intp, numba.float32, width), generate


def _add(_: Any, target: Any, i: Any, amounts: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        row = _row(context, builder, target, given[0], given[1], len(amounts))
        terms = held = builder.load(row, align=4)
        for lane in range(len(amounts)):
            terms = builder.insert_element(terms, builder.extract_value(given[2], lane), ir.IntType(32)(lane))
        builder.store(builder.fadd(held, terms), row, align=4)
        return context.get_dummy_value()

    return numba.void(target, numba.intp, amounts), generate


_intrinsic = numba.extending.intrinsic(prefer_literal=True)
#: `dot(left, i, right, j, width)` is the inner product of two rows.
dot = cast(Callable[[Array, Any, Array, Any, int], Any], _intrinsic(_dot))
#: `add_scaled(target, i, source, j, scale, width)` adds a multiple of one row to another.
add_scaled = cast(Callable[[Array, Any, Array, Any, Any, int], None], _intrinsic(_add_scaled))
#: `add(target, i, amounts)` adds a tuple to a row.
add = cast(Callable[[Array, Any, tuple[Any, ...]], None], _intrinsic(_add))
