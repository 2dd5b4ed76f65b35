"""LaTeX, through pylatexenc: the prose, without formulas, floats, notes, citations and comments."""

import re
from functools import cache
from typing import Any

from compbench.corpus.document import Extract
from compbench.corpus.formats.confined import confined
from compbench.corpus.formats.source import Source

#: Commands by their arguments, in pylatexenc's notation. These leave nothing.
_DROPPED = {
    "": "maketitle tableofcontents listoffigures listoftables printbibliography",
    "*[[{": (
        "cite citep citet citeauthor citeyear parencite textcite autocite footcite nocite ref eqref pageref "
        "autoref cref Cref label index footnote footnotetext endnote marginpar todo thanks includegraphics "
        "url vspace hspace input include bibliography bibliographystyle addbibresource pagestyle "
        "thispagestyle pagenumbering author date title affiliation address email keywords color "
        "selectlanguage usepackage documentclass"
    ),
    "{{": "setlength setcounter addtocounter markboth fontsize",
    "{{{": "addcontentsline",
}
#: These leave their last argument.
_KEPT = {
    "{": "textsc texttt textsf textup textsl textmd textnormal mbox uline textsuperscript textsubscript",
    "[{{": "href hypertarget hyperlink textcolor foreignlanguage",
    "[{": "hyperref",
}
_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph"
_DROPPED_ENVIRONMENTS = "figure table tabular longtable tikzpicture thebibliography lstlisting minted comment"
_COMMENT = re.compile(r"(\\.)|%.*\n?(?:[ \t]*(\n))?[ \t]*")
_SHORTHAND = re.compile(r"\\(?:newcommand\*?\{?|def)\\([A-Za-z]+)\}?\{([^{}#\\]*)(?:\\xspace)?\}")
_INPUT = re.compile(r"\\(?:input|include)\{")


def read_latex(source: Source) -> list[Extract]:
    # A comment takes its line end with it, but not a blank line that follows.
    content = _COMMENT.sub(lambda found: found[1] or "\n\n" * bool(found[2]), source.text)
    preamble, begun, body = content.partition("\\begin{document}")
    body = body.partition("\\end{document}")[0] if begun else content
    if _INPUT.search(body):
        source.notes.mention(source.name, "Files named by \\input or \\include are not read as part of {}.")
    if shorthands := dict(_SHORTHAND.findall(preamble)):
        body = re.sub(r"\\([A-Za-z]+)", lambda found: _expanded(found, shorthands), body)
    return source.whole(confined(_text, source.name, body))


def _expanded(command: re.Match[str], shorthands: dict[str, str]) -> str:
    meaning = shorthands.get(command[1])
    return command[0] if meaning is None or len(meaning) > 100 else f"{{{meaning}}}"


def _text(name: str, body: str) -> str:
    from pylatexenc.latexwalker import LatexWalker

    grammar, converter = _converter()
    lines = re.sub(r"(?<!\n)\n(?!\n)", " ", re.sub(r"(?m)^[ \t]+", "", body))
    text = converter.nodelist_to_text(LatexWalker(lines, grammar).get_latex_nodes()[0])
    text = re.sub(r" ?\n ?", "\n", re.sub(r"[ \t]+", " ", text))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexwalker
    from pylatexenc.macrospec import MacroSpec

    def last(node: Any, l2tobj: Any) -> str:
        return str(l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:])) if node.nodeargd else ""

    def heading(node: Any, l2tobj: Any) -> str:
        return f"\n\n{last(node, l2tobj)}\n\n"

    commands: list[tuple[str, str, Any]] = [
        (name, arguments, text)
        for table, text in ((_DROPPED, ""), (_KEPT, last), ({"*[{": _HEADINGS}, heading))
        for arguments, names in table.items()
        for name in names.split()
    ]
    commands += [("enquote", "{", lambda node, l2tobj: f"“{last(node, l2tobj)}”"), ("par", "", "\n\n")]
    commands += [("item", "[", "\n"), ("newline", "", "\n"), ("LaTeX", "", "LaTeX"), ("TeX", "", "TeX")]
    grammar, meanings = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    grammar.add_context_category(
        "prose", [MacroSpec(name, arguments) for name, arguments, _ in commands], prepend=True
    )
    meanings.add_context_category(
        "prose",
        [latex2text.MacroTextSpec(name, text or None, discard=True) for name, _, text in commands],
        [
            latex2text.EnvironmentTextSpec(name + star, discard=True)
            for name in _DROPPED_ENVIRONMENTS.split()
            for star in ("", "*")
        ],
        prepend=True,
    )
    return grammar, latex2text.LatexNodes2Text(meanings, math_mode="remove", strict_latex_spaces=True)
