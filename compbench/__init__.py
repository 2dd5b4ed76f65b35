"""Which compressor best identifies a text's author? Every command is a function of the same name here."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compbench.api.attribute import attribute as attribute
    from compbench.api.audit import audit as audit
    from compbench.api.check import check as check
    from compbench.api.corpora import corpora as corpora
    from compbench.api.cost import compressor as compressor
    from compbench.api.cost import cost as cost
    from compbench.api.distances import distances as distances
    from compbench.api.estimator import AuthorClassifier as AuthorClassifier
    from compbench.api.fit import fit as fit
    from compbench.api.inspect import inspect as inspect
    from compbench.api.list import list as list
    from compbench.api.report import report as report
    from compbench.api.run import run as run
    from compbench.api.run_verify import run_verify as run_verify
    from compbench.api.suite import suite as suite
    from compbench.api.verify import verify as verify
    from compbench.errors import CompbenchError as CompbenchError

__version__ = "0.2.0"

# Loaded on first use, so that `import compbench` and the workers stay free of the scientific stack.
_HOMES = {
    "run": "api.run",
    "list": "api.list",
    "check": "api.check",
    "cost": "api.cost",
    "fit": "api.fit",
    "attribute": "api.attribute",
    "verify": "api.verify",
    "run_verify": "api.run_verify",
    "inspect": "api.inspect",
    "audit": "api.audit",
    "distances": "api.distances",
    "suite": "api.suite",
    "corpora": "api.corpora",
    "report": "api.report",
    "compressor": "api.cost",
    "AuthorClassifier": "api.estimator",
    "CompbenchError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compbench' has no attribute {name!r}")
    return getattr(import_module(f"compbench.{_HOMES[name]}"), name)


def __dir__() -> Iterable[str]:
    return sorted([*_HOMES, "__version__"])
