"""Which passages and features of a text speak for its closest candidate, and where its hands change."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from compbench.casework.attribution_model import AttributionModel
from compbench.corpus import Document
from compbench.data.spans import USUAL_LENGTHS

_SHORTEST_PASSAGE = 400
_MOST_PASSAGES = 150
_STEPS_A_WINDOW = 4
_MOST_WINDOWS = 2000


class Evidence(NamedTuple):
    """Weights are positive for the closest candidate, and negative for the second."""

    text: str
    #: (start, stop, weight), in characters of the text.
    passages: list[tuple[int, int, float]]
    features: list[tuple[str, float]]


class Window(NamedTuple):
    #: In symbols.
    start: int
    stop: int
    #: For each candidate, the whole text's closest first.
    probabilities: list[float]


def gather_evidence(
    model: AttributionModel, document: Document, symbols: str, length: int, ranked: Sequence[str]
) -> Evidence:
    first, second = map(model.corpus.candidates.index, ranked[:2])
    spans = _passages(symbols)
    scores = model.scores([symbols[start:stop] for start, stop in spans], length)
    # Where the symbols are the text's own characters they are shown, so that the shading falls exactly.
    text = document.text if model.corpus.units in ("pos", "tags") else symbols
    passages = [
        (start * len(text) // len(symbols), stop * len(text) // len(symbols), float(row[second] - row[first]))
        for (start, stop), row in zip(spans, scores, strict=True)
    ]
    features = [
        (name, float(weight)) for name, weight in model.fitted(length).features(symbols, first, second)
    ]
    return Evidence(text, passages, features)


def moving_window(model: AttributionModel, symbols: str, size: int, ranked: Sequence[str]) -> list[Window]:
    length = min(size, USUAL_LENGTHS[-1])
    room = max(0, len(symbols) - size)
    count = min(_MOST_WINDOWS, math.ceil(room * _STEPS_A_WINDOW / size) + 1)
    starts = np.linspace(0, room, count).astype(int).tolist()
    scores = model.scores([symbols[start : start + size] for start in starts], length)
    order = [model.corpus.candidates.index(name) for name in ranked]
    rows = model.confidence(length).probabilities(scores)[:, order].tolist()
    return [
        Window(start, min(start + size, len(symbols)), row) for start, row in zip(starts, rows, strict=True)
    ]


def _passages(symbols: str) -> list[tuple[int, int]]:
    """Equal parts, each begun at a sentence or a word where one is near."""
    count = max(1, min(_MOST_PASSAGES, len(symbols) // _SHORTEST_PASSAGE))
    starts = [0]
    for part in range(1, count):
        at = len(symbols) * part // count
        breaks = (symbols.find(mark, at, at + _SHORTEST_PASSAGE // 2) for mark in (". ", "\n", " "))
        starts.append(next((found + 1 for found in breaks if found >= 0), at))
    return list(pairwise([*starts, len(symbols)]))
