"""A real scheduler and two workers, on loopback."""

import json
import os
import shlex
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import compbench
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.registry import compressor

distributed = pytest.importorskip("distributed")

PLUGIN = """
import lzma, os, pathlib, time
from compbench.plugin import Compressor

class Shipped(Compressor):
    name = "shipped"

    def size(self, data):
        if len(data) > 5000 and "NODE" in os.environ:
            with open({log!r}, "a") as log:
                log.write(os.environ["NODE"])
            time.sleep({pause})
        return len(lzma.compress(data))

    def version(self):
        return "2.0" if os.environ.get("NODE") in {newer!r} else "1.0"
"""


@pytest.fixture
def start():
    """Starts a command, and afterwards ends it with all that it started."""
    processes = []

    def begin(*command, **variables):
        arguments = [sys.executable, "-m", *map(str, command)]
        processes.append(psutil.Popen(arguments, env=os.environ | variables, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield begin
    for process in processes:
        for each in [process, *process.children(recursive=True)] if process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@pytest.fixture
def cluster(tmp_path, start):
    address_file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", address_file]
    common += ["--dashboard-address", "127.0.0.1:0"]
    start("dask", "scheduler", *common, "--port", "0")
    nannies = [start("dask", "worker", *common, "--nthreads", "1", NODE=node) for node in "ab"]
    with distributed.Client(scheduler_file=str(address_file), timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, 60)
        yield client, json.loads(address_file.read_text())["address"], nannies


def write_plugin(tmp_path, pause=0.0, newer=()):
    Path("shipped.py").write_text(PLUGIN.format(log=str(tmp_path / "log"), pause=pause, newer=newer))
    return {"plugin": "shipped.py", "protocol": "loo", "no_cache": True}


def scores(result):
    return {row.method: row.scores.tolist() for row in result.rows}


def test_a_cluster_gives_the_local_scores_and_refuses_other_versions(
    cluster, corpus_folder, tmp_path, caplog
):
    client, address, _ = cluster
    settings = write_plugin(tmp_path) | {"compressors": "shipped,ppmd,zlib"}
    local = scores(compbench.run(corpus_folder, **settings))
    assert scores(compbench.run(corpus_folder, scheduler=address, **settings)) == local
    assert set((tmp_path / "log").read_text()) == {"a", "b"}

    (tmp_path / "log").unlink()
    settings = write_plugin(tmp_path, newer=("b",))
    assert scores(compbench.run(corpus_folder, scheduler=client, **settings))["shipped"] == local["shipped"]
    assert set((tmp_path / "log").read_text()) == {"a"}
    assert "Refused the Dask worker" in caplog.text

    ranks = compbench.run(corpus_folder, scheduler=client, **write_plugin(tmp_path, newer=("a", "b"))).ranks
    refused = ranks.set_index("method").loc["shipped"]
    assert refused.status == "failed"
    assert "version '2.0', not '1.0'" in refused.reason


def test_the_commands_of_the_manual_work(start, corpus_folder, cli):
    manual = (Path(__file__).parents[2] / "docs/cluster.md").read_text()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    script = manual.split("```sh\n")[1].split("```")[0].replace("8786", port).replace(" all ", " zlib,lzma ")
    *servers, command = (shlex.split(line.rstrip(" &")) for line in script.splitlines())
    for server in servers:
        start(*server)
    done = cli(*command[1:], "--out=there")
    assert done.returncode == 0, done.stdout + done.stderr
    assert scores(compbench.report("there")) == scores(
        compbench.run(corpus_folder, compressors="zlib,lzma", no_cache=True)
    )


def test_a_client_with_processes_runs_a_plugin_with_a_helper_and_loads_its_model_once(tmp_path):
    (tmp_path / "plugins").mkdir()
    Path("plugins/helper.py").write_text("FACTOR = 3")
    Path("plugins/one.py").write_text(
        "import helper\nfrom compbench.plugin import Compressor\n"
        "class One(Compressor):\n    name, max_workers = 'one', 1\n"
        f"    def load(self): print(file=open({str(tmp_path / 'loads')!r}, 'a'), flush=True)\n"
        "    def size(self, data): return helper.FACTOR * len(data)\n"
    )
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "set_as_default": False}
    with (
        distributed.Client(processes=True, n_workers=2, threads_per_worker=2, **local) as client,
        Engine(scheduler=client) as engine,
    ):
        for probe in (b"a", b"bc", b"def"):
            assert engine.matrix(compressor("one", "plugins/one.py"), [(b"x",)], [probe]) == 3 * len(probe)
    assert Path("loads").read_text() == "\n"


def test_a_worker_may_be_killed_midway(cluster, corpus_folder, tmp_path):
    client, _, workers = cluster
    settings, log = write_plugin(tmp_path, pause=0.05), tmp_path / "log"

    def kill_when_busy():
        for _ in range(1200):
            if log.exists() and log.read_text().count("a") >= 5:
                return workers[0].kill()
            time.sleep(0.05)

    killer = threading.Thread(target=kill_when_busy, daemon=True)
    killer.start()
    remote = scores(compbench.run(corpus_folder, scheduler=client, **settings))
    assert workers[0].poll() is not None
    assert remote == scores(compbench.run(corpus_folder, **settings))


def test_each_text_is_sent_to_a_worker_once(cluster, corpus_folder, monkeypatch):
    client, sent = cluster[0], []
    submit = client.submit

    def counting(call, **options):
        sent.extend((options["workers"][0], key) for key in call.sent)
        return submit(call, **options)

    monkeypatch.setattr(client, "submit", counting)
    assert not compbench.run(corpus_folder, scheduler=client, protocol="loo", compressors="zlib,bz2").failed
    assert len(sent) == len(set(sent)) > 12


def test_a_malformed_address_is_a_clear_error(corpus_folder):
    with pytest.raises(CompbenchError, match="Cannot reach a Dask scheduler"):
        compbench.run(corpus_folder, scheduler="nonsense://127.0.0.1:1")
