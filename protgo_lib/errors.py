"""The error that users can act on."""


class ProtgoError(Exception):
    """A fault in the input, settings or surroundings. Its message is shown alone, without a traceback."""
