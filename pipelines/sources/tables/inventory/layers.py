"""An inventory as a GIS's layer."""

from collections.abc import Iterator

from ..features import read_layer
from .records import Reading, Record


def read(reading: Reading) -> Iterator[Record]:
    """A row with no shape may have its position in its columns."""
    features, crs = read_layer(reading.path, reading.request)
    reading.crs = reading.crs or crs
    roles = reading.roles(dict.fromkeys(name for one in features for name in one.cells))
    is_table = not any(one.point for one in features)
    for one in features:
        yield reading.record(one.cells, roles, None if is_table else one.point)
