"""What `attribute` says of one questioned text. It depends on that text and the known ones alone."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from compbench.attribution.confidence import NONE_OF_THESE, UNDECIDED, Confidence
from compbench.attribution.measures import Scores
from compbench.attribution.model import Model
from compbench.corpus import Document
from compbench.engine import Engine
from compbench.stats.inference import cluster, mean_interval
from compbench.stats.ranks import closest

#: Fewer symbols than this get no verdict.
SHORTEST = 100
_SHORTEST_PASSAGE = 400
_MOST_PASSAGES = 150
_STEPS_A_WINDOW = 4
_MOST_WINDOWS = 2000


class Reliability(NamedTuple):
    """The method on pieces of the known texts, each with its document held out."""

    length: int
    pieces: int
    documents: int
    accuracy: float
    low: float
    high: float
    #: How often an author is named, and how often that is then right.
    named: float
    right_when_named: float | None
    #: How often "none of these" is said, with the true author among the candidates and without.
    none_if_present: float | None
    none_if_absent: float | None


class Window(NamedTuple):
    start: int
    stop: int
    #: In the order of `Answer.candidates`.
    probabilities: list[float]


@dataclass
class Answer:
    document: str
    text: str
    verdict: str
    #: Closest first.
    candidates: list[str]
    probabilities: list[float]
    scores: list[float]
    reliability: Reliability | None
    #: (start, stop, weight) in characters of the text; positive for the closest against the second.
    passages: list[tuple[int, int, float]]
    features: list[tuple[str, float]]
    windows: list[Window] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def answer(model: Model, document: Document, symbols: str, engine: Engine) -> Answer:
    names, confidence = model.material.candidates, model.confidence(engine)
    passages = _passages(symbols)
    scores = model.scores([symbols, *(symbols[start:stop] for start, stop in passages)], engine)
    whole = scores[:1]
    best = int(closest(whole, model.seed, [int(document.digest[:16], 16)], names)[0])
    order = sorted(range(len(names)), key=lambda candidate: (candidate != best, whole[0, candidate]))
    margins = scores[1:, order[1]] - scores[1:, best]

    verdict = (
        names[best]
        if confidence.sure(whole)[0]
        else NONE_OF_THESE
        if confidence.absent(whole)[0]
        else UNDECIDED
    )
    notes = []
    if len(symbols) < SHORTEST:
        verdict = UNDECIDED
        notes.append(f"With {len(symbols)} symbols, it is too short for a verdict.")
    if not confidence.documents:
        notes.append(
            "No author has two known texts, so the probabilities could not be learned, and are all equal."
        )
    # Where the symbols are the text's own characters, they are shown, so that the shading falls exactly.
    text = document.text if model.material.units in ("pos", "tags") else symbols
    return Answer(
        document.id,
        text,
        verdict,
        [names[candidate] for candidate in order],
        confidence.probabilities(whole)[0, order].tolist(),
        whole[0, order].tolist(),
        _reliability(model, confidence),
        [
            (*_scaled(span, text, symbols), float(margin))
            for span, margin in zip(passages, margins, strict=True)
        ],
        [(name, float(weight)) for name, weight in model.features(symbols, best, order[1], engine)],
        notes=notes,
    )


def rolling(model: Model, found: Answer, symbols: str, size: int, engine: Engine) -> list[Window]:
    """A moving window's probabilities."""
    room = max(0, len(symbols) - size)
    count = min(_MOST_WINDOWS, math.ceil(room * _STEPS_A_WINDOW / size) + 1)
    spans = [
        (start, min(start + size, len(symbols))) for start in np.linspace(0, room, count).astype(int).tolist()
    ]
    scores = model.scores([symbols[start:stop] for start, stop in spans], engine)
    order = [model.material.candidates.index(name) for name in found.candidates]
    rows = model.confidence(engine).probabilities(scores)[:, order].tolist()
    return [Window(*_scaled(span, found.text, symbols), row) for span, row in zip(spans, rows, strict=True)]


def _passages(symbols: str) -> list[tuple[int, int]]:
    """Equal parts, each begun at a sentence or a word where one is near."""
    count = max(1, min(_MOST_PASSAGES, len(symbols) // _SHORTEST_PASSAGE))
    starts = [0]
    for part in range(1, count):
        at = len(symbols) * part // count
        breaks = (symbols.find(mark, at, at + _SHORTEST_PASSAGE // 2) for mark in (". ", "\n", " "))
        starts.append(next((found + 1 for found in breaks if found >= 0), at))
    return list(pairwise([*starts, len(symbols)]))


def _scaled(span: tuple[int, int], text: str, symbols: str) -> tuple[int, int]:
    return span[0] * len(text) // len(symbols), span[1] * len(text) // len(symbols)


def _reliability(model: Model, confidence: Confidence) -> Reliability | None:
    scores, labels, _ = confidence.held_out
    if not len(labels):
        return None
    documents = model.held_out_documents(confidence.held_out)
    right = closest(scores, model.seed, range(len(labels)), model.material.candidates) == labels
    clusters = cluster([each.author for each in documents], [each.id for each in documents])
    accuracy, named = mean_interval(right, clusters, 0, 1), confidence.sure(scores)

    def share_absent(rows: Scores) -> float | None:
        return float(confidence.absent(rows).mean()) if confidence.knows_absence else None

    return Reliability(
        model.length,
        len(labels),
        confidence.documents,
        accuracy.value,
        accuracy.low,
        accuracy.high,
        float(named.mean()),
        float(right[named].mean()) if named.any() else None,
        share_absent(scores),
        share_absent(confidence.without_author),
    )
