"""The files of a PAN 2018-19 attribution problem."""

import json
from pathlib import Path

from compbench.corpus.files import File, Unreadable
from compbench.corpus.notes import some
from compbench.corpus.tree import Tree
from compbench.errors import CompbenchError

PROBLEM, TRUTH = "problem-info.json", "ground-truth.json"


def candidates_of(tree: Tree) -> Tree | None:
    """The candidates' files, if this is a problem."""
    if PROBLEM not in tree:
        return None
    candidates = {name for (name,) in _entries(tree[PROBLEM], "candidate-authors", "author-name")}
    return {name: file for name, file in tree.items() if name.partition("/")[0] in candidates}


def truth_of(tree: Tree) -> dict[str, str]:
    """The true author of each unknown text, by its name in the tree."""
    folder = json.loads(tree[PROBLEM].text()).get("unknown-folder", "unknown")
    truth = _entries(tree[TRUTH], "ground_truth", "unknown-text", "true-author")
    return {f"{folder}/{name}": author for name, author in truth}


def refuse_sets(path: Path, tree: Tree, labelled: bool) -> None:
    """A set of problems would pass for a corpus, with a problem for each author."""
    problems = [name.rpartition("/")[0] for name in tree if name.endswith(f"/{PROBLEM}")]
    if problems:
        raise CompbenchError(
            f"{path} is a PAN collection, and each of its problems has its own candidates: "
            f"{some(problems, 20)}. Give one, such as {path / problems[0]}."
        )
    unknowns = [name for name in tree if name.endswith("/unknown.txt")]
    if labelled and any(name.removesuffix("unknown.txt") + "known01.txt" in tree for name in unknowns):
        raise CompbenchError(f"{path} holds PAN verification problems, which `compbench run-verify` reads.")


def _entries(file: File, key: str, *fields: str) -> list[list[str]]:
    text = file.text()
    try:
        return [[str(entry[field]) for field in fields] for entry in json.loads(text)[key]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable(file.name, f"PAN's list {key!r} of {' and '.join(fields)} is not in it") from None
