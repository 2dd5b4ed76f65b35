"""A page as one HTML file that needs no network."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

import compbench
from compbench.reports.page import Page, Table
from compbench.reports.shading import LEVELS
from compbench.reports.shapes import COLOURS
from compbench.reports.svg import inline_svg


def render(page: Page) -> str:
    sections = [section for section in page.sections if section.blocks]
    return _template("page.html").render(page=page, sections=sections, version=compbench.__version__)


def render_table(table: Table) -> str:
    """A bare table, for a notebook to style."""
    return _template("table.html").render(table=table)


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("compbench.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        kind=lambda block: type(block).__name__,
        inline_svg=inline_svg,
        colours=COLOURS,
        levels=LEVELS,
    )
    return environment.get_template(name)
