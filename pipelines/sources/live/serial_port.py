"""Fixes from a serial port that speaks NMEA."""

import errno
import io
import math
import time

import serial

from ...errors import InputError
from ...types import Fix
from ..gps import nmea
from ..gps.sentences import Sentences
from .reports import Report, Reports
from .settings import ReceiverSettings

_POLL_S, _MOST_LINE_BYTES, _MOST_SENTENCES, _DAY_S = 0.2, 4096, 20, 86_400
_REMEDIES = {
    errno.ENOENT: "Plug it in. 'ls /dev/serial/by-id' lists those that are.",
    errno.EACCES: "Add the user to the group 'dialout'.",
}


def reports(settings: ReceiverSettings) -> Reports:
    moments, held = _Moments(), b""
    try:
        with serial.Serial(settings.source, settings.baud, timeout=_POLL_S, exclusive=True) as port:
            while True:
                chunk = port.read(port.in_waiting or 1)
                *lines, held = (held[-_MOST_LINE_BYTES:] + chunk).split(b"\n")
                for line in (line.decode("ascii", "replace") for line in lines if b"*" in line):
                    yield from map(moments.add, Sentences(io.StringIO(line)))
                yield None
    except (OSError, ValueError) as error:
        remedy = _REMEDIES.get(
            getattr(error, "errno", 0), "Check its cable. If gpsd has it, use gpsd."
        )
        raise InputError(settings.source or "", "the port can't be read", remedy) from error


class _Moments:
    """Gathers the sentences of each moment, which is timed by the first and ended by the next."""

    def __init__(self) -> None:
        self._sentences: list[list[str]] = []
        self._clock_s, self._arrival_s, self._dated_s = math.nan, 0.0, math.nan

    def add(self, fields: list[str]) -> Report | None:
        clock_s = nmea.clock_of(fields)
        if clock_s == self._clock_s and len(self._sentences) < _MOST_SENTENCES:
            self._sentences.append(fields)
            return None
        done = Report(self._arrival_s, self._fix()) if self._sentences else None
        self._sentences, self._clock_s, self._arrival_s = [fields], clock_s, time.monotonic()
        return done

    def _fix(self) -> Fix | None:
        for of_day_s, *rest, date_s in nmea.reports(self._sentences):
            if math.isfinite(date_s + of_day_s):
                self._dated_s = date_s + of_day_s
            if math.isfinite(self._dated_s + of_day_s):
                since_s = math.remainder(of_day_s - self._dated_s, _DAY_S)
                return Fix(round(self._dated_s + since_s, 3), *rest)
        return None
