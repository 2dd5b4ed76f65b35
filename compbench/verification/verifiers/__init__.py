"""The verifiers, by name."""

from collections.abc import Iterable
from typing import NamedTuple

from compbench.errors import CompbenchError
from compbench.plugin.registry import Registry
from compbench.plugin.specs import look_up, parse_specs
from compbench.verification.verifiers.compression import Cbc, Cohort
from compbench.verification.verifiers.ensemble import Ensemble
from compbench.verification.verifiers.impostors import Impostors
from compbench.verification.verifiers.interface import Context, Verifier
from compbench.verification.verifiers.rygl import Rygl

__all__ = ["GROUPS", "VERIFIERS", "Context", "Selected", "Verifier", "select"]

VERIFIERS: dict[str, type[Verifier]] = {kind.name: kind for kind in (Ensemble, Cbc, Cohort, Impostors, Rygl)}
_PAPER = "rygl:algorithm=1..3:features=syntax,rygl:algorithm=1..3:features=word-length"
GROUPS = {"paper": _PAPER, "all": f"ensemble,cbc,cohort,impostors,{_PAPER}"}


class Selected(NamedTuple):
    label: str
    verifier: Verifier
    by_name: bool


def select(specs: str | Iterable[str], registry: Registry) -> list[Selected]:
    """The verifiers that specs and groups name, each label once."""
    chosen: dict[str, Selected] = {}
    for spec in parse_specs(specs):
        look_up(spec.name, dict.fromkeys([*VERIFIERS, *GROUPS]), "verifier")
        if spec.name in VERIFIERS:
            verifier = VERIFIERS[spec.name](**spec.options)
            verifier.check(registry)
            chosen[str(spec)] = Selected(str(spec), verifier, by_name=True)
        elif spec.options:
            raise CompbenchError(f"{spec.name} is a group, and takes no options.")
        else:
            for member in select(GROUPS[spec.name], registry):
                chosen.setdefault(member.label, member._replace(by_name=False))
    if not chosen:
        raise CompbenchError(f"Name at least one verifier: {', '.join([*VERIFIERS, *GROUPS])}.")
    return list(chosen.values())
