"""The test set that comes with a corpus: a PAN 2018-19 problem's unknown texts, or a split's test half."""

import os
import re
from pathlib import Path

from compbench.corpus.document import Corpus
from compbench.corpus.labels import Label
from compbench.corpus.notes import Notes
from compbench.corpus.pan_layout import TRUTH, candidates_of, truth_of
from compbench.corpus.paths import PathReader
from compbench.corpus.reading import Reading
from compbench.corpus.sources import corpus_of
from compbench.corpus.tables import NoHeader
from compbench.corpus.tree import Tree, is_tree, name_of, open_tree

_MAY_BE_TEST = re.compile("test|secondary", re.IGNORECASE)


def questioned_of(source: object, reading: Reading | None = None) -> Corpus | None:
    """The test texts under their true authors. None for a corpus that has none, or does not label them."""
    if not isinstance(source, str | os.PathLike) or not is_tree(path := Path(source).expanduser()):
        return None
    tree = open_tree(path)
    reader = PathReader(reading or Reading(), Notes(), labelled=True, label_notes=Notes(), half="test")
    if candidates_of(tree):
        return _unknown_texts(path, tree, reader) if TRUTH in tree else None
    if reader.reading.labels is not None or not any(map(_MAY_BE_TEST.search, tree)):
        return None
    try:
        documents = list(reader.of_tree(path, tree))
    except NoHeader:
        return None
    labelled = any(document.author for document in documents)
    return corpus_of(f"{name_of(path)}/test", documents, reader) if labelled else None


def _unknown_texts(path: Path, tree: Tree, reader: PathReader) -> Corpus:
    labels = {}
    for name, author in truth_of(tree).items():
        if name not in tree:
            reader.notes.leave_out(name, f"in {TRUTH}, but no such file")
        else:
            labels[name] = Label(author)
    return corpus_of(
        f"{name_of(path)}/unknown", reader.of_files([tree[name] for name in labels], labels), reader
    )
