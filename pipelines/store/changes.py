"""What a person may change of an element, checked and put in the form that is logged."""

import re
from typing import Annotated, Any, Literal

import shapely
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt

from ..catalogue.measures import labelled_value, with_value
from ..errors import InputError
from ..geometry.outlines import chord_deg
from ..types import COLUMNS, GAP, TRACK, Element, Review, kind_named, style_of

MOST_POINTS = 2000
MOST_FIELDS = 50
FIELD_NAME = r"^[a-z][a-z0-9_]{0,39}$"
_MOST_NOTE = 2000
_MOST_TEXT = 500
_MOST_SPEED = 300
_CORRECTIONS = {"kind", "label", "text", "value", "style", "colour", "double", "lon_lat"}


def _kind(text: str) -> str:
    if (kind := kind_named(text)) in ("", TRACK, GAP):
        raise ValueError("Give a kind such as sign")
    return kind


def _name(text: str) -> str | None:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()) or None


def _note(text: str) -> str | None:
    return "\n".join(_name(line) or "" for line in text.splitlines()).strip() or None


Name = Annotated[str, Field(max_length=200), AfterValidator(_name)]
Place = tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-90, le=90)]]
Points = Annotated[list[Place], Field(min_length=1, max_length=MOST_POINTS)]
_Number = Annotated[StrictInt | float, Field(ge=-1e12, le=1e12)]
_Fields = dict[Annotated[str, Field(pattern=FIELD_NAME)], Name | _Number | None]


class Changes(BaseModel):
    """What isn't given stays as it is. None empties a value."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    review: Literal["accepted", "rejected"] | None = None
    kind: Annotated[str, Field(max_length=200), AfterValidator(_kind)] = "sign"
    label: Name | None = None
    text: Annotated[str, Field(max_length=_MOST_TEXT), AfterValidator(_name)] | None = None
    value: Annotated[float, Field(ge=0, le=1e6)] | None = None
    unit: Name | None = None
    style: Literal["solid", "dashed"] | None = None
    colour: Literal["white", "yellow", "blue"] | None = None
    double: Literal["solid_solid", "solid_dashed", "dashed_solid", "dashed_dashed"] | None = None
    facing_deg: Annotated[float, Field(ge=0, le=360)] | None = None
    condition: Name | None = None
    note: Annotated[str, Field(max_length=_MOST_NOTE), AfterValidator(_note)] | None = None
    fields: Annotated[_Fields, Field(max_length=MOST_FIELDS)] = {}
    lon_lat: Points = []


def as_logged(changes: Changes, layer: str) -> dict[str, Any]:
    """Returns only what the layer has, and a shape of its kind."""
    own = changes.model_dump(mode="json", exclude_unset=True)
    for name in own.keys() - {*COLUMNS[layer], "lon_lat"}:
        raise InputError(name, f"{layer} don't have this", "Leave it out.")
    if changes.double:
        own["style"] = style_of(changes.double)
    if not (points := own.get("lon_lat")):
        return own
    distinct = len(set(changes.lon_lat))
    if layer == "signs" and len(points) == 1:
        return own | {"lon_lat": points[0]}
    if layer == "lines" and distinct > 1:
        return own
    if layer == "areas" and distinct > 2 and shapely.Polygon(points).is_valid:
        return own | {"lon_lat": points + points[:1] * (points[0] != points[-1])}
    remedy = "A sign has one, a line two or more, and an area three or more that don't cross."
    raise InputError("the shape", "its points don't fit", remedy)


def with_implied(changes: dict[str, Any], element: Element) -> dict[str, Any]:
    """Adds what a person also means by them."""
    implied: dict[str, Any] = {}
    if element.review is Review.DOUBTED and changes.keys() & _CORRECTIONS:
        implied["review"] = str(Review.ACCEPTED)
    if changes.get("double") and element.lon_lat is not None:
        # Merging may turn the line round, which swaps its left and right.
        implied["towards_deg"] = round(chord_deg(element.lon_lat))
    if "value" in changes and "label" not in changes and labelled_value(element.label) is not None:
        if not (value := changes["value"]) or value % 1 or value > _MOST_SPEED:
            remedy = f"Give a whole number up to {_MOST_SPEED}, or relabel the sign."
            raise InputError("value", "a speed can't be so", remedy)
        implied |= {"label": with_value(element.label or "", value), "unit": element.unit}
    return implied | changes
