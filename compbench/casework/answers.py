"""What `attribute` says of each questioned text. It depends on that text and the known ones alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from compbench.casework.attribution_model import AttributionModel
from compbench.casework.confidence import NONE_OF_THESE, UNDECIDED
from compbench.casework.evidence import Evidence, Window, gather_evidence, moving_window
from compbench.corpus import Document
from compbench.corpus.notes import some
from compbench.data.prepared import PreparedCorpus
from compbench.data.spans import USUAL_LENGTHS, usual_length
from compbench.errors import CompbenchError
from compbench.methods.context import current
from compbench.stats.inference import cluster, mean_interval
from compbench.stats.normalisation import Scores
from compbench.stats.ranks import closest

#: Fewer symbols than this get no verdict.
SHORTEST = 100
#: Evidence is gathered for this many texts, the first. The rest get their answers alone.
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


def answers(whole: AttributionModel, corpus: PreparedCorpus, window: int | None) -> list[Answer]:
    """In the order of the texts. Those with the same length and copies need one fit, and share it."""
    documents, symbols = corpus.documents, corpus.symbols
    questioned, answered = range(corpus.known, len(documents)), dict[int, Answer]()
    domain = whole.domain()
    alike: dict[frozenset[int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in questioned:
        length = min(USUAL_LENGTHS[-1], usual_length(len(symbols[index])))
        alike[frozenset(corpus.related(index))][length].append(index)

    for excluded, by_length in alike.items():
        model, left_out = whole.without(excluded), some(sorted(documents[index].id for index in excluded))
        if len(model.corpus.candidates) < 2:
            raise CompbenchError(
                f"Without {left_out}, which a questioned text copies or shares a group with, "
                "fewer than two authors have a known text."
            )
        for length, indices in by_length.items():
            reliability = _reliability(model, length)
            for index, scores in zip(
                indices, model.scores([symbols[at] for at in indices], length), strict=True
            ):
                found = _answer(model, length, documents[index], scores, reliability)
                if len(symbols[index]) < SHORTEST:
                    found.verdict = UNDECIDED
                    found.notes.append(f"With {len(symbols[index])} symbols, it is too short for a verdict.")
                elif domain.excludes(documents[index].text):
                    found.verdict = NONE_OF_THESE
                    found.notes.append("It is unlike every known text: another language or kind of file?")
                if excluded:
                    found.notes.append(f"Left out of the known texts, as a copy or of its group: {left_out}.")
                if index in questioned[:MOST_EXPLAINED]:
                    found.evidence = gather_evidence(
                        model, documents[index], symbols[index], length, found.candidates
                    )
                if window:
                    found.windows = moving_window(model, symbols[index], window, found.candidates)
                answered[index] = found
    return [answered[index] for index in questioned]


def _answer(
    model: AttributionModel, length: int, document: Document, scores: Scores, reliability: Reliability | None
) -> Answer:
    names, confidence, row = model.corpus.candidates, model.confidence(length), scores[None]
    best = int(closest(row, current().seed, [int(document.digest[:16], 16)], names)[0])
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


def _reliability(model: AttributionModel, length: int) -> Reliability | None:
    confidence = model.confidence(length)
    scores, labels = confidence.held_out.scores, confidence.held_out.labels
    if not len(labels):
        return None
    documents = model.held_out_documents(confidence.held_out)
    right = closest(scores, current().seed, range(len(labels)), model.corpus.candidates) == labels
    clusters = cluster([each.author for each in documents], [each.id for each in documents])
    accuracy, named = mean_interval(right, clusters, 0, 1), confidence.sure(scores)

    def share_absent(rows: Scores) -> float | None:
        return float(confidence.absent(rows).mean()) if confidence.knows_absence else None

    return Reliability(
        length,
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
