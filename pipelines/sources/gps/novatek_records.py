"""The layouts of the records in Novatek's freeGPS boxes, as ExifTool has found them.

Where a record lies in its box differs from one firmware to the next, so each is found by its shape.
Several layouts share a shape. Each is tried, and the fixes themselves tell which is right.
"""

import math
import re
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...types import Fix
from ..text import number
from . import nmea
from .velocity import KMH_MPS, KNOT_MPS
from .zones import calendar_s

NO_RECORD = Fix(math.nan, math.nan, math.nan)
_SMALL = rb"[\0-\x63]\0\0\0"
_YEAR = rb"(?:[\0-\x63]\0|[\xd0-\xff]\x07|[\0-\x33]\x08)\0\0"  # It counts from 2000, or from 0.
_CLOCK = rb"(?P<clock>" + _SMALL * 3 + rb")"
_DATE = rb"(?P<date>" + _YEAR + _SMALL * 2 + rb")"
_USUAL = re.compile(
    _CLOCK + _DATE + rb"(?:A(?P<north>[NS])(?P<east>[EW])|V..).(?P<rest>.{16,48})", re.DOTALL
)
_DATE_FIRST = re.compile(
    rb"A(?P<north>[NS])(?P<east>[EW])\0" + _DATE + _CLOCK + rb"(?P<rest>.{16})", re.DOTALL
)
_SPACED = re.compile(
    _CLOCK + rb"A\0{3}(?P<rest>.{4}(?P<north>[NS])\0{3}.{4}(?P<east>[EW])\0{3}.{8})" + _DATE,
    re.DOTALL,
)
_DOUBLES = re.compile(
    _CLOCK + rb"A\0{3}(?P<rest>.{8}(?P<north>[NS]).{15}(?P<east>[EW]).{23})" + _DATE, re.DOTALL
)
_MASKED = re.compile(
    rb"(20\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d).{16}([NS])(\d{8})([EW])(\d{9})", re.DOTALL
)
_MASK = bytes(level ^ 0xAA for level in range(256))
_LEAST_RECORD_BYTES = 20  # They are those that are not zero.
_LEAST_PACKED = 200  # Degrees and minutes under this in both lie in the Gulf of Guinea.
# Rexing multiplies its degrees by the first of each pair, and adds the second.
_REXING = ((3, 187.982162849635), (2, 2199.19873715495))

_Values = Sequence[float]  # They are unsigned degrees north and east, m/s, and the course.


class Layout(NamedTuple):
    read: Callable[[bytes], Fix]
    is_utc: bool = False
    needs_proof: bool = False  # Only a stated speed that fits the positions can tell that it is so.


def _binary(shape: re.Pattern[bytes], values: Callable[[bytes], _Values]) -> Callable[[bytes], Fix]:
    def read(content: bytes) -> Fix:
        if not (found := shape.search(content)):
            return NO_RECORD
        year, month, day = struct.unpack("<3I", found["date"])
        time_s = calendar_s(year % 2000 + 2000, month, day, *struct.unpack("<3I", found["clock"]))
        if not found["north"]:
            return NO_RECORD._replace(time_s=time_s)
        north, east, speed_mps, course_deg = values(found["rest"])
        lat = abs(north) * (1 if found["north"] == b"N" else -1)
        lon = abs(east) * (1 if found["east"] == b"E" else -1)
        return Fix(time_s, lat, lon, speed_mps=speed_mps, course_deg=course_deg)

    return read


def _packed(
    north: float, east: float, speed: float, course_deg: float, unit: float = KNOT_MPS
) -> _Values:
    if not max(abs(north), abs(east)) > _LEAST_PACKED or 0 < min(abs(north), abs(east)) < 1e-6:
        return (math.nan,) * 4
    return nmea.degrees(abs(north), "N"), nmea.degrees(abs(east), "E"), speed * unit, course_deg


def _floats(rest: bytes) -> _Values:
    return _packed(*struct.unpack_from("<4f", rest))


def _floats_east_first(rest: bytes) -> _Values:
    east, north, knots, course_deg = struct.unpack_from("<4f", rest)
    return _packed(north, east, knots, course_deg)


def _spaced_floats(rest: bytes) -> _Values:
    north, east, kmh, course_deg = struct.unpack("<f4xf4x2f", rest)
    return _packed(north, east, kmh, course_deg, KMH_MPS)


def _doubles(rest: bytes) -> _Values:
    return _packed(*struct.unpack("<d8xd8x2d", rest))


def _text(rest: bytes) -> _Values:
    if len(rest) < struct.calcsize(form := "<20s20s2f"):
        return (math.nan,) * 4
    north, east, knots, course_deg = struct.unpack(form, rest)
    place = (number(text.partition(b"\0")[0].decode("latin-1")) for text in (north, east))
    return _packed(next(place), next(place), knots, course_deg)


def _degrees(rest: bytes) -> _Values:
    north, east, kmh, course_deg = struct.unpack_from("<4f", rest)
    is_float = min(abs(north), abs(east)) > 1e-6
    return north if is_float else math.nan, east, kmh * KMH_MPS, course_deg


def _scaled_degrees(rest: bytes) -> _Values:
    *place, knots, course_deg = struct.unpack_from("<4f", rest)
    north, east = (
        (own - added) / times for own, (times, added) in zip(place, _REXING, strict=True)
    )
    return north, east, knots * KNOT_MPS, course_deg


def _whole_numbers(rest: bytes) -> _Values:
    north, east, speed = struct.unpack_from("<3i", rest)
    is_whole = north and 0 <= speed < 15_000  # As a whole number, any float but 0 is far larger.
    return north / 1e7 if is_whole else math.nan, east / 1e7, speed / 100, math.nan


def _marked_whole_numbers(content: bytes) -> Fix:
    return _binary(_USUAL, _whole_numbers)(content) if b"IQS" in content[:24] else NO_RECORD


def _masked_text(content: bytes) -> Fix:
    if not (found := _MASKED.search(content.translate(_MASK))):
        return NO_RECORD
    *calendar, north, lat, east, lon = (part.decode() for part in found.groups())
    place = nmea.degrees(int(lat) / 1e4, north), nmea.degrees(int(lon) / 1e4, east)
    return Fix(calendar_s(*map(int, calendar)), *place)


LAYOUTS = (
    Layout(nmea.fix_within, is_utc=True),
    Layout(_marked_whole_numbers),
    Layout(_binary(_USUAL, _floats)),  # Viofo, Kenwood and most others
    Layout(_binary(_USUAL, _text)),  # E-ACE
    Layout(_binary(_USUAL, _degrees)),  # Transcend
    Layout(_binary(_USUAL, _scaled_degrees), needs_proof=True),  # Rexing
    Layout(_binary(_USUAL, _whole_numbers), needs_proof=True),
    Layout(_binary(_DATE_FIRST, _floats_east_first)),  # Vantrue S1
    Layout(_binary(_SPACED, _spaced_floats)),  # Akaso
    Layout(_binary(_DOUBLES, _doubles)),  # Vantrue N4
    Layout(_masked_text),  # Azdome
)


def claims_a_fix(content: bytes) -> bool:
    """It is False for a record that says that the receiver had none, and for an empty box."""
    if found := _USUAL.search(content):
        return bool(found["north"])
    if b"RMC," in content:
        return b",A," in content
    return len(content.translate(None, b"\0")) > _LEAST_RECORD_BYTES
