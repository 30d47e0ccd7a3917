"""The keys of a camera file, and what each may hold."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from ...geometry.distortion import LensModel
from ...settings import Positive, Section

FOCAL_KEYS = ("fx", "fy", "horizontal_fov_deg", "diagonal_fov_deg")

_Pixels = Annotated[int, Field(ge=16, le=32768)]
_Focal = Annotated[float, Field(ge=50, le=100_000)]  # in pixels; under 50 it is millimetres
_FieldOfView = Annotated[float, Field(ge=5, le=220)]  # under 5 it is radians
_Offset = Annotated[float, Field(ge=-30, le=30)]
_Angle = Annotated[float, Field(ge=-60, le=60)]
_AngleSigma = Annotated[float, Field(ge=0.01, le=20)]
_ShareSigma = Annotated[float, Field(ge=0.001, le=0.5)]
_Term = Annotated[float, Field(ge=-1e6, le=1e6)]
_Place = Annotated[float, Field(ge=0, le=32768)]


def _corners(shape: Any) -> Any:
    """A rectangle becomes a polygon."""
    if isinstance(shape, list) and len(shape) > 2:
        if all(isinstance(corner, list) and len(corner) == 2 for corner in shape):
            return shape
        if len(shape) == 4 and all(isinstance(side, int | float) for side in shape):
            x1, y1, x2, y2 = shape
            if x2 <= x1 or y2 <= y1:
                raise ValueError("Give [left, top, right, bottom]: corners, not sizes")
            return [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
    raise ValueError("Give a list of shapes, each [left, top, right, bottom] or 3 or more [x, y]")


def _share(given: Any) -> Any:
    percent = isinstance(given, str) and given.endswith("%")
    if percent and not 0 <= (given := float(given[:-1]) / 100) < 1:
        raise ValueError("Give less than 100%")
    return given


class Antenna(Section):
    forward: _Offset = 0
    left: _Offset = 0
    up: _Offset = 0


class Angles(Section):
    pitch: _Angle | None = None
    yaw: _Angle | None = None
    roll: _Angle | None = None


class Sigmas(Section):
    """How well an earlier drive knew these. The height's and the focal length's are shares."""

    pitch_deg: _AngleSigma | None = None
    yaw_deg: _AngleSigma | None = None
    roll_deg: _AngleSigma | None = None
    height: _ShareSigma | None = None
    focal: _ShareSigma | None = None
    distortion: _ShareSigma | None = None


class Values(Section):
    preset: str | None = None
    calibration: str | None = None
    model: LensModel | None = None
    width: _Pixels | None = None
    height: _Pixels | None = None
    fx: _Focal | None = None
    fy: _Focal | None = None
    horizontal_fov_deg: _FieldOfView | None = None
    diagonal_fov_deg: _FieldOfView | None = None
    cx: Positive | None = None
    cy: Positive | None = None
    above_road_m: Annotated[float, Field(ge=0.1, le=10)] | None = None
    antenna_m: Antenna | None = None
    distortion: list[_Term] | None = None
    mount_deg: Angles | None = None
    sigma: Sigmas | None = None
    bonnet: Annotated[_Place, BeforeValidator(_share)] | None = None
    mask: list[Annotated[list[tuple[_Place, _Place]], BeforeValidator(_corners)]] | None = None

    @field_validator("model", "preset", mode="before")
    @classmethod
    def _in_any_case(cls, name: Any) -> Any:
        return name.strip().lower() if isinstance(name, str) else name

    @field_validator("distortion")
    @classmethod
    def _as_opencv_has_it(cls, terms: list[float] | None) -> list[float] | None:
        if terms and len(terms) not in (4, 5, 8, 12, 14):
            raise ValueError("Give 4, 5, 8, 12 or 14 numbers, from k1, k2, p1, p2 on")
        return terms

    @property
    def fov_deg(self) -> float | None:
        return self.horizontal_fov_deg or self.diagonal_fov_deg
