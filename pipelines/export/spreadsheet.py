"""CSV that a spreadsheet opens cleanly: a row for each element, and no formulas."""

import csv
import json
import re
from pathlib import Path
from typing import Any

import shapely

from ..geometry.outlines import outline, point_on
from ..types import LAYERS, PROPERTIES, REVIEWED
from .extract import Extract
from .geojson import DECIMALS
from .projection import Projection

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")  # as in an inventory's own longitude
_LEADING = 5  # columns come before the position


def write(extract: Extract, path: Path) -> None:
    """Tracks and gaps are no inventory, so they are listed only if they are asked for."""
    layers = LAYERS if extract.selection.kinds else REVIEWED
    projection = Projection(extract) if extract.options.crs else None
    names = list(dict.fromkeys(name for layer in LAYERS for name in extract.columns(layer)))
    names[_LEADING:_LEADING] = ["lat", "lon", *(("x", "y") if projection else ())]
    if extract.survey.own_columns:  # what became of a row belongs beside it
        names.sort(key=lambda name: name != "change")
    # Newer properties come last, so that no column that a program counts on ever moves.
    names = sorted([*names, "outline"], key=lambda n: PROPERTIES[n].since if n in PROPERTIES else 1)
    titles = [extract.title_of(name) for name in names if name != "record"]
    titles = [*extract.survey.own_columns, *titles]
    separator, point = ";," if extract.options.semicolons else ",."
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark tells Excel so
        rows = csv.writer(file, delimiter=separator)
        rows.writerow(map(as_text, titles))
        for feature in extract.features(layers):
            properties = feature.properties()
            if (middle := point_on(feature.element)) is not None:
                properties["lon"], properties["lat"] = middle.tolist()
            if middle is not None and projection:
                properties["x"], properties["y"] = projection.rounded(middle)
            if middle is not None and feature.element.layer != "signs":
                properties["outline"] = shapely.to_wkt(outline(feature.element), DECIMALS)
            cells = extract.with_record(properties)
            rows.writerow([_cell(cells.get(title), point) for title in titles])


def as_text(text: str) -> str:
    """So that a spreadsheet doesn't run it as a formula."""
    return "'" * text.lstrip(" ").startswith(_FORMULA_STARTS) + text


def _cell(value: Any, point: str) -> Any:
    if isinstance(value, float):
        return f"{value:.{DECIMALS}f}".rstrip("0").rstrip(".").replace(".", point)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and not _NUMBER.fullmatch(value):
        return as_text(value.replace("\0", ""))
    return value
