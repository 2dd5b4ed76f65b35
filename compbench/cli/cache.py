from typing import Annotated

from typer import Option


def command(clear: Annotated[bool, Option("--clear", help="Delete everything in it.")] = False) -> None:
    """Show or clear the cache of finished work."""
    from compbench.cache import Cache
    from compbench.cli.console import say

    cache = Cache.open()
    if clear:
        cache.clear()
        say(f"Cleared {cache.path}.")
        return
    entries, size = cache.usage()
    cache.close()
    say(f"{cache.path}: {entries:,} entries, {size / 1e6:,.1f} MB of at most {cache.limit / 1e6:,.0f} MB.")
