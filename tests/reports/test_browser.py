"""The reports in headless Chromium: they sort, fetch nothing, and raise no error."""

import shutil
from pathlib import Path

import pytest

import compbench
from compbench.reports.html import render
from compbench.reports.run import page_of

from ..invented import AWKWARD, invented_run


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


def opened(browser, file):
    """The page, and every console message, error and request that it has caused."""
    page, events = browser.new_page(), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.on("request", lambda request: events.append(request.url))
    page.goto(file.as_uri())
    return page, events


def test_a_runs_tables_sort(browser):
    ranks = {"markov": [0] * 9 + [1] * 91, "zlib": [0] * 10 + [1] * 90, "<img src=x>": [0] * 100}
    file = Path("report.html").resolve()
    file.write_text(render(page_of(invented_run(ranks, AWKWARD, sizes=(10, 20)))), encoding="utf-8")
    page, events = opened(browser, file)
    table = page.locator("table").first
    methods = table.locator("td:first-child")
    table.get_by_text("Accuracy", exact=True).click()
    assert methods.all_inner_texts() == ["markov", "zlib", "<img src=x>"]
    page.keyboard.press("Enter")
    assert methods.all_inner_texts() == ["<img src=x>", "zlib", "markov"]
    table.get_by_text("Δ", exact=True).click()
    assert methods.all_inner_texts() == ["zlib", "<img src=x>", "markov"]
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 420, "height": 800})
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    assert events == [file.as_uri()]


def test_the_other_reports_keep_texts_as_text(browser, prose):
    markup = " <script>alert(1)</script><img src=x> "
    known = {f"<b>{author}</b>": [prose(author, at, 400) for at in range(4)] for author in "ABCDEFGHI"}
    questioned, own = prose("A", 9, 200) + markup + prose("A", 8, 200), known.pop("<b>A</b>")
    quick = {"jobs": 1, "no_cache": True}
    results = {
        "attribute": compbench.attribute(known, questioned, rolling=True, window=1000, **quick),
        "verify": compbench.verify(
            own, questioned, background=known, verifier="cbc:compressor=zlib", **quick
        ),
        "run-verify": compbench.run_verify(known, verifiers="cbc:compressor=zlib", pairs=20, **quick),
    }
    for command, result in results.items():
        file = (result.path / "report.html").resolve()
        page, events = opened(browser, file)
        page.locator("th").first.click()
        assert page.locator("svg").count() > 0, command
        assert events == [file.as_uri()], command
        assert (markup.strip() in page.inner_text("body")) == (command != "run-verify"), command
