"""The errors that users are meant to read."""


class CompbenchError(ValueError):
    """Something that the user can put right. The command line shows the message and no traceback."""


class Unavailable(CompbenchError):
    """A method cannot run here. The message says how to install it."""


class MethodFailed(CompbenchError):
    """A method raised, crashed, hung or returned nonsense."""
