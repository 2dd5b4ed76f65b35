"""The settings of a run: checked before any work, and saved so that `--from` can repeat it."""

import itertools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from compbench.attribution.protocols import PROTOCOLS, Protocol
from compbench.corpus import Reading
from compbench.errors import CompbenchError
from compbench.plugin.options import parse_count
from compbench.plugin.registry import PluginFiles, Wanted
from compbench.plugin.specs import look_up, split_names
from compbench.units import check_units

Sizes = int | str | Iterable[int | str] | None
Location = str | os.PathLike[str]


@dataclass(frozen=True)
class RunSettings:
    """Everything that decides a run's scores. The names are those of the command's options."""

    corpus: Any = None
    test: Any = None
    protocol: str | None = None
    folds: int = 5
    compressors: Wanted | Sequence[Wanted] | None = None
    baselines: str | Sequence[str] = "markov"
    units: str | Sequence[str] | None = None
    measures: str | Sequence[str] = "conditional"
    probe_size: Sizes = None
    probes_per_text: int = 1
    reference_size: Sizes = None
    seed: int = 0
    repeats: int = 1
    plugin: PluginFiles = None
    keep_duplicates: bool = False
    group_by: str | None = None
    language: str | None = None
    include: Sequence[str] | None = None
    encoding: str | None = None
    labels: Location | None = None
    author_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None

    def __post_init__(self) -> None:
        for name, least in (("folds", 2), ("probes_per_text", 1), ("seed", 0), ("repeats", 1)):
            if getattr(self, name) < least:
                raise CompbenchError(f"--{name.replace('_', '-')} must be {least} or more.")
        if self.protocol is not None:
            look_up(self.protocol, dict.fromkeys(PROTOCOLS), "protocol")
            if self.test is not None:
                raise CompbenchError(
                    "--test gives the probes, so --protocol has nothing to choose. Drop one."
                )

    @property
    def unit_names(self) -> list[str]:
        return [check_units(name) for name in split_names(self.units or ())] or ["letters"]

    def reading(self, units: str) -> Reading:
        columns = self.author_column, self.text_column, self.title_column
        return Reading(self.include or (), self.encoding, self.labels, *columns, as_stored=units == "bytes")

    def protocols(self, has_test: bool = False) -> list[Protocol]:
        name = "test" if has_test else self.protocol or "holdout"
        whole: Sequence[int | None] = [None]
        points = itertools.product(
            _sizes(self.probe_size, "--probe-size") or whole,
            _sizes(self.reference_size, "--reference-size") or whole,
            range(self.seed, self.seed + self.repeats),
        )
        return [
            Protocol(name, seed, probe_size, self.probes_per_text, reference_size, self.folds)
            for probe_size, reference_size, seed in points
        ]

    def saved(self) -> dict[str, Any]:
        """As JSON can hold them. A corpus that came as a Python object is saved as None."""
        record = {field.name: _plain(getattr(self, field.name)) for field in fields(self)}
        for name in ("corpus", "test", "labels"):
            record[name] = saved_path(getattr(self, name))
        for name in ("probe_size", "reference_size"):
            sizes = _sizes(getattr(self, name), f"--{name.replace('_', '-')}")
            record[name] = sizes if len(sizes) > 1 else next(iter(sizes), None)
        return record | {"units": self.unit_names}


def saved_path(source: object) -> str | None:
    """Where a corpus was read from; None if it came as a Python object or as a text."""
    if isinstance(source, str | os.PathLike) and os.path.exists(path := os.path.expanduser(source)):  # noqa: PTH110, PTH111
        return str(Path(path).absolute())
    return None


def _sizes(given: Sizes, option: str) -> list[int]:
    items = (
        []
        if given is None
        else given
        if isinstance(given, Iterable) and not isinstance(given, str)
        else [given]
    )
    sizes = sorted({parse_count(text) for text in split_names(map(str, items))})
    if sizes and sizes[0] < 1:
        raise CompbenchError(f"{option} must be 1 or more, not {sizes[0]}.")
    return sizes


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "item"):
        return value.item()
    return getattr(value, "name" if isinstance(value, type) else "spec", str(value))
