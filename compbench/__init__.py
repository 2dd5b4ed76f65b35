"""Which compressor best identifies a text's author? Every command is a function of the same name here."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `import compbench` and the workers stay free of the scientific stack.
_HOMES = {
    "run": "api.run",
    "list": "api.list",
    "check": "api.check",
    "cost": "api.cost",
    "attribute": "api.attribute",
    "verify": "api.verify",
    "run_verify": "api.run_verify",
    "inspect": "api.inspect",
    "audit": "api.audit",
    "distances": "api.distances",
    "report": "api.report",
    "compressor": "api.cost",
    "AuthorClassifier": "attribution.estimator",
    "CompbenchError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compbench' has no attribute {name!r}")
    return getattr(import_module(f"compbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "__version__"])
