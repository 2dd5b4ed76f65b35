"""One function a command: read, compute, save, report."""
