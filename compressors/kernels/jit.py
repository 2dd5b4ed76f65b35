"""How kernels are compiled, and the pieces that several share."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

#: 2^64 over the golden ratio: multiplying by it spreads keys over a hash table.
SPREAD = np.uint64(0x9E3779B97F4A7C15)
#: A running product of probabilities is moved into a cost once it is below this.
SMALL = 1e-200


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk if any folder can be written to."""
    compile_with = partial(numba.njit, nogil=True, error_model="numpy")
    try:
        return cast(Function, compile_with(cache=True)(function))
    except RuntimeError:
        return cast(Function, compile_with(cache=False)(function))


def inlined(function: Function) -> Function:
    """A step of a kernel, compiled as part of it."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def fetch(builder: Any, pointer: Any) -> None:
    """Emit LLVM's prefetch instruction."""
    address, flag = builder.bitcast(pointer, ir.IntType(8).as_pointer()), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
    instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(instruction, [address, flag(0), flag(3), flag(1)])  # To read, to keep, data.


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        fetch(builder, builder.gep(data, [arguments[1]]))
        return context.get_dummy_value()

    return numba.void(array, index), generate


#: `prefetch(array, index)` starts fetching an element into the cache, and does not wait for it.
prefetch = cast(Callable[[Array, Any], None], numba.extending.intrinsic(_prefetch))
leading_zeros = cast(Callable[[Any], Any], numbers.leading_zeros)
trailing_zeros = cast(Callable[[Any], Any], numbers.trailing_zeros)


def symbols(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)


def joined(texts: Sequence[bytes]) -> tuple[Array, Array]:
    """The texts end to end, and the offsets between which each lies."""
    return symbols(b"".join(texts)), np.cumsum([0, *map(len, texts)])


@inlined
def multiply(product: float, cost: float, probability: float) -> tuple[float, float]:
    """Extend a running product, which is far cheaper than a logarithm for each symbol.

    Before it can underflow, the product moves into `cost`.
    """
    product *= probability
    if product < SMALL:
        return 1.0, cost + in_bytes(product)
    return product, cost


@inlined
def in_bytes(probability: float) -> float:
    return -math.log2(probability) / 8


@kernel
def total_cost(probabilities: Array) -> float:
    product, cost = 1.0, 0.0
    for probability in probabilities:
        product, cost = multiply(product, cost, probability)
    return cost + in_bytes(product)
