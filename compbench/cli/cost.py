from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.api.settings import Computing
from compbench.cli import options


def command(
    probe: Annotated[Path, Argument(metavar="A", help="The text to price.")],
    reference: Annotated[Path, Argument(metavar="B", help="The text that is read first.")],
    compressors: Annotated[
        list[str] | None,
        Option("--compressors", "--compressor", metavar="SPECS", help="[default: library, or the plugin's]"),
    ] = None,
    units: Annotated[str, Option(metavar="NAME", help="As for run.")] = "raw",
    plugin: options.Plugin = None,
    encoding: options.Encoding = None,
    language: options.Language = None,
    timeout: options.Timeout = Computing.timeout,
) -> None:
    """Print C(A|B) = size(B + A) - size(B), in bytes."""
    from compbench.api.cost import costs
    from compbench.cli.console import say

    found = costs(probe, reference, compressors, units, plugin, encoding, language, timeout)
    for label, cost in found.items():
        say(f"{label:<{max(map(len, found))}}  {cost:.12g}")
