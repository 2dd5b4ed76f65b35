"""The hot loops behind the built-in models. A plugin imports them only when it starts work."""
