"""Which tagger serves some documents."""

import re
from collections.abc import Iterable, Sequence

from compbench.errors import CompbenchError
from compbench.plugin import Writing
from compbench.units.tagging.pipelines import Pipeline
from compbench.units.tagging.russian import Dictionary, Natasha
from compbench.units.tagging.tokens import Tagger
from compbench.units.tagging.treebank import Treebank

SAMPLES, SAMPLE_LENGTH = 40, 500


def choose_tagger(known: Sequence[Writing], language: str | None, parsing: bool) -> Tagger:
    """One tagger for all, since the differences between two would pass for style."""
    if all(document.conllu is not None for document in known):
        return Treebank(parsing)
    language = checked_language(language) or detect_language(document.text for document in known)
    if language == "ru":
        return Natasha() if parsing else Dictionary()
    return Pipeline(language, parsing)


def checked_language(given: str | None) -> str | None:
    """A language code, without any region, or the name of a spaCy model."""
    if given is None:
        return None
    if code := re.fullmatch(r"([a-z]{2,3})([-_][a-z]{2})?", given.lower()):
        return code[1]
    if re.fullmatch(r"[a-z]{2,3}(_\w+)+", given):
        return given
    raise CompbenchError(f"--language takes a code such as ru or en, or a spaCy model's name, not {given!r}.")


def detect_language(texts: Iterable[str]) -> str:
    """The language of most of the texts, judged by their middles, whatever their order."""
    import py3langid

    middles = sorted(text[max(len(text) - SAMPLE_LENGTH, 0) // 2 :][:SAMPLE_LENGTH] for text in texts)
    return str(py3langid.classify("\n".join(middles[:: len(middles) // SAMPLES + 1]))[0])
