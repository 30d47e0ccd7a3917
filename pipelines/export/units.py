"""Metres, or feet, inches and miles. A column's name ends in its unit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..errors import InputError

_FOOT_M = 0.3048  # It is the international foot.
_INCH_M = _FOOT_M / 12
_MILE_M = 5280 * _FOOT_M
_IN_INCHES = ("face_width_m", "face_height_m", "width_m")
_ALSO_IN_MILES = ("station_m", "end_station_m", "from_m", "to_m", "length_m")
_METRIC = ("metric", "si", "m", "metres", "meters")
_IMPERIAL = ("imperial", "us", "ft", "feet")


@dataclass(frozen=True)
class Units:
    is_imperial: bool = False

    @classmethod
    def named(cls, name: str | None) -> "Units":
        if (word := (name or "metric").strip().lower()) not in _METRIC + _IMPERIAL:
            raise InputError(
                f"--units {word[:60]}", "these aren't known", "Give metric or imperial."
            )
        return cls(word in _IMPERIAL)

    @property
    def scales(self) -> tuple[tuple[float, str], tuple[float, str]]:
        """Returns the size and the name of its small unit of length, and of its large one."""
        return ((_FOOT_M, "ft"), (_MILE_M, "mi")) if self.is_imperial else ((1, "m"), (1000, "km"))

    def area(self, m2: float) -> str:
        unit_m, unit = self.scales[0]
        return f"{m2 / unit_m**2:,.0f} {unit}\N{SUPERSCRIPT TWO}" if m2 else ""

    def names(self, name: str) -> list[str]:
        """Returns the columns that stand for one."""
        return [own for own, *_ in _imperial(name)] or [name] if self.is_imperial else [name]

    def columns(self, types: Mapping[str, type]) -> dict[str, type]:
        return {own: types[name] for name in types for own in self.names(name)}

    def cells(self, cells: dict[str, Any]) -> dict[str, Any]:
        if not self.is_imperial:
            return cells
        converted = {}
        for name, value in cells.items():
            if not (columns := _imperial(name)):
                converted[name] = value
            for own, unit, decimals in columns:
                converted[own] = None if value is None else round(value / unit, decimals)
        return converted

    def length(self, metres: float | None) -> str:
        """Returns words for a person, or none for nothing."""
        if not metres:
            return ""
        if self.is_imperial:
            return f"{metres / _MILE_M:.2f} mi" if metres >= _MILE_M else self.station(metres)
        return f"{metres / 1000:.1f} km" if metres >= 1000 else self.station(metres)

    def station(self, metres: float) -> str:
        value, unit = (metres / _FOOT_M, "ft") if self.is_imperial else (metres, "m")
        return f"{value:,.{int(0 < value < 10)}f} {unit}"

    def width(self, metres: float | None) -> str:
        if metres is None:
            return ""
        return f"{metres / _FOOT_M:.1f} ft" if self.is_imperial else f"{metres:.1f} m"

    def face(self, width_m: float, height_m: float) -> str:
        if self.is_imperial:
            return f"{width_m / _INCH_M:.0f} \N{MULTIPLICATION SIGN} {height_m / _INCH_M:.0f} in"
        return f"{width_m:.2f} \N{MULTIPLICATION SIGN} {height_m:.2f} m"


@cache
def _imperial(name: str) -> list[tuple[str, float, int]]:
    """Returns each column's name, the size of its unit, and its decimals."""
    stem = name.rpartition("_")[0]
    if name.endswith("_m2"):
        return [(f"{stem}_ft2", _FOOT_M**2, 1)]
    if name in _IN_INCHES:
        return [(f"{stem}_in", _INCH_M, 1)]
    miles = [(f"{stem}_mi", _MILE_M, 3)] * (name in _ALSO_IN_MILES)
    return [(f"{stem}_ft", _FOOT_M, 1), *miles] if name.endswith("_m") else []
