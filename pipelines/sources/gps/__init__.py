"""GPS logs and GPS inside videos, told apart by their content."""

import os
import re
from datetime import tzinfo
from pathlib import Path

from ...errors import InputError, require_file
from ..text import decoded, open_text
from ..video.atoms import Atom, is_mp4
from . import (
    blackvue,
    camm,
    columbus,
    csv_log,
    dji,
    exiftool,
    fit,
    gnss_logger,
    gopro,
    gpx,
    kml,
    nmea,
    novatek,
    rtklib,
    seventy_mai,
    seventy_mai_box,
    subtitles,
    tcx,
    transport_stream,
)
from .csv_columns import find_columns
from .embedded import Embedded
from .log import GpsLog, NoFixError, UnreadableError

__all__ = ["Embedded", "GpsLog", "NoFixError", "is_gps_log", "read_embedded", "read_gps"]

# The first that fits reads it.
_LOGS = (gpx, tcx, kml, rtklib, gnss_logger, columbus, dji, blackvue, seventy_mai, csv_log, nmea)
_IN_VIDEO = (gopro, camm, blackvue, novatek, seventy_mai_box, subtitles)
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
    start = _start(path)
    if fit.looks_like(start):
        return fit.read(path)
    if embedded := read_embedded(path, zone, _is_video(start)):
        return embedded.log
    head = _head(start)
    if not (reader := next((reader for reader in _LOGS if reader.looks_like(head)), None)):
        raise _unknown(path, start, head)
    log: GpsLog = reader.read(path, open_text(path, "GPS log", _MOST_MB, "Split it by day."), zone)
    return log


def is_gps_log(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        start = _start(path)
    except OSError:
        return False
    head = _head(start)
    if kml.looks_like(head):
        return "when>" in head  # Most KML files are maps, with no times.
    return fit.looks_like(start) or any(reader.looks_like(head) for reader in _LOGS)


def read_embedded(
    video: Path, zone: tzinfo | None = None, thorough: bool = False
) -> Embedded | None:
    """Returns None if it has no GPS track. Raises NoFixError if the track has no fix.

    ExifTool is asked about a track that can't be read, and if `thorough`, about a video with none.
    """
    if not (video.is_file() and os.access(video, os.R_OK)):
        require_file(video, "video")
    try:
        with video.open("rb") as file:
            root = Atom.root(file)
            found = next(
                filter(None, (kind.extract(video, root, zone) for kind in _IN_VIDEO)), None
            )
    except UnreadableError:
        if found := exiftool.extract(video, zone):
            return found
        raise
    found = found or transport_stream.extract(video, zone)
    return found or (exiftool.extract(video, zone) if thorough else None)


def _is_video(start: bytes) -> bool:
    return is_mp4(start) or transport_stream.is_transport_stream(start) or start[8:12] == b"AVI "


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(2 * _SNIFFED_CHARS)  # UTF-16 takes two bytes a character.


def _head(start: bytes) -> str:
    """Returns the start of the file's text, or nothing for a video, a picture or an archive."""
    if is_mp4(start) or _CONTAINER.match(start):
        return ""
    return decoded(start).read(_SNIFFED_CHARS)


def _unknown(path: Path, start: bytes, head: str) -> InputError:
    if _is_video(start):
        cause = "this video has no GPS fixes inside that can be read"
        remedy = "Give the log that was recorded with it, or a GPX from the camera's own player."
        return NoFixError(path, cause, remedy)
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        remedy = "Unpack it, and give the log inside. Save a spreadsheet as CSV."
        return InputError(path, "this is an archive, as a .kmz or an .xlsx is", remedy)
    if columns := find_columns(head.splitlines()):
        remedy = "Name the fixes' time so."
        return InputError(path, "no column is named time", remedy, columns.header.line)
    cause = "this isn't GPX, NMEA, FIT, TCX, KML, a camera's log, or CSV with time, lat and lon"
    return InputError(path, cause, "Export or convert it to one of those.")
