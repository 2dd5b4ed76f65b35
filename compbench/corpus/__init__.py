"""The one reading layer: folders, archives, tables and Python objects become documents."""

from compbench.corpus.document import Corpus, Document
from compbench.corpus.reading import Reading
from compbench.corpus.sources import read_collection, read_corpus, read_texts

__all__ = ["Corpus", "Document", "Reading", "read_collection", "read_corpus", "read_texts"]
