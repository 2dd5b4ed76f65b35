"""Methods by name: compressors, and the baselines that they are compared with."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from compbench.attribution.baselines import BASELINES, Baseline
from compbench.attribution.measures import MEASURES
from compbench.errors import CompbenchError
from compbench.plugin import Compressor
from compbench.plugin.registry import Choice, Registry, Wanted
from compbench.plugin.specs import Spec, look_up, parse_specs, split_names

#: The measure of a method that has a score of its own.
OWN_SCORE = "score"


@dataclass(frozen=True)
class Method:
    label: str
    #: None if it cannot run here.
    scorer: Compressor | Baseline | None
    measures: tuple[str, ...]
    version: str = ""
    reason: str = ""
    by_name: bool = True
    stand_in: bool = False
    baseline: bool = False


def select_methods(
    registry: Registry,
    compressors: Wanted | Iterable[Wanted],
    baselines: str | Iterable[str],
    measures: str | Iterable[str],
) -> list[Method]:
    """The baselines, then the compressors."""
    asked = tuple(map(check_measure, split_names(measures))) or MEASURES[:1]
    methods = {
        str(spec): _baseline(registry, spec, asked) for spec in parse_specs(baselines) if spec.name != "none"
    }
    for choice in registry.select(compressors):
        methods.setdefault(choice.label, _of_choice(choice, asked))
    if not methods:
        raise CompbenchError("There is nothing to run: give --compressors or --baselines.")
    return list(methods.values())


def check_measure(name: str) -> str:
    return look_up(name, {known: known for known in MEASURES}, "measure")


def one_method(registry: Registry, wanted: Wanted) -> Compressor | Baseline:
    """The baseline or the compressor that one spec names."""
    specs = parse_specs(wanted) if isinstance(wanted, str) else []
    if len(specs) == 1:
        look_up(specs[0].name, dict.fromkeys([*BASELINES, *registry.entries]), "method")
        if specs[0].name in BASELINES:
            return BASELINES[specs[0].name](**specs[0].options)
    return registry.one(wanted)


def _baseline(registry: Registry, spec: Spec, measures: tuple[str, ...]) -> Method:
    look_up(spec.name, dict.fromkeys([*BASELINES, *registry.entries]), "baseline")
    if spec.name in BASELINES:
        return Method(
            str(spec), BASELINES[spec.name](**spec.options), (OWN_SCORE,), numeric_versions(), baseline=True
        )
    choice = registry.choose(spec)
    if choice.compressor and choice.compressor.baseline:
        # Its costs are no sizes, so only these measures mean anything.
        measures = tuple(measure for measure in measures if measure == "calibrated")
    return _of_choice(choice, tuple(dict.fromkeys(("conditional", *measures))), baseline=True)


def _of_choice(choice: Choice, measures: tuple[str, ...], baseline: bool = False) -> Method:
    about = choice.version, choice.reason, choice.by_name, choice.stand_in
    return Method(choice.label, choice.compressor, measures, *about, baseline)


@cache
def numeric_versions() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
