"""GPS logs and GPS inside videos, told apart by their content."""

import os
import re
from datetime import tzinfo
from pathlib import Path

from ...errors import InputError, require_file
from ..text import decoded, open_text
from ..video.atoms import Atom, is_mp4
from . import blackvue, camm, csv_log, gopro, gpx, nmea, novatek, seventy_mai
from .csv_columns import find_columns
from .embedded import Embedded
from .log import GpsLog, NoFixError

__all__ = ["Embedded", "GpsLog", "NoFixError", "is_gps_log", "read_embedded", "read_gps"]

_LOGS = (gpx, blackvue, seventy_mai, csv_log, nmea)  # The first that fits reads it.
_IN_VIDEO = (gopro, camm, blackvue, novatek)
_SNIFFED_CHARS = 1 << 16
_MOST_MB = 1000
# JPEG, PNG, AVI, Matroska, ZIP, gzip, SQLite and MPEG-TS, any of which may have NMEA inside.
_CONTAINER = re.compile(
    rb"\xff\xd8\xff|\x89PNG|RIFF|\x1aE\xdf\xa3|PK\x03\x04|\x1f\x8b|SQLite|(G[\0-\x1f@-_].{186}){4}",
    re.DOTALL,
)


def read_gps(path: Path, zone: tzinfo | None = None) -> GpsLog:
    """A log, or a video with GPS inside. `zone` is for times that state none."""
    require_file(path, "GPS log")
    if embedded := read_embedded(path, zone):
        return embedded.log
    head = _head(path)
    if not (reader := next((reader for reader in _LOGS if reader.looks_like(head)), None)):
        raise _unknown(path, head)
    log: GpsLog = reader.read(path, open_text(path, "GPS log", _MOST_MB, "Split it by day."), zone)
    return log


def is_gps_log(path: Path) -> bool:
    try:
        head = _head(path) if path.is_file() else ""
    except OSError:
        return False
    return any(reader.looks_like(head) for reader in _LOGS)


def read_embedded(video: Path, zone: tzinfo | None = None) -> Embedded | None:
    """None if it has no GPS track, or is no MP4. Raises NoFixError if the track has no fix."""
    if not (video.is_file() and os.access(video, os.R_OK)):
        require_file(video, "video")
    with video.open("rb") as file:
        root = Atom.root(file)
        return next(filter(None, (kind.extract(video, root, zone) for kind in _IN_VIDEO)), None)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(2 * _SNIFFED_CHARS)  # UTF-16 takes two bytes a character.


def _head(path: Path) -> str:
    """Returns the start of the file's text, or nothing for a video, a picture or an archive."""
    if is_mp4(start := _start(path)) or _CONTAINER.match(start):
        return ""
    return decoded(start).read(_SNIFFED_CHARS)


def _unknown(path: Path, head: str) -> InputError:
    if is_mp4(_start(path)):
        cause = "this video has no GPS fixes inside that can be read"
        return NoFixError(path, cause, "Give the log that was recorded with it.")
    if columns := find_columns(head.splitlines()):
        remedy = "Name the fixes' time so."
        return InputError(path, "no column is named time", remedy, columns.header.line)
    cause = "this isn't GPX, NMEA, a dashcam's log, or CSV with columns named time, lat and lon"
    return InputError(path, cause, "Export or convert it to one of those.")
