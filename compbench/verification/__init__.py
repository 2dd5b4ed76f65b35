"""Same-author decisions."""
