"""A compressor with a measure, as one more attributor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from compbench.corpus import Document
from compbench.data.prepared import PreparedCorpus
from compbench.data.trials import ReferenceGroup, Split, Trials
from compbench.engine.worker import symbol_costs_task
from compbench.features.ngrams import FEATURES_SHOWN
from compbench.methods.attributors.measures import LONGEST_PIECE, Measures, check_measure
from compbench.methods.context import current
from compbench.plugin import Attributor, Compressor, Fitted, References
from compbench.plugin.interface import offers
from compbench.stats.normalisation import BiasNorm, Scores
from compbench.storage.plain import plain

_TOKEN = regex.compile(r"\w{1,30}|\S")


class Compression(Attributor):
    """Its scores are per symbol, so that they do not grow with a probe's length."""

    def __init__(self, compressor: Compressor, measure: str, units: str) -> None:
        self.compressor, self.measure, self.units = compressor, check_measure(measure), units

    @property
    def spec(self) -> str:
        return self.compressor.spec

    def version(self) -> str:
        return self.compressor.version()

    def fit(self, references: References) -> Fitted:
        texts, labels, groups, size = references
        fitted = FittedCompression(self, list(texts), list(labels), list(groups))
        if self.measure == "calibrated":
            measures, everything = (
                Measures(self.compressor, fitted.trials([])),
                ReferenceGroup([], 0, frozenset()),
            )
            fitted.norm = next(measures.norms(0, min(size, LONGEST_PIECE), [everything]))
        return fitted

    def trial_scores(self, trials: Trials, measure: str | None = None) -> Scores:
        """All at once, so that references which begin alike are read once."""
        measure = measure or self.measure
        scores = Measures(self.compressor, trials).scores(measure)
        in_bytes = measure in ("conditional", "chunked")
        return scores / [[probe.length] for probe in trials.probes] if in_bytes else scores


@plain
@dataclass
class FittedCompression(Fitted):
    method: Compression
    texts: list[str]
    labels: list[int]
    groups: list[int]
    norm: BiasNorm | None = None

    def scores(self, probes: Sequence[str]) -> Scores:
        if self.norm:
            return self.norm.apply(self.method.trial_scores(self.trials(probes), "conditional"))
        return self.method.trial_scores(self.trials(probes))

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        """The words that are cheaper after one candidate's reference than after the other's."""
        compressor, trials = self.method.compressor, self.trials([probe])
        (data,) = trials.corpus.data(trials.probes, compressor.wants_text)
        if not offers(compressor, "symbol_costs") or len(data) != len(probe):
            return []
        texts = (trials.corpus.data(trials.references[at], compressor.wants_text) for at in (first, second))
        near, far = (
            current().engine.call(compressor, symbol_costs_task, texts=[data[:0].join(each), data])
            for each in texts
        )
        # Centred, as a longer reference makes every symbol cheaper.
        gains = np.subtract(far, near)
        totals = np.concatenate([[0], np.cumsum(gains - gains.mean())])
        weights: dict[str, float] = defaultdict(float)
        for word in _TOKEN.finditer(probe):
            weights[word[0]] += totals[word.end()] - totals[word.start()]
        return sorted(weights.items(), key=lambda item: -abs(item[1]))[:FEATURES_SHOWN]

    def tokens(self, text: str) -> list[str]:
        return _TOKEN.findall(text)

    def trials(self, probes: Sequence[str]) -> Trials:
        # The labels are padded, so that as names they sort as they do as numbers.
        documents = [Document("", f"{label:09}", "") for label in self.labels]
        groups = {at: str(group) for at, group in enumerate(self.groups)}
        corpus = PreparedCorpus(
            documents, [*self.texts, *probes], len(documents), self.method.units, groups=groups
        )
        return Trials(corpus, [Split(corpus.wholes[corpus.known :])], None, None)
