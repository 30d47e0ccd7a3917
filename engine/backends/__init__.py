"""The runtimes, by name. Each imports its library only when it is used."""

from .base import Backend
from .litert import LiteRT

BACKENDS: dict[str, Backend] = {"litert": LiteRT}
