"""Where fitted methods are found and kept: in a saved model, and in the cache."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from compbench.storage.model_file import ModelFile
from compbench.storage.plain import Blobs, NotPlain, Shelf

Value = TypeVar("Value")


@dataclass
class Fits:
    """A key of None is for what must not be stored. `given` is as for a `Shelf`."""

    #: Where new fits go.
    store: Blobs | None = None
    model: ModelFile | None = None

    def obtain(self, key: str | None, make: Callable[[], Value], given: Sequence[object] = ()) -> Value:
        value: Value = self.find(key, given)
        if value is None:
            self.keep(key, value := make(), given)
        return value

    def find(self, key: str | None, given: Sequence[object] = ()) -> Any:
        if key and self.model:
            with self.model.reading():
                if self.model.get(f"fits/{key}"):
                    return Shelf(self.model, given).get(f"fits/{key}")
        # The cache may have dropped any part of it.
        with suppress(KeyError, ValueError):
            return Shelf(self.store, given).get(f"fits/{key}") if key and self.store else None
        return None

    def keep(self, key: str | None, value: object, given: Sequence[object] = ()) -> None:
        if key and self.store and self.store.get(f"fits/{key}") != b"":
            with suppress(NotPlain):
                Shelf(self.store, given).put(f"fits/{key}", value)
