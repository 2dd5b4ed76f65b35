"""The options of `distances`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from compbench.api.settings import MethodSettings, Names, Size, Specs
from compbench.flags import Flag


@dataclass(frozen=True)
class DistancesSettings(MethodSettings):
    corpus: Annotated[Any, Flag("A folder, an archive or a table. It needs no labels.", "CORPUS")]
    _: KW_ONLY
    compressor: Annotated[
        Specs,
        Flag(
            "Several, or a sweep, need --consensus. [default: that of --plugin; else ngram, or ppmd for ncd]",
            "SPECS",
            names=("--compressor", "--compressors"),
        ),
    ] = None
    measure: Annotated[
        Names,
        Flag(
            "relative, ncd, cbc or delta, as in delta:mfw=200..2000/200. "
            "[default: relative; ncd for under 10 documents]",
            "SPECS",
            names=("--measure", "--measures"),
        ),
    ] = None
    consensus: Annotated[
        bool, Flag("Keep the branches that most trees have, over a sweep or over random samples.")
    ] = False
    linkage: Annotated[str, Flag("How groups are joined: average or ward.")] = "average"
    sample: Annotated[
        Size,
        Flag(
            "Take so many symbols, spread over each document, or `all`. "
            "[default: up to 100k for a compressor, all for delta]",
            "SIZE",
        ),
    ] = None
    size: Annotated[Size, Flag("Take the first so many symbols of each document instead.", "SIZE")] = None
    draws: Annotated[
        int | None,
        Flag("Random samples for each setting of a consensus. [default: 20; none in a sweep]", "N", least=2),
    ] = None
    seed: Annotated[int, Flag("Decides the random samples.", "N", least=0)] = 0
    units: Annotated[str, Flag("What a symbol is.")] = "letters"
