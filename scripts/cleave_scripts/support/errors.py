"""The one error that scripts show to their user."""


class ScriptError(Exception):
    """A failure whose text is complete enough to show without a traceback."""
