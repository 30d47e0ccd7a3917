"""CSV that a spreadsheet opens cleanly: a row for each element, and no formulas."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import shapely

from ..geometry.outlines import outline, point_on
from ..types import LAYERS, REVIEWED
from .extract import Extract, Feature, since
from .geojson import DECIMALS
from .projection import Projection
from .sheets import Row, Sheet

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")  # as in an inventory's own longitude
_LEADING = 5  # columns come before the position


def write(extract: Extract, path: Path) -> None:
    """Tracks and gaps are no inventory, so they are listed only if they are asked for."""
    layers = LAYERS if extract.selection.kinds else REVIEWED
    write_sheet(flat_sheet(extract, layers, LAYERS), extract.options.semicolons, path)


def write_sheet(sheet: Sheet, semicolons: bool, path: Path) -> None:
    separator, point = ";," if semicolons else ",."
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark tells Excel so
        rows = csv.writer(file, delimiter=separator)
        rows.writerow(map(as_text, sheet.columns))
        for row in sheet.rows:
            cells = map(row.cells.get, sheet.columns)
            rows.writerow([None if cell is None else _cell(cell, point) for cell in cells])


def flat_sheet(extract: Extract, layers: Sequence[str], described: Sequence[str]) -> Sheet:
    """It has the elements of `layers` under the columns of `described`, with shapes as cells."""
    projection = extract.options.crs and Projection(extract.options.crs, extract.warn)
    names = list(dict.fromkeys(name for layer in described for name in extract.columns(layer)))
    names[_LEADING:_LEADING] = ["lat", "lon", *(("x", "y") if projection else ())]
    if extract.survey.own_columns:  # what became of a row belongs beside it
        names.sort(key=lambda name: name != "change")
    # Newer properties come last, so that no column that a program counts on ever moves.
    names = sorted([*names, *["outline"] * (list(described) != ["signs"])], key=since)
    ours = (own for name in names if name != "record" for own in extract.options.units.names(name))
    fields = dict.fromkeys(name for layer in described for name in extract.own_fields(layer))
    titles = [*extract.survey.own_columns, *map(extract.title_of, (*ours, *fields))]

    def row(feature: Feature) -> Row:
        position: dict[str, Any] = {}
        if (middle := point_on(feature.element)) is not None:
            position["lon"], position["lat"] = (round(deg, DECIMALS) for deg in middle.tolist())
        if middle is not None and projection:
            position["x"], position["y"] = projection.rounded(middle)
        if middle is not None and feature.element.layer != "signs":
            position["outline"] = shapely.to_wkt(outline(feature.element), DECIMALS)
        return Row(None, extract.with_record(feature, position))

    return Sheet(layers[0], None, dict.fromkeys(titles, str), map(row, extract.features(layers)))


def as_text(text: str) -> str:
    """So that a spreadsheet doesn't run it as a formula."""
    return "'" * text.lstrip(" ").startswith(FORMULA_STARTS) + text


def _cell(value: Any, point: str) -> Any:
    if isinstance(value, float):
        return f"{value:.{DECIMALS}f}".rstrip("0").rstrip(".").replace(".", point)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and not _NUMBER.fullmatch(value):
        return as_text(value.replace("\0", ""))
    return value
