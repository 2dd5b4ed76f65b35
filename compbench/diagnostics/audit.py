"""Measures a compressor: its window, how well it serves as a distance, and what it does with real text."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from compbench.corpus import Corpus
from compbench.engine import Engine
from compbench.engine.worker import Shipped, beat, loaded
from compbench.errors import CompbenchError, MethodFailed
from compbench.methods.attributors.measures import ncd
from compbench.methods.window import measure_window
from compbench.plugin.interface import Compressor, Data, checked, offers
from compbench.plugin.registry import Choice
from compbench.units import Alphabet, prepare

DOCUMENTS = 8
#: Bits per symbol and speed are measured on this much of each document.
SAMPLE = 50_000
#: The properties of a distance are measured on less, so that two pieces fit in deflate's window.
PIECE = 10_000
_EXTENSIONS = (1, 2, 4, 8)


@dataclass(frozen=True)
class Audit:
    """A row of audit.csv. A figure is None where it does not apply."""

    method: str
    status: str
    reason: str = ""
    version: str = ""
    #: In symbols; infinite where no limit was found.
    window: float | None = None
    declared_window: float | None = None
    #: The size of the empty input, in bytes.
    header: float | None = None
    #: NCD(x, x), which is 0 for an ideal compressor.
    self_distance: float | None = None
    #: |size(xy) - size(yx)| as a share of their mean.
    asymmetry: float | None = None
    #: The share of trials in which a few more symbols made the output no smaller.
    monotonicity: float | None = None
    bits_per_symbol: float | None = None
    symbols_per_second: float | None = None
    round_trip: bool | None = None


@dataclass(frozen=True)
class AuditSamples:
    symbols: list[str]
    alphabet: Alphabet

    def data(self, compressor: Compressor, length: int) -> list[Data]:
        return [self.alphabet.data(symbols[:length], compressor.wants_text) for symbols in self.symbols]


def samples_of(corpus: Corpus, units: str, language: str | None, engine: Engine) -> AuditSamples:
    """The starts of documents spread evenly over the corpus, and so over its authors."""
    count = min(DOCUMENTS, len(corpus.documents))
    documents = [corpus.documents[i * len(corpus.documents) // count] for i in range(count)]
    prepared = prepare(documents, units, None, language, engine.cache, engine.map)
    if not (symbols := [text[:SAMPLE] for text in prepared if text]):
        raise CompbenchError(f"The units {units} leave nothing of {corpus.name}. Use --units raw or bytes.")
    return AuditSamples(symbols, Alphabet(symbols, as_stored=units == "bytes"))


def audit_compressor(choice: Choice[Compressor], samples: AuditSamples, reach: int, engine: Engine) -> Audit:
    """A compressor that fails costs only its own row."""
    compressor = choice.plugin
    if compressor is None:
        return Audit(choice.label, "unavailable", choice.reason)
    texts, pieces = samples.data(compressor, SAMPLE), samples.data(compressor, PIECE)
    try:
        self_distance, asymmetry = _as_a_distance(engine, compressor, pieces)
        size, seconds, round_trip = engine.call(compressor, _compress_all, texts=texts)
        symbols = sum(map(len, samples.symbols))
        audit = Audit(
            choice.label,
            "ok",
            version=choice.version,
            window=measure_window(engine, compressor, reach),
            declared_window=compressor.window,
            header=float(engine.sizes(compressor, [texts[0][:0]])[0]),
            self_distance=self_distance,
            asymmetry=asymmetry,
            monotonicity=_monotonicity(engine, compressor, pieces),
            # A model that learns only from a reference gives a text alone no size.
            bits_per_symbol=8 * size / symbols or None,
            symbols_per_second=symbols / seconds,
            round_trip=round_trip,
        )
    except MethodFailed as error:
        return Audit(choice.label, "failed", str(error), choice.version)
    if round_trip is False:
        return replace(audit, status="failed", reason="decompressing does not give the input back")
    return audit


def _as_a_distance(
    engine: Engine, compressor: Compressor, pieces: list[Data]
) -> tuple[float | None, float | None]:
    """Self-distance and asymmetry, each piece taken with itself and with the next."""
    sizes = engine.sizes(compressor, pieces)
    if not sizes.all():
        return None, None
    each = np.arange(len(pieces))
    following = np.roll(each, -1)
    firsts, seconds = np.array([each, each, following]), np.array([each, following, each])
    costs = engine.costs(compressor, [(piece,) for piece in pieces], pieces, firsts, seconds)
    twice, forward, backward = sizes[firsts] + costs
    asymmetry = (
        float(np.mean(2 * abs(forward - backward) / (forward + backward))) if len(pieces) > 1 else None
    )
    return float(ncd(sizes, sizes, twice).mean()), asymmetry


def _monotonicity(engine: Engine, compressor: Compressor, pieces: list[Data]) -> float:
    cuts = [(piece, len(piece) // 2) for piece in pieces]
    references = [(piece[:cut],) for piece, cut in cuts]
    probes = [piece[cut : cut + length] for piece, cut in cuts for length in _EXTENSIONS]
    probe_of = np.arange(len(probes))
    costs = engine.costs(compressor, references, probes, probe_of // len(_EXTENSIONS), probe_of)
    return float(np.mean(costs >= -compressor.tolerance))


def _compress_all(texts: Sequence[Data], shipped: Shipped) -> tuple[float, float, bool | None]:
    """The total size, the seconds that it took, and whether the texts come back, if it can decompress."""
    compressor = loaded(shipped)
    # The first call pays for imports and compiling.
    compressor.size(texts[0][:256])
    size = seconds = 0.0
    for text in texts:
        beat()
        began = time.perf_counter()
        size += checked(compressor.size(text))
        seconds += time.perf_counter() - began
    if not (offers(compressor, "compress") and offers(compressor, "decompress")):
        return size, seconds, None
    try:
        return size, seconds, all(_comes_back(compressor, text) for text in texts)
    except NotImplementedError:
        return size, seconds, None


def _comes_back(compressor: Compressor, text: Data) -> bool:
    beat()
    return bool(compressor.decompress(compressor.compress(text)) == text)
