"""A saved model's file: an uncompressed zip with a manifest, written whole or not at all."""

import json
import os
import secrets
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import compbench
from compbench.errors import CompbenchError
from compbench.flags import Location

MODEL_FORMAT = 1
MANIFEST = "compbench-model.json"
# The manifest comes first, so that a file which was cut short is still known for what it was.
_NAME_AT = slice(30, 30 + len(MANIFEST))


def is_model(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        with suppress(OSError, ValueError, RuntimeError), Path(source).expanduser().open("rb") as file:
            return file.read(_NAME_AT.stop)[_NAME_AT] == MANIFEST.encode()
    return False


class ModelFile:
    """Members are read as they are asked for, and each is checked against its checksum."""

    def __init__(self, path: Location) -> None:
        self.path = Path(path).expanduser()
        if not is_model(self.path):
            cause = "`compbench fit` did not write it" if self.path.exists() else "there is no such file"
            raise CompbenchError(f"{path} is not a saved model: {cause}.")
        with self.reading():
            self._archive = zipfile.ZipFile(self.path)
            self.manifest: dict[str, Any] = json.loads(self.get(MANIFEST) or b"")
            version = self.manifest["format"]
        if version != MODEL_FORMAT:
            raise CompbenchError(
                f"{path} is a model of format version {version}, and this compbench reads version "
                f"{MODEL_FORMAT}. Use a newer compbench, or fit the model again."
            )

    def get(self, name: str) -> bytes | None:
        if (member := self._archive.NameToInfo.get(name)) is None:
            return None
        # So that a small file cannot unpack to a huge one.
        if member.compress_type != zipfile.ZIP_STORED:
            raise ValueError(f"{name} is compressed")
        return self._archive.read(member)

    def put(self, name: str, data: bytes) -> None:
        raise NotImplementedError("a saved model is never changed")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever goes wrong in making sense of the file's contents is the file's fault."""
        try:
            yield
        except CompbenchError:
            raise
        except Exception as error:
            raise CompbenchError(f"The model {self.path} is damaged ({error}). Fit it again.") from error


class ModelWriter:
    """Checks its path at once. It replaces an earlier model, and never any other file."""

    def __init__(self, path: Location) -> None:
        self.path = Path(path).expanduser()
        if os.path.lexists(self.path) and not is_model(self.path):
            raise CompbenchError(f"{path} is in the way, and is not a saved model. Choose another file.")
        with self._reported():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path.parent).close()

    @contextmanager
    def writing(self, manifest: Mapping[str, Any]) -> Iterator[None]:
        partial = self.path.with_name(f".compbench-{secrets.token_hex(4)}.partial")
        head = {"format": MODEL_FORMAT, "compbench": compbench.__version__}
        try:
            with self._reported():
                with zipfile.ZipFile(partial, "w") as self._archive:
                    self.put(MANIFEST, json.dumps({**head, **manifest}, indent=1).encode())
                    yield
                partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)

    def get(self, name: str) -> bytes | None:
        """Only whether it is there."""
        return b"" if name in self._archive.NameToInfo else None

    def put(self, name: str, data: bytes) -> None:
        # With no date, so that the same fit gives the same file.
        self._archive.writestr(zipfile.ZipInfo(name), data)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CompbenchError(f"Cannot write {self.path}: {error.strerror or error}.") from error
