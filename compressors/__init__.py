"""The built-in compressors. Every module here is discovered as a plugin."""
