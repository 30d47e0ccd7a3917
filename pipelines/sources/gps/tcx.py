"""Garmin's Training Center XML."""

from datetime import tzinfo
from pathlib import Path
from typing import TextIO

from ..text import number
from .log import GpsLog
from .xml_stream import MOST_TEXT_CHARS, Points, has_root, time_in

_NUMBERS = ("latitudedegrees", "longitudedegrees", "altitudemeters", "hdop", "speed", "course")


def looks_like(head: str) -> bool:
    return has_root(head, "TrainingCenterDatabase")


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    return _TrackPoints(path).read(file, zone)


class _TrackPoints(Points):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "TCX")
        self._values: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "trackpoint":
            self._values = {}

    def text(self, text: str) -> None:
        if (tag := self.open[-1]) == "time" or tag in _NUMBERS:
            self._values[tag] = (self._values.get(tag, "") + text).lstrip()[:MOST_TEXT_CHARS]

    def end(self, tag: str) -> None:
        """Some points hold only a sensor's reading, and a course's times are a plan."""
        if tag == "trackpoint" and _NUMBERS[0] in self._values:
            time_s, zoneless = time_in(
                "" if "course" in self.open else self._values.get("time", "")
            )
            numbers = (number(self._values.get(name, "")) for name in _NUMBERS)
            self.ready.append((time_s, *numbers, zoneless))
