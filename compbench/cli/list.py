from typing import Annotated

from typer import Option

from compbench.cli import options


def command(
    plugin: options.Plugin = None,
    kind: Annotated[str, Option(metavar="NAME", help="compressor, attributor or verifier.")] = "compressor",
) -> None:
    """Show every compressor: its version, options and window, or how to install it."""
    from compbench.api.list import listings
    from compbench.cli.console import say

    found = listings(plugin, kind)
    width = max(len(item.name) for item in found) + 2
    for item in sorted(found, key=lambda item: (item.status != "ok", item.groups != "library", item.groups)):
        if item.status == "ok":
            facts = [
                item.version,
                item.window and f"window {item.window}",
                item.groups and f"group {item.groups}",
            ]
            lines = [item.about, "; ".join(filter(None, facts)), item.options]
        else:
            lines = [f"unavailable: {item.reason}"]
        say(item.name.ljust(width) + ("\n" + " " * width).join(filter(None, lines)))
