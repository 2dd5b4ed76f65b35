"""A page as Markdown, LaTeX or JSON. Names stay text in each."""

import dataclasses
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

import compbench
from compbench.reports.page import Block, Code, Items, Number, Page, Table
from compbench.storage.folder import FORMAT
from compbench.storage.text import printable

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!]|^[-+=]|(?<=\d)[.)](?=\s|$)|:(?=//)|(?<=www)\.|@")
_LATEX = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        # In braces, so that a row which begins with one is not read as an argument of the line break before.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "–": "--",
        "Δ": r"$\Delta$",
    }
)
#: A longer table may not fit a page.
_FLOAT_ROWS = 40


def markdown(page: Page) -> str:
    """The page's words and tables. Charts and shaded texts are left out."""
    parts = [f"# {_markdown_text(page.title)}", _markdown_text(page.answer)]
    parts += [f"> {_markdown_text(warning)}" for warning in page.warnings]
    for section in page.sections:
        if blocks := [part for block in section.blocks for part in _markdown_block(block)]:
            parts += [f"## {_markdown_text(section.title)}", *blocks]
    return "\n\n".join(parts) + "\n"


def latex(page: Page) -> str:
    """The page's tables, to paste or input."""
    head = [page.title, page.answer, *page.warnings, r"Needs \usepackage{booktabs,longtable,graphicx}."]
    comments = "\n".join(f"% {printable(line)}" for line in head)
    tables = (_latex_table(table) for table in page.tables if table.rows)
    return "\n\n".join([comments, *tables]) + "\n"


def json_text(page: Page) -> str:
    """Every table with its figures unrounded, and the data of every chart."""
    head = {"format": FORMAT, "compbench": compbench.__version__, "title": page.title, "answer": page.answer}
    sections = [section for section in page.sections if section.blocks]
    document = {**head, "warnings": page.warnings, **page.data, "sections": sections}
    return json.dumps(_plain(document), ensure_ascii=False, indent=1) + "\n"


def _markdown_text(text: str) -> str:
    return _MARKDOWN.sub(lambda match: "\\" + match[0], printable(text).strip())


def _markdown_block(block: Block) -> Iterator[str]:
    match block:
        case str():
            yield _markdown_text(block)
        case Items(items):
            yield "\n".join(f"- {_markdown_text(item)}" for item in items)
        case Code(text):
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            yield "\n".join([fence, *map(printable, text.splitlines()), fence])
        case Table(title, header, rows, notes):
            if title:
                yield f"**{_markdown_text(title)}**"
            if rows:
                lines = [
                    [_markdown_text(name) for name in header],
                    ["---:" if numeric else "---" for numeric in block.numeric],
                    *([_markdown_cell(cell) for cell in row] for row in block.texts),
                ]
                yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
            yield from map(_markdown_text, notes)


def _markdown_cell(text: str) -> str:
    # A sign starts no list inside a table, and reads better bare.
    return re.sub(r"^\\(?=[-+]\d)", "", _markdown_text(text))


def _latex_text(text: str) -> str:
    return printable(text).translate(_LATEX)


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(re.sub(r"^-(?=\d)", "$-$", _latex_text(cell)) for cell in cells) + r" \\"


def _latex_table(table: Table) -> str:
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    caption = rf"\caption{{{_latex_text(table.title)}}}"
    head = [r"\toprule", _latex_row(table.header), r"\midrule"]
    body = [*map(_latex_row, table.texts), r"\bottomrule"]
    notes = [rf"\par{{\footnotesize {_latex_text(note)}\par}}" for note in table.notes]
    if len(table.rows) > _FLOAT_ROWS:
        start = [
            r"{\footnotesize\tabcolsep=3pt",
            rf"\begin{{longtable}}{{{columns}}}",
            caption + r" \\",
            *head,
            r"\endfirsthead",
        ]
        return "\n".join([*start, *head, r"\endhead", *body, r"\end{longtable}}", *notes])
    grid = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}%"]
    fitted = [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", *grid, "}"]
    return "\n".join([r"\begin{table}", r"\centering", caption, *fitted, *notes, r"\end{table}"])


def _plain(item: object) -> object:
    """As strict JSON can hold it, which has no NaN."""
    match item:
        case Number(value):
            return _plain(value)
        case np.ndarray() | np.generic():
            return _plain(item.tolist())
        case float():
            return item if math.isfinite(item) else None
        case Mapping():
            return {key: _plain(value) for key, value in item.items()}
        case Sequence() if not isinstance(item, str):
            return [_plain(value) for value in item]
    if dataclasses.is_dataclass(item):
        return {"kind": type(item).__name__.lower(), **{k: _plain(v) for k, v in vars(item).items()}}
    return item
