"""Ways to tell whether two texts share an author."""
