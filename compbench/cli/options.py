"""A settings class as a command: its fields become the arguments and the flags."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

import compbench
from compbench.api.settings import MethodSettings, Settings
from compbench.flags import Flag, flag_of


def parameter(name: str, kind: type[Settings] = MethodSettings) -> Any:
    """The annotation that tells Typer of a field."""
    flag, field = kind.flags()[name], inspect.signature(kind).parameters[name]
    if field.default is False:
        return Annotated[bool, Option(flag_of(name), help=flag.help)]
    value: Any = list[_type_of(flag)] if flag.repeats else _type_of(flag)  # type: ignore[misc]
    if field.kind is field.POSITIONAL_OR_KEYWORD:
        return Annotated[value | None, Argument(metavar=flag.metavar, help=flag.help)]
    return Annotated[
        value | None, Option(*flag.names or [flag_of(name)], metavar=flag.metavar, help=flag.help)
    ]


def command_of(name: str, kind: type[Settings]) -> Callable[..., None]:
    def command(context: Context, **arguments: Any) -> None:
        from compbench.cli.console import progress_bar, say

        # Only what the user gave, since a saved run or model yields to that and not to a default.
        sources = {key: context.get_parameter_source(key) for key in arguments}
        given = {
            key: arguments[key] for key, source in sources.items() if source and source.name != "DEFAULT"
        }
        with progress_bar() as on_progress:
            result = getattr(compbench, name)(**given, say=say, on_progress=on_progress)
        if getattr(result, "failed", False):
            raise Exit(1)

    fields, only = inspect.signature(kind).parameters, inspect.Parameter.KEYWORD_ONLY
    own = (
        inspect.Parameter(
            key,
            only,
            default=None if fields[key].default == () else fields[key].default,
            annotation=parameter(key, kind),
        )
        for key in kind.flags()
    )
    command.__signature__ = inspect.Signature([inspect.Parameter("context", only, annotation=Context), *own])  # type: ignore[attr-defined]
    command.__annotations__ = {}
    return command


def _type_of(flag: Flag) -> type:
    return Path if flag.is_path else {"N": int, "SECONDS": float}.get(flag.metavar, str)


if TYPE_CHECKING:
    Plugin = list[Path] | None
    Encoding = str | None
    Language = str | None
    Timeout = float
else:
    Plugin, Encoding, Language, Timeout = map(parameter, ("plugin", "encoding", "language", "timeout"))
