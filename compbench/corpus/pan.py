"""The test set that comes with a PAN 2018-19 attribution problem."""

import os
from pathlib import Path

from compbench.corpus.document import Corpus
from compbench.corpus.labels import Label
from compbench.corpus.notes import Notes
from compbench.corpus.pan_layout import PROBLEM, TRUTH, candidates_of, truth_of
from compbench.corpus.paths import PathReader
from compbench.corpus.reading import Reading
from compbench.corpus.sources import assemble
from compbench.corpus.tree import is_tree, name_of, open_tree

_NO_CANDIDATE = "<UNK>"


def questioned_of(source: object, reading: Reading | None = None) -> Corpus | None:
    """A problem's unknown texts under their true authors. None for anything but a problem with its truth."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    if not ((path / PROBLEM).is_file() if path.is_dir() else is_tree(path)):
        return None
    tree = open_tree(path)
    if TRUTH not in tree or not candidates_of(tree):
        return None
    notes, files = Notes(), []
    for name, author in truth_of(tree).items():
        if author == _NO_CANDIDATE:
            notes.leave_out(name, "by none of the candidates")
        elif name not in tree:
            notes.leave_out(name, f"in {TRUTH}, but no such file")
        else:
            files.append((tree[name], Label(author)))
    documents = PathReader(reading or Reading(), notes, labelled=True).of_files(files)
    return assemble(f"{name_of(path)}/unknown", documents, notes, labelled=True)
