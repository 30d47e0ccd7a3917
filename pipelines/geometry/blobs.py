"""A GeoPackage's geometry: a header and an envelope, and then well-known binary."""

from typing import Any

import shapely

HEADER_BYTES = 8
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)


def shape_of(blob: bytes) -> Any:
    return shapely.from_wkb(blob[HEADER_BYTES + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :])
