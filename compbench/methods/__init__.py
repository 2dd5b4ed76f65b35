"""The built-in attributors, verifiers and distances."""
