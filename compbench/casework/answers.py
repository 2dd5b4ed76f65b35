"""What `attribute` says of each questioned text. It depends on that text and the known ones alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from compbench.casework.attribution_model import AttributionModel
from compbench.casework.conclusion import shared_note
from compbench.casework.confidence import FEWEST_DOCUMENTS
from compbench.casework.evidence import Evidence, Hand, Window, gather_evidence, roll
from compbench.casework.known import KnownTexts, Opinion, Question
from compbench.casework.outsiders import LEVEL, outsider_chances
from compbench.corpus import Document
from compbench.corpus.notes import some
from compbench.data.habits import spoken
from compbench.methods.context import current
from compbench.stats.inference import cluster, mean_interval
from compbench.stats.normalisation import Scores
from compbench.stats.ranks import closest

#: The verdicts that name nobody.
CLOSEST, UNDECIDED, NONE_OF_THESE = "closest of these", "undecided", "none of these"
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
    #: How often the probability is enough to name an author in a closed set, and how often that is right.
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
    #: That a text by none of the candidates would be as like one of them. None if it was not measured.
    outsider_chance: float | None = None
    #: The passages that were left out, each with a known text that has it too.
    shared: list[tuple[str, str]] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)


@dataclass
class Attribution:
    known: KnownTexts
    #: Where likeness is measured, if anywhere.
    lineup: KnownTexts | None
    closed_set: bool = False
    window: int | None = None

    def answers(self, documents: Sequence[Document]) -> list[Answer]:
        """In the order of the texts."""
        known, lineup = self.known, self.lineup
        questions = known.questions(documents)
        in_lineup = lineup.questions(documents) if lineup and lineup is not known else questions
        doubted = [at for at, question in enumerate(questions) if question.doubtful or in_lineup[at].doubtful]
        bare = self._answers(
            [known.without_habits(questions[at]) for at in doubted],
            [(lineup or known).without_habits(in_lineup[at]) for at in doubted],
        )
        folded, found = {doubted[at]: answer for at, _, answer in bare}, {}
        for at, opinion, answer in self._answers(questions, in_lineup):
            question, found[at] = questions[at], answer
            if at in folded:
                _reconcile(answer, folded[at], question, spoken(question.doubtful or in_lineup[at].doubtful))
            self._annotate(answer, question)
            if opinion.symbols and at < MOST_EXPLAINED:
                answer.evidence = gather_evidence(question, opinion, answer.candidates)
            if opinion.symbols and self.window:
                answer.windows, answer.hands = roll(question, opinion, self.window, answer.candidates)
        return [found[at] for at in range(len(questions))]

    def _answers(
        self, questions: Sequence[Question], in_lineup: Sequence[Question]
    ) -> Iterator[tuple[int, Opinion, Answer]]:
        apart = self.lineup.opinions(in_lineup) if self.lineup and self.lineup is not self.known else ()
        likeness, reliability = {at: _likeness(opinion) for at, opinion in apart}, lru_cache(1)(_reliability)
        for at, opinion in self.known.opinions(questions):
            answer = _ranking(questions[at], opinion)
            if opinion.symbols:
                answer.reliability = reliability(opinion.model, opinion.length)
            self._decide(answer, questions[at], opinion, likeness.get(at) or _likeness(opinion))
            yield at, opinion, answer

    def _decide(
        self, answer: Answer, question: Question, opinion: Opinion, likeness: dict[str, float]
    ) -> None:
        if len(opinion.symbols) < SHORTEST:
            answer.notes.append(f"With {len(opinion.symbols)} symbols, it is too short for a verdict.")
            return
        if answer.reliability is None:
            answer.notes.append(
                "No author has two known texts to learn probabilities from, so all are equal."
            )
        best, confidence, row = (
            answer.candidates[0],
            opinion.model.confidence(opinion.length),
            opinion.scores[None],
        )
        answer.outsider_chance = _chance(likeness, best, len(answer.candidates))
        stands_out = answer.outsider_chance is not None and answer.outsider_chance <= LEVEL
        likely = answer.probabilities[0] >= 0.5 or confidence.documents < FEWEST_DOCUMENTS
        nearest = max(likeness, key=likeness.__getitem__, default=best)
        if opinion.model.domain.excludes(question.scored.text):
            answer.verdict = NONE_OF_THESE
            answer.notes.append("It is unlike every known text: another language or kind of file?")
        elif (stands_out and likely) or (self.closed_set and confidence.sure(row)[0]):
            answer.verdict = best
        elif self.closed_set:
            answer.verdict = UNDECIDED
        elif nearest not in answer.candidates and (_chance(likeness, nearest, len(likeness)) or 0) <= LEVEL:
            answer.verdict = NONE_OF_THESE
            answer.notes.append(f"It is more like {nearest}, of the background, than like any candidate.")
        elif confidence.absent(row)[0]:
            answer.verdict = NONE_OF_THESE
        elif confidence.sure(row)[0]:
            answer.verdict = CLOSEST

    def _annotate(self, answer: Answer, question: Question) -> None:
        ids, (folding, excluded, _) = [each.id for each in self.known.documents], question.variant
        if excluded:
            left_out = some(sorted(ids[place] for place in excluded))
            answer.notes.append(f"Left out of the known texts, as a copy or of its group: {left_out}.")
        answer.shared = [
            (question.plain.text[start:stop].strip(), ids[at]) for start, stop, at in question.shared
        ]
        answer.notes += shared_note(answer.shared)
        if own := folding - self.known.folding:
            answer.notes.append(f"It and the known texts were read without regard to {spoken(own)}.")


def _ranking(question: Question, opinion: Opinion) -> Answer:
    names, scores = opinion.model.corpus.candidates, opinion.scores
    best = int(closest(scores[None], current().seed, [int(question.given.digest[:16], 16)], names)[0])
    order = sorted(range(len(names)), key=lambda candidate: (candidate != best, scores[candidate]))
    ranked, probabilities = [names[at] for at in order], opinion.probabilities[order].tolist()
    return Answer(question.given.id, UNDECIDED, ranked, probabilities, scores[order].tolist(), None)


def _likeness(opinion: Opinion) -> dict[str, float]:
    if opinion.likeness is None:
        return {}
    return dict(zip(opinion.model.corpus.candidates, opinion.likeness.tolist(), strict=True))


def _chance(likeness: dict[str, float], author: str, among: int) -> float | None:
    if author not in likeness:
        return None
    return float(
        outsider_chances(np.array([list(likeness.values())]), among)[0, list(likeness).index(author)]
    )


def _reconcile(answer: Answer, folded: Answer, question: Question, habits: str) -> None:
    """A verdict stands only if it survives the folding."""
    best, other = answer.candidates[0], folded.candidates[0]
    if (best, answer.verdict) != (other, folded.verdict):
        weaker = {answer.verdict, folded.verdict} - {best}
        answer.verdict = weaker.pop() if best == other and len(weaker) == 1 else UNDECIDED
        change = f"the closest is {other} and not {best}" if best != other else "the verdict is another"
        answer.notes.append(
            f"The answer hangs on {habits}, which may be an edition's and not the author's. "
            f"With that set aside in all texts, {change}."
        )
    if answer.outsider_chance is not None and folded.outsider_chance is not None:
        answer.outsider_chance = max(answer.outsider_chance, folded.outsider_chance) if best == other else 1.0
    places = [folded.candidates.index(name) for name in answer.candidates]
    probabilities = question.merged(np.array(answer.probabilities), np.take(folded.probabilities, places))
    scores = question.merged(np.array(answer.scores), np.take(folded.scores, places))
    order = np.lexsort([scores, -probabilities])
    answer.candidates = [answer.candidates[at] for at in order]
    answer.probabilities, answer.scores = probabilities[order].tolist(), scores[order].tolist()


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
