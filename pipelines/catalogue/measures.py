"""The number on a sign, with its unit."""

import math
import re
from typing import NamedTuple

from .regions import speed_unit

SPEEDS = ("km/h", "mph")
WEIGHTS = ("t", "tons", "lb")
LENGTHS = ("m", "ft", "km", "mi", "yd")
_UNITS = {  # by how they are written
    "km/h": r"km ?[/il1]? ?h|kph",
    "mph": r"m\.?p\.?h",
    "km": r"km",
    "mi": r"miles?|mi",
    "m": r"met(?:re|er)s?|m",
    "ft": r"feet|ft|['\u2019]",
    "yd": r"yards|yds?",
    "t": r"tonnes?|t",
    "tons": r"tons?",
    "lb": r"lbs?",
    "%": r"%",
}
_UNIT = "|".join(_UNITS.values())
_MEASURE = re.compile(rf"(?<![\d.,/])(\d+(?:[.,]\d+)?) ?(?:({_UNIT})(?![a-z]))?")
_FEET = re.compile(r"(\d{1,2}) ?(?:['\u2019]|ft\.?) ?-? ?(1[01]|\d)(?!\d)")
# It is as in 3m50, but not as in 12t 6-22h.
_UNIT_AS_POINT = re.compile(r"(?<![\d.,])(\d{1,2}) ?([tm]) ?(\d{1,2})(?![\d.,]| ?[:h-])")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_THOUSANDS_OF_METRES = re.compile(r"(?<=\d)[ .](?=\d{3} ?[mM]\b)")  # Only a distance has them.
_POINT = re.compile(r"(?<=\d)(\u00b7|[.,] )(?=\d{1,2} ?[tm]\b)")
_LOOSE_DIGIT = re.compile(r"(?<![\w.,])\d $")
_FRACTION = re.compile(r"(?:(\d) ?)?([13])/([24])(?!\d)")
_LABELLED = re.compile(r"(?:speed-limit|minimum-speed)-(\d+)")
# The units that each family of types has, and the range of its plausible values in the first.
_FAMILIES = (
    (re.compile(r"speed-limit|minimum-speed|ramp-speed"), SPEEDS, (5, 140)),
    (re.compile(r"weight-limit"), WEIGHTS, (1, 80)),
    (re.compile(r"(height|width)-(limit|restriction)"), LENGTHS[:2], (1.5, 7)),
    (re.compile(r"length-(limit|restriction)"), LENGTHS[:2], (4, 40)),
    (re.compile(r"distance|exit-ahead"), LENGTHS, (0, 5000)),
    (re.compile(r"steep-"), ("%",), (2, 40)),
)
_MILEPOST = "reference-location"
_METRIC = {"ft": 0.3048, "lb": 0.000454}


class Measure(NamedTuple):
    value: float
    unit: str | None = None


def measures_in(text: str) -> list[Measure]:
    """A number after a loose digit may have lost its point, as in 3 5t, so its value is NaN."""
    text = _POINT.sub(".", _THOUSANDS.sub("", text.lower()))
    text = _FEET.sub(lambda m: f"{int(m[1]) + int(m[2]) / 12:.2f} ft", text)
    text = _FRACTION.sub(lambda m: str(int(m[1] or 0) + int(m[2]) / int(m[3])), text)
    text = _UNIT_AS_POINT.sub(r"\1.\3 \2", text)
    measures = []
    for match in _MEASURE.finditer(text):
        unit = _unit_written(match[2] or "")
        is_broken = unit and _LOOSE_DIGIT.search(text[: match.start()][-3:])
        measures.append(Measure(math.nan if is_broken else float(match[1].replace(",", ".")), unit))
    return measures


def labelled_value(label: str | None) -> float | None:
    """Returns the speed that a label itself gives, as 50 for a speed limit of 50."""
    return float(match[1]) if (match := _LABELLED.search(label or "")) else None


def with_value(label: str, speed: float) -> str:
    """Returns the label of the same type of sign for another speed."""
    return _LABELLED.sub(lambda match: f"{match[0].removesuffix(match[1])}{speed:.0f}", label)


def units_of(label: str) -> tuple[str, ...]:
    """Returns the units that such a sign's number may have. Most types have none."""
    return next((units for family, units, _ in _FAMILIES if family.search(label)), ())


def measure_of(label: str, text: str, region: str | None = None) -> Measure | None:
    """Returns the one number in the text that suits such a sign, if there is just one."""
    if _MILEPOST in label:
        return _milepost(text)
    for family, units, (least, most) in _FAMILIES:
        if not family.search(label):
            continue
        found = measures_in(_THOUSANDS_OF_METRES.sub("", text) if units is LENGTHS else text)
        fitting = [one for one in found if one.unit in units]
        # Of a metric and an imperial figure for one limit, the first counts.
        own = fitting[:1] if len({one.unit for one in fitting}) > 1 else fitting
        if units is SPEEDS:  # Brazil's limits say km for km/h.
            own = own or [Measure(one.value) for one in found if one.unit in (None, "km")]
        if len(own) == 1 and least <= own[0].value * _METRIC.get(own[0].unit or "", 1) <= most:
            unit = own[0].unit or speed_unit(f"speed-limit-{own[0].value:.0f}", region)
            return Measure(own[0].value, "tons" if (unit, region) == ("t", "US") else unit)
        return None
    return None


def milepost_design(value: float) -> str | None:
    """The MUTCD has a design for each number of digits, with a decimal and without."""
    design = f"{len(str(int(value)))}-digit" + "-decimal" * bool(value % 1)
    return None if design == "1-digit" else design


def _milepost(text: str) -> Measure | None:
    """Its digits stand one above the other, after the unit."""
    if not (match := re.search(r"(m[it1l]le|km) ?(\d[\d ]{0,6}(?:\. ?\d)?)$", text.lower())):
        return None
    return Measure(float(match[2].replace(" ", "")), "km" if match[1] == "km" else "mi")


def _unit_written(written: str) -> str | None:
    return next((unit for unit, form in _UNITS.items() if re.fullmatch(form, written)), None)
