"""Documents' names as a figure shows them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

_SUFFIX = re.compile(
    r"(?<=[^/])\.([a-z][a-z0-9]{1,3}|[A-Z]{3,4}|conllu|fasta|markdown|xhtml)(\.(gz|bz2|xz|zip))?$"
)


def short_names(names: Sequence[str], authors: Sequence[str]) -> list[str]:
    """Without file suffixes and the folders that all share, and with the author where a name lacks it."""
    paths = [name.split("/") for name in names]
    folders = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, folders)))
    names = ["/".join(path[shared:]) for path in paths]
    stems = [_SUFFIX.sub("", name) for name in names]
    counts = Counter(stems)
    shown = (stem if counts[stem] == 1 else name for stem, name in zip(stems, names, strict=True))
    return [
        name if _letters(author) in _letters(name) else f"{author}: {name}"
        for name, author in zip(shown, authors, strict=True)
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
