"""Elements as they go over the wire. docs/uplink.md describes the form.

A row's cells are fixed for ever, since the first collectors refuse a longer one. Every other
property that mapping fills in goes by name beside the row, unless the collector can work it out.
"""

import base64
import uuid
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, Field, create_model

from ...catalogue.measures import labelled_value
from ...catalogue.names import shortened
from ...geometry.earth import ecef_from_lon_lat
from ...geometry.polyline import length_m, simplified_lon_lat
from ...types import PROPERTIES, Element, Shape

Cells = list[Any]
Named = dict[str, Any]
STEPS_PER_DEG = 2_000_000  # A point then moves by 4 cm at most.
CELLS = (
    *("id", "kind", "steps", "first_s", "last_s", "sigma_gps_m", "sigma_geometry_m", "confidence"),
    *("style", "colour", "double", "label", "source_s", "size_m", "sightings", "height_m"),
    *("facing_deg", "unit", "area_m2", "crop"),
)
_WORKED_OUT = ("time", "source", "sigma_m", "length_m")
_DECIMALS = {
    "first_s": 1,
    "last_s": 1,
    "source_s": 1,
    "sigma_gps_m": 1,
    "aside_m": 1,
    "facing_deg": None,
    "altitude_m": None,
    "value": 3,
}
_TOLERANCE_SIGMAS = 0.04  # A line may move by this share of its sigma_m as it is simplified.
_MOST_TOLERANCE_M = 0.12
_MOST_TEXT_CHARS = 500

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Text = Annotated[str, Field(max_length=_MOST_TEXT_CHARS)]
Count = Annotated[int, Field(ge=0, le=2**53)]
Step = Annotated[int, Field(ge=-1e9, le=1e9)]
_Amount = Annotated[float, Field(ge=-1e7, le=1e7)]
_SENT = [n for n, one in PROPERTIES.items() if one.author == "mapping" and n not in _WORKED_OUT]
_TYPES: dict[type, Any] = {float: _Amount, int: Count}
_FIELDS: dict[str, Any] = {n: (_TYPES.get(PROPERTIES[n].type, Text) | None, None) for n in _SENT}
_FIELDS |= {
    "id": (Id, ...),
    "kind": (Text, ...),
    "first_s": (_Amount, ...),
    "last_s": (_Amount, ...),
    "steps": (list[Step], Field(min_length=2)),
    "crop": (str | None, None),
    "shape": (Text | None, None),
}
_Row = create_model("Row", __config__=ConfigDict(allow_inf_nan=False), **_FIELDS)


def packed(element: Element, origin: tuple[int, int] = (0, 0)) -> tuple[Cells, Named]:
    """Returns its row, and the properties that have no cell."""
    values, points = element.properties("mapping"), element.points
    if element.value == labelled_value(element.label):
        values.pop("value", None)
    if len(values.get("text", "")) > _MOST_TEXT_CHARS:
        values["text"] = shortened(values["text"], _MOST_TEXT_CHARS)
    if element.shape in (Shape.LINE, Shape.TRANSVERSE):
        values.pop("source_s", None)  # A line's is its first_s.
        tolerance_m = min(_TOLERANCE_SIGMAS * (element.sigma_m or 0), _MOST_TOLERANCE_M)
        points = simplified_lon_lat(ecef_from_lon_lat(points), tolerance_m)
    values = {
        name: round(value, _DECIMALS.get(name, 2)) if isinstance(value, float) else value
        for name, value in values.items()
        if name in _SENT
    }
    steps = np.diff(np.rint(points * STEPS_PER_DEG).astype(int), axis=0, prepend=[origin])
    values |= {"id": uuid.UUID(element.id).hex, "steps": steps.ravel().tolist()}
    values |= {"crop": element.crop and base64.b64encode(element.crop).decode()}
    cells = [values.pop(name, None) for name in CELLS]
    while cells[-1] is None:
        cells.pop()
    return cells, values | {"shape": str(element.shape)}


def unpacked(cells: Cells, named: Named, origin: tuple[int, int] = (0, 0)) -> Element:
    """Raises ValueError for an unsound row. It passes over what it doesn't know."""
    values = _Row.model_validate(named | dict(zip(CELLS, cells, strict=False))).model_dump()
    points = (np.cumsum(np.reshape(values.pop("steps"), (-1, 2)), 0) + origin) / STEPS_PER_DEG
    crop, shape = values.pop("crop"), values.pop("shape")
    if len(points) == 1 or values["area_m2"] is not None:
        shape = Shape.POINT if values["area_m2"] is None else Shape.AREA
    elif shape not in (Shape.LINE, Shape.TRANSVERSE):  # The first boxes didn't say.
        shape = Shape.TRANSVERSE if values["kind"] == "stop_line" else Shape.LINE
    if (np.abs(points) > (180, 90)).any() or (shape == Shape.AREA and len(points) < 4):
        raise ValueError("an element has no sound geometry")
    if values["value"] is None and shape == Shape.POINT:
        values["value"] = labelled_value(values["label"])
    return Element.parse(
        Shape(shape),
        points[0] if shape == Shape.POINT else points,
        values.items(),
        id=str(uuid.UUID(values["id"])),
        source_s=values["first_s"] if values["source_s"] is None else values["source_s"],
        length_m=length_m(ecef_from_lon_lat(points)),
        crop=crop and base64.b64decode(crop, validate=True),
    )
