"""The options of `fit`, `attribute`, `verify` and `run-verify`."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any

from compbench.api.settings import (
    CORPUS,
    Size,
    Specs,
    TrialSettings,
)
from compbench.flags import Flag, Location
from compbench.plugin.registry import Wanted

_QUESTIONED = Flag("The texts in doubt: files, folders or tables.", "QUESTIONED...", repeats=True)
_METHOD = Flag("ensemble, svm, delta, markov, a compressor or a plugin's. [default: ensemble]", "SPEC")
_MEASURE = Flag("How a compressor scores.")
_UNITS = Flag("For any method but ensemble. [default: masked]")
_VERIFIER = Flag("ensemble, cbc, cohort, impostors, lambdag, rygl or a plugin's. [default: ensemble]", "SPEC")
_TEXT_SIZE = Flag("The most characters of each side that a verifier compares.", "SIZE")


@dataclass(frozen=True)
class FitSettings(TrialSettings):
    corpus: Annotated[Any, CORPUS]
    _: KW_ONLY
    out: Annotated[Location, Flag("The file to write.", "MODEL")] = field()
    method: Annotated[Wanted | None, _METHOD] = None
    measure: Annotated[str, _MEASURE] = "calibrated"
    units: Annotated[str | None, _UNITS] = None
    verifier: Annotated[
        Wanted | None, Flag("Fit this verifier, for `verify`, in place of a method.", "SPEC")
    ] = None
    text_size: Annotated[int | str, _TEXT_SIZE] = 30_000


@dataclass(frozen=True)
class AttributeSettings(TrialSettings):
    known: Annotated[Any, Flag("The corpus of known authors, or a model from `fit`.", "KNOWN")]
    questioned: Annotated[Any, _QUESTIONED]
    _: KW_ONLY
    method: Annotated[Wanted | None, _METHOD] = None
    measure: Annotated[str, _MEASURE] = "calibrated"
    units: Annotated[str | None, _UNITS] = None
    closed_set: Annotated[bool, Flag("Take it as given that the author is a candidate.")] = False
    background: Annotated[
        Any, Flag("Labelled texts by other authors, to sharpen the test for an outsider.", "CORPUS")
    ] = None
    rolling: Annotated[bool, Flag("Score a moving window too, for several hands.")] = False
    window: Annotated[int, Flag("The moving window's length.", "N", least=100)] = 5000


@dataclass(frozen=True)
class VerifySettings(TrialSettings):
    known: Annotated[Any, Flag("A file or folder of one author's texts.", "KNOWN")]
    questioned: Annotated[Any, _QUESTIONED]
    _: KW_ONLY
    background: Annotated[
        Any, Flag("Labelled texts by other authors in the same genre, or a model from `fit`.", "CORPUS")
    ] = None
    verifier: Annotated[Wanted | None, _VERIFIER] = None
    text_size: Annotated[int | str, _TEXT_SIZE] = 30_000


@dataclass(frozen=True)
class RunVerifySettings(TrialSettings):
    corpus: Annotated[Any, Flag("A labelled corpus, or PAN's folders or JSONL.", "CORPUS")]
    _: KW_ONLY
    test: Annotated[Any, Flag("Train on CORPUS and answer these, in place of folds.", "PROBLEMS")] = None
    background: Annotated[Any, Flag("Other authors' texts. [default: the training's own]", "CORPUS")] = None
    truth: Annotated[
        Location | None, Flag("The truth of the problems to answer. [default: beside them]", "FILE")
    ] = None
    verifiers: Annotated[
        Specs,
        Flag("ensemble, cbc, cohort, impostors, rygl, paper or all. [default: ensemble]", "SPECS", True),
    ] = None
    folds: Annotated[int, Flag("How many folds to make.", "N", least=2)] = 4
    pairs: Annotated[int, Flag("Pairs of each kind to draw in a fold.", "N", least=2)] = 1000
    text_size: Annotated[Size, Flag("Characters a text. [default: 5000; PAN's are kept whole]", "SIZE")] = (
        None
    )
    texts_per_author: Annotated[int, Flag("Texts to cut from an author's documents.", "N", least=2)] = 10
