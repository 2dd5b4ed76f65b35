"""The docs' commands and examples run, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [(kind, file, code) for kind, file, code in blocks if file or kind in ("python", "console")]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, cli, prose):
    for author in ("Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Gus", "Hal"):
        Path("corpus", author).mkdir(parents=True)
        for number in range(4):
            Path("corpus", author, f"text{number}.txt").write_text(prose(author, number, 400))
    Path("disputed.txt").write_text(prose("Ann", 8, 400))
    Path("known.txt").write_text(prose("Ann", 9, 400))

    for kind, file, code in examples(page):
        if file:
            Path(file).write_text(code, "utf-8")
            if "gzip" in code and not shutil.which("gzip"):
                pytest.skip("the rest of the page needs gzip")
        elif kind == "python":
            done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
        else:
            for line in re.findall(r"^\$ (.*)", code.replace("\\\n", " "), re.MULTILINE):
                program, *arguments = shlex.split(line, comments=True)
                assert program == "compbench"
                done = cli(*arguments)
                assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
