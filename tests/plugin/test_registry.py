import os
import pickle
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.registry import Registry, compressor

LIBRARY = {"zlib", "bz2", "lzma", "ppmd", "zstd", "brotli", "lz4"}
PLUGIN = """
import {module}
from compbench.plugin import Compressor

class Mine(Compressor):
    name = "{name}"

    def compress(self, data):
        return {module}.compress(data, 1)
"""


def plugin(name="mine", module="zlib", path="mine.py"):
    Path(path).write_text(PLUGIN.format(name=name, module=module))
    return path


def program(**keys):
    lines = [
        "[tool]",
        f"program = {sys.executable!r}",
        *(f"{key} = {value!r}" for key, value in keys.items()),
    ]
    Path("tool.toml").write_text("\n".join(lines))
    return compressor("tool", "tool.toml")


def test_groups():
    def labels(specs):
        return [choice.label for choice in Registry().select(specs)]

    assert set(labels("library")) == LIBRARY
    assert set(labels("all")) >= {*LIBRARY, "zstd-dict", "ppm", "ngram"}
    assert "markov" not in labels("all")
    assert labels("none") == []
    assert len(labels("library,zlib")) == 7
    assert len(labels("paper")) == 16


def test_a_missing_program_is_in_its_group_but_not_in_all(monkeypatch):
    monkeypatch.setenv("PATH", "")
    external = Registry().select("external")
    assert len(external) == 12
    assert all(choice.plugin is None and "not on PATH" in choice.reason for choice in external)
    assert "gzip" not in [choice.label for choice in Registry().select("all")]


def test_a_file_plugin_survives_pickling_without_its_file():
    pickled = pickle.dumps(compressor("mine", plugin()))
    Path("mine.py").unlink()
    assert pickle.loads(pickled).size(b"abc" * 50) == len(zlib.compress(b"abc" * 50, 1))


def test_a_plugin_that_cannot_load_keeps_its_name_and_says_how_to_install():
    (choice,) = Registry(plugin("snap", "no_such_module")).select("snap")
    assert choice.plugin is None
    assert "pip install no_such_module" in choice.reason


@pytest.mark.parametrize("name", ["zlib", "all"])
def test_a_duplicate_name_is_an_error(name):
    with pytest.raises(CompbenchError, match="Duplicate"):
        Registry(plugin(name))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(CompbenchError, match="Did you mean 'zlib'"):
        Registry().select("zlibb")


def test_an_entry_point_is_found(tmp_path, cli, corpus_folder):
    site = tmp_path / "site"
    (site / "extra-1.0.dist-info").mkdir(parents=True)
    (site / "extra-1.0.dist-info/METADATA").write_text("Name: extra\nVersion: 1.0\n")
    (site / "extra-1.0.dist-info/entry_points.txt").write_text(
        "[compbench.compressors]\nextra = extra:Mine\n"
    )
    plugin("extra", path=site / "extra.py")
    done = cli("run", corpus_folder, "--compressors", "extra", env=os.environ | {"PYTHONPATH": str(site)})
    assert done.returncode == 0, done.stderr
    assert "extra" in done.stdout


def test_a_stream_program_gets_its_arguments_with_no_shell():
    tool = program(compress=["-c", "import sys; sys.stdout.write(sys.stdin.read() + sys.argv[1])", "$(id);*"])
    assert tool.compress(b"in:") == b"in:$(id);*"


def test_a_file_program_always_sees_the_same_name_and_time():
    code = "import os, sys; a, b = sys.argv[1:]; open(b, 'w').write(a + str(os.stat(a).st_mtime))"
    tool = program(compress=["-c", code, "{input}", "{output}"])
    assert tool.compress(b"one") == tool.compress(b"two") == b"data1000000000.0"


@pytest.mark.parametrize(
    ("code", "said"), [("import time; time.sleep(60)", "no answer"), ("raise SystemExit('broken')", "broken")]
)
def test_a_program_that_hangs_or_fails_says_so(code, said):
    with pytest.raises(MethodFailed, match=said):
        program(compress=["-c", code], timeout=1).compress(b"x")


def test_a_malformed_table_names_its_keys():
    Path("bad.toml").write_text('[bad]\ncommand = "gzip -9"\n')
    assert "its keys are program, compress" in Registry("bad.toml").select("bad")[0].reason


@pytest.mark.parametrize(
    "line",
    [
        'timeout = "30"',
        "timeout = 0",
        "timeout = true",
        "program = 7",
        "program = []",
        'compress = "-9 -c"',
        "decompress = [1]",
        'version = "-V"',
        "suffix = 7",
        'window = "wide"',
        "window = [1]",
        "block = -1",
        'memory = "unlimited"',
        "memory = 1.5",
        'unset = "GZIP"',
        "install = 1",
        "about = 1",
        "options = 3",
        "options.level = 9",
        'options.level = { default = 5, low = "1" }',
        "options.level = { default = 10, high = 9 }",
        "options.level = { default = [1] }",
        "options.window = { default = 1 }",
    ],
)
def test_a_key_of_the_wrong_type_is_named(line):
    key = line.partition(" ")[0]
    lines = {"program": 'program = "gzip"', "compress": 'compress = ["-c"]', key: line}
    Path("bad.toml").write_text("\n".join(["[bad]", *lines.values()]))
    assert f"`{key}` of [bad] must be" in Registry("bad.toml").select("bad")[0].reason


def test_a_program_sees_its_window_within_its_last_block():
    lzop = Registry().entries()["lzop"].plugin()
    assert [lzop.seen(length) for length in (1000, 200_000, 2**18, 2**18 + 5)] == [1000, 49151, 0, 5]


def test_each_plugin_imports_the_helper_beside_it():
    for folder, level in (("one", 0), ("two", 9)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(
            f"import zlib\ndef compress(d, _): return zlib.compress(d, {level})"
        )
        plugin(folder, "helper", f"{folder}/mine.py")
    registry, data = Registry(["one/mine.py", "two/mine.py"]), b"abc" * 50
    assert registry.one("one").size(data) == len(zlib.compress(data, 0))
    assert registry.one("two").size(data) == len(zlib.compress(data, 9))


def test_a_plugin_that_raises_as_it_loads_is_shown_its_line():
    Path("mine.py").write_text("import json\n\njson.loads('{')")
    assert Registry("mine.py").select("mine")[0].reason.endswith("(mine.py, line 3)")


@pytest.mark.parametrize(
    "statement",
    ["from . import helper", "from .helper import x", "import pack.helper", "from pack import (\n helper)"],
)
def test_a_source_digest_covers_what_a_module_imports_however_late(statement):
    Path("pack/deep").mkdir(parents=True)
    Path("pack/__init__.py").touch()
    Path("pack/helper.py").write_text("from .deep.er import y")
    Path("pack/main.py").write_text(PLUGIN.format(name="mine", module="zlib") + f"\n        {statement}")
    code = "import compbench.plugin.files as f, pack.main as m; print(f.source_digest(m.Mine))"
    digests = []
    for changed, text in (("deep/er.py", "y = 1"), ("unused.py", ""), ("deep/er.py", "y = 2")):
        Path("pack", changed).write_text(text)
        digests.append(subprocess.check_output([sys.executable, "-c", code]))
    assert digests[0] == digests[1] != digests[2]
