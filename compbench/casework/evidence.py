"""Which passages and features of a text speak for its closest candidate, and where its hands change."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from compbench.casework.hands import find_hands
from compbench.casework.known import Opinion, Question
from compbench.data.spans import USUAL_LENGTHS

#: A feature's rate is its count in this many symbols.
RATE_BASE = 10_000
_SHORTEST_PASSAGE = 400
_MOST_PASSAGES = 150
_STEPS_A_WINDOW = 4
_MOST_WINDOWS = 2000


class Feature(NamedTuple):
    name: str
    weight: float
    #: In the text, the closest candidate and the second. A result of format 1 has none.
    rates: Sequence[float] = ()


class Evidence(NamedTuple):
    """Weights are positive for the closest candidate, and negative for the second."""

    text: str
    #: (start, stop, weight), in characters of the text.
    passages: list[tuple[int, int, float]]
    features: list[Feature]


class Window(NamedTuple):
    #: In characters of the questioned text.
    start: int
    stop: int
    #: For each candidate, the whole text's closest first. A result of format 1 has no scores.
    probabilities: list[float]
    scores: Sequence[float] = ()


class Hand(NamedTuple):
    start: int
    stop: int
    closest: str
    #: The mean over its windows.
    probability: float


def gather_evidence(question: Question, opinion: Opinion, ranked: Sequence[str]) -> Evidence:
    model, length, symbols = opinion[:3]
    first, second = map(model.corpus.candidates.index, ranked[:2])
    spans = _passages(symbols)
    scores = model.scores([symbols[start:stop] for start, stop in spans], length)
    # Where the symbols are the text's own characters they are shown, so that the shading falls exactly.
    text = question.scored.text if model.corpus.units in ("pos", "tags") else symbols
    passages = [
        (start * len(text) // len(symbols), stop * len(text) // len(symbols), float(row[second] - row[first]))
        for (start, stop), row in zip(spans, scores, strict=True)
    ]
    weighed = model.fitted(length).features(symbols, first, second)
    rates = model.rates([name for name, _ in weighed], symbols, (first, second), length) * RATE_BASE
    features = [
        Feature(name, float(weight), own.tolist()) for (name, weight), own in zip(weighed, rates, strict=True)
    ]
    return Evidence(text, passages, features)


def roll(
    question: Question, opinion: Opinion, size: int, ranked: Sequence[str]
) -> tuple[list[Window], list[Hand]]:
    """A window at each step along the text, and the hands that they show."""
    model, symbols, length = opinion.model, opinion.symbols, min(size, USUAL_LENGTHS[-1])
    size, room = min(size, len(symbols)), max(0, len(symbols) - size)
    count = min(_MOST_WINDOWS, math.ceil(room * _STEPS_A_WINDOW / size) + 1)
    starts = np.linspace(0, room, count).astype(int).tolist()
    scores = model.scores([symbols[start : start + size] for start in starts], length)
    confidence, order = model.confidence(length), [model.corpus.candidates.index(name) for name in ranked]
    probabilities, scores = confidence.probabilities(scores)[:, order], scores[:, order]

    def position(symbol: float) -> int:
        return question.position(symbol / len(symbols))

    windows = [
        Window(position(start), position(start + size), *rows)
        for start, *rows in zip(starts, probabilities.tolist(), scores.tolist(), strict=True)
    ]
    overlap = max(1, round(size * (count - 1) / room)) if room else 1
    found = find_hands(scores, overlap, confidence.noise)
    # Two hands meet between the middles of two windows.
    edges = [
        0,
        *(position((starts[at - 1] + starts[at] + size) / 2) for at, _, _ in found[1:]),
        len(question.given.text),
    ]
    hands = [
        Hand(start, stop, ranked[hand], float(probabilities[first:last, hand].mean()))
        for (start, stop), (first, last, hand) in zip(pairwise(edges), found, strict=True)
    ]
    return windows, hands


def _passages(symbols: str) -> list[tuple[int, int]]:
    """Equal parts, each begun at a sentence or a word where one is near."""
    count = max(1, min(_MOST_PASSAGES, len(symbols) // _SHORTEST_PASSAGE))
    starts = [0]
    for part in range(1, count):
        at = len(symbols) * part // count
        breaks = (symbols.find(mark, at, at + _SHORTEST_PASSAGE // 2) for mark in (". ", "\n", " "))
        starts.append(next((found + 1 for found in breaks if found >= 0), at))
    return list(pairwise([*starts, len(symbols)]))
