"""GPX 1.0 and 1.1 tracks."""

from datetime import tzinfo
from pathlib import Path
from typing import TextIO

from ..text import number
from .log import GpsLog
from .xml_stream import MOST_TEXT_CHARS, Points, has_root, time_in

_NUMBERS = ("lat", "lon", "ele", "hdop", "speed", "course")
_VELOCITY = ("speed", "course", "bearing")


def looks_like(head: str) -> bool:
    return has_root(head, "gpx")


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    return _TrackPoints(path).read(file, zone)


class _TrackPoints(Points):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "GPX")
        self._values: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("trkpt", "rtept"):
            self._values = {name.lower(): value for name, value in attributes.items()}
            self._values["point"] = tag

    def text(self, text: str) -> None:
        extends = self._values and self.open[-1] in _VELOCITY  # GPX 1.1 has it only so.
        if extends or (len(self.open) > 1 and self.open[-2] == self._values.get("point")):
            whole = self._values.get(self.open[-1], "") + text
            self._values[self.open[-1]] = whole.lstrip()[:MOST_TEXT_CHARS]

    def end(self, tag: str) -> None:
        if tag == self._values.get("point"):
            values, self._values = self._values, {}
            # A route's times are a plan, not a record.
            recorded = values["point"] == "trkpt" and values.get("fix", "").strip() != "none"
            values.setdefault("course", values.get("bearing", ""))
            numbers = (number(values.get(name, "")) for name in _NUMBERS)
            time_s, zoneless = time_in(values.get("time", "") if recorded else "")
            self.ready.append((time_s, *numbers, zoneless))
