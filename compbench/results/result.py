"""What every kind of result has, and the one way in which it is saved and loaded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from compbench.errors import CompbenchError
from compbench.flags import Location
from compbench.storage.folder import ResultFolder, read_record

if TYPE_CHECKING:
    import pandas as pd

Files = Iterator[tuple[str, str | bytes | Iterable[bytes]]]


@dataclass(kw_only=True, eq=False, repr=False)
class Result:
    """Its keyword-only fields go into run.json as they are. A kind's other fields have files of their own."""

    #: The command that makes it. Its modules in `results` and `reports` have this name too.
    kind: ClassVar[str]
    #: The patterns of its files, and those of them that hold timings.
    patterns: ClassVar[tuple[str, ...]] = ()
    varying: ClassVar[tuple[str, ...]] = ()

    #: The command's arguments that decide the result, and those that only say how it was computed.
    settings: dict[str, Any] = field(default_factory=dict)
    computing: dict[str, Any] = field(default_factory=dict)
    #: name, fingerprint, authors, documents and characters.
    corpus: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    finished: bool = True

    @property
    def failed(self) -> bool:
        """Whether a method failed, or one that was asked for by name is unavailable."""
        return False

    @classmethod
    def folder(cls, out: Location | None) -> ResultFolder:
        return ResultFolder(out, cls.kind, cls.patterns, cls.varying)

    def save(self, folder: ResultFolder) -> None:
        """Bring the folder up to date, and run.json last."""
        for name, content in self.files(folder):
            folder.write(name, content)
        folder.record(
            {name: getattr(self, name) for name in self._recorded()} | self.details(), self.finished
        )

    def files(self, folder: ResultFolder) -> Files:
        raise NotImplementedError

    def details(self) -> dict[str, Any]:
        """What else run.json holds."""
        return {}

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[Any, ...]:
        """The fields that have files of their own. It may bring a record of an earlier format up to date."""
        raise NotImplementedError

    @classmethod
    def load(cls, path: Location) -> Self:
        folder, record = Path(path).expanduser(), read_record(Path(path).expanduser())
        if cls is Result:
            return _kind_of(folder, record).load(path)  # type: ignore[return-value]
        if record["kind"] != cls.kind:
            raise CompbenchError(f"{folder} holds the results of `{record['kind']}`, not of `{cls.kind}`.")
        if not record["finished"] and not record.get("rows"):
            raise CompbenchError(f"The `{cls.kind}` in {folder} did not finish. Repeat its command.")
        try:
            return cls(
                *cls.read(folder, record),
                **{name: record[name] for name in cls._recorded() if name in record},
            )
        except CompbenchError:
            raise
        except (LookupError, TypeError, ValueError, OSError) as error:
            raise CompbenchError(f"The results in {folder} are damaged ({error}).") from error

    @classmethod
    def _recorded(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.kw_only]


def _kind_of(folder: Path, record: dict[str, Any]) -> type[Result]:
    name = str(record["kind"]).replace("-", "_")
    if name.isidentifier() and Path(__file__).with_name(f"{name}.py").exists():
        import_module(f"compbench.results.{name}")
    if not (kinds := [kind for kind in Result.__subclasses__() if kind.kind == record["kind"]]):
        raise CompbenchError(f"{folder} holds results of a kind that has no report: {record['kind']!r}.")
    return kinds[0]


def any_failed(rows: Iterable[Any]) -> bool:
    return any(row.status == "failed" or (row.status == "unavailable" and row.by_name) for row in rows)


def frame(data: Any, **options: Any) -> pd.DataFrame:
    import pandas as pd

    table: pd.DataFrame = pd.DataFrame(data, **options)
    return table
