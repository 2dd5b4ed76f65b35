"""A short trial of a compressor, which times it for planning and catches nonsense before long work."""

import random
import time
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from compbench.engine.pricing import Job, can_snapshot, price
from compbench.engine.worker import Shipped, beat, loaded
from compbench.errors import MethodFailed
from compbench.plugin.interface import Compressor, Data, checked, offers

_LENGTHS = (64, 256, 1024, 4096, 16384, 65536, 262144)
_LONG_ENOUGH_SECONDS = 0.012
# A model's every token may be paid for, however quickly it answers.
_ENOUGH_FOR_A_MODEL = 256
_MOST_REPEATS = 12
# What a fork and its page faults cost. It only chooses between two exact paths.
_FORK_SECONDS = 0.0015


class Pace(NamedTuple):
    per_call: float
    per_symbol: float
    #: The cost of a snapshot, or None where none can be taken or trusted.
    per_snapshot: float | None

    def plain(self, length: float) -> float:
        return self.per_call + self.per_symbol * length


@cache
def invented_text(length: int, seed: int = 0) -> str:
    """Words with a vocabulary and Zipf's frequencies, so that compressors treat them as prose."""
    shared = random.Random(0)
    words = [
        "".join(shared.choices("eeettaaooiinnsshrdlcumwfgypb", k=shared.randint(1, 9))) for _ in range(3000)
    ]
    drawn = random.Random(seed).choices(words, [1 / rank for rank in range(1, 3001)], k=length // 4 + 1)
    return " ".join(drawn)[:length]


def pace_task(texts: Sequence[Data], shipped: Shipped, frugal: bool) -> tuple[Pace, float]:
    """The pace, and the seconds that loading and the trial took."""
    started = time.perf_counter()
    compressor = loaded(shipped)
    (text,) = texts
    reference = text[-_LENGTHS[0] :]
    sizes: dict[int, float] = {}

    def measure(length: int) -> float:
        beat()
        began = time.perf_counter()
        if offers(compressor, "batch"):
            size = price(compressor, [reference, text[:length]], [Job((0,), [1])])[0]
        elif offers(compressor, "cost"):
            size = compressor.cost(reference, text[:length])
        else:
            size = compressor.size(text[:length])
        seconds = time.perf_counter() - began
        if abs(sizes.setdefault(length, checked(size)) - size) > compressor.tolerance:
            raise MethodFailed(
                f"it gave {sizes[length]} and then {size} for one input (`tolerance` allows for rounding)"
            )
        return seconds

    # The first call pays for imports and compiling.
    measure(_LENGTHS[0])
    per_call = min(measure(_LENGTHS[0]) for _ in range(2))
    if not frugal:
        # Sizes with a little noise may agree thrice by chance.
        for _ in range(min(_MOST_REPEATS, int(_LONG_ENOUGH_SECONDS / (per_call + 1e-9)))):
            per_call = min(per_call, measure(_LENGTHS[0]))
    enough = min(3 * per_call, per_call + 0.2) + _LONG_ENOUGH_SECONDS
    for length in _LENGTHS[1:]:
        seconds = measure(length)
        if sizes[length] == sizes[_LENGTHS[0]]:
            continue
        if frugal and length >= _ENOUGH_FOR_A_MODEL:
            break
        # A slow time counts only if it comes twice, since a busy machine can stall any one call.
        if (seconds > enough or length == _LENGTHS[-1]) and (
            seconds := min(seconds, measure(length))
        ) > enough:
            break
    if len(set(sizes.values())) == 1:
        raise MethodFailed(f"it returns {sizes[length]} for every input")
    per_symbol = max(seconds - per_call, seconds / 10) / (length - _LENGTHS[0])
    per_snapshot = _snapshot_seconds(compressor, text[: min(length, 16384)])
    return Pace(per_call, per_symbol, per_snapshot), time.perf_counter() - started


def _snapshot_seconds(compressor: Compressor, text: Data) -> float | None:
    if offers(compressor, "batch") or not can_snapshot(compressor):
        return None
    third = len(text) // 3
    texts = [text[:third], text[third : 2 * third], text[2 * third :]]
    streamed, plain = (
        price(compressor, texts, [Job((0, 1), [2], streamed)])[0] for streamed in (True, False)
    )
    if abs(streamed - plain) > compressor.tolerance:
        return None
    stream = compressor.stream_for(0)
    return 0.0 if offers(stream, "copy") or offers(stream, "costs") else _FORK_SECONDS


def sample(compressor: Compressor) -> Data:
    text = invented_text(_LENGTHS[-1])
    return text if compressor.wants_text else text.encode()
