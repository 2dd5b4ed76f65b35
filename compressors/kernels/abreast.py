"""Prices the probes under several references in one pass, with a row of probabilities for each gram."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir

from .grams import Grams
from .jit import SMALL, Array, fetch, in_bytes, kernel, trailing_zeros

#: So many references make a row fill one cache line.
LANES = 16
# Rows are fetched this many symbols before their use.
_AHEAD = 32


class Lanes:
    """Collects references, and gives the very costs that pricing each alone would."""

    def __init__(self, grams: Grams, rows: int, probes: int) -> None:
        self._grams, self._rows, self._probes = grams, rows, probes
        self._waiting: list[tuple[Array, Array]] = []

    @cached_property
    def _by_lane(self) -> Array:
        return np.empty((LANES, self._rows), np.float32)

    @cached_property
    def _by_gram(self) -> Array:
        room = np.empty((self._rows + 1) * LANES, np.float32)
        return room[-room.ctypes.data % (4 * LANES) // 4 :][: self._rows * LANES]

    def add(self, probabilities: Array, probes: Array, costs: Array) -> None:
        """The probes' costs are written by the next `price` at the latest."""
        self._by_lane[len(self._waiting)] = probabilities[: self._rows]
        self._waiting.append((probes, costs))
        if len(self._waiting) == LANES:
            self.price()

    def price(self) -> None:
        if self._waiting:
            found = np.zeros((self._probes, LANES))
            _turn(self._by_lane[: len(self._waiting)], self._by_gram)
            _price(self._grams.at, self._grams.bounds, self._by_gram, found)
            for lane, (probes, costs) in enumerate(self._waiting):
                costs[:] = found[probes, lane]
            self._waiting = []


@kernel
def _turn(by_lane: Array, by_gram: Array) -> None:
    """A lane that is not in use is certain of everything, and so costs no logarithm."""
    for start in range(0, by_lane.shape[1], 256):
        block = by_gram[start * LANES : (start + 256) * LANES]
        block[:] = 1
        for lane in range(len(by_lane)):
            for gram, probability in enumerate(by_lane[lane, start : start + 256]):
                block[np.uint64(gram * LANES + lane)] = probability


@kernel
def _price(grams: Array, bounds: Array, table: Array, costs: Array) -> None:
    products = np.empty(LANES)
    for probe in range(len(costs)):
        products[:] = 1
        at, end = bounds[probe], bounds[probe + 1]
        while at < end:
            at, small = _multiply(products, table, grams, at, end)
            while small:
                lane = trailing_zeros(small)
                costs[probe, lane] += in_bytes(products[lane])
                products[lane] = 1
                small &= small - 1
        for lane in range(LANES):
            costs[probe, lane] += in_bytes(products[lane])


def _vector_loop(_: Any, products: Any, table: Any, grams: Any, start: Any, end: Any) -> Any:
    """In LLVM's own terms, since numba would not keep the products in vector registers."""
    index, doubles, floats = (
        ir.IntType(64),
        *(ir.VectorType(kind, LANES) for kind in (ir.DoubleType(), ir.FloatType())),
    )

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        held, rows, numbers = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip((products, table, grams), arguments, strict=False)
        )
        held, last = builder.bitcast(held.data, doubles.as_pointer()), builder.sub(numbers.nitems, index(1))

        def row_at(position: Any) -> Any:
            gram = builder.zext(builder.load(builder.gep(numbers.data, [position])), index)
            return builder.gep(builder.bitcast(rows.data, floats.as_pointer()), [gram])

        first, before = builder.load(held, align=8), builder.block
        loop, after = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        at, product = builder.phi(index), builder.phi(doubles)
        ahead = builder.add(at, index(_AHEAD))
        fetch(builder, row_at(builder.select(builder.icmp_signed("<", ahead, last), ahead, last)))
        multiplied = builder.fmul(product, builder.fpext(builder.load(row_at(at), align=4), doubles))
        following = builder.add(at, index(1))
        small = builder.fcmp_ordered("<", multiplied, doubles([SMALL] * LANES))
        small = builder.zext(builder.bitcast(small, ir.IntType(LANES)), index)
        for variable, initial, updated in ((at, arguments[3], following), (product, first, multiplied)):
            variable.add_incoming(initial, before)
            variable.add_incoming(updated, loop)
        more = builder.icmp_signed("<", following, arguments[4])
        builder.cbranch(builder.and_(more, builder.icmp_signed("==", small, index(0))), loop, after)
        builder.position_at_end(after)
        builder.store(multiplied, held, align=8)
        return context.make_tuple(builder, signature.return_type, [following, small])

    return numba.types.UniTuple(numba.int64, 2)(products, table, grams, numba.int64, numba.int64), generate


#: Multiplies the products by the row of each gram from `start`, until `end` or until some are small.
#: It returns where to go on, and a bit for each small one.
_multiply = cast(Callable[..., tuple[int, int]], numba.extending.intrinsic(_vector_loop))
