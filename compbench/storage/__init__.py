"""Result folders and their tables."""
