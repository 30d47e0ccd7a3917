"""An inventory as CSV, or as an Excel workbook."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from ..rows import column_names, read_titled
from ..workbook import read_sheet
from .records import Reading, Record

_REMEDY = "Name them, as --column x=EAST --column y=NORTH, or route=RTE and milepost=MP"


def read_csv(reading: Reading) -> Iterator[Record]:
    return _records(reading, read_titled(reading.path, reading.what, _either(reading), _REMEDY))


def read_xlsx(reading: Reading) -> Iterator[Record]:
    def is_header(titles: list[str]) -> bool:
        return any(map(set(column_names(titles)).issuperset, _either(reading)))

    return _records(reading, read_sheet(reading.path, reading.request, is_header, _REMEDY))


def _either(reading: Reading) -> list[tuple[str, ...]]:
    """Returns the sets of columns that give a position."""
    roles = (("x", "y"), ("wkt",), ("route", "milepost"))
    return [names for own in roles for names in product(*map(reading.layout.choices, own))]


def _records(reading: Reading, rows: Iterable[dict[str, Any]]) -> Iterator[Record]:
    roles = None
    for cells in rows:
        roles = roles or reading.roles(cells)
        yield reading.record(cells, roles)
