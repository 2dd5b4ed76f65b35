"""The design that a corpus gets where the user chose none. It follows from the corpus's shape alone."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median, median_low

import regex

from compbench.corpus import Corpus
from compbench.data.preparation import are_sequences, sample_of
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import USUAL_CONTROLS, Protocol
from compbench.evaluation.rows import are_uneven
from compbench.units.text import letters

PROBE_SIZE, LONGEST_REFERENCE = 5000, 200_000
#: So many probes give the paired tests power. Whole short texts are cheap, and each tells less.
WANTED_PROBES, WANTED_TEXTS = 128, 256
#: With fewer held-out documents than this, every document is probed in turn.
FEWEST_CONTROLS = 20
# Not prose: more than this share is neither letters nor prose's punctuation, or `letters` would drop more.
_MOST_SIGNS, _MOST_DROPPED = 0.04, 0.5
_SIGNS = regex.compile(r"""[^\p{L}\p{M}\s\p{Pd}\p{Pi}\p{Pf}\p{Terminal_Punctuation}'"…„¿¡「」『』]""")


def default_units(corpus: Corpus) -> tuple[str, str]:
    """`letters` keeps a book's names and its edition's typography from passing for style.

    Anywhere else, what it drops is evidence. Returns the units and, for `raw`, the reason.
    """
    sample = sample_of(corpus.documents)
    if corpus.label_name != "author":
        return "raw", f"the labels are called {corpus.label_name}, not author"
    if (
        are_sequences(corpus.documents)
        or len(_SIGNS.findall(sample)) > _MOST_SIGNS * len(sample)
        or len(letters(sample)) < (1 - _MOST_DROPPED) * len(sample)
    ):
        return "raw", "much of this text is not prose in lower case"
    if median(len(document.text) for document in corpus.documents) <= PROBE_SIZE:
        return "raw", "the texts are short"
    return "letters", ""


def default_probe_size(corpus: PreparedCorpus) -> int | None:
    lengths = [span.length for span in corpus.wholes]
    return PROBE_SIZE if median(lengths) > PROBE_SIZE or max(lengths) > 10 * PROBE_SIZE else None


def with_enough_texts(protocol: Protocol, corpus: PreparedCorpus, may_fold: bool) -> Protocol:
    """More controls where each gives few probes, and `kfold` where the authors cannot spare enough."""
    controls = WANTED_TEXTS
    if protocol.probe_size:
        room = max(1, int(median(span.length for span in corpus.wholes)) // protocol.probe_size)
        controls = max(USUAL_CONTROLS, math.ceil(WANTED_PROBES / room))
    protocol = replace(protocol, controls=controls)
    too_few = may_fold and len(_probed(protocol, corpus)) < FEWEST_CONTROLS
    return replace(protocol, name="kfold") if too_few and len(set(corpus.clusters)) > 1 else protocol


def default_probes_per_text(protocol: Protocol, corpus: PreparedCorpus) -> int:
    if not protocol.probe_size:
        return 1
    lengths = [corpus.wholes[document].length for document in _probed(protocol, corpus)]
    return max(1, min(math.ceil(WANTED_PROBES / len(lengths)), max(lengths) // protocol.probe_size))


def default_reference_size(lengths: Sequence[tuple[int, int]]) -> int | None:
    """What the middle candidate can always give, so that no single candidate decides it."""
    if not are_uneven(lengths) and max(most for _, most in lengths) <= LONGEST_REFERENCE:
        return None
    usual = median_low(least for least, _ in lengths if least)
    step = 10 ** max(0, len(str(usual)) - 2)
    return min(LONGEST_REFERENCE, int(usual // step * step))


def _probed(protocol: Protocol, corpus: PreparedCorpus) -> set[int]:
    return {probe.document for split in protocol.splits(corpus) for probe in split.probes}
