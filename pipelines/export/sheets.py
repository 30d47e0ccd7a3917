"""A table with a shape for each row, as the writers of most formats take it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..types import Array


class Row(NamedTuple):
    lon_lat: Array | None
    cells: Mapping[str, Any]


class Sheet(NamedTuple):
    name: str
    geometry: str | None  # It is Point, LineString or Polygon, or None for a plain table.
    columns: Mapping[str, type]  # Each is str, int, float or bool.
    rows: Iterable[Row]


def unique(name: str, taken: set[str], most_bytes: int = 1000) -> str:
    """Returns a name that is free in any case, and takes it. A number tells it from the others."""
    for number in range(1, len(taken) + 2):
        end = f"_{number}" if number > 1 else ""
        free = name.encode()[: most_bytes - len(end)].decode(errors="ignore") + end
        if free.lower() not in taken:
            break
    taken.add(free.lower())
    return free
