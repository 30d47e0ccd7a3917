"""A row of an inventory, and how one is made from cells with any names."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....catalogue.measures import Measure, measures_in
from ....errors import InputError, did_you_mean
from ....types import Array
from ...text import number
from ..features import Request
from ..rows import column_names
from .meanings import Meanings, narrowed

USUAL_NAMES = {  # for each role, the likeliest first
    "x": "lon longitude lng long x easting east pointx xcoord rechtswert",
    "y": "lat latitude y northing north pointy ycoord hochwert",
    "wkt": "wkt geometry geom thegeom",
    "type": "label code mutcd mutcdcode signcode stvo trafficsign signtype type sign name",
    "kind": "kind",
    "speed": "speed speedlimit maxspeed",
    "text": "text legend signtext signlegend",
    "value": "value",
    "facing": "facingdeg facing faces",
    "sigma": "sigmam sigma accuracy",
    "route": "route routeid routeno routenumber routename rte road roadid roadname street",
    "milepost": "milepost mp milepoint logmile mile kmpost km measure",
    "side": "side sideofroad roadside",
    "direction": "direction dir traveldirection directionoftravel",
}
_SIDES = dict.fromkeys(("l", "lt", "left"), 1) | dict.fromkeys(("r", "rt", "right"), -1)
_SENSES = dict.fromkeys(("forward", "increasing", "inc", "i"), 1)
_SENSES |= dict.fromkeys(("backward", "decreasing", "dec", "d"), -1)
_POINTS = re.findall(r"\w+", "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw")


class Reference(NamedTuple):
    """A place by its route and milepost."""

    route: str
    milepost: float
    side: int = 0  # It is 1 for the left and -1 for the right.
    sense: int = 0  # Its traffic goes up the mileposts with 1, and down them with -1.
    bound_deg: float | None = None  # It is the way that its traffic goes, as in northbound.


@dataclass(frozen=True, eq=False)
class Record:
    cells: dict[str, Any]  # as the user has them
    lon_lat: Array | None
    kind: str = "sign"
    written: str = ""  # its type
    labels: frozenset[str] = frozenset()  # that it may be; none where its type isn't known
    facing_deg: float | None = None
    sigma_m: float | None = None
    is_several: bool = False  # it stands for all of its labels that are there
    is_on_road: bool = False  # where the sign applies, and not where it stands
    design: str | None = None
    text: str | None = None
    measure: Measure | None = None
    reference: Reference | None = None  # of a row that has no coordinates
    on_route: Array | None = None  # It is the centreline's position at that milepost.
    milepost_m: float = 0.0  # It is the length of one of its route's units.

    @property
    def label(self) -> str | None:
        return min(self.labels) if len(self.labels) == 1 else None


@dataclass(frozen=True)
class Inventory:
    path: Path
    records: Sequence[Record]
    columns: Sequence[str]
    warnings: Sequence[str]


@dataclass(frozen=True)
class Layout:
    columns: Mapping[str, str] = field(default_factory=dict)  # by role
    crs: str | None = None
    region: str | None = None
    codes: Path | None = None
    layer: str | None = None

    @staticmethod
    def named(given: Iterable[str]) -> dict[str, str]:
        """From ROLE=NAME."""
        columns = {}
        for text in given:
            role, _, name = (part.strip() for part in text.partition("="))
            role = role.lower()
            role = {"lon": "x", "lat": "y", "code": "type", "label": "type"}.get(role, role)
            if role not in USUAL_NAMES or not name:
                remedy = f"Write it as type=SIGN_CODE. {did_you_mean(role, USUAL_NAMES)}"
                raise InputError(f"--column {text[:60]}", "this isn't a role and a name", remedy)
            columns[role] = name
        return columns

    def choices(self, role: str) -> list[str]:
        """As `column_names` has them. With a system of its own, x comes before lon."""
        if role in self.columns:
            return column_names([self.columns[role]])
        return sorted(
            USUAL_NAMES[role].split(),
            key=lambda name: bool(self.crs) and name[0] == "l" and role in "xy",
        )


@dataclass
class Reading:
    path: Path
    what: str
    layout: Layout
    meanings: Meanings
    crs: str | None  # which a file may give itself
    has_values: bool = True  # It is false once a column named `value` proves to hold other things.

    @property
    def request(self) -> Request:
        return Request(self.what, "point", self.layout.layer)

    def roles(self, titles: Iterable[str]) -> dict[str, str]:
        """The title of the column that plays each."""
        titles = list(titles)
        known = dict(reversed(list(zip(column_names(titles), titles, strict=True))))
        found = {}
        for role in USUAL_NAMES:
            if title := next((known[n] for n in self.layout.choices(role) if n in known), None):
                found[role] = title
            elif name := self.layout.columns.get(role):
                remedy = did_you_mean(name, titles[:30])
                raise InputError(self.path, f"no column is named {name}", remedy)
        if not self.has_values:
            found.pop("value", None)
        return found

    def record(
        self, cells: dict[str, Any], roles: Mapping[str, str], point: Sequence[Any] | None = None
    ) -> Record:
        """Its position is still in the file's own system."""
        own = {
            role: "" if (cell := cells.get(title)) is None else str(cell)
            for role, title in roles.items()
        }
        if point is None:
            written = re.fullmatch(
                r"(?i)\s*(?:multi)?point ?z?m?[\s(]+(\S+) +([^\s)]+)[^,]*", own.get("wkt", "")[:200]
            )
            point = (
                (own["x"], own["y"])
                if own.get("x") and own.get("y")
                else written and written.groups()
            )
        place = np.array([_cell_number(str(value)) for value in point], float) if point else None
        meaning = self.meanings.of(*(own.get(n, "") for n in ("type", "speed", "kind")))
        labels, measure = meaning.labels, measure_in(meaning.number)
        if not measure and (measure := measure_in(own.get("value", ""))):
            labels = narrowed(labels, f"{measure.value:g}")
        sigma_m = _cell_number(own.get("sigma", ""))
        facing_deg = bearing(own.get("facing", ""))
        return Record(
            cells,
            place,
            meaning.kind,
            own.get("type", ""),
            labels,
            facing_deg,
            sigma_m if sigma_m and 0 < sigma_m < 100 else None,
            design=meaning.design,
            text=own.get("text", "").strip() or None,
            measure=measure,
            reference=_reference(own) if place is None or not np.nan_to_num(place).any() else None,
        )


def _reference(own: Mapping[str, str]) -> Reference | None:
    written = re.sub(
        r"(?i)^\s*(mp|mm|km|mile)[ .:]*| ?(mi|km)\s*$", "", own.get("milepost", "")[:60]
    )
    route, milepost = own.get("route", "").strip(), _cell_number(written)
    if not route or milepost is None:
        return None
    words = (
        unicodedata.normalize("NFKC", own.get(role, "")[:60]) for role in ("side", "direction")
    )
    side, way = (word.replace(".", "").strip().lower() for word in words)
    bound_deg = bearing(re.sub(r" ?b(ound)?$", "", way)) if way[:1].isalpha() else None
    return Reference(route, milepost, _SIDES.get(side, 0), _SENSES.get(way, 0), bound_deg)


def measure_in(cell: str) -> Measure | None:
    """Reads one number, with or without its unit, as in `3,5 t` or `12'6"`. Zero is none."""
    cell = re.sub(r"(?<=\d) ?st$", " tons", cell[:60].strip())
    found = measures_in(cell) if cell[:1].isdigit() else []
    return found[0] if len(found) == 1 and found[0].value else None


def _cell_number(text: str) -> float | None:
    """Reads a number as a spreadsheet shows it, perhaps with separators of thousands."""
    text = unicodedata.normalize("NFKC", text[:60])
    text = re.sub(r"[\s'°]", "", text)
    if "," in text and "." in text:
        text = text.replace("," if text.rfind(".") > text.rfind(",") else ".", "")
    value = number(text.replace(",", "") if text.count(",") > 1 else text)
    return value if math.isfinite(value) else None


def bearing(text: str) -> float | None:
    """Reads degrees, or a point of the compass such as NW or South."""
    letters = re.sub(r"(n)orth|(e)ast|(s)outh|(w)est|[\s-]", r"\1\2\3\4", text[:60].lower())
    if letters in _POINTS:
        return 22.5 * _POINTS.index(letters)
    return None if (degrees := _cell_number(text)) is None else degrees % 360
