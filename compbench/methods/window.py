"""How far back a repeat still helps a compressor, found by measurement alone."""

import math

import numpy as np

from compbench.engine import Engine
from compbench.engine.pace import invented_text
from compbench.methods.context import current
from compbench.plugin.interface import Compressor, Data

#: The farthest distance tried by default, in symbols: past bzip2's block, and seconds for the slowest.
REACH = 2**20
NEAREST, FARTHEST_REACH = 256, 2**28
_PRECISION = 1.01
# A passage is long enough to stand out of the noise in sizes, and short beside the distance.
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 128, 8192
# A repeat helps if it saves this share of what it saves back to back, and more than noise would.
_SHARE_OF_ADJACENT, _NOISE_SHARE, _NOISE_BYTES = 0.25, 0.02, 4
# Counting single symbols alone saves less than this share of a short passage.
_FROM_COUNTS = 0.15


def window_of(compressor: Compressor, reach: int) -> float:
    """As declared, or else as measured."""
    return compressor.window or measure_window(current().engine, compressor, reach)


def measure_window(engine: Engine, compressor: Compressor, reach: int = REACH) -> float:
    """The greatest distance, to 1%, at which a repeat helps; `math.inf` if no limit shows within `reach`.

    A compressor that gains nothing from a repeat at any distance, as an order-0 coder, shows no limit.
    """
    near, far = NEAREST, REACH
    if (
        reach <= near
        or _helps(engine, compressor, reach)
        or not _helps(engine, compressor, near, _FROM_COUNTS)
    ):
        return math.inf
    if reach > far and _helps(engine, compressor, far):
        near, far = far, FARTHEST_REACH
    # The search takes the same steps whatever the reach, so that the reach cannot change the window found.
    while far > _PRECISION * near:
        middle = round(math.sqrt(near * far))
        near, far = (middle, far) if middle < reach and _helps(engine, compressor, middle) else (near, middle)
    return near


def _helps(engine: Engine, compressor: Compressor, distance: int, noise: float = _NOISE_SHARE) -> bool:
    """Is a passage cheaper than another like it, when it also opened the input `distance` symbols ago?"""
    length = min(max(distance // 8, _SHORTEST_PASSAGE), _LONGEST_PASSAGE)
    # Capitals and digits, which the words between never use, so that only distance makes a model forget.
    symbols = np.frombuffer(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", np.uint8)
    passage, other = (
        np.random.default_rng(seed).choice(symbols, length).tobytes().decode() for seed in (1, 2)
    )

    def data(text: str) -> Data:
        return text if compressor.wants_text else text.encode()

    words = invented_text(2 ** (distance - 1).bit_length())[: distance - length]
    references = [(data(passage),), (data(passage + words),)]
    repeated, fresh = engine.matrix(compressor, references, [data(passage), data(other)])
    adjacent, distant = fresh - repeated
    return bool(distant > max(_SHARE_OF_ADJACENT * adjacent, noise * fresh[1], _NOISE_BYTES))
