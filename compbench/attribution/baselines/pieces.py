"""Cutting known texts into pieces like the probes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def cut(text: str, size: int) -> list[str]:
    """The whole text, in equal pieces of about `size` characters."""
    count = max(1, round(len(text) / size))
    return [text[len(text) * i // count : len(text) * (i + 1) // count] for i in range(count)]


def cut_all(texts: Sequence[str], size: int) -> tuple[list[str], NDArray[np.intp]]:
    """The pieces of all texts, and the index of each one's text."""
    pieces = [cut(text, size) for text in texts]
    return [piece for own in pieces for piece in own], np.repeat(range(len(texts)), list(map(len, pieces)))
