"""Runs neural networks in the runtime's own memory, one branch at a time if asked."""

from .errors import ModelError
from .model import Model
from .session import Session

__all__ = ["Model", "ModelError", "Session"]
