"""Answers about texts whose authors are not known."""
