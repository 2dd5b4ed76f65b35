"""`public:NAME` in the commands. The one corpus that needs no network stands for all."""

import json
from pathlib import Path

import compbench


def test_a_public_corpus_stands_where_a_path_does_and_is_recorded_by_name(cli):
    done = cli("run", "public:sotu", "--include=19[89]*", "--compressors=none", "--out=o")
    assert done.returncode == 0, done.stderr
    settings = json.loads(Path("o/run.json").read_text())["settings"]
    assert (settings["corpus"], settings["group_by"]) == ("public:sotu", "work")
    assert "repeated exactly" in compbench.run(from_run="o").notes[-1]
    assert compbench.inspect(["public:sotu"], include="199*").corpus["authors"] == 2
