import json

import pytest


@pytest.fixture
def authors(prose):
    """Eight authors with three documents each."""
    return {name: [prose(name, number, 200) for number in range(3)] for name in "ABCDEFGH"}


@pytest.fixture
def pan_problems(prose):
    """pan_problems(prefix, count): {id: (known, questioned, same)}, with no author in two problems."""

    def make(prefix, count):
        return {
            f"{prefix}{n:03}": (
                prose(f"{prefix}{n}", 0, 200),
                prose(f"{prefix}{n}" if n % 2 else f"other {prefix}{n}", 1, 200),
                bool(n % 2),
            )
            for n in range(count)
        }

    return make


@pytest.fixture
def write_pan(tmp_path):
    def write(name, problems, layout="folders", truth=True):
        root = tmp_path / name
        root.mkdir()
        if layout == "folders":
            for id, (known, questioned, _) in problems.items():
                (root / id).mkdir()
                (root / id / "known01.txt").write_text(known)
                (root / id / "unknown.txt").write_text(questioned)
            files = {"truth.txt": [f"{id} {'NY'[same]}" for id, (*_, same) in problems.items()]}
        else:
            files = {
                "pairs.jsonl": [json.dumps({"id": id, "pair": pair}) for id, (*pair, _) in problems.items()],
                "truth.jsonl": [json.dumps({"id": id, "same": same}) for id, (*_, same) in problems.items()],
            }
        for file, lines in files.items():
            if truth or not file.startswith("truth"):
                (root / file).write_text("\n".join(lines) + "\n")
        return root

    return write
