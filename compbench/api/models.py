"""A corpus or a saved model, as what `attribute`, `verify` and `fit` work from."""

from dataclasses import replace
from typing import Any, TypeVar

from compbench.api.command import told
from compbench.api.settings import TrialSettings
from compbench.api.settings.casework import AttributeSettings, FitSettings
from compbench.casework.known import KnownTexts
from compbench.casework.saved_model import SavedModel
from compbench.corpus import Corpus, Reading, read_corpus
from compbench.data.pan import Source, read_problems
from compbench.data.preparation import Preparation
from compbench.errors import CompbenchError
from compbench.flags import Location, flag_of
from compbench.methods.attributors.compression import Compression
from compbench.methods.attributors.measures import check_measure
from compbench.plugin import Attributor, Compressor
from compbench.plugin.options import parse_count
from compbench.plugin.registry import METHODS, VERIFIERS, Registry
from compbench.reports.wording import counted
from compbench.storage.model_file import is_model

Asked = TypeVar("Asked", bound=TrialSettings)

_SHARED = "seed", "keep_duplicates", "group_by", "language"
#: The settings that are fixed when a model is fitted.
FIXED = {
    "attributor": ("method", "measure", "units", *_SHARED),
    "verifier": ("verifier", "text_size", *_SHARED),
}


def opened(source: Any, kind: str, asked: Asked, registry: Registry) -> tuple[SavedModel | None, Asked]:
    """The model that a source is, if it is one, and the settings with those that it fixes."""
    if not is_model(source):
        return None, asked
    model = SavedModel.open(source, kind)
    with model.file.reading():
        fixed = {name: model.settings[name] for name in FIXED[kind]}
    for name in asked.given & fixed.keys():
        value = getattr(asked, name)
        if name in ("method", "verifier") and value:
            value = (
                registry.one(value, METHODS) if name == "method" else registry.one(value, VERIFIERS)
            ).spec
        if (parse_count(str(value)) if name == "text_size" else value) not in (fixed[name], None):
            raise CompbenchError(
                f"The model was fitted with {flag_of(name)} {fixed[name]}. "
                "Leave the option out, or fit another model."
            )
        # An instance of a plugin cannot be found again by its spec.
        fixed[name] = getattr(asked, name) or fixed[name]
    return model, replace(asked, **fixed)


def attributor_of(
    asked: AttributeSettings | FitSettings, registry: Registry
) -> tuple[Attributor, Preparation]:
    """By default names are masked, since they tell a book and not its author."""
    method, measure = (
        registry.one(asked.method or registry.given(METHODS)[:1] or "ensemble", METHODS),
        check_measure(asked.measure),
    )
    units = "raw" if isinstance(method, Attributor) and method.prepares_text else asked.units or "masked"
    preparation = Preparation(units, asked.language, asked.keep_duplicates, asked.group_by, bool(asked.units))
    return Compression(method, measure, units) if isinstance(method, Compressor) else method, preparation


def known_texts(
    asked: TrialSettings, attributor: Attributor, preparation: Preparation, corpus: Corpus
) -> tuple[KnownTexts, list[str]]:
    known = KnownTexts(attributor, preparation, corpus.documents)
    return known, told(asked, corpus.description, *corpus.notes, *known.notes)


def read_source(source: Any, reading: Reading, truth: Location | None = None) -> tuple[Source, list[str]]:
    """PAN's problems, or else a labelled corpus, with what the user should know of it."""
    if given := read_problems(source, reading, truth):
        known = sum(problem.same is not None for problem in given.problems)
        return given, [
            f"Read {given.name}: {counted(len(given.problems), 'problem')}, {known:,} with truth.",
            *given.notes,
        ]
    if truth:
        raise CompbenchError(
            "--truth is for PAN's problems. The truth of pairs from a corpus is in its labels."
        )
    corpus = read_corpus(source, reading)
    return corpus, [corpus.description, *corpus.notes]
