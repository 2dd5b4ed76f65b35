"""The one reading layer: folders, archives, tables and Python objects become documents."""

from compbench.corpus.document import Corpus, Document
from compbench.corpus.entry import read_collection, read_corpus, read_test_half, read_texts
from compbench.corpus.reading import Reading

__all__ = ["Corpus", "Document", "Reading", "read_collection", "read_corpus", "read_test_half", "read_texts"]
