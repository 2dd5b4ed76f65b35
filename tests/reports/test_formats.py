import io
import json
import re
from itertools import combinations

import lxml.etree
import lxml.html
import numpy as np
import pytest
from markdown_it import MarkdownIt

from compbench.methods.distances.maps import Edge
from compbench.methods.distances.trees import Fork
from compbench.reports import exports
from compbench.reports.charts import Axis, Bars, Heatmap, Intervals, Map, Plot, Series, Tree
from compbench.reports.html import render
from compbench.reports.layout import lay_out
from compbench.reports.page import Code, Items, Number, Page, Section, Table
from compbench.reports.shading import Shaded
from compbench.reports.shapes import Box, Caption, Line, Mark, text_width
from compbench.storage.text import printable

from ..invented import AWKWARD

NAMES = [*AWKWARD, "</svg><script>x()</script>", "![a](b) *c* `d` ~~e~~", "1. www.a.b", "- {{ 1 }}"]
ONES, GROUPS, AXIS = [1.0] * len(NAMES), list(range(len(NAMES))), Axis(NAMES[-4])
CHARTS = [
    Plot(NAMES[-4], Axis("x", log=True), AXIS, [Series(name, [0, 1, 9], [1, np.nan, 1]) for name in NAMES]),
    Plot("One point", AXIS, AXIS, [Series("", [3], [3], labels=NAMES[-4:-3], low=[3], high=[3])]),
    Plot("Nothing", AXIS, AXIS, [Series("", [], [], guide=True)]),
    Intervals("Intervals", AXIS, NAMES, ONES, ONES, ONES, [("chance", 0.5)]),
    Bars("Bars", AXIS, NAMES, [("a", ONES), ("b", ONES)]),
    Heatmap("Small", NAMES, NAMES, np.eye(len(NAMES)), AXIS),
    Heatmap("Large", ["a"] * 500, ["a"] * 500, np.eye(500), AXIS),
    Tree("Tree", AXIS, NAMES[-3:], [Fork((0, 2), 0.3), Fork((1, 3), 0.7)], [0, None, 0]),
    Tree("Consensus", None, NAMES, [Fork((0, 1), 0.6), Fork(range(2, len(NAMES) + 1), 1)], GROUPS),
    Map("Map", (AXIS, AXIS), NAMES, [[n, n * n] for n in GROUPS], GROUPS, NAMES, GROUPS[:4]),
    Map("Network", None, NAMES[:2], [[0, 0], [0, 0]], [None, None], [], [0, 1], [Edge(0, 1, 6)]),
]
TABLE = Table(NAMES[-4], ["Name", "Share"], [[name, Number(1 / 3, "33%")] for name in NAMES], NAMES)
BLOCKS = [*NAMES, TABLE, Items(NAMES), Code(NAMES[-4]), Shaded("Text", NAMES[-4], [(2, 9, 1.0)]), *CHARTS]
PAGE = Page(NAMES[-4], NAMES[-4], [Section(NAMES[-4], BLOCKS), Section("Empty", [])], NAMES)


def test_names_stay_text_in_html():
    tree = lxml.html.fromstring(render(PAGE))
    assert [cell.text_content() for cell in tree.xpath("//td[1]")] == NAMES
    assert tree.xpath("string(//div[@class='shaded'])") == NAMES[-4]
    assert [len(tree.xpath(f"//{tag}")) for tag in ("script", "b", "svg", "h2")] == [1, 0, len(CHARTS), 1]


def test_names_stay_text_in_markdown():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tree = lxml.html.fromstring(parser.render(exports.markdown(PAGE)))
    expected = [printable(name).strip() for name in NAMES]
    assert [cell.text_content() for cell in tree.xpath("//td[1]")] == expected
    assert [item.text_content() for item in tree.xpath("//li")] == expected
    assert not tree.xpath("//script | //img | //a | //em | //b | //s | //ol")


def test_names_stay_text_in_latex():
    rows = exports.latex(PAGE).split("\\midrule\n")[1].split("\\bottomrule")[0].splitlines()
    assert [len(re.findall(r"(?<!\\)&", row)) for row in rows] == [1] * len(NAMES)
    assert r"a\textbar{}b\_\$c\$ \textbackslash{}d\% & 33\% \\" in rows
    assert not any(row.startswith(("[", "*")) for row in rows)


def test_json_is_strict_and_unrounded():
    document = json.loads(exports.json_text(PAGE), parse_constant=pytest.fail)
    table = document["sections"][0]["blocks"][len(NAMES)]
    assert table["rows"] == [[name, 1 / 3] for name in NAMES]


@pytest.mark.parametrize("chart", CHARTS, ids=range(len(CHARTS)))
def test_every_shape_lies_inside_its_chart(chart):
    drawing = lay_out(chart)
    for shape in drawing.shapes:
        for x, y in shape.points if isinstance(shape, Line | Mark) else [(shape.x, shape.y)]:
            assert 0 <= x <= drawing.width and 0 <= y <= drawing.height
    assert sum(isinstance(shape, Box) for shape in drawing.shapes) < 200


def test_a_point_lies_at_its_tick():
    plot = Plot(
        "", Axis("", log=True), Axis("", 0, 1, percent=True), [Series("", [1, 10, 1000], [0, 0.4, 1])]
    )
    shapes = lay_out(plot).shapes
    ticks = {shape.text: shape for shape in shapes if isinstance(shape, Caption)}
    centres = [np.mean(shape.points, axis=0) for shape in shapes if isinstance(shape, Mark)]
    assert centres[1] == pytest.approx([ticks["10"].x, ticks["40%"].y])


@pytest.mark.parametrize(("suffix", "magic"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_figures_take_any_name_and_are_the_same_every_time(suffix, magic):
    from compbench.reports.figures import figure

    chart = Bars("", Axis(r"$\nonsense$ 漢"), NAMES[5:8], [("a", [1, 2, 3])])
    assert figure(chart, suffix).startswith(magic)
    assert figure(chart, suffix) == figure(chart, suffix)


def test_a_figure_suits_a_journal():
    from PIL import Image

    from compbench.reports.figures import figure

    chart = Tree("", None, ["Brontë", "b", "c"], [Fork((0, 1), 0.85), Fork((3, 2), 1)], [0, 0, None])
    texts = {each.text for each in lxml.etree.fromstring(figure(chart, "svg")).iter("{*}text")}
    assert {"Brontë", "85"} <= texts
    assert b"/FontFile2" in figure(chart, "pdf") and b"/Type3" not in figure(chart, "pdf")
    assert Image.open(io.BytesIO(figure(chart, "png"))).info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_a_map_has_one_scale_in_both_directions():
    chart = Map("", (AXIS, AXIS), "abc", [[0, 0], [4, 0], [0, 1]], [None] * 3, [], [])
    origin, right, up = (np.mean(s.points, axis=0) for s in lay_out(chart).shapes if isinstance(s, Mark))
    assert right[0] - origin[0] == pytest.approx(4 * (origin[1] - up[1]))


def test_a_maps_names_never_overlap():
    points, names = np.random.default_rng(0).normal(size=(80, 2)), [f"name {n:02}" for n in range(80)]
    shapes = lay_out(Map("", None, names, points, [None] * 80, [], range(80))).shapes
    captions = [shape for shape in shapes if isinstance(shape, Caption)]
    width = text_width(names[0], captions[0].size)
    corners = [(each.x - width * (each.anchor == "end"), each.y) for each in captions]
    assert len(captions) > 60
    assert all(abs(a[0] - b[0]) >= width or abs(a[1] - b[1]) >= 10 for a, b in combinations(corners, 2))


def test_shading_keeps_the_text_and_adds_overlapping_weights():
    shaded = Shaded("", "abcdefgh", [(0, 3, 1.0), (2, 4, 1.0), (6, 99, -9.0)], full=2)
    assert list(shaded.pieces()) == [("ab", 2), ("c", 4), ("d", 2), ("ef", 0), ("gh", -4)]
    assert list(Shaded("", "", []).pieces()) == []
