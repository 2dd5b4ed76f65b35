"""The ways into the reading layer. `public:NAME` stands wherever a path does."""

from typing import Any

from compbench.corpus import pan, sources
from compbench.corpus.document import Corpus
from compbench.corpus.public import is_public, public_corpus, public_test
from compbench.corpus.reading import Reading

_DEFAULTS = Reading()


def read_corpus(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Labelled documents, from a path, a DataFrame, {author: text or texts} or [(author, text)]."""
    return sources.read_corpus(_fetched(source, reading), reading)


def read_collection(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """A corpus whose documents need no author. It may also be single files, strings, and lists of these."""
    return sources.read_collection(_fetched(source, reading), reading)


def read_texts(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Texts to answer one by one: as `read_collection`, but in the order given, and one for each speaker."""
    return sources.read_texts(_fetched(source, reading), reading)


def read_test_half(source: Any, reading: Reading = _DEFAULTS) -> Corpus | None:
    """The labelled test texts that come with a corpus, if any do."""
    return public_test(str(source), reading) if is_public(source) else pan.questioned_of(source, reading)


def _fetched(source: Any, reading: Reading) -> Any:
    if isinstance(source, list):
        return [public_corpus(str(item), reading) if is_public(item) else item for item in source]
    return public_corpus(str(source), reading) if is_public(source) else source
