"""Pure functions from a result to a page, and from a page to text, HTML and figures.

Each kind of result has a module of its name, with `page_of(result)` and `printed(result, page)`.
"""
