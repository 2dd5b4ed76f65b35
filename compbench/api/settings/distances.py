"""The options of `distances`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from compbench.api.settings import MethodSettings, Size
from compbench.flags import Flag
from compbench.plugin.registry import Wanted


@dataclass(frozen=True)
class DistancesSettings(MethodSettings):
    corpus: Annotated[Any, Flag("A folder, an archive or a table. It needs no labels.", "CORPUS")]
    _: KW_ONLY
    compressor: Annotated[
        Wanted | None,
        Flag("[default: that of --plugin, or ppmd]", "SPEC", names=("--compressor", "--compressors")),
    ] = None
    measure: Annotated[
        str, Flag("ncd, cbc or delta[:option=value...].", names=("--measure", "--measures"))
    ] = "ncd"
    size: Annotated[Size, Flag("Take the first so many symbols of each document. [default: all]", "SIZE")] = (
        None
    )
    units: Annotated[str, Flag("What a symbol is.")] = "letters"
