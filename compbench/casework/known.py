"""The known texts, cleared of what is no evidence of style, and questioned texts made ready for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from compbench.cache import key_of
from compbench.casework.attribution_model import AttributionModel
from compbench.corpus import Document
from compbench.corpus.notes import some
from compbench.data.habits import Folding, Habits, folded, shows_habit, spoken
from compbench.data.passages import PassageIndex, SharedPassage, is_copy, without
from compbench.data.preparation import Preparation, are_sequences
from compbench.data.presentation import in_plain_letters
from compbench.data.spans import USUAL_LENGTHS, usual_length
from compbench.errors import CompbenchError
from compbench.methods.context import current
from compbench.methods.fits import own_source
from compbench.plugin import Attributor
from compbench.stats.normalisation import Scores

#: A passage leaves the known side too, at the cost of a fit, if it is this share of its author's known text.
_WORTH_A_FIT = 0.05


class Variant(NamedTuple):
    """How the known texts are changed for some questioned text. Each variant has a fit of its own."""

    folding: Folding
    #: The positions of the documents that are left out, and of those that lose passages.
    excluded: frozenset[int] = frozenset()
    cuts: tuple[tuple[int, tuple[SharedPassage, ...]], ...] = ()


@dataclass(frozen=True)
class Question:
    given: Document
    #: In plain letters, and the passages of that which known texts have too.
    plain: Document
    shared: Sequence[SharedPassage]
    variant: Variant
    #: The habits in which it differs from some candidate, and which may or may not be style.
    doubtful: Folding = frozenset()

    @cached_property
    def scored(self) -> Document:
        return folded(without(self.plain, self.shared), self.variant.folding)

    def merged(self, typed: Scores, bare: Scores) -> Scores:
        """Its figures with and without the doubtful habits, as one.

        A habit of its own would give it to whoever shares that habit, however they write otherwise.
        """
        return bare if shows_habit(self.plain.text, self.doubtful) else (typed + bare) / 2

    def position(self, share: float) -> int:
        """The character of the given text that lies so far through what is scored."""
        at = share * (len(self.plain.text) - sum(stop - start for start, stop, _ in self.shared))
        for start, stop, _ in self.shared:
            at += stop - start if start < at else 0
        return round(at * len(self.given.text) / max(len(self.plain.text), 1))


class Opinion(NamedTuple):
    """What one fit makes of one text."""

    model: AttributionModel
    length: int
    symbols: str
    scores: Scores
    #: By candidate, if the method can tell how an outsider would score.
    likeness: Scores | None

    @property
    def probabilities(self) -> Scores:
        """Given that the author is a candidate."""
        if not self.symbols:
            return np.full(len(self.scores), 1 / len(self.scores))
        return np.asarray(self.model.confidence(self.length).probabilities(self.scores[None])[0])


class KnownTexts:
    """`documents` are in plain letters. `model` is fitted on them less their boilerplate."""

    def __init__(
        self, attributor: Attributor, preparation: Preparation, documents: Sequence[Document]
    ) -> None:
        self.attributor, self.preparation = attributor, preparation
        self._prose = preparation.units != "bytes" and not are_sequences(documents)
        self.documents = self._plain(documents)
        self._surveyed = current().fits.obtain(self._survey_key, self._survey)
        self._index, boilerplate, self._habits = self._surveyed
        self._cleared = [
            without(document, [SharedPassage(*each) for each in own])
            for document, own in zip(self.documents, boilerplate, strict=True)
        ]
        #: What is folded for the known texts' own sake.
        self.folding = self._habits.certain if self._habits else frozenset()
        scored = [folded(document, self.folding) for document in self._cleared]
        corpus, self.notes = preparation.corpus(scored, current().engine)
        self.notes += self._describe(boilerplate)
        self.model = AttributionModel(attributor, preparation, corpus)
        self._models = {Variant(self.folding): self.model}
        self._sizes = Counter[str]()
        for document in self._cleared:
            self._sizes[document.author] += len(document.text)
        # The units may have left some documents out of the corpus.
        places = {document: place for place, document in enumerate(scored)}
        self._places = [places[document] for document in corpus.documents]

    def questions(self, documents: Sequence[Document], leave_out: bool = True) -> list[Question]:
        """Unless `leave_out`, the known texts stay whole, and a copy of one is scored as it is."""
        plain = list(map(in_plain_letters, documents)) if self._prose else documents
        shared = [self._index.shared_with(each.text) if self._index else [] for each in plain]
        # A copy keeps its text, and it is the known original that must go.
        copies = [is_copy(each.text, own) for each, own in zip(plain, shared, strict=True)]
        own = [
            each if copy else without(each, cut)
            for each, cut, copy in zip(plain, shared, copies, strict=True)
        ]
        related = self.model.related([folded(each, self.folding) for each in own]) if leave_out else None
        questions = []
        for at, document in enumerate(plain):
            excluded = frozenset(self._places[index] for index in related[at]) if related else frozenset()
            if self._index and (excluded or copies[at]):
                shared[at] = self._index.shared_with(document.text, excluded) if leave_out else []
            certain, doubtful = (
                self._habits.differences(own[at].text) if self._habits else (self.folding, self.folding)
            )
            cuts = self._cuts(document, shared[at]) if leave_out else ()
            questions.append(
                Question(documents[at], document, shared[at], Variant(certain, excluded, cuts), doubtful)
            )
        return questions

    def without_habits(self, question: Question) -> Question:
        """All that the candidates differ in is folded too, so that such questions share their fits."""
        folding = (
            question.variant.folding | question.doubtful | (self._habits.varied if self._habits else set())
        )
        return replace(question, variant=question.variant._replace(folding=folding))

    def opinions(self, questions: Sequence[Question]) -> Iterator[tuple[int, Opinion]]:
        """With each one's position. Texts of one variant and about one length share a fit."""
        by_variant = defaultdict(list)
        for at, question in enumerate(questions):
            by_variant[question.variant].append(at)
        for variant, places in by_variant.items():
            model = self._model(variant)
            texts, by_length = [questions[at].scored for at in places], defaultdict(list)
            symbols = dict(
                zip(places, current().symbols(texts, model.corpus.units, model.corpus.documents), strict=True)
            )
            for at in places:
                if symbols[at]:
                    by_length[min(USUAL_LENGTHS[-1], usual_length(len(symbols[at])))].append(at)
                else:
                    yield at, Opinion(model, 0, "", np.zeros(len(model.corpus.candidates)), None)
            for length, batch in by_length.items():
                scores, likeness = model.weigh([symbols[at] for at in batch], length)
                for row, at in enumerate(batch):
                    alike = None if likeness is None else likeness[row]
                    yield at, Opinion(model, length, symbols[at], scores[row], alike)

    def keep(self) -> None:
        """Put all that has been learned into the store, as for a model that holds `documents`."""
        current().fits.keep(_key("plain", self.documents), True)
        current().fits.keep(self._survey_key, self._surveyed)
        for model in self._models.values():
            model.keep()

    def _model(self, variant: Variant) -> AttributionModel:
        if variant in self._models:
            return self._models[variant]
        cuts = dict(variant.cuts)
        documents = [
            folded(without(document, cuts.get(place, ())), variant.folding)
            for place, document in enumerate(self._cleared)
            if place not in variant.excluded
        ]
        if len({document.author for document in documents}) < 2:
            left_out = some(sorted(self.documents[place].id for place in variant.excluded))
            raise CompbenchError(
                f"Without {left_out}, which a questioned text copies or shares a group with, "
                "fewer than two authors have a known text."
            )
        corpus, _ = self.preparation.corpus(documents, current().engine)
        model = AttributionModel(self.attributor, self.preparation, corpus)
        # Foldings are few, and come again. The others are each one text's own.
        if variant == Variant(variant.folding):
            self._models[variant] = model
        return model

    def _cuts(
        self, questioned: Document, shared: Sequence[SharedPassage]
    ) -> tuple[tuple[int, tuple[SharedPassage, ...]], ...]:
        cuts = []
        for place in sorted({passage.source for passage in shared}):
            document = self._cleared[place]
            enough = _WORTH_A_FIT * self._sizes[document.author]
            if sum(stop - start for start, stop, source in shared if source == place) >= enough:
                passages = PassageIndex([questioned.text]).shared_with(document.text)
                if passages and not is_copy(document.text, passages):
                    cuts.append((place, tuple(passages)))
        return tuple(cuts)

    def _plain(self, documents: Sequence[Document]) -> Sequence[Document]:
        """A saved model's are in plain letters already, and are not gone through again."""
        if not self._prose or current().fits.find(_key("plain", documents)):
            return documents
        return list(map(in_plain_letters, documents))

    @property
    def _survey_key(self) -> str:
        return _key("survey", self.documents, self._prose, self.preparation.keep_duplicates)

    def _survey(self) -> tuple[PassageIndex | None, list[list[tuple[int, ...]]], Habits | None]:
        texts, by_author = [document.text for document in self.documents], defaultdict(list)
        index = PassageIndex(texts) if self._prose and not self.preparation.keep_duplicates else None
        boilerplate = index.boilerplate(texts) if index else [[] for _ in texts]
        for document, own in zip(self.documents, boilerplate, strict=True):
            by_author[document.author].append(without(document, own).text)
        habits = Habits(list(by_author.values())) if self._prose else None
        return index, [list(map(tuple, own)) for own in boilerplate], habits

    def _describe(self, boilerplate: Sequence[Sequence[tuple[int, ...]]]) -> list[str]:
        notes = []
        texts = Counter(
            " ".join(document.text[start:stop].split())
            for document, own in zip(self.documents, boilerplate, strict=True)
            for start, stop, _ in own
        )
        if texts:
            example = shorten(max(texts, key=lambda text: texts[text] * len(text)), 80, placeholder="…")
            notes.append(
                f"Left out of {sum(map(bool, boilerplate)):,} known texts: passages that they share word for "
                f"word, such as “{example}”."
            )
        if self.folding:
            notes.append(
                f"All texts are read without regard to {spoken(self.folding)}, as some differ in that."
            )
        return notes


def _key(part: str, documents: Sequence[Document], *about: object) -> str:
    return key_of(own_source(), part, repr(about), *(each.author + each.digest for each in documents))
