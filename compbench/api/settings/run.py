"""The options of `run`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from compbench.api.settings import DEMO, Names, Sizes, Specs, TrialSettings
from compbench.flags import Flag, Location

_SIZES = "N|all[,...]"


@dataclass(frozen=True)
class RunSettings(TrialSettings):
    """A None is chosen to fit the corpus."""

    corpus: Annotated[Any, DEMO] = None
    _: KW_ONLY
    test: Annotated[Any, Flag("Probe these texts in place of a protocol.", "CORPUS")] = None
    compressors: Annotated[
        Specs, Flag("Specs, or all, library, external, paper, none. [default: library]", "SPECS", True)
    ] = None
    baselines: Annotated[
        Specs, Flag("markov, delta, svm, ensemble or none. [default: markov]", "SPECS", True)
    ] = None
    units: Annotated[
        Names,
        Flag(
            "letters, raw, bytes, masked, wordforms, lemmas, pos, tags, function-words. "
            "[default: by the corpus]",
            "NAMES",
            True,
        ),
    ] = None
    measures: Annotated[
        Names,
        Flag(
            "conditional, calibrated, mixed, chunked, ncd[:k=N], cbc[:k=N]. "
            "[default: the first, and the second where references are uneven]",
            "NAMES",
            True,
        ),
    ] = None
    protocol: Annotated[str | None, Flag("holdout, loo or kfold. [default: by the corpus]")] = None
    controls: Annotated[
        int | None, Flag("How many texts holdout aims to probe. [default: by the corpus]", "N", least=1)
    ] = None
    folds: Annotated[int, Flag("How many folds kfold makes.", "N", least=2)] = 5
    probe_size: Annotated[Sizes, Flag("Symbols a probe. [default: by the corpus]", _SIZES, True)] = None
    probes_per_text: Annotated[
        int | None, Flag("Probes from each text. [default: by the corpus]", "N", least=1)
    ] = None
    reference_size: Annotated[
        Sizes, Flag("Most symbols a reference. [default: by the corpus]", _SIZES, True)
    ] = None
    repeats: Annotated[int, Flag("Pool this many seeds.", "N", least=1)] = 1
    time_limit: Annotated[
        float | str | None,
        Flag(
            "Skip a group's members that would not fit: 90s, 2h or none. [default: 10m for all]", "DURATION"
        ),
    ] = None
    from_run: Annotated[Location | None, Flag("Repeat an earlier run.", "RUN", names=("--from",))] = None
    dry_run: Annotated[bool, Flag("Read the corpus, estimate each row's time, and stop.")] = False
