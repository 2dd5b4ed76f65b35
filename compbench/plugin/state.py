"""What of a compressor travels to a worker: whatever `__init__` and `load` would not build again there."""

import functools
import io
from collections.abc import Callable
from typing import Any, NamedTuple

# An instance keeps here, for each attribute that `__init__` or `load` set, the method's name and the value.
_BUILT = "_built"
# A copy keeps here the attributes that its `load` must not undo.
_KEPT = "_kept"


class State(NamedTuple):
    attributes: dict[str, Any]
    #: Those that were changed after `load` had set them.
    after_load: tuple[str, ...]


def noting(method: Callable[..., None]) -> Callable[..., None]:
    """The method, made to note which attributes it sets."""

    @functools.wraps(method)
    def noted(self: Any, *arguments: Any, **keywords: Any) -> None:
        before = dict(vars(self))
        method(self, *arguments, **keywords)
        vars(self)[_BUILT] = vars(self).get(_BUILT, {}) | {
            name: (method.__name__, value)
            for name, value in vars(self).items()
            if name != _BUILT and (name not in before or before[name] is not value)
        }
        vars(self).update(vars(self).get(_KEPT, {}))

    return noted


def restore(instance: Any, state: State) -> None:
    vars(instance).update(state.attributes)
    vars(instance)[_KEPT] = {name: state.attributes[name] for name in state.after_load}


def state_of(instance: Any) -> State:
    built, options = vars(instance).get(_BUILT, {}), instance.declared_options()
    attributes, after_load = {}, []
    for name, value in sorted(vars(instance).items()):
        maker, made = built.get(name, (None, None))
        derived = isinstance(getattr(type(instance), name, None), functools.cached_property)
        # A container from `__init__` may have been changed in place since.
        untouched = maker and made is value and (maker == "load" or not isinstance(value, list | dict | set))
        if not (name in (_BUILT, _KEPT, "_arguments", *options) or derived or untouched) and _can_travel(
            value
        ):
            attributes[name] = value
            after_load += [name] if maker == "load" else []
    return State(attributes, tuple(after_load))


def _can_travel(value: Any) -> bool:
    """A lock or a library's handle cannot, and is no setting: a worker makes its own."""
    import cloudpickle

    try:
        cloudpickle.dump(value, io.BytesIO())
    except Exception:
        return False
    return True
