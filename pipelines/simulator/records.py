"""What a road's keepers would hold of a simulated one: centrelines, an inventory, and OSM."""

from itertools import count, pairwise
from pathlib import Path

import numpy as np

from ..catalogue.names import name_of_type
from ..export import geojson, osm_file, spreadsheet
from ..export.sheets import Row, Sheet
from ..types import Array
from .layout import ARM_M
from .road import RUN_OUT_M, Road

NAMES = ("simulated-roads.geojson", "simulated-inventory.csv", "simulated-extract.osm")
_NAME = "Mill Road"
_ROUTE = "CR 12"
_FIRST_MILEPOST = 3.0
_MILE_M = 1609.344
_VERTEX_EVERY_M = 10.0
_GONE = "warning--roadworks"
_FORMERLY = "regulatory--maximum-speed-limit-70"


def write_records(road: Road, folder: Path) -> None:
    roads, inventory, extract = (folder / name for name in NAMES)
    arms = [*((m, side) for m in road.junctions_m for side in (1, -1)), *road.side_roads]
    cuts_m = sorted({0.0, road.length_m + RUN_OUT_M, *(along_m for along_m, _ in arms)})
    main = [_spaced(*span_m) for span_m in pairwise(cuts_m)]
    sides = [_lon_lat(road, np.full(2, m), np.array([0, side * ARM_M])) for m, side in arms]
    pieces = [_lon_lat(road, along_m, 0.0) for along_m in main]
    posts = [(_milepost(own_m[0]), _milepost(own_m[-1])) for own_m in main]
    cells = [{"name": _NAME, "route": _ROUTE, "beg_mp": a, "end_mp": b} for a, b in posts]
    cells += [{"name": f"Side Street {number}"} for number in range(1, len(sides) + 1)]
    rows = enumerate(zip(pieces + sides, cells, strict=True), start=101)
    lines = [Row(line, {"road_id": key, **own}) for key, (line, own) in rows]
    geojson.write_sheet(Sheet("roads", "LineString", {}, lines), roads)
    _write_inventory(road, inventory)
    _write_extract(lines, extract)


def _spaced(from_m: float, to_m: float) -> Array:
    return np.linspace(from_m, to_m, int((to_m - from_m) / _VERTEX_EVERY_M) + 2)


def _lon_lat(road: Road, along_m: Array, left_m: Array | float) -> Array:
    return road.plane.lon_lat(road.place(along_m, left_m))


def _milepost(along_m: float) -> float:
    return round(_FIRST_MILEPOST + float(along_m) / _MILE_M, 3)


def _write_inventory(road: Road, path: Path) -> None:
    """Since it was made, the first sign was changed, the last put up, and another taken down."""
    first, *others = road.signs[:-1]
    signs = [(first.along_m, first.left_m, _FORMERLY), (road.length_m * 0.72, -1, _GONE)]
    signs += [(one.along_m, one.left_m, one.label) for one in others]
    titles = ("Asset", "Route", "MP", "Side", "Direction", "Type")
    rows = (
        (
            f"S-{number}",
            _ROUTE,
            _milepost(along_m),
            "L" if left_m > 0 else "R",
            "increasing",
            name_of_type("sign", label),
        )
        for number, (along_m, left_m, label) in enumerate(sorted(signs), start=1)
    )
    cells = [Row(None, dict(zip(titles, row, strict=True))) for row in rows]
    spreadsheet.write_sheet(Sheet("signs", None, dict.fromkeys(titles, str), cells), False, path)


def _write_extract(lines: list[Row], path: Path) -> None:
    """Its ways have a name and a class, and the first has a wrong number of lanes."""
    numbers, ids, ways = count(1), dict[tuple[float, ...], int](), []
    for number, (lon_lat, cells) in enumerate(lines):
        assert lon_lat is not None
        places = map(tuple, lon_lat.round(7).tolist())
        nodes = [ids.setdefault(place, next(numbers)) for place in places]
        tags = {"highway": "tertiary" if "route" in cells else "residential", "name": cells["name"]}
        ways.append(
            osm_file.way(
                cells["road_id"], nodes, tags | {"lanes": None if number else 3}, version=1
            )
        )
    osm_file.write_osm(
        [*(osm_file.node(n, at, {}, version=1) for at, n in ids.items()), *ways], path
    )
