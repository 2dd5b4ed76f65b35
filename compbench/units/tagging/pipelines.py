"""Any language that has an installed spaCy model."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from typing import Any

from compbench.errors import CompbenchError, Unavailable
from compbench.units.tagging.tokens import Sentence, Token, flowing, versions

# spaCy needs memory in proportion to a text, so a long one goes in pieces, cut after a sentence if possible.
_PIECE = re.compile(r""".{1,10000}(?:$|[.!?]["”»’']? (?=\W?[^\Wa-z])|[。！？])|.{1,10000} |.{1,10000}""")


def installed_models() -> dict[str, str]:
    """The version of each spaCy model, by name, without the seconds that importing spaCy takes."""
    points = metadata.entry_points(group="spacy_models")
    return dict(sorted((point.name, point.dist.version if point.dist else "") for point in points))


class Pipeline:
    def __init__(self, language: str, parsing: bool) -> None:
        """`language` is a code, such as `en`, or a model's name."""
        # spaCy files Norwegian under the code of its Bokmål standard.
        language = "nb" if language == "no" else language
        models = installed_models()
        fitting = [name for name in models if language in (name, name.partition("_")[0])]
        if not fitting:
            genre = "web" if language in ("en", "zh") else "news"
            model = language if "_" in language else f"{language}_core_{genre}_sm"
            raise Unavailable(
                f"No tagger is installed for the language {language!r}. If spaCy has a model, run in the "
                f'checkout: pip install ".[spacy]" && python -m spacy download {model}. '
                "Otherwise give tagged CoNLL-U files, or another --language."
            )
        self._model, self._parsing = fitting[0], parsing
        library = versions(f"The model {self._model}", "spacy", "spacy")
        self.identity = f"{self._model} {models[self._model]}, {library}, parsing={parsing}"

    def sentences(self, source: str) -> Iterator[Sentence]:
        pieces = (piece.strip() for piece in _PIECE.findall(flowing(source)))
        for piece in _loaded(self._model, self._parsing).pipe(pieces, batch_size=1):
            if self._parsing and not piece.has_annotation("DEP"):
                raise CompbenchError(f"the model {self._model} has no parser; name another by --language")
            for sentence in piece.sents:
                yield [_token(word, sentence.start) for word in sentence]


def _token(word: Any, start: int) -> Token:
    pos = word.pos_ or word.tag_
    head = 0 if word.head.i == word.i else word.head.i - start + 1
    return Token(word.text, word.lemma_ or word.text, pos, f"{pos} {word.tag_} {word.morph}", head, word.dep_)


@cache
def _loaded(model: str, parsing: bool) -> Any:
    import spacy

    pipeline = spacy.load(model, exclude=["ner"] if parsing else ["ner", "parser"])
    if "senter" not in pipeline.component_names:
        # Such a model was trained on single sentences, and cannot find where they end.
        if "sentencizer" not in pipeline.component_names:
            pipeline.add_pipe("sentencizer", first=True)
    elif not parsing:
        pipeline.enable_pipe("senter")
    return pipeline
