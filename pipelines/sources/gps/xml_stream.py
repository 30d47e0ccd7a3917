"""Tracks in XML. They are streamed, since a day's log as a tree takes gigabytes."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TextIO
from xml.parsers import expat

from ...errors import InputError
from .. import times
from . import zones
from .log import FIELDS, GpsLog, as_rows

_CHUNK_CHARS = 1 << 16
_MOST_DEPTH = 100
MOST_TEXT_CHARS = 100
Point = tuple[float, ...]  # It has a Fix's fields, and then whether its time states no zone.


def has_root(head: str, name: str) -> bool:
    root = re.search(rf"<(\w+:)?{name}[\s>]", head, re.IGNORECASE)
    return bool(root) and head.lstrip().startswith("<")


def time_in(text: str) -> tuple[float, bool]:
    """Also returns whether it states no zone."""
    try:
        moment = times.parse_time(text)
        return times.seconds(moment), moment.tzinfo is None
    except (ValueError, OverflowError):
        return math.nan, False


class Points(ABC):
    """It is told of each tag, in lower case and with no prefix, and adds points to `ready`."""

    def __init__(self, path: Path, name: str) -> None:
        self.ready: list[Point] = []
        self.open: list[str] = []
        self._path, self._name = path, name

    @abstractmethod
    def start(self, tag: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def text(self, text: str) -> None: ...

    @abstractmethod
    def end(self, tag: str) -> None: ...

    def read(self, file: TextIO, zone: tzinfo | None) -> GpsLog:
        warnings: list[str] = []
        rows = as_rows(self._parsed(file, warnings), width=FIELDS + 1)
        zoneless = rows[:, FIELDS] == 1
        rows[zoneless, 0] = zones.to_utc(self._path, rows[zoneless, 0], zone, warnings)
        return GpsLog.cleaned(self._path, rows[:, :FIELDS], warnings, self._name)

    def _parsed(self, file: TextIO, warnings: list[str]) -> Iterator[Point]:
        """Yields every point, valid or not. A log that breaks off gives what it has up to there."""
        path, count = self._path, 0
        parser = expat.ParserCreate("utf-8")  # It is already decoded, whatever its first line says.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self.text, self._entity
        chunk = file.read(_CHUNK_CHARS).lstrip()
        while True:
            try:
                parser.Parse(chunk, not chunk)
            except expat.ExpatError as error:
                chunk, cause = "", f"the {self._name} is damaged ({expat.ErrorString(error.code)})"
                if not count and not self.ready:
                    raise InputError(path, cause, "Export it again.", error.lineno) from error
                warnings.append(
                    f"{path.name}: {cause} at line {error.lineno}; the rest wasn't read."
                )
            yield from self.ready
            count, self.ready = count + len(self.ready), []
            if not chunk:
                return
            chunk = file.read(_CHUNK_CHARS)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open.append(tag.rpartition(":")[2].lower())
        if len(self.open) > _MOST_DEPTH:
            raise InputError(self._path, f"it is nested over {_MOST_DEPTH} deep", "Check the file.")
        self.start(self.open[-1], attributes)

    def _end(self, _: str) -> None:
        self.end(self.open.pop())

    def _entity(self, *_: object) -> None:
        remedy = f"Export it again as plain {self._name}."
        raise InputError(self._path, "it declares XML entities", remedy)
