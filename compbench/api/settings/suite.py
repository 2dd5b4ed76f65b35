"""The options of `suite`."""

from dataclasses import dataclass, fields
from typing import Annotated

from compbench.api.settings import MethodSettings, Specs
from compbench.flags import Flag, ReadingOptions


@dataclass(frozen=True, kw_only=True)
class SuiteSettings(MethodSettings):
    compressors: Annotated[
        Specs, Flag("Specs or groups to measure. [default: those of --plugin]", "SPECS", True)
    ] = None

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        """The design is fixed, and so is how its corpora are read."""
        fixed = {"language", *(each.name for each in fields(ReadingOptions))}
        return {name: flag for name, flag in super().flags().items() if name not in fixed}
