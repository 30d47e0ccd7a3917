"""Which columns of a CSV file hold a fix, by the names that apps and people give them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..tables.rows import Header, column_names, find_header

# Each role's names are listed best first, without the prefixes and units that _AFFIXES takes off.
# FixTable unpacks a row's cells in this order.
NAMES = {
    "lat": "lat latitude breite breitengrad latitud latitudine",
    "lon": "lon lng long longitude länge längengrad longitud longitudine",
    "time": "datetime datetimeoriginal timestamp time isotime unixtime unixtimestamp epoch "
    "epochtime unix utc gpst ts t fixtime timeofday recordedat zeitstempel zeit uhrzeit "
    "datumuhrzeit heure hora createdate",
    "date": "date datestamp day datum fecha",
    "altitude": "altitude alt ele elevation height höhe",
    "hdop": "hdop",
    "speed": "speed velocity groundspeed sog geschwindigkeit vitesse velocidad",
    "course": "course bearing cog track heading kurs",
    "valid": "valid fix fixtype fixquality",
    "status": "status",
    "north": "ns latituderef latref latdir latitudedir latitudedirection lathemisphere",
    "east": "ew longituderef lonref lngref londir lngdir longitudedir longitudedirection "
    "lonhemisphere",
}
_AFFIXES = re.compile(
    r"(?:gps|gnss|location|position|utc|local)?(.+?)"
    r"(?:utc|gmt|gpst|local|iso|iso8601|unix|wgs84|deg|degrees|dd|e7|m|ft|feet|kmh|kph|mph|mps|knots|kn|s|ms|millis|us|ns)?"
)
_ROLES = {n: (role, rank) for role, names in NAMES.items() for rank, n in enumerate(names.split())}


@dataclass(frozen=True)
class Columns:
    header: Header
    found: dict[str, list[int]]  # Each role's column numbers are listed best first.

    def title(self, role: str) -> str:
        return self.header.titles[self.found[role][0]] if role in self.found else ""

    @property
    def is_timed(self) -> bool:
        return "time" in self.found or "date" in self.found


def find_columns(lines: Iterable[str]) -> Columns | None:
    """Finds the first line that names a latitude and a longitude, unless it is a boxes file's."""
    header = find_header(lines, _missing_from, may_be_spaced=True)
    return None if header.missing else Columns(header, _roles(header.titles))


def _missing_from(titles: list[str]) -> list[str]:
    found = {} if {"x1", "y1"} <= set(column_names(titles)) else _roles(titles)
    return [role for role in ("lat", "lon") if role not in found]


def _roles(titles: list[str]) -> dict[str, list[int]]:
    ranked = []
    for at, name in enumerate(column_names([title[:100] for title in titles])):
        bare = _AFFIXES.fullmatch(name)
        if known := _ROLES.get(name) or _ROLES.get(bare[1] if bare else ""):
            title = titles[at].lower()
            ranked.append(("local" in title, "utc" not in title, known[1], at, known[0]))
    found: dict[str, list[int]] = {}
    for *_, at, role in sorted(ranked):
        found.setdefault(role, []).append(at)
    return found
