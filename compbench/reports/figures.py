"""A chart as a file for a paper: the page's own shapes, drawn by matplotlib."""

import io
import warnings

import matplotlib
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from compbench.reports.charts import Chart
from compbench.reports.layout import lay_out
from compbench.reports.shapes import COLOURS, Box, Caption, Line, Mark
from compbench.storage.text import printable

_PIXELS_AN_INCH = 96
_POINTS = 72 / _PIXELS_AN_INCH
#: The most that matplotlib can draw along a side.
_LARGEST = 60_000
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
#: Journals refuse Type 3 fonts and want text that they can edit. The salt makes an SVG the same every time.
_SETTINGS = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "compbench",
    "text.usetex": False,
    "text.parse_math": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure(chart: Chart, suffix: str) -> bytes:
    """The chart as `svg`, `pdf` or `png`, on white and without its title, which belongs in a caption."""
    drawing = lay_out(chart)
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Figure((drawing.width / _PIXELS_AN_INCH, drawing.height / _PIXELS_AN_INCH))
        axes = canvas.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        polygons, fills, lines, inks, widths, dashes = [], [], [], [], [], []
        for shape in drawing.shapes:
            ink = COLOURS[shape.colour][0]
            match shape:
                case Box(x, y, width, height, _, opacity):
                    polygons.append([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
                    fills.append(to_rgba(ink, opacity))
                case Mark(points):
                    polygons.append(list(points))
                    fills.append(to_rgba(ink))
                case Line(points, _, width, dashed, opacity) if points:
                    lines.append(points)
                    inks.append(to_rgba(ink, opacity))
                    widths.append(width * _POINTS)
                    dashes.append("--" if dashed else "-")
                case Caption(x, y, text, anchor, _, angle, size):
                    axes.text(
                        x,
                        y,
                        printable(text),
                        color=ink,
                        size=size * _POINTS * 0.95,
                        ha=_ANCHORS[anchor],
                        va="center_baseline",
                        rotation=angle,
                        rotation_mode="anchor",
                    )
        if lines:
            strokes = LineCollection(lines, colors=inks, linewidths=widths, linestyles=dashes, zorder=2)
            axes.add_collection(strokes, autolim=False)
        axes.add_collection(
            PolyCollection(polygons, facecolors=fills, linewidths=0, zorder=2.5), autolim=False
        )
        file = io.BytesIO()
        dots = min(300, _LARGEST * _PIXELS_AN_INCH / drawing.height)
        canvas.savefig(file, format=suffix, dpi=dots, facecolor="white", metadata=_UNDATED.get(suffix))
    return file.getvalue()
