"""The camera file: whatever the user knows of the lens and the mount."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from ..errors import InputError
from ..geometry.camera import Camera, Lens, Mount
from ..settings import Positive, Section
from .documents import read_document, validated

DEFAULT_FIELD_OF_VIEW_DEG = 80.0
DEFAULT_ABOVE_ROAD_M = 1.3
_ASPECT_TOLERANCE = 0.015

_Pixels = Annotated[int, Field(ge=16, le=32768)]
_Focal = Annotated[float, Field(ge=50, le=100_000)]  # in pixels; under 50 it is millimetres
_Offset = Annotated[float, Field(ge=-30, le=30)]
_Angle = Annotated[float, Field(ge=-60, le=60)]


class _Antenna(Section):
    forward: _Offset = 0
    left: _Offset = 0
    up: _Offset = 0


class _Angles(Section):
    pitch: _Angle | None = None
    yaw: _Angle | None = None
    roll: _Angle | None = None


class _Values(Section):
    width: _Pixels | None = None
    height: _Pixels | None = None
    fx: _Focal | None = None
    fy: _Focal | None = None
    cx: Positive | None = None
    cy: Positive | None = None
    above_road_m: Annotated[float, Field(ge=0.1, le=10)] | None = None
    antenna_m: _Antenna | None = None
    distortion: list[float] | None = None
    mount_deg: _Angles | None = None

    @field_validator("distortion")
    @classmethod
    def _as_opencv_has_it(cls, terms: list[float] | None) -> list[float] | None:
        if terms and len(terms) not in (4, 5, 8, 12, 14):
            raise ValueError("Give 4, 5, 8, 12 or 14 numbers, from k1, k2, p1, p2 on")
        return terms


@dataclass(frozen=True)
class CameraFile:
    path: Path | None
    values: _Values

    @classmethod
    def read(cls, path: Path | None) -> "CameraFile":
        """With no path, a file that says nothing."""
        if path is None:
            return cls(None, _Values())
        return cls(path, validated(_Values, [read_document(path, "camera file")]))

    def own_size(self) -> tuple[int, int]:
        """The picture's size, for boxes that come without their pictures."""
        given = self.values
        width, height = given.width or 2 * (given.cx or 0), given.height or 2 * (given.cy or 0)
        if not (width and height):
            cause = "boxes can't be mapped without the size of their pictures"
            remedy = "Give a camera file with width and height."
            raise InputError(self.path or "--camera", cause, remedy)
        return round(width), round(height)

    def camera(self, width: int, height: int) -> Camera:
        """The camera for pictures of this size, with defaults for what the file leaves out."""
        given, angles = self.values, self.values.mount_deg or _Angles()
        antenna = given.antenna_m or _Antenna()
        known = {
            "focal length": given.fx or given.fy,
            "principal point": given.cx and given.cy,
            "distortion": given.distortion,
            "height": given.above_road_m,
            "antenna": given.antenna_m,
            **dict(angles),
        }
        return Camera(
            self._lens(width, height),
            Mount(*(math.radians(angle or 0) for _, angle in angles)),
            given.above_road_m or DEFAULT_ABOVE_ROAD_M,
            (antenna.forward, antenna.left, antenna.up),
            tuple(name for name, value in known.items() if value is None),
        )

    def _lens(self, width: int, height: int) -> Lens:
        given = self.values
        scales = [ours / its for ours, its in ((width, given.width), (height, given.height)) if its]
        scale = scales[0] if scales else 1.0
        if scales and abs(scales[-1] / scale - 1) > _ASPECT_TOLERANCE:
            cause = (
                f"it is for {given.width}x{given.height} pictures, and these are {width}x{height}"
            )
            remedy = "Give a camera file for this shape of picture, or leave --camera out."
            raise InputError(self.path or "--camera", cause, remedy)
        if scale * (given.cx or 0) >= width or scale * (given.cy or 0) >= height:
            cause = f"cx and cy lie outside these {width}x{height} pictures"
            remedy = "Add the width and height that the file was made for."
            raise InputError(self.path or "--camera", cause, remedy)
        default = max(width, height) / 2 / math.tan(math.radians(DEFAULT_FIELD_OF_VIEW_DEG / 2))
        return Lens(
            width,
            height,
            fx=scale * (given.fx or given.fy or 0) or default,
            fy=scale * (given.fy or given.fx or 0) or default,
            cx=scale * (given.cx + 0.5) - 0.5 if given.cx else (width - 1) / 2,
            cy=scale * (given.cy + 0.5) - 0.5 if given.cy else (height - 1) / 2,
            distortion=tuple(given.distortion or ()),
        )
