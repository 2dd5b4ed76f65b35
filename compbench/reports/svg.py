"""A chart as inline SVG, in the page's own colours."""

from collections.abc import Sequence
from html import escape

from compbench.reports.charts import Chart
from compbench.reports.layout import lay_out
from compbench.reports.shapes import Box, Caption, Line, Mark, Point, Shape
from compbench.storage.text import printable


def inline_svg(chart: Chart) -> str:
    drawing = lay_out(chart)
    view = f"0 0 {drawing.width:.0f} {drawing.height:.0f}"
    shapes = "".join(map(_element, drawing.shapes))
    return f'<svg viewBox="{view}" role="img" aria-label="{_text(chart.title)}">{shapes}</svg>'


def _element(shape: Shape) -> str:
    ink = f"var(--{shape.colour})"
    match shape:
        case Box(x, y, width, height, _, opacity, tip):
            place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
            return f'<rect {place} fill="{ink}" opacity="{opacity:g}">{_tip(tip)}</rect>'
        case Line(points, _, width, dashed, opacity):
            dashes = ' stroke-dasharray="5 4"' if dashed else ""
            stroke = f'stroke="{ink}" stroke-width="{width:g}" opacity="{opacity:g}"{dashes}'
            return f'<polyline points="{_points(points)}" fill="none" {stroke}/>'
        case Mark(points, _, tip):
            return f'<polygon points="{_points(points)}" fill="{ink}">{_tip(tip)}</polygon>'
        case Caption(x, y, text, anchor, _, angle, size, tip):
            place = (
                f'transform="translate({x:.1f} {y:.1f}) rotate({-angle})" dy=".35em" text-anchor="{anchor}"'
            )
            tip = _tip(tip) if tip != text else ""
            return f'<text {place} font-size="{size:.1f}" fill="{ink}">{_text(text)}{tip}</text>'


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _tip(text: str) -> str:
    return f"<title>{_text(text)}</title>" if text else ""


def _text(text: str) -> str:
    return escape(printable(text))
