"""What `attribute` says of each questioned text. It depends on that text and the known ones alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from compbench.attribution.confidence import NONE_OF_THESE, UNDECIDED, Confidence
from compbench.attribution.evidence import Evidence, Window, gather_evidence, moving_window
from compbench.attribution.measures import Scores, usual_length
from compbench.attribution.model import LONGEST_VALIDATED, Model
from compbench.attribution.strangeness import strange_texts
from compbench.attribution.trials import Material
from compbench.corpus import Document
from compbench.corpus.notes import some
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.stats.inference import cluster, mean_interval
from compbench.stats.ranks import closest

#: Fewer symbols than this get no verdict.
SHORTEST = 100
#: Evidence is gathered for this many texts, the first by name. The rest get their answers alone.
MOST_EXPLAINED = 50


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


@dataclass
class Answer:
    document: str
    verdict: str
    #: Closest first.
    candidates: list[str]
    probabilities: list[float]
    scores: list[float]
    reliability: Reliability | None
    evidence: Evidence | None = None
    windows: list[Window] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def answers(
    material: Material, model_of: Callable[[Material, int], Model], window: int | None, engine: Engine
) -> Iterator[Answer]:
    """Texts that need the same model, having the same length and copies, are scored in one go."""
    documents, symbols = material.documents, material.symbols
    questioned = sorted(range(material.known, len(documents)), key=lambda index: documents[index].id)
    texts = [document.text for document in documents]
    strange = {
        questioned[at]
        for at in strange_texts(texts[: material.known], [texts[index] for index in questioned], engine)
    }
    alike: dict[frozenset[int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in questioned:
        length = min(LONGEST_VALIDATED, usual_length(len(symbols[index])))
        alike[frozenset(material.related(index))][length].append(index)

    for excluded, by_length in alike.items():
        known, left_out = material.without(excluded), some(sorted(documents[index].id for index in excluded))
        if len(known.candidates) < 2:
            raise CompbenchError(
                f"Without {left_out}, which a questioned text copies or shares a group with, "
                "fewer than two authors have a known text."
            )
        rolling = model_of(known, window) if window else None
        for length, indices in by_length.items():
            model = rolling if rolling and length == window else model_of(known, length)
            reliability = _reliability(model, model.confidence(engine))
            for index, scores in zip(
                indices, model.scores([symbols[index] for index in indices], engine), strict=True
            ):
                found = _answer(model, documents[index], scores, reliability, engine)
                if len(symbols[index]) < SHORTEST:
                    found.verdict = UNDECIDED
                    found.notes.append(f"With {len(symbols[index])} symbols, it is too short for a verdict.")
                elif index in strange:
                    found.verdict = NONE_OF_THESE
                    found.notes.append("It is unlike every known text: another language or kind of file?")
                if excluded:
                    found.notes.append(f"Left out of the known texts, as a copy or of its group: {left_out}.")
                if index in questioned[:MOST_EXPLAINED]:
                    found.evidence = gather_evidence(
                        model, documents[index], symbols[index], found.candidates, engine
                    )
                if rolling and window:
                    found.windows = moving_window(rolling, symbols[index], window, found.candidates, engine)
                yield found


def _answer(
    model: Model, document: Document, scores: Scores, reliability: Reliability | None, engine: Engine
) -> Answer:
    names, confidence, row = model.material.candidates, model.confidence(engine), scores[None]
    best = int(closest(row, model.seed, [int(document.digest[:16], 16)], names)[0])
    order = sorted(range(len(names)), key=lambda candidate: (candidate != best, scores[candidate]))
    verdict = (
        NONE_OF_THESE if confidence.absent(row)[0] else names[best] if confidence.sure(row)[0] else UNDECIDED
    )
    probabilities = confidence.probabilities(row)[0, order].tolist()
    found = Answer(
        document.id, verdict, [names[at] for at in order], probabilities, scores[order].tolist(), reliability
    )
    if reliability is None:
        found.notes.append(
            "No author has two known texts to learn probabilities from, so they are all equal."
        )
    return found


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
