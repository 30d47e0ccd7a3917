"""The engine's errors."""

_LONGEST_CAUSE = 200


class ModelError(Exception):
    """A model can't be read or run as asked. The message gives the cause and the remedy."""


class NoGraphError(ModelError):
    """A model's graph can't be worked on here, though a runtime may still run the file whole."""


class OpenShapeError(NoGraphError):
    """The file leaves a side of an input open, and no shape was given."""


class UnsupportedError(ModelError):
    """A writer has no way to express an operator. The message names it."""


def briefly(error: BaseException | str) -> str:
    """A runtime's complaint on one line. They put the cause last, after their source files."""
    lines = [" ".join(line.split()) for line in str(error).splitlines() if line.strip()]
    text = lines[-1].rstrip(".") if lines else type(error).__name__
    return text if len(text) <= _LONGEST_CAUSE else f"...{text[-_LONGEST_CAUSE:]}"
