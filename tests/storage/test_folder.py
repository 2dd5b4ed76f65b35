import errno
import subprocess
import sys
from pathlib import Path

import pytest

from compbench.errors import CompbenchError
from compbench.results.run import RunResult
from compbench.storage.folder import ResultFolder, read_record

SCORES = "scores/zlib.seed0.csv"


def save(seed=0, scores="1", finished=True, out="out"):
    folder = ResultFolder(out, "run")
    folder.write(SCORES, scores)
    folder.write("ranks.csv", f"timing {id(folder)}")
    folder.record({"settings": {"seed": seed}}, finished)
    return folder


def test_each_default_folder_is_new_and_appears_only_when_written_to():
    first, second = ResultFolder(None, "run"), ResultFolder(None, "run")
    assert first.path != second.path
    assert not Path("compbench-runs").exists()
    first.write("a.txt", "a")
    assert list(Path("compbench-runs").iterdir()) == [first.path]
    assert {"format": 2, "kind": "run", "finished": False}.items() <= read_record(first.path).items()


@pytest.mark.parametrize("out", ["file", "file/below", "x" * 300])
def test_an_impossible_path_is_refused_at_once(out):
    Path("file").write_text("mine")
    with pytest.raises(CompbenchError, match="Cannot write results"):
        ResultFolder(out, "run")


@pytest.mark.parametrize("name", ["ranks.csv", "run.json", "report.html", SCORES])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_users_file_is_never_overwritten(name, after_a_run):
    if after_a_run:
        save()
    Path("out/scores").mkdir(parents=True, exist_ok=True)
    Path("out", name).write_text("mine")
    with pytest.raises(CompbenchError, match="is in the way"):
        RunResult.folder("out")
    assert Path("out", name).read_text() == "mine"


def test_a_file_that_appears_during_the_work_is_kept_too():
    folder = save()
    Path("out/extra.csv").write_text("mine")
    with pytest.raises(CompbenchError, match="is in the way"):
        folder.write("extra.csv", "ours")
    assert Path("out/extra.csv").read_text() == "mine"


@pytest.mark.parametrize("finished", [False, True])
def test_repeating_a_command_replaces_its_result_and_leaves_other_files(finished):
    save(finished=finished)
    Path("out/scores/notes.txt").write_text("mine")
    assert save().earlier is None
    assert not Path("out/earlier").exists()
    assert Path("out/scores/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("change", [{"seed": 1}, {"scores": "2"}, {"finished": False}])
def test_a_different_earlier_result_is_kept_and_the_user_is_told(change):
    save()
    folder = save(**change)
    assert str(Path("out/earlier/1")) in folder.summary()
    assert Path("out/earlier/1", SCORES).read_text() == "1"
    assert read_record("out/earlier/1")["settings"] == {"seed": 0}


def test_a_full_disk_leaves_the_old_file_whole():
    def fills_up():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = save()
    with pytest.raises(CompbenchError, match="No space left"):
        folder.write(SCORES, fills_up())
    assert Path("out", SCORES).read_text() == "1"
    assert not list(Path("out").glob("*.partial"))


def test_a_process_that_dies_in_mid_write_leaves_an_unfinished_folder_that_can_be_reused():
    script = (
        "import os\nfrom compbench.storage.folder import ResultFolder\n"
        "def dies():\n    yield b'half' * 99999\n    os._exit(9)\n"
        "ResultFolder('out', 'run').write('ranks.csv', dies())"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert not Path("out/ranks.csv").exists() and not read_record("out")["finished"]
    save()
    assert {file.name for file in Path("out").iterdir()} == {".compbench", "ranks.csv", "run.json", "scores"}


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), ("[]", "not written by"), ('{"format": 99}', "version 99")]
)
def test_an_unreadable_record_says_why(content, message):
    Path("run.json").write_text(content)
    with pytest.raises(CompbenchError, match=message):
        read_record(".")
