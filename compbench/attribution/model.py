"""Any method, made ready on the known texts to score new ones of about one length."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from compbench.attribution.baselines import Baseline, HeldOut
from compbench.attribution.confidence import Confidence
from compbench.attribution.fitting import fit, fitted_scores
from compbench.attribution.measures import Measures, Scores
from compbench.attribution.protocols import Protocol, probed_documents
from compbench.attribution.trials import Material, Split, Trials
from compbench.corpus import Document
from compbench.engine import Engine
from compbench.engine.worker import symbol_costs_task
from compbench.plugin import Compressor
from compbench.plugin.interface import offers

#: Longer texts are cross-validated at this length, which can only understate how well they do.
LONGEST_VALIDATED = 20_000
_VALIDATION_PIECES = 400
_FEATURES = 20


def units_for(method: Compressor | Baseline, asked: str | None) -> str:
    """By default names are masked, since they tell a book and not its author."""
    return "raw" if isinstance(method, Baseline) and method.prepares_text else asked or "masked"


class Model:
    """It can be pickled, and holds no engine. Probes are symbols in the material's units."""

    def __init__(
        self,
        method: Compressor | Baseline,
        measure: str,
        material: Material,
        length: int,
        engine: Engine,
        seed: int = 0,
    ) -> None:
        self.method, self.measure, self.material, self.seed = method, measure, material, seed
        self.length = min(length, LONGEST_VALIDATED)
        self._references = [
            tuple(material.wholes[index] for index in owned) for owned in material.by_candidate
        ]
        self._fitted = None
        if isinstance(method, Baseline):
            self._fitted = fit(method, material, self._references, self.length, engine)
        self._confidence: Confidence | None = None

    def scores(self, probes: Sequence[str], engine: Engine) -> Scores:
        """Probes by candidates, on a scale that does not grow with a probe's length. Lower is closer."""
        if self._fitted:
            return self._fitted.scores(probes, engine)
        known = self.material
        documents = [*known.documents, *(Document("", "", probe) for probe in probes)]
        material = replace(known, documents=documents, symbols=[*known.symbols, *probes])
        splits = [Split(material.wholes[known.known :])]
        return self._trial_scores(Trials(material, splits, self.length, None), engine)

    def confidence(self, engine: Engine) -> Confidence:
        if self._confidence is None:
            held_out = self._fitted and self._fitted.held_out
            self._confidence = Confidence(held_out or self._cross_validated(engine))
        return self._confidence

    def held_out_documents(self, held_out: HeldOut) -> list[Document]:
        """The document of each held-out piece."""
        order = [span.document for reference in self._references for span in reference]
        return [self.material.documents[order[text]] for text in held_out.texts]

    def features(self, probe: str, first: int, second: int, engine: Engine) -> list[tuple[str, float]]:
        """What weighs most between two candidates, positive for `first`. Empty if the method cannot tell."""
        if self._fitted:
            return self._fitted.features(probe, first, second)[:_FEATURES]
        assert isinstance(self.method, Compressor)
        wants_text = self.method.wants_text
        data = self.material.alphabet.data(probe, wants_text)
        if not offers(self.method, "symbol_costs") or len(data) != len(probe):
            return []
        texts = (self.material.data(self._references[candidate], wants_text) for candidate in (first, second))
        near, far = (
            engine.call(self.method, symbol_costs_task, texts=[data[:0].join(each), data]) for each in texts
        )
        # Centred, as a longer reference makes every symbol cheaper.
        gains = np.subtract(far, near)
        totals = np.concatenate([[0], np.cumsum(gains - gains.mean())])
        weights: dict[str, float] = defaultdict(float)
        for word in regex.finditer(r"\w{1,30}|\S", probe):
            weights[word[0]] += totals[word.end()] - totals[word.start()]
        return sorted(weights.items(), key=lambda item: -abs(item[1]))[:_FEATURES]

    def _cross_validated(self, engine: Engine) -> HeldOut:
        material = self.material
        probed = len(documents := probed_documents(material))
        if len({material.clusters[index] for index in documents}) < 2:
            return HeldOut(
                np.empty((0, len(material.candidates))), np.empty(0, np.intp), np.empty(0, np.intp)
            )
        splits = Protocol("kfold", self.seed, self.length, math.ceil(_VALIDATION_PIECES / probed)).splits(
            material
        )
        step = max(1, probed // _VALIDATION_PIECES)
        trials = Trials(
            material, [split._replace(probes=split.probes[::step]) for split in splits], self.length, None
        )
        order = [span.document for reference in self._references for span in reference]
        documents = [probe.document for probe in trials.probes]
        labels = np.array(material.labels)[documents]
        return HeldOut(self._trial_scores(trials, engine), labels, np.argsort(order)[documents])

    def _trial_scores(self, trials: Trials, engine: Engine) -> Scores:
        if isinstance(self.method, Baseline):
            return fitted_scores(self.method, trials, engine)
        scores = Measures(engine, self.method, trials, self.method.window or math.inf).scores(self.measure)
        if self.measure in ("conditional", "chunked"):
            scores = scores / np.array([[probe.length] for probe in trials.probes])
        return scores
