"""What every tagger takes and gives."""

import re
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple, Protocol

from compbench.errors import Unavailable
from compbench.units.text import mended

#: The part of speech of a word that the tagger does not know.
UNCLEAR = "X"

_DASH = re.compile("--+|[–—―]")


class Token(NamedTuple):
    form: str
    lemma: str
    #: The part of speech, by its name in Universal Dependencies where it has one.
    pos: str
    #: The finest class that the tagger gives.
    tag: str
    #: As in CoNLL-U: the head's place in the sentence from 1, or 0 for a root. A parse need not be a tree.
    head: int = 0
    label: str = ""


Sentence = list[Token]


class Tagger(Protocol):
    """Small enough to send to a worker, which loads the model on first use."""

    @property
    def identity(self) -> str:
        """Changes with anything that could change its tags."""

    def sentences(self, source: str) -> Iterator[Sentence]: ...


def flowing(text: str) -> str:
    """The text on one line, with dashes set apart, so that an edition's layout decides no token."""
    return " ".join(_DASH.sub(" — ", mended(text).replace("_", "")).split())


def versions(purpose: str, extra: str, *packages: str) -> str:
    try:
        return ", ".join(f"{package} {metadata.version(package)}" for package in packages)
    except metadata.PackageNotFoundError as error:
        install = f'pip install ".[{extra}]"'
        raise Unavailable(f"{purpose} needs {error.name}. In the checkout, run: {install}") from None
