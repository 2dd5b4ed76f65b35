"""Authors from paths, and one spelling for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from unicodedata import normalize

from compbench.corpus.files import File
from compbench.corpus.notes import Notes


def author_of_flat(file: File) -> str:
    """The author in `Author_Title` or `Author - Title`; empty if the name has neither form."""
    parts = re.split(r"_| [-–—] ", file.stem, maxsplit=1)
    return parts[0].strip() if len(parts) == 2 else ""


def spellings(authors: Iterable[str], notes: Notes) -> dict[str, str]:
    """Each label's usual spelling, among those that differ only in case, spaces or Unicode form."""
    counts = Counter(authors)
    variants = defaultdict(list)
    for author in sorted(counts):
        variants[author_key(author)].append(author)
    usual = {}
    for labels in variants.values():
        # A capitalised spelling beats a more frequent one that is all in one case.
        best = max(labels, key=lambda label: (not label.islower() and not label.isupper(), counts[label]))
        best = " ".join(normalize("NFC", best).split())
        usual |= dict.fromkeys(labels, best)
        if len(labels) > 1 and best:
            notes.add(f"Read {' and '.join(map(repr, labels))} as one author, {best}.")
    return usual


def author_key(author: str) -> str:
    """Equal for two spellings of one author."""
    return " ".join(normalize("NFC", author).casefold().replace("_", " ").split())
