"""The options of `inspect` and `audit`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from compbench.api.settings import CORPUS, DEMO, MethodSettings, Settings, Specs
from compbench.flags import Flag


@dataclass(frozen=True)
class InspectSettings(Settings):
    corpus: Annotated[Any, CORPUS]
    _: KW_ONLY
    units: Annotated[str, Flag("bytes reads every file as it is stored.")] = "raw"


@dataclass(frozen=True)
class AuditSettings(MethodSettings):
    corpus: Annotated[Any, DEMO] = None
    _: KW_ONLY
    compressors: Annotated[
        Specs, Flag("Specs or groups. [default: those of --plugin, or all]", "SPECS", True)
    ] = None
    reach: Annotated[int | str, Flag("How far back to look for a window, in symbols.", "SIZE")] = "1MiB"
    units: Annotated[str, Flag("What a symbol is.")] = "letters"
