"""Photos: what their EXIF says, and a sequence of them as frames."""

import logging
import math
import re
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import exifread

from ...errors import FLAT_VIEW, InputError, require_file
from ...types import Array
from ..times import from_fields, parse_zone, seconds
from .pictures import heic_tags, is_heic, read_picture

_FILM_DIAGONAL_MM, _SPHERE_MM = 43.27, 8
_FRESH_S = 60  # a fix no older than this can show a zone that isn't whole hours
_SNIFFED_BYTES, _ASPECT_TOLERANCE = 1 << 17, 0.015
_XMP_DEGREES = r"exif:GPS{}\W+(\d+),([\d.]+)(?:,([\d.]+))?([NSEW])"


@dataclass(frozen=True)
class Photo:
    path: Path
    time_s: float | None  # on the camera's clock
    zoned: bool  # so that it is UTC
    place: tuple[float, float] | None  # latitude and longitude
    heading_deg: float | None
    sigma_m: float | None
    film_focal_mm: float | None  # as on 35 mm film
    shape: tuple[Any, ...]  # the same for photos with one lens, held one way up

    def focal_px(self, size: tuple[int, int]) -> float | None:
        return self.film_focal_mm and self.film_focal_mm * math.hypot(*size) / _FILM_DIAGONAL_MM


def read_photo(path: Path) -> Photo:
    require_file(path, "photo")
    logging.getLogger("exifread").setLevel(logging.CRITICAL)
    with path.open("rb") as file:
        xmp, tags = file.read(_SNIFFED_BYTES).decode("latin-1"), {}
        with suppress(Exception):  # damaged EXIF is no EXIF
            source = heic_tags(path) if is_heic(path) else file
            tags = exifread.process_file(
                source, details=False, extract_thumbnail=False, builtin_types=True
            )
    focal_mm = _number(tags.get("EXIF FocalLengthIn35mmFilm")) or None
    size = [_number(tags.get(f"EXIF ExifImage{side}")) for side in ("Width", "Length")]
    twice_as_wide = size[0] and size[0] == 2 * (size[1] or 0)
    if "equirectangular" in xmp or (twice_as_wide and (focal_mm or math.inf) < _SPHERE_MM):
        raise InputError(path, "this is a 360-degree photo", FLAT_VIEW)
    return Photo(
        path,
        *_time(tags),
        _place(tags, xmp),
        _number(tags.get("GPS GPSImgDirection")),
        _number(tags.get("GPS GPSHPositioningError", tags.get("GPS Tag 0x001F"))) or None,
        focal_mm,
        (*size, focal_mm, bool(re.search("90|270", str(tags.get("Image Orientation"))))),
    )


class Album:
    """Photos with their times, as `Frames`. One that can't be used is left out, with the reason."""

    fps = 1.0

    def __init__(self, photos: Sequence[tuple[Path, float]], refused: list[InputError]) -> None:
        self._photos, self._refused = photos, refused
        self.size = (0, 0)
        for path, _ in photos:
            if self._read(path):
                self.size = self._picture.shape[1], self._picture.shape[0]
                break

    def times(self, from_s: float = 0.0, to_s: float = math.inf) -> Generator[float, None, None]:
        return (t for path, t in self._photos if from_s <= t <= to_s and self._read(path))

    def picture(self, into: Array | None = None) -> Array:
        return cv2.resize(self._picture, self.size, into, interpolation=cv2.INTER_AREA)

    def _read(self, path: Path) -> bool:
        try:
            self._picture = read_picture(path)
            (height, width), (own_width, own_height) = self._picture.shape[:2], self.size
            if (
                abs(width * own_height - height * own_width)
                > _ASPECT_TOLERANCE * width * own_height
            ):
                cause = "it has another shape than the photos before it"
                raise InputError(path, cause, "Map such photos from a folder of their own.")
        except InputError as error:
            self._refused += [error] * (str(error) not in map(str, self._refused))
            return False
        return True


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def _sixtieths(parts: Any) -> float:
    """Degrees, minutes and seconds as degrees; or hours likewise."""
    values = parts if isinstance(parts, list | tuple) else [parts]
    return float(sum(float(part or 0) / 60**at for at, part in enumerate(values)))


def _place(tags: dict[str, Any], xmp: str) -> tuple[float, float] | None:
    values = []
    for name in ("Latitude", "Longitude"):
        parts, side = tags.get(f"GPS GPS{name}"), tags.get(f"GPS GPS{name}Ref")
        if parts is None and (match := re.search(_XMP_DEGREES.format(name), xmp)):
            *parts, side = match.groups()
        with suppress(TypeError, ValueError):
            values.append(_sixtieths(parts) * (-1 if str(side)[:1].upper() in ("S", "W") else 1))
    valid = len(values) == 2 and any(values) and abs(values[0]) <= 90 and abs(values[1]) <= 180
    return (values[0], values[1]) if valid else None


def _time(tags: dict[str, Any]) -> tuple[float | None, bool]:
    """The camera's clock, since a fix may be stale. The fix's time still shows the zone."""
    own, fixed_s = None, None
    with suppress(TypeError, ValueError, KeyError):
        day = from_fields(re.findall(r"\d+", tags["GPS GPSDate"]))
        fixed_s = seconds(day) + 3600 * _sixtieths(tags["GPS GPSTimeStamp"])
    with suppress(TypeError, ValueError, KeyError):
        text = tags.get("EXIF DateTimeOriginal") or tags["Image DateTime"]
        own = from_fields(re.findall(r"\d+", text))
    if own is None:
        return fixed_s, fixed_s is not None
    digits = re.sub(r"\D", "", str(tags.get("EXIF SubSecTimeOriginal", "")))
    fraction_s = float(f"0.{digits}0")
    with suppress(ValueError, KeyError):
        zone = parse_zone(str(tags["EXIF OffsetTimeOriginal"]))
        return seconds(own.replace(tzinfo=zone)) + fraction_s, True
    if fixed_s is not None and abs(zone_s := seconds(own) - fixed_s) < 15 * 3600:
        step_s = 900 if abs(math.remainder(zone_s, 900)) < _FRESH_S else 3600
        return seconds(own) + fraction_s - round(zone_s / step_s) * step_s, True
    return seconds(own) + fraction_s, False
