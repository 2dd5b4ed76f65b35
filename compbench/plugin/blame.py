"""Tells a plugin's own files from ours and from those of installed libraries."""

import os
import traceback
from pathlib import Path

_HARNESS = Path(__file__).resolve().parents[1]
_STANDARD_LIBRARY = Path(os.__file__).resolve().parent


def is_harness(path: Path) -> bool:
    return path.resolve().is_relative_to(_HARNESS)


def is_library(path: Path) -> bool:
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return installed or path.resolve().is_relative_to(_STANDARD_LIBRARY)


def located(error: BaseException) -> str:
    """An error, with the file and line at which the plugin's own code met it."""
    frames = [
        (Path(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith("<frozen")
    ]
    foreign = [(path, line) for path, line in frames if not is_harness(path)]
    own = [(path, line) for path, line in foreign if not is_library(path)]
    # An installed plugin is a library too: the first that the harness calls.
    installed = [(path, line) for path, line in foreign if "-packages" in str(path)]
    places = [] if isinstance(error, SyntaxError) else own[-1:] or installed[:1]
    return f"{type(error).__name__}: {error}" + "".join(
        f" ({path.name}, line {line})" for path, line in places
    )
