"""GPX 1.0 and 1.1 tracks. They are streamed, since a day's log as a tree takes gigabytes."""

import math
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TextIO
from xml.parsers import expat

from ...errors import InputError
from .. import times
from ..text import number
from . import zones
from .log import FIELDS, GpsLog, as_rows

_CHUNK_CHARS = 1 << 16
_MOST_DEPTH = 100
_MOST_TEXT_CHARS = 100
_NUMBERS = ("lat", "lon", "ele", "hdop", "speed", "course")
_VELOCITY = ("speed", "course", "bearing")
_Point = tuple[float, ...]  # a Fix's fields, and whether its time states no zone


def looks_like(head: str) -> bool:
    root = re.search(r"<(\w+:)?gpx[\s>]", head, re.IGNORECASE)
    return bool(root) and head.lstrip().startswith("<")


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    warnings: list[str] = []
    rows = as_rows(_fixes(path, file, warnings), width=FIELDS + 1)
    zoneless = rows[:, FIELDS] == 1
    rows[zoneless, 0] = zones.to_utc(path, rows[zoneless, 0], zone, warnings)
    return GpsLog.cleaned(path, rows[:, :FIELDS], warnings, "GPX")


def _fixes(path: Path, file: TextIO, warnings: list[str]) -> Iterator[_Point]:
    """Every track point, valid or not. A log that breaks off gives what it has up to there."""
    points, count = _Points(path), 0
    parser = expat.ParserCreate("utf-8")  # already decoded, whatever its first line says
    parser.StartElementHandler, parser.EndElementHandler = points.start, points.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = points.text, points.entity
    chunk = file.read(_CHUNK_CHARS).lstrip()
    while True:
        try:
            parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            chunk, cause = "", f"the GPX is damaged ({expat.ErrorString(error.code)})"
            if not count and not points.ready:
                raise InputError(path, cause, "Export it again.", error.lineno) from error
            warnings.append(f"{path.name}: {cause} at line {error.lineno}; the rest wasn't read.")
        yield from points.ready
        count, points.ready = count + len(points.ready), []
        if not chunk:
            return
        chunk = file.read(_CHUNK_CHARS)


class _Points:
    def __init__(self, path: Path) -> None:
        self.ready: list[_Point] = []
        self._path = path
        self._open: list[str] = []
        self._values: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag.rpartition(":")[2].lower())
        if len(self._open) > _MOST_DEPTH:
            raise InputError(self._path, f"it is nested over {_MOST_DEPTH} deep", "Check the file.")
        if self._open[-1] in ("trkpt", "rtept"):
            self._values = {name.lower(): value for name, value in attributes.items()}
            self._values["point"] = self._open[-1]

    def text(self, text: str) -> None:
        extends = self._values and self._open[-1] in _VELOCITY  # GPX 1.1 has it only so
        if extends or (len(self._open) > 1 and self._open[-2] == self._values.get("point")):
            whole = self._values.get(self._open[-1], "") + text
            self._values[self._open[-1]] = whole.lstrip()[:_MOST_TEXT_CHARS]

    def end(self, _: str) -> None:
        if self._open.pop() == self._values.get("point"):
            values, self._values = self._values, {}
            # A route's times are a plan, not a record.
            recorded = values["point"] == "trkpt" and values.get("fix", "").strip() != "none"
            values.setdefault("course", values.get("bearing", ""))
            numbers = (number(values.get(name, "")) for name in _NUMBERS)
            time_s, zoneless = _time(values.get("time", "") if recorded else "")
            self.ready.append((time_s, *numbers, zoneless))

    def entity(self, *_: object) -> None:
        raise InputError(self._path, "it declares XML entities", "Export it again as plain GPX.")


def _time(text: str) -> tuple[float, bool]:
    try:
        moment = times.parse_time(text)
        return times.seconds(moment), moment.tzinfo is None
    except (ValueError, OverflowError):
        return math.nan, False
