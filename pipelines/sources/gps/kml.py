"""KML's tracks, and its points that have a time."""

import re
from collections import deque
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

from ...types import Fix
from ..text import number
from .log import GpsLog
from .xml_stream import MOST_TEXT_CHARS, Points, has_root, time_in


def looks_like(head: str) -> bool:
    return has_root(head, "kml")


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    return _TimedPoints(path).read(file, zone)


class _TimedPoints(Points):
    """A track's times and places pair up in their order, whichever come first."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "KML")
        self._text, self._times, self._places = "", deque[str](), deque[str]()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._text = ""
        if tag in ("placemark", "track"):
            self._times.clear()
            self._places.clear()

    def text(self, text: str) -> None:
        self._text = (self._text + text).lstrip()[:MOST_TEXT_CHARS]

    def end(self, tag: str) -> None:
        if tag == "when" and not {"lookat", "camera"}.intersection(self.open):
            self._times.append(self._text)
        elif tag == "coord" or (tag == "coordinates" and self.open[-1:] == ["point"]):
            self._places.append(self._text)
        if self._times and self._places:
            time_s, zoneless = time_in(self._times.popleft())
            cells = re.split(r"[\s,]+", self._places.popleft().strip())
            lon, lat, altitude_m = map(number, [*cells, "", ""][:3])
            self.ready.append((*Fix(time_s, lat, lon, altitude_m), zoneless))
