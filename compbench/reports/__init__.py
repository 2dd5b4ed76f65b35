"""Pure functions from a saved result to terminal, Markdown, LaTeX and HTML."""
