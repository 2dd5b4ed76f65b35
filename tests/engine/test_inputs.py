"""The cache follows everything that a plugin reads, and nothing else."""

import os
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from compbench.engine import Engine
from compbench.errors import MethodFailed
from compbench.plugin import Compressor
from compbench.plugin.registry import Registry, compressor

PLUGIN = """
import importlib, os, subprocess
from pathlib import Path
from compbench.plugin import Compressor

HERE = Path(__file__).parent
# Put together here, so that only watching can find it.
TABLE = HERE / "elbat"[::-1]
{top}

class Mine(Compressor):
    name = "mine"

    def load(self):
        {load}

    def size(self, data):
        if b"!" not in data:
            return len(data)
        with open("calls", "a") as calls:
            calls.write("x")
        return len(data) * int({factor})
"""
UNWATCHED = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")


def cost(spec="mine", file="plugin/mine.py"):
    with Engine(1) as engine:
        return engine.matrix(compressor(spec, file), [()], [b"abc!"])[0, 0]


def write(name, text):
    (path := Path("plugin", name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("name", "text", "top", "load", "factor"),
    [
        ("helper.py", "N = {}", "import helper", "pass", "helper.N"),
        ("kit/deep.py", "N = {}", "", "pass", "importlib.import_module('peed.tik'[::-1]).N"),
        ("table", "{}", "N = TABLE.read_text()", "pass", "N"),
        ("table", "{}", "", "self.n = TABLE.read_text()", "self.n"),
        ("table", "{}", "", "pass", "TABLE.read_text()"),
        ("table/{}", "", "", "pass", "len(os.listdir(TABLE)) + 1"),
        pytest.param(
            "model/w", "{}", "", "pass", "os.popen('cat plugin/' + 'model' + '/*').read()", marks=UNWATCHED
        ),
        pytest.param("w", "{}", "", "pass", "subprocess.check_output(['cat', HERE / 'w'])", marks=UNWATCHED),
    ],
)
def test_a_changed_file_is_noticed_whenever_it_is_read(name, text, top, load, factor):
    write("mine.py", PLUGIN.format(top=top, load=load, factor=factor))
    write(name.format(2), text.format(2))
    assert cost() == 8
    write("notes.txt", "A file that it does not read.")
    assert (cost(), Path("calls").read_text()) == (8, "x")
    write(name.format(3), text.format(3))
    assert cost() == 12


@UNWATCHED
@pytest.mark.parametrize(
    ("argument", "script", "name", "text"),
    [
        ("--conf={here}/a level", '#!/bin/sh\nhead -c "$(cat "${1#--conf=}")" /dev/zero', "a level", "{}"),
        ("", '#!/bin/sh\nhead -c "$(cat "$(dirname "$0")/lvl")" /dev/zero', "lvl", "{}"),
        ("", f"#!{sys.executable} -B\nimport helper\nprint(end='x' * helper.N)", "helper.py", "N = {}"),
    ],
)
def test_a_programs_files_are_noticed(argument, script, name, text):
    write("x.sh", script + ("\ncat" if "/sh" in script else "\nprint(end=input())")).chmod(0o700)
    write("x.toml", f'[x]\nprogram = "./x.sh"\ncompress = ["{argument}"]')
    for header in (2, 3):
        write(name, text.format(header))
        with Engine(1) as engine:
            assert engine.sizes(compressor("x", "plugin/x.toml"), [b"abc"]) == 3 + header


def test_a_helper_that_changes_in_a_run_fails_it():
    write("mine.py", PLUGIN.format(top="import helper", load="pass", factor="helper.N"))
    write("helper.py", "N = 2")
    cost()
    with Engine(1) as engine:
        engine.key(chosen := compressor("mine", "plugin/mine.py"))
        write("helper.py", "N = 3")
        with pytest.raises(MethodFailed, match=r"helper\.py changed"):
            engine.matrix(chosen, [(b"other",)], [b"!"])


def test_built_in_compressors_keep_their_keys():
    chosen = [choice.plugin for choice in Registry().select("zlib,gzip,ngram,lzw") if choice.plugin]
    with Engine(1) as engine:
        before = list(map(engine.key, chosen))
        engine.try_out(chosen)
    with Engine(1) as engine:
        assert list(map(engine.key, chosen)) == before
    with Engine(1, cache=False) as engine:
        assert engine.key(chosen[0]) == before[0]


def scaled_plugin():
    class Scaled(Compressor):
        name = "scaled"
        factor = 1

        def __init__(self, offset=0):
            super().__init__()
            self.offset, self.extra, self.lock = offset, [], threading.Lock()

        def load(self):
            self.weights, self.process = np.zeros(1), os.getpid()

        def size(self, data):
            assert self.process == os.getpid()
            return len(data) * self.factor + self.offset + sum(self.extra) + self.weights.sum()

    return Scaled


def test_an_instance_is_the_same_in_a_worker_as_here():
    chosen = scaled_plugin()(offset=100)
    chosen.load()
    changes = [{}, {"factor": 2}, {"offset": 7}, {"weights": np.ones(3)}]
    with Engine(1) as engine:
        for change, size in zip(changes, (103, 106, 13, 16), strict=True):
            vars(chosen).update(change)
            assert engine.sizes(chosen, [b"abc"]) == chosen.size(b"abc") == size
        chosen.extra.append(1000)
        assert engine.sizes(chosen, [b"abc"]) == 1016


def test_instances_that_differ_are_each_selected():
    plugin = scaled_plugin()
    assert [choice.label for choice in Registry().select([plugin(), plugin(), plugin(5)])] == [
        "scaled",
        "scaled#2",
    ]
