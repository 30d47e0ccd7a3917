"""The engine's errors."""


class ModelError(Exception):
    """A model can't be read or run as asked. The message gives the cause and the remedy."""


class NoGraphError(ModelError):
    """A model's graph can't be read here, though a runtime may still run the file whole."""
