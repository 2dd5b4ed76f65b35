"""A matrix for each setting and each sample, with nothing counted or compressed twice."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from compbench.data.prepared import PreparedCorpus
from compbench.errors import MethodFailed
from compbench.methods.context import current
from compbench.methods.distances import Matrix
from compbench.methods.distances.compression import CompressionDistance, Crossed
from compbench.methods.distances.delta import DeltaDistance
from compbench.methods.distances.samples import LONGEST_SAMPLE, Sampling
from compbench.methods.window import window_of
from compbench.plugin import Compressor
from compbench.plugin.specs import Spec

#: A measure, and its compressor if it has one.
Setting = tuple[CompressionDistance | DeltaDistance, Compressor | None]

#: Beyond this ratio of lengths, NCD tells of length as much as of style.
_UNEVEN = 4


class CompressorSweep:
    """One compressor with its measures. Unless the user set the samples' size, it is `fitted` to both."""

    def __init__(
        self,
        compressor: Compressor,
        measures: Sequence[CompressionDistance],
        corpus: PreparedCorpus,
        sampling: Sampling,
        fitted: bool,
    ) -> None:
        self.name, self._compressor, self._measures, self._corpus = (
            compressor.name,
            compressor,
            measures,
            corpus,
        )
        self._equal = any(measure.needs_equal_lengths for measure in measures)
        if fitted:
            sampling = sampling._replace(size=LONGEST_SAMPLE)
            sampling = sampling.equalised(corpus.symbols) if self._equal else sampling
        with self._named():
            longest = sampling.length(max(map(len, corpus.symbols)))
            # A model's tokens are too dear to spend on measuring it.
            spared = compressor.window is None and current().engine.is_model(compressor)
            self._window = math.inf if spared else window_of(compressor, 2 * longest)
        # Both texts of a pair must lie within the window.
        self.sampling = sampling._replace(size=min(sampling.size, self._window / 2)) if fitted else sampling
        self.sample = self.sampling.limit(corpus.symbols)
        self.warnings = list(self._warnings())

    @property
    def settings(self) -> list[str]:
        return [f"{_short(measure)} by {self._compressor.spec}" for measure in self._measures]

    def estimate(self) -> tuple[float, int]:
        """The seconds of work, and on how many workers."""
        with self._named():
            seconds, workers = next(self._samples()).estimate()
        return seconds * self.sampling.rounds, workers

    def matrices(self) -> Iterator[Matrix]:
        with self._named():
            for crossed in self._samples():
                yield from (measure.distances(crossed) for measure in self._measures)

    @cached_property
    def _stretches(self) -> list[list[list[slice]]]:
        return [self.sampling.stretches(text) for text in self._corpus.symbols]

    def _samples(self) -> Iterator[Crossed]:
        corpus, compressor = self._corpus, self._compressor
        for chosen in zip(*self._stretches, strict=True):
            samples = zip(corpus.symbols, chosen, strict=True)
            texts = ("".join(text[part] for part in parts) for text, parts in samples)
            yield Crossed(compressor, [corpus.alphabet.data(text, compressor.wants_text) for text in texts])

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except MethodFailed as error:
            raise MethodFailed(f"{_short(self._compressor)} failed: {error}") from error

    def _warnings(self) -> Iterator[str]:
        lengths = [self.sampling.length(len(text)) for text in self._corpus.symbols]
        shortest, longest = min(lengths), max(lengths)
        if longest > self._window:
            yield (
                f"{self.name} sees only {self._window:,.0f} symbols back, and texts run to {longest:,}, so "
                f"distances will crowd near 1. Use --sample {int(self._window) // 2}, or another compressor."
            )
        if self._equal and longest > _UNEVEN * shortest:
            yield (
                f"Texts run from {shortest:,} to {longest:,} symbols, so distances will follow length as "
                f"well as style. Leave out the shortest, or take as much of each with --sample {shortest}."
            )


class DeltaSweep:
    """Settings of Delta that count the same features."""

    name = "delta"

    def __init__(self, deltas: Sequence[DeltaDistance], texts: Sequence[str], sampling: Sampling) -> None:
        self._deltas, self._texts, self.sampling = deltas, texts, sampling
        self.settings, self.sample = [delta.spec for delta in deltas], sampling.limit(texts)
        self.warnings: list[str] = []

    def estimate(self) -> tuple[float, int]:
        return sum(map(len, self._texts)) * 1e-7, 1

    def matrices(self) -> Iterator[Matrix]:
        for frequencies in self._deltas[0].frequencies(self._texts, self.sampling):
            seen = set()
            for delta in self._deltas:
                shares = delta.kept(frequencies)
                if (effect := (delta.distance, delta.culling, shares.shape[1])) in seen and not self.warnings:
                    self.warnings.append(
                        f"Delta finds only {shares.shape[1]:,} features, so the settings that ask for more "
                        "repeat one tree and raise its support. End the sweep of mfw there."
                    )
                seen.add(effect)
                yield delta.distances(shares)


def sweeps(
    settings: Sequence[Setting], corpus: PreparedCorpus, sampling: Sampling, fitted: bool
) -> list[CompressorSweep | DeltaSweep]:
    """The settings, in groups that share their work."""
    deltas, compressing = defaultdict(list), defaultdict(list)
    for measure, compressor in settings:
        if isinstance(measure, DeltaDistance):
            deltas[measure.features, measure.n].append(measure)
        elif compressor:
            compressing[compressor].append(measure)
    return [
        *(DeltaSweep(alike, corpus.symbols, sampling) for alike in deltas.values()),
        *(CompressorSweep(each, own, corpus, sampling, fitted) for each, own in compressing.items()),
    ]


def _short(plugin: Compressor | CompressionDistance) -> str:
    return str(Spec(plugin.name, plugin.given_options))
