"""The options that correct a camera's clock."""

import math
import re
from datetime import tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from ...pipelines.errors import InputError
from ...pipelines.sources import times
from . import options

if TYPE_CHECKING:
    from ...pipelines.sources.discovery.clock import Corrections

Zone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="Of the camera's clock: Europe/Rome, +02:00."),
]
Offset = Annotated[
    float, typer.Option("--clock-offset", metavar="SECONDS", help="Add this to the camera's clock.")
]
Anchor = Annotated[
    str | None,
    typer.Option("--anchor", metavar="M:SS=LAT,LON", help="This moment was filmed at this place."),
]
TimeLapse = Annotated[
    float | None,
    typer.Option(
        "--time-lapse", metavar="N", help="The video plays N times as fast as it happened."
    ),
]
_MOST_OFFSET_S, _MOST_RATE = 4e9, 10_000


def corrections(
    start: str | None,
    anchor: str | None,
    offset_s: float,
    zone: str | None,
    time_lapse: float | None,
) -> "Corrections":
    from ...pipelines.sources.discovery.clock import Corrections

    if start and anchor:
        raise InputError("--anchor", "--start says the same thing", "Give one of the two.")
    if not abs(offset_s) < _MOST_OFFSET_S:
        raise InputError(
            f"--clock-offset {offset_s}", "this is no offset", "Give seconds, as -3.5."
        )
    if time_lapse is not None and not 1 / _MOST_RATE < time_lapse < _MOST_RATE:
        raise InputError(f"--time-lapse {time_lapse}", "this is no speed", "Give one such as 15.")
    own = _zone(zone) if zone else None
    return Corrections(options.start_s(start, own), _anchor(anchor), offset_s, own, time_lapse)


def _zone(text: str) -> tzinfo:
    try:
        return times.parse_zone(text)
    except ValueError as error:
        remedy = "Give a name such as Europe/Rome, or an offset such as +02:00."
        raise InputError(f"--timezone {text}", "this isn't a time zone", remedy) from error


def _anchor(text: str | None) -> tuple[float, float, float] | None:
    if text is None:
        return None
    moment, _, place = text.partition("=")
    try:
        lat, lon = map(float, re.split(r"[,;\s]+", place.strip()))
    except ValueError:
        lat = lon = math.nan
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        remedy = "Give a time in the video and a place, as 1:30=48.1372,11.5756."
        raise InputError(f"--anchor {text}", "this isn't M:SS=LAT,LON", remedy)
    return options.clip_time_s("--anchor", moment), lat, lon
