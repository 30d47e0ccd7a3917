"""Which columns of a CSV file hold a fix, by the names that apps and people give them."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from ..tables.rows import MOST_TITLE_ROWS, SEPARATORS, column_names

# Each role's names, best first, less the prefixes and units that _DRESSING takes off.
_NAMES = {
    "lat": "lat latitude breite breitengrad latitud latitudine",
    "lon": "lon lng long longitude länge längengrad longitud longitudine",
    "time": "datetime timestamp time isotime unixtime unixtimestamp epoch epochtime unix utc ts t "
    "fixtime timeofday recordedat zeitstempel zeit uhrzeit datumuhrzeit heure hora",
    "date": "date day datum fecha",
    "altitude": "altitude alt ele elevation height höhe",
    "hdop": "hdop",
    "speed": "speed velocity groundspeed sog geschwindigkeit vitesse velocidad",
    "course": "course bearing cog track heading kurs",
    "valid": "valid fix fixtype fixquality",
    "status": "status",
    "north": "ns",
    "east": "ew",
}
_DRESSING = re.compile(
    r"(?:gps|gnss|location|position|utc|local)?(.+?)"
    r"(?:utc|gmt|local|iso|iso8601|unix|wgs84|deg|degrees|dd|e7|m|ft|feet|kmh|kph|mph|mps|knots|kn|s|ms|millis|us|ns)?"
)
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}


@dataclass(frozen=True)
class Columns:
    line: int
    separator: str
    titles: list[str]
    found: dict[str, list[int]]  # by role, best first

    def at(self, role: str) -> int | None:
        return self.found[role][0] if role in self.found else None

    def title(self, role: str) -> str:
        return self.titles[self.found[role][0]].strip() if role in self.found else ""

    @property
    def is_timed(self) -> bool:
        return "time" in self.found or "date" in self.found


def find_columns(lines: Iterable[str]) -> Columns | None:
    """From the first line that names a latitude and a longitude, unless it is a boxes file's."""
    for number, line in enumerate(islice(lines, MOST_TITLE_ROWS), start=1):
        for separator in SEPARATORS:
            try:
                titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            except csv.Error:
                continue
            found = _roles(titles)
            if "lat" in found and "lon" in found and not {"x1", "y1"} <= {*column_names(titles)}:
                return Columns(number, separator, titles, found)
    return None


def _roles(titles: list[str]) -> dict[str, list[int]]:
    ranked = []
    for at, name in enumerate(column_names([title[:100] for title in titles])):
        bare = _DRESSING.fullmatch(name)
        if known := _ROLES.get(name) or _ROLES.get(bare[1] if bare else ""):
            title = titles[at].lower()
            ranked.append(("local" in title, "utc" not in title, known[1], at, known[0]))
    found: dict[str, list[int]] = {}
    for *_, at, role in sorted(ranked):
        found.setdefault(role, []).append(at)
    return found
