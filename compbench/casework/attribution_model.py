"""An attributor with its known texts, ready for questioned texts of any length."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from compbench.casework.confidence import Confidence
from compbench.casework.domain import Domain
from compbench.corpus import Document
from compbench.corpus.duplicates import DuplicateIndex
from compbench.data.preparation import Preparation
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import Protocol, probed_documents
from compbench.data.spans import USUAL_LENGTHS, capped
from compbench.data.trials import Trials
from compbench.methods.attributors.ensemble import FittedEnsemble
from compbench.methods.attributors.fitting import references_for, scored, texts_for, trial_scores
from compbench.methods.context import current
from compbench.methods.fits import fit_key
from compbench.plugin import Attributor, Fitted, HeldOut
from compbench.stats.normalisation import Scores
from compbench.storage.plain import plain

_VALIDATION_PIECES = 400
#: So many symbols of a candidate show how often they use a feature.
_SAMPLED = 200_000

plain(DuplicateIndex)


class AttributionModel:
    """It fits once for each length that is asked for, unless a saved model or the cache has that fit."""

    def __init__(self, attributor: Attributor, preparation: Preparation, corpus: PreparedCorpus) -> None:
        self.attributor, self.preparation, self.corpus = attributor, preparation, corpus
        self._fitted: dict[int, Fitted] = {}
        self._confidence: dict[int, Confidence] = {}
        self._samples: dict[int, tuple[str, int]] = {}

    def related(self, documents: Sequence[Document]) -> list[set[int]]:
        """For each new document, the known ones that must not stand in its references."""
        as_read = replace(self.preparation, units="raw")
        whole, _ = as_read.with_questioned(self.corpus, documents, current().engine, self._index)
        found = {whole.documents[at]: whole.related(at) for at in range(whole.known, len(whole.documents))}
        return [found.get(document, set()) for document in documents]

    def scores(self, probes: Sequence[str], length: int) -> Scores:
        """Probes by candidates, on a scale that does not grow with a probe's length. Lower is closer."""
        return scored(self.fitted(length), probes, len(self.corpus.candidates))

    def weigh(self, probes: Sequence[str], length: int) -> tuple[Scores, Scores | None]:
        """The scores, and the likeness too if the method can tell how an outsider would score."""
        fitted = self.fitted(length)
        return (
            fitted.weigh(probes)
            if isinstance(fitted, FittedEnsemble)
            else (self.scores(probes, length), None)
        )

    def rates(self, features: Sequence[str], probe: str, candidates: Sequence[int], length: int) -> Scores:
        """How often each feature occurs for each symbol, in the probe and in some candidates' texts."""
        tokens = self.fitted(length).tokens

        def searchable(text: str) -> tuple[str, int]:
            return text if (own := tokens(text)) is None else f" {'  '.join(own)} ", len(text)

        for candidate in set(candidates) - self._samples.keys() if features else ():
            spans = capped(self.corpus.references[candidate], _SAMPLED)
            self._samples[candidate] = searchable(" ".join(texts_for(self.attributor, self.corpus, spans)))
        if tokens("") is not None:
            features = [f" {'  '.join(feature.split())} " for feature in features]
        texts = (
            [searchable(probe), *(self._samples[candidate] for candidate in candidates)] if features else []
        )
        return np.array([[text.count(feature) / size for text, size in texts] for feature in features])

    def fitted(self, length: int) -> Fitted:
        if length not in self._fitted:
            self._fitted[length] = current().fits.obtain(
                self._key("fit", length), lambda: self._fit([length])[0], self._given
            )
        return self._fitted[length]

    def confidence(self, length: int) -> Confidence:
        if length not in self._confidence:
            self._confidence[length] = current().fits.obtain(
                self._key("confidence", length),
                lambda: Confidence(self.fitted(length).held_out or self._cross_validated(length)),
            )
        return self._confidence[length]

    @cached_property
    def domain(self) -> Domain:
        texts = [document.text for document in self.corpus.documents]
        return current().fits.obtain(self._key("domain"), lambda: Domain(texts))

    def fit_all(self) -> None:
        """For every length at once, which shares work."""
        self._fitted = dict(zip(USUAL_LENGTHS, self._fit(USUAL_LENGTHS), strict=True))

    def recall(self) -> None:
        """Take every fit that the store has, for use when it is no longer at hand."""
        for length in USUAL_LENGTHS:
            if fitted := current().fits.find(self._key("fit", length), self._given):
                self._fitted[length] = fitted
                self.confidence(length)

    def keep(self) -> None:
        """Put all that has been fitted, and all that it takes to answer at those lengths, into the store."""
        self._index(self.corpus.documents)
        current().fits.keep(self._key("domain"), self.domain)
        for length, fitted in self._fitted.items():
            current().fits.keep(self._key("fit", length), fitted, self._given)
            if key := self._key("confidence", length):
                current().fits.keep(key, self.confidence(length))

    def held_out_documents(self, held_out: HeldOut) -> list[Document]:
        """The document of each held-out piece."""
        return [self.corpus.documents[self._order[text]] for text in held_out.texts]

    @property
    def _order(self) -> list[int]:
        return [span.document for reference in self.corpus.references for span in reference]

    @property
    def _given(self) -> list[object]:
        return [self.attributor, *self.corpus.symbols]

    def _key(self, part: str, length: int = 0) -> str | None:
        return fit_key(self.attributor, part, str(length), self.corpus.digest)

    def _index(self, known: Sequence[Document]) -> DuplicateIndex:
        return current().fits.obtain(self._key("duplicates"), lambda: DuplicateIndex(known))

    def _fit(self, lengths: Sequence[int]) -> list[Fitted]:
        references = references_for(self.attributor, self.corpus, self.corpus.references, lengths[0])
        return self.attributor.fit_each(references, lengths)

    def _cross_validated(self, length: int) -> HeldOut:
        corpus = self.corpus
        probed = len(documents := probed_documents(corpus))
        if len({corpus.clusters[index] for index in documents}) < 2:
            return HeldOut(np.empty((0, len(corpus.candidates))), np.empty(0, np.intp), np.empty(0, np.intp))
        splits = Protocol("kfold", current().seed, length, math.ceil(_VALIDATION_PIECES / probed)).splits(
            corpus
        )
        step = max(1, probed // _VALIDATION_PIECES)
        trials = Trials(
            corpus, [split._replace(probes=split.probes[::step]) for split in splits], length, None
        )
        documents = [probe.document for probe in trials.probes]
        labels = np.array(corpus.labels)[documents]
        return HeldOut(trial_scores(self.attributor, trials), labels, np.argsort(self._order)[documents])
