"""What an attributor or a verifier implements. Neither is ever shown who wrote a text that it scores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

from compbench.plugin.options import Configurable, Option
from compbench.plugin.specs import Spec

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class References(NamedTuple):
    """The known texts. Candidates are numbered from 0, and each has a text."""

    texts: Sequence[str]
    labels: Sequence[int]
    #: Texts with the same number, such as duplicates, must be held out together.
    groups: Sequence[int]
    #: About how long the probes will be, in characters.
    probe_size: int


@dataclass(frozen=True)
class HeldOut:
    """Probe-sized pieces of known texts, each scored with its whole group left out."""

    #: Pieces by candidates; lower is closer.
    scores: NDArray[Any]
    labels: NDArray[Any]
    #: The index of each piece's text among the references.
    texts: NDArray[Any]


class Fitted:
    """An attributor that has learned its candidates."""

    #: Optional: scores of its own from which to learn probabilities, in place of a cross-validation.
    held_out: HeldOut | None = None

    def scores(self, probes: Sequence[str]) -> ArrayLike:
        """Probes by candidates; lower is closer. No row may depend on the other probes."""
        raise NotImplementedError

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        """Optional: what weighs most between two candidates, heaviest first, positive for `first`."""
        return []

    def tokens(self, text: str) -> Sequence[str] | None:
        """Optional: if the features are runs of tokens, a text's tokens. By default they are substrings."""
        return None


class Attributor(Configurable):
    """Ranks candidates for a text. Give `name`, and either `pipeline` or `fit`."""

    #: True if it takes each document's own text, whatever the units; otherwise it takes their symbols.
    prepares_text: ClassVar[bool] = False

    def pipeline(self) -> Any:
        """A new scikit-learn classifier of strings, which is then fitted on probe-sized pieces."""
        raise NotImplementedError

    def fit(self, references: References) -> Fitted:
        pieces = [cut(text, references.probe_size) for text in references.texts]
        labels = [label for label, own in zip(references.labels, pieces, strict=True) for _ in own]
        return _FittedPipeline(self.pipeline().fit([piece for own in pieces for piece in own], labels))

    def fit_each(self, references: References, probe_sizes: Sequence[int]) -> list[Fitted]:
        """`fit` for each of several probe sizes. Override it to share work between them."""
        return [self.fit(references._replace(probe_size=size)) for size in probe_sizes]


@dataclass
class _FittedPipeline(Fitted):
    classifier: Any

    def scores(self, probes: Sequence[str]) -> ArrayLike:
        import numpy as np

        if not hasattr(self.classifier, "decision_function"):
            return np.asarray(-np.log(np.maximum(self.classifier.predict_proba(probes), 1e-300)))
        margins: NDArray[Any] = self.classifier.decision_function(probes)
        return -margins if margins.ndim == 2 else np.column_stack([margins, -margins])


def cut(text: str, size: int) -> list[str]:
    """The whole text, in equal pieces of about `size` characters."""
    count = max(1, round(len(text) / max(size, 1)))
    return [text[len(text) * i // count : len(text) * (i + 1) // count] for i in range(count)]


class Writing(Protocol):
    """A text with no name and no author."""

    @property
    def text(self) -> str: ...
    @property
    def conllu(self) -> str | None: ...
    @property
    def digest(self) -> str: ...


class Background(NamedTuple):
    """Texts by other authors, who are numbered."""

    texts: Sequence[Writing]
    authors: NDArray[Any]


class Pair(NamedTuple):
    known: Writing
    questioned: Writing
    #: For each text of the background, whether this pair may be compared with it.
    cohort: NDArray[Any]
    #: A seed for whatever is chosen at random for this pair.
    key: str


class TrainingScores(NamedTuple):
    """Pairs whose truth is known, as a verifier scored them."""

    rows: NDArray[Any]
    same: NDArray[Any]
    folds: NDArray[Any]
    #: How many independent pairs of each kind they amount to.
    support: int


#: From pairs to a score each, or to a row of them. Higher means one author, and NaN no answer.
PairScorer = Callable[[Sequence[Pair]], "ArrayLike"]
#: From such scores to the natural logarithm of the likelihood ratio.
Calibrator = Callable[["NDArray[Any]"], "NDArray[Any]"]


class Verifier(Configurable):
    """Tells whether two texts share an author. Give `name`, and either `similarity` or `fit`."""

    #: It learns from at most this many pairs.
    most_problems: ClassVar[int] = 600
    #: Each side is cut to about this many characters; None for no limit.
    longest_side: ClassVar[int | None] = 30_000
    #: What each column of its scores is expected to be worth, before any training. By default the same.
    weights: ClassVar[tuple[float, ...]] = ()
    #: The compressor that it uses, if any, so that a wrong spec is refused before the work.
    uses: Spec | None = None

    abstain = Option(0.0, 0, 0.5, help="answer 0.5 in place of any probability this close to it")

    def similarity(self, known: str, questioned: str) -> float:
        """Higher for one author, on any scale."""
        raise NotImplementedError

    def fit(self, background: Background) -> PairScorer:
        return lambda pairs: [self.similarity(pair.known.text, pair.questioned.text) for pair in pairs]

    def calibrator(self, training: TrainingScores) -> Calibrator | None:
        """Optional: its own way from scores to ratios, in place of logistic regression."""
        return None
