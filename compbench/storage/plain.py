"""Fitted methods as plain data: JSON and raw arrays. Unlike a pickle, it can name no code but ours."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, Protocol, TypeVar

import numpy as np

Thing = TypeVar("Thing", bound=Callable[..., Any])

_ALLOWED: dict[str, Any] = {}
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


class NotPlain(Exception):
    """A value holds something that is not plain data, as a plugin's model may."""


class Blobs(Protocol):
    """Bytes by name: the cache, or a model's file."""

    def get(self, key: str, /) -> bytes | None: ...
    def put(self, key: str, value: bytes, /) -> None: ...


def plain(thing: Thing) -> Thing:
    """Lets a function, or a class whose instances are just their attributes, be stored by its name."""
    _ALLOWED[thing.__name__] = thing
    return thing


class Shelf:
    """Values by key. An array that several of them hold is stored once.

    `given` are objects that the reader will have already, such as the known texts. Only their places are
    stored.
    """

    def __init__(self, blobs: Blobs, given: Sequence[object] = ()) -> None:
        self._blobs, self._given = blobs, given
        self._places = {id(each): place for place, each in enumerate(given)}

    def put(self, key: str, value: object) -> None:
        self._blobs.put(key, json.dumps(self._encoded(value)).encode())

    def get(self, key: str) -> Any:
        """Raises KeyError if the value, or a part of it, is not there."""
        return self._decoded(json.loads(self._blob(key)))

    def _encoded(self, value: Any) -> Any:
        kind = type(value)
        if id(value) in self._places:
            return ["given", self._places[id(value)]]
        if isinstance(value, np.generic):
            return value.item()
        if value is None or kind in (bool, int, float, str):
            return value
        if kind is bytes:
            return ["bytes", self._store(value)]
        if kind is np.ndarray and not value.dtype.hasobject:
            return ["array", self._store(value.tobytes()), value.dtype.str, value.shape]
        if kind is dict:
            return ["dict", *map(self._encoded, value.items())]
        if kind in _COLLECTIONS.values():
            return [kind.__name__, *map(self._encoded, value)]
        if _ALLOWED.get(name := getattr(value, "__name__", "")) is value:
            return ["function", name]
        if _ALLOWED.get(kind.__name__) is kind:
            return ["object", kind.__name__, self._encoded(vars(value))]
        raise NotPlain(kind.__name__)

    def _decoded(self, node: Any) -> Any:
        match node:
            case ["given", place]:
                return self._given[place]
            case ["bytes", name]:
                return self._blob(name)
            case ["array", name, dtype, shape]:
                return np.frombuffer(self._blob(name), dtype).reshape(shape)
            case ["dict", *items]:
                return dict(map(self._decoded, items))
            case ["function", name]:
                return _ALLOWED[name]
            case ["object", name, attributes]:
                vars(made := object.__new__(_ALLOWED[name])).update(self._decoded(attributes))
                return made
            case [kind, *items]:
                return _COLLECTIONS[kind](map(self._decoded, items))
        return node

    def _store(self, data: bytes) -> str:
        if self._blobs.get(name := f"arrays/{sha256(data).hexdigest()[:32]}") is None:
            self._blobs.put(name, data)
        return name

    def _blob(self, name: str) -> bytes:
        if (data := self._blobs.get(name)) is None:
            raise KeyError(name)
        return data
