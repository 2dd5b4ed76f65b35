"""The methods of a run, each with the measures that it is scored by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from compbench.errors import CompbenchError
from compbench.plugin import Attributor, Compressor
from compbench.plugin.registry import METHODS, Choice, Registry, Wanted

#: The measure of a method that has a score of its own.
OWN_SCORE = "score"


@dataclass(frozen=True)
class Contender:
    choice: Choice[Compressor | Attributor]
    #: Whether `--baselines` named it.
    baseline: bool = False

    def measures(self, asked: Sequence[str]) -> tuple[str, ...]:
        method = self.choice.plugin
        if isinstance(method, Attributor):
            return (OWN_SCORE,)
        if not self.baseline:
            return tuple(asked)
        # A yardstick's costs are no sizes, so only these measures mean anything.
        useful = (name for name in asked if name == "calibrated" or not (method and method.baseline))
        return tuple(dict.fromkeys(("conditional", *useful)))


def select_contenders(
    registry: Registry, compressors: Wanted | Iterable[Wanted], baselines: Wanted | Iterable[Wanted]
) -> list[Contender]:
    """The baselines, then the rest."""
    chosen = {
        choice.label: Contender(replace(choice, by_name=True), True)
        for choice in registry.select(baselines, METHODS)
    }
    for choice in registry.select(compressors, METHODS):
        chosen.setdefault(choice.label, Contender(choice))
    if not chosen:
        raise CompbenchError("There is nothing to run: give --compressors or --baselines.")
    return list(chosen.values())
