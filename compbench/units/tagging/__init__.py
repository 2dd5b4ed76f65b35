"""Documents to tagged or parsed sentences, by pymorphy3, natasha, spaCy or the documents' own CoNLL-U."""

from compbench.units.tagging.analysis import analyse
from compbench.units.tagging.choice import checked_language, choose_tagger, detect_language
from compbench.units.tagging.tokens import UNCLEAR, Sentence, Token

__all__ = [
    "UNCLEAR",
    "Sentence",
    "Token",
    "analyse",
    "checked_language",
    "choose_tagger",
    "detect_language",
]
