"""What every reader of a GIS's file gives, and how one of a file's layers is chosen."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ....errors import InputError, did_you_mean
from ....types import Array

MOST_FEATURES = 1_000_000
MOST_MB = 1000
_MOST_NAMED = 12


class Request(NamedTuple):
    what: str  # It names the file in messages.
    shape: Literal["point", "line"]
    layer: str | None = None
    layer_option: str = "--layer"


class Feature(NamedTuple):
    cells: dict[str, Any]
    point: Sequence[Any] = ()  # x and y, as they are written
    lines: Sequence[Array] = ()  # Each has rows of x, y and M. An M that isn't given is NaN.


class Layer(NamedTuple):
    features: list[Feature]
    crs: str | None = None


def chosen(path: Path, fits: Mapping[str, bool], request: Request) -> str:
    """Returns a layer's name. `fits` says of each whether it has the shape that is wanted."""
    if request.layer:
        if name := next((n for n in fits if n.lower() == request.layer.lower()), None):
            return name
        remedy = did_you_mean(request.layer, list(fits)[:_MOST_NAMED])
        raise InputError(path, f"it has no layer named {request.layer}", remedy)
    names = [name for name in fits if fits[name]] or list(fits)
    if len(names) == 1:
        return names[0]
    if not names:
        raise InputError(path, "it has no layer", "Check that this is the right file.")
    remedy = f"Choose one with {request.layer_option}: {', '.join(names[:_MOST_NAMED])}."
    raise InputError(path, "it has several layers", remedy)


def plain(value: Any) -> Any:
    """Returns a cell as JSON can hold it. A picture or any other blob is left out."""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, date | time | timedelta):
        return str(value)
    if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value
