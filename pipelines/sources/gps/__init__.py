"""GPS logs, told apart by their content."""

from pathlib import Path

from ...errors import InputError, require_file
from ..text import encoding_of
from . import gpx
from .log import GpsLog

__all__ = ["GpsLog", "read_gps"]

_FORMATS = {"GPX": gpx}
_SNIFFED_CHARS = 1 << 16


def read_gps(path: Path) -> GpsLog:
    require_file(path, "GPS log")
    with path.open(encoding=encoding_of(path), errors="replace") as file:
        head = file.read(_SNIFFED_CHARS)
        file.seek(0)
        for reader in _FORMATS.values():
            if reader.looks_like(head):
                warnings: list[str] = []
                return GpsLog.cleaned(path, reader.fixes(path, file, warnings), warnings)
    formats = " or ".join(_FORMATS)
    raise InputError(path, f"this GPS log isn't {formats}", f"Export or convert it to {formats}.")
