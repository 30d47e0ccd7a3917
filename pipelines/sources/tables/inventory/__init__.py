"""People's own records of their signs: a spreadsheet, a GIS's layer, or an OSM extract."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from ....catalogue.names import has_number
from ....errors import InputError, require_file
from ....types import UNKNOWN, Array
from ...crs import crs_named, transformer
from .. import features
from ..osm import SUFFIXES as OSM_SUFFIXES
from ..rows import has_more_rows
from . import layers, osm, spreadsheet
from .meanings import Meanings
from .records import Inventory, Layout, Reading, Record, Reference

__all__ = [
    "FORMATS",
    "Inventory",
    "Layout",
    "Record",
    "Reference",
    "is_inventory",
    "read_inventory",
]
MOST_ROWS = 1_000_000
MOST_COLUMNS = 2000
FORMATS = ".csv, .xlsx, .geojson, .shp, .zip, .gpkg, .osm or .pbf"
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), spreadsheet.read_csv),
    **dict.fromkeys((".xlsx", ".xlsm"), spreadsheet.read_xlsx),
    **dict.fromkeys(features.SUFFIXES, layers.read),
    **dict.fromkeys(OSM_SUFFIXES, osm.read),
}
_MOST_NAMED = 3


def is_inventory(path: Path) -> bool:
    return path.suffix.lower() in _READERS and not path.is_dir()


def read_inventory(
    path: Path,
    layout: Layout,
    what: str = "inventory",
    place: Callable[[Record], Record] | None = None,
) -> Inventory:
    """Returns every row, even one with no position. `place` finds a route and a milepost."""
    require_file(path, what)
    if not is_inventory(path):
        raise InputError(path, "this format can't be read", f"Give a {FORMATS}.")
    if _READERS[path.suffix.lower()] is spreadsheet.read_csv and has_more_rows(path, MOST_ROWS):
        raise _too_large(path)
    reading = Reading(path, what, layout, Meanings(layout.region, layout.codes), layout.crs)
    records, said = _records(reading), []
    if reading.meanings.settle():
        countries = " or ".join(reading.meanings.countries)
        said.append(f"its codes are taken to be those of {countries}. Add --region to settle it.")
        records = _records(reading)
    if "value" not in layout.columns and _has_other_values(records):
        reading.has_values = False
        records = _records(reading)
    columns = list(dict.fromkeys(name for record in records for name in record.cells))
    if len(records) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise _too_large(path)
    if not records and what == "inventory" and path.suffix.lower() in OSM_SUFFIXES:
        return Inventory(path, [], ["osm_id"], [f"{path.name} has no sign, so all are added."])
    if not records:
        raise InputError(path, "it has no sign in it", "Check that this is the right file.")
    has_coordinates = any(one.lon_lat is not None and not one.reference for one in records)
    if has_coordinates or not any(one.reference for one in records):
        records = _on_earth(records, reading)
    elif not place:
        cause = "its rows have a route and a milepost, but no coordinates"
        raise InputError(path, cause, "Give the routes' centrelines, with --roads FILE.")
    if place:
        records = [place(one) if one.reference else one for one in records]
        said += _off_the_routes(path, records)
    else:
        records = [replace(one, reference=None) for one in records]
    said += _warnings(records)
    return Inventory(path, records, columns, [f"{path.name}: {text}" for text in said])


def _too_large(path: Path) -> InputError:
    cause = f"it has over {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns"
    return InputError(path, cause, "Split it by area.")


def _records(reading: Reading) -> list[Record]:
    return list(islice(_READERS[reading.path.suffix.lower()](reading), MOST_ROWS + 1))


def _has_other_values(records: list[Record]) -> bool:
    """Says whether most signs of types that have no number have a value, as they would a price."""
    numberless = [one for one in records if one.labels and not any(map(has_number, one.labels))]
    return 2 * sum(bool(one.measure) for one in numberless) > len(numberless)


def _on_earth(records: list[Record], reading: Reading) -> list[Record]:
    """0, 0 is how a missing position is often written."""
    nowhere = (np.nan, np.nan)
    points: Array = np.array([nowhere if r.lon_lat is None else r.lon_lat for r in records], float)
    points[~points.any(axis=1)] = np.nan
    if np.isnan(points).any(axis=1).all():
        raise InputError(reading.path, "no row is a point", "Give each sign's position as one.")
    if reading.crs:
        to_wgs84 = transformer(crs_named(reading.crs), "EPSG:4326")
        points = np.array(to_wgs84.transform(*points.T.tolist())).T
    is_placed = np.asarray((np.abs(points) <= (180, 90)).all(axis=1))
    if not is_placed.any():
        remedy = "Check --crs." if reading.crs else "If they aren't degrees, add --crs EPSG:N."
        raise InputError(reading.path, "no row has a point that lies on the earth", remedy)
    own = zip(records, points, is_placed, strict=True)
    return [replace(record, lon_lat=point if placed else None) for record, point, placed in own]


def _off_the_routes(path: Path, records: list[Record]) -> list[str]:
    if not (lost := [one.reference for one in records if one.reference and one.lon_lat is None]):
        return []
    example = f"{lost[0].route[:40]!r} at {lost[0].milepost:g}"
    if len(lost) == len(records):
        cause = f"no row's route and milepost is on the roads, as {example} isn't"
        remedy = "Name the roads' fields, with --road-field route=NAME, from=NAME and to=NAME."
        raise InputError(path, cause, remedy)
    return [
        f"{len(lost)} rows' routes and mileposts aren't at one place on the roads, as {example}."
    ]


def _warnings(records: list[Record]) -> list[str]:
    said = []
    numbered = enumerate(records, start=1)
    if unplaced := [at for at, one in numbered if one.lon_lat is None and not one.reference]:
        said.append(
            f"{len(unplaced)} rows have no readable position; the first is row {unplaced[0]}."
        )
    if strange := [
        one.written
        for one in records
        if one.written not in ("", UNKNOWN) and one.kind == "sign" and not one.labels
    ]:
        some = ", ".join(repr(name[:30]) for name in list(dict.fromkeys(strange))[:_MOST_NAMED])
        said.append(
            f"{len(strange)} rows have a type that roadcap doesn't know, such as {some}. A sign"
            " there leaves those unverified. --codes adds types."
        )
    elif not any(one.written or one.labels for one in records):
        said.append(
            "no row has a type, so any sign matches. Name its column with --column type=NAME."
        )
    return said
