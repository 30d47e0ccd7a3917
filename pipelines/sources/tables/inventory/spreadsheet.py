"""An inventory as CSV."""

from collections.abc import Iterator
from itertools import product

from ..rows import read_titled
from .records import Reading, Record

_REMEDY = "Name them, as --column x=EAST --column y=NORTH"


def read(reading: Reading) -> Iterator[Record]:
    choices, roles = reading.layout.choices, None
    either = [*product(choices("x"), choices("y")), *product(choices("wkt"))]
    for cells in read_titled(reading.path, reading.what, either, _REMEDY):
        roles = roles or reading.roles(cells)
        yield reading.record(cells, roles)
