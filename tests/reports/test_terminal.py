import io
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.console import Console

from compbench.evaluation.rows import Row
from compbench.reports.page import Number, Table
from compbench.reports.terminal import rank_tables, rich_table, row_line

from ..invented import AWKWARD, invented_run


def printed(*items, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(*items)
    text = console.file.getvalue()
    assert max(map(cell_len, text.splitlines())) <= width
    assert "…" not in text and "\x1b" not in text
    return text


def test_the_table_has_the_papers_columns_and_says_what_did_not_run():
    run = invented_run({"markov": [0, 1, 2, 3, 4, 5, 6, 0], "rk": [0] * 8}, "abcdefgh")
    run.rows[1] = replace(run.rows[1], stand_in=True, spec="ppm:order=8", seen=0.999)
    run.rows.append(Row("rar", "conditional", run.rows[0].design, "unavailable", reason="install rar"))
    text = printed(*rank_tables(run))
    lines = {line.split()[0]: line.split()[1:] for line in text.splitlines() if line}
    assert lines["method"][:7] == ["0", "1", "2", "3", "4", "5+", "M"]
    assert lines["markov"][:8] == ["2", "1", "1", "1", "1", "2", "2.62", "25.0%"]
    assert lines["rk*"][-4:] == ["+75.0", "better", "0.50s", "99%"]
    for words in ("rar unavailable: install rar", "ppm for rk", "chance is 12.5%", "Signature: v1|"):
        assert words in text


@pytest.mark.parametrize("width", [40, 80, 120])
def test_large_figures_and_long_names_are_never_cut(width):
    ranks = [0, 1, 2, 3, 4, 5] * 1001
    run = invented_run(dict.fromkeys(("markov", *AWKWARD[-2:]), ranks), AWKWARD, seen=0.03, seconds=7777)
    text = printed(*rank_tables(run), width=width)
    assert (text.count("1001"), text.count("2.2h"), text.count(" 3%") + text.count("\n3%")) == (18, 3, 3)
    assert "[red]" in text


def test_a_test_that_cannot_succeed_says_so():
    assert "cannot show" in printed(*rank_tables(invented_run({"markov": [1] * 3, "zlib": [0] * 3})))


def test_a_rows_line_gives_its_difference_and_tells_designs_apart():
    run = invented_run({"markov": [0, 1, 1, 1], "zlib": [0, 0, 0, 2]}, sizes=(10, None))
    assert " ".join(row_line(run, run.rows[3]).split()) == (
        "zlib probe=whole 75.0% (3 of 4) M 0.50 +50.0 on markov 0.50s"
    )


def test_any_table_wraps_its_text_and_keeps_its_numbers():
    rows = [[name, 1234567, Number(0.5, "50.0%"), None] for name in AWKWARD]
    text = printed(rich_table(Table("[b]Title", ["Name", "Count", "Share", "Empty"], rows)))
    assert text.count("1,234,567 50.0%") == len(AWKWARD) and "[b]Title" in text


def test_columns_that_do_not_fit_continue_underneath():
    table = Table("", ["Method", *"abcdefghijklmnop"], [[AWKWARD[-1], *[1234567] * 16]])
    text = printed(rich_table(table))
    assert (text.count("1,234,567"), text.count("Method")) == (16, 3)
