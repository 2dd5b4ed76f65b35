from typing import Annotated

from typer import Argument, Exit

from compbench.api.settings import Computing
from compbench.cli import options


def command(
    spec: Annotated[
        list[str] | None,
        Argument(metavar="[SPEC]...", help="[default: the plugin files' own, or all]"),
    ] = None,
    plugin: options.Plugin = None,
    timeout: options.Timeout = Computing.timeout,
) -> None:
    """Check that a plugin is deterministic, and a compressor lossless and the same on every path."""
    from compbench.api.check import check
    from compbench.cli.console import say

    if not check(spec, plugin=plugin, timeout=timeout, say=say).passed:
        raise Exit(1)
