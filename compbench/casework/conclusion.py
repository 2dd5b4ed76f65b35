"""What `verify` concludes of one questioned text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from compbench.corpus.notes import some
from compbench.stats.metrics import auc, confusion


@dataclass(frozen=True)
class Conclusion:
    #: The name of the questioned text.
    document: str
    #: Why nothing can be concluded; empty if something can.
    obstacle: str = ""
    #: That both sides have one author, from even odds.
    probability: float | None = None
    #: The greatest likelihood ratio that the background can support.
    bound: int | None = None
    #: The characters compared, of the known and the questioned side.
    lengths: tuple[int, int] | None = None
    #: The truth and the held-out answer of each pair from the background.
    trials: list[tuple[bool, float]] = field(default_factory=list)
    #: The questioned text as compared, in passages, each with how far it raised the log likelihood ratio.
    passages: list[tuple[str, float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The ends of the likelihood ratio's 95% interval.
    interval: tuple[float, float] | None = None
    #: The passages that were left out of both sides, each with a known text that has it.
    shared: list[tuple[str, str]] = field(default_factory=list)

    @property
    def likelihood_ratio(self) -> float | None:
        return None if self.probability is None else self.probability / (1 - self.probability)

    @property
    def error_rates(self) -> dict[str, float]:
        """On the background; empty if it was not measured."""
        if not self.trials:
            return {}
        same, answers = zip(*self.trials, strict=True)
        table = confusion(same, answers)
        return {
            "false_positive_rate": table.false_positive / same.count(False),
            "false_negative_rate": table.false_negative / same.count(True),
            "auc": auc(same, answers),
        }


def survivor(typed: Conclusion, bare: Conclusion, habits: str) -> Conclusion:
    """The more cautious of the conclusions with some habits and without them, or none if they conflict."""
    hangs = f"The answer hangs on {habits}, which may be an edition's and not the author's."
    one, other = typed.likelihood_ratio, bare.likelihood_ratio
    if not (one and other):
        return replace(bare, obstacle=f"{hangs} With that set aside: {bare.obstacle}", notes=typed.notes)
    if max(one, other) / min(one, other) >= 2:
        typed.notes.append(f"{hangs} The ratio is {one:.3g} as typed, and {other:.3g} with that set aside.")
    if min(one, other) <= 1 / 2 and max(one, other) >= 2:
        return replace(typed, obstacle=hangs, probability=None, interval=None, passages=[])
    return replace(min(typed, bare, key=lambda each: abs((each.probability or 0) - 0.5)), notes=typed.notes)


def shared_note(shared: Sequence[tuple[str, str]]) -> list[str]:
    """For passages that were left out of a questioned text, each with a known text that has it too."""
    length, sources = sum(len(text) for text, _ in shared), sorted({source for _, source in shared})
    return [
        f"{length:,} characters were left out, as they stand word for word in {some(sources, 3)}."
    ] * bool(shared)
