"""The camera file: whatever the user knows of the lens and the mount."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...geometry.camera import EXACT_LENS, Camera, Lens, Mount, Polygon
from ...geometry.distortion import WIDEST_RAD
from .layers import read_values
from .values import Angles, Antenna, Sigmas, Values

DEFAULT_FIELD_OF_VIEW_DEG = {"pinhole": 80.0, "fisheye": 120.0}
DEFAULT_ABOVE_ROAD_M = 1.3
_ASPECT_TOLERANCE = 0.015
_MOST_OFF_CENTRE = 0.08  # of the picture, for a calibration that doesn't state its size
_HIGHEST_BONNET = 0.3  # of the picture's height, from its top


@dataclass(frozen=True)
class CameraFile:
    path: Path | None
    values: Values

    @classmethod
    def read(cls, path: Path | None) -> "CameraFile":
        """The path may be a preset's name. With none, a file that says nothing."""
        return cls(path, read_values(path) if path else Values())

    @property
    def description(self) -> str:
        """Where the lens comes from."""
        given, name = self.values, self.path.name if self.path else "no camera file"
        model = given.model or "pinhole"
        if given.fov_deg:
            source = f"preset {given.preset}" if given.preset else name
            way = "diagonally" if given.diagonal_fov_deg else "across"
            return f"{source}: {model}, {given.fov_deg:g} deg {way} (approximate)"
        if not (focal_px := given.fx or given.fy):
            guess_deg = DEFAULT_FIELD_OF_VIEW_DEG[model]
            return f"{name}: the pictures' own focal length, or else a guess of {guess_deg:g} deg"
        size = f" at {given.width}x{given.height}" if given.width and given.height else ""
        return f"{given.calibration or name}: {model}, focal length {focal_px:.0f} px{size}"

    def own_size(self) -> tuple[int, int]:
        """The picture's size, for boxes that come without their pictures."""
        given = self.values
        width, height = given.width or 2 * (given.cx or 0), given.height or 2 * (given.cy or 0)
        if not (width and height):
            cause = "boxes can't be mapped without the size of their pictures"
            raise self._refusal(cause, "Give a camera file with width and height.")
        return round(width), round(height)

    def camera(self, width: int, height: int, focal_px: float | None = None) -> Camera:
        """The camera for pictures of this size, with defaults for what the file leaves out.

        `focal_px` is what the pictures say of themselves. The file's own word comes first.
        """
        given, angles = self.values, self.values.mount_deg or Angles()
        antenna, scale = given.antenna_m or Antenna(), self._scale(width, height)
        known = {
            "focal length": given.fx or given.fy or given.fov_deg or focal_px,
            EXACT_LENS: None if given.fov_deg else True,
            "principal point": given.cx and given.cy,
            "distortion": given.distortion,
            "height": given.above_road_m,
            "antenna": given.antenna_m,
            **dict(angles),
        }
        return Camera(
            self._lens(width, height, scale, focal_px),
            Mount(*(math.radians(angle or 0) for _, angle in angles)),
            given.above_road_m or DEFAULT_ABOVE_ROAD_M,
            (antenna.forward, antenna.left, antenna.up),
            tuple(name for name, value in known.items() if value is None),
            (*self._bonnet(width, height, scale), *self._shapes(width, height, scale)),
            tuple((name, sigma) for name, sigma in self._sigmas() if known[name] is not None),
        )

    def _sigmas(self) -> list[tuple[str, float]]:
        given = {key: sigma for key, sigma in self.values.sigma or Sigmas() if sigma}
        return [
            (key.removesuffix("_deg"), math.radians(sigma))
            if key.endswith("_deg")
            else (key.replace("focal", "focal length"), sigma)
            for key, sigma in given.items()
        ]

    def _scale(self, width: int, height: int) -> float:
        given = self.values
        scales = [ours / its for ours, its in ((width, given.width), (height, given.height)) if its]
        scale = scales[0] if scales else 1.0
        if scales and abs(scales[-1] / scale - 1) > _ASPECT_TOLERANCE:
            raise self._refusal(
                f"it is for {given.width}x{given.height} pictures, and these are {width}x{height}",
                "Give a camera file for this shape of picture, or leave --camera out.",
            )
        centre = scale * (given.cx or 0) / width, scale * (given.cy or 0) / height
        remedy = "Add the width and height that the file was made for."
        if max(centre) >= 1:
            raise self._refusal(f"cx and cy lie outside these {width}x{height} pictures", remedy)
        if given.calibration and not scales and abs(centre[0] - 0.5) > _MOST_OFF_CENTRE:
            raise self._refusal(f"it doesn't seem to be for {width}x{height} pictures", remedy)
        return scale

    def _lens(self, width: int, height: int, scale: float, focal_px: float | None) -> Lens:
        given = self.values
        model, terms = given.model or "pinhole", tuple(given.distortion or ())
        if given.fov_deg or not focal_px:
            span_px = math.hypot(width, height) if given.diagonal_fov_deg else max(width, height)
            fov_deg = given.fov_deg or DEFAULT_FIELD_OF_VIEW_DEG[model]
            focal_px = span_px / _span(Lens(1, 1, 1, 1, 0, 0, terms, model), fov_deg)
        return Lens(
            width,
            height,
            fx=scale * (given.fx or given.fy or 0) or focal_px,
            fy=scale * (given.fy or given.fx or 0) or focal_px,
            cx=scale * (given.cx + 0.5) - 0.5 if given.cx else (width - 1) / 2,
            cy=scale * (given.cy + 0.5) - 0.5 if given.cy else (height - 1) / 2,
            distortion=terms,
            model=model,
        )

    def _bonnet(self, width: int, height: int, scale: float) -> list[Polygon]:
        if not (bonnet := self.values.bonnet):
            return []
        top = height * (1 - bonnet) if bonnet < 1 else scale * bonnet
        if not _HIGHEST_BONNET * height <= top <= height:
            raise self._refusal(
                f"'bonnet: {bonnet:g}' would start at row {top:.0f} of {height}",
                "Give the share of the picture that it fills, such as 0.15, or its top row.",
            )
        return [((0, top), (width, top), (width, height), (0, height))]

    def _shapes(self, width: int, height: int, scale: float) -> list[Polygon]:
        shapes = [np.array(shape) for shape in self.values.mask or ()]
        shapes = [shape * ((width, height) if shape.max() <= 1 else scale) for shape in shapes]
        if any((shape.min(axis=0) >= (width, height)).any() for shape in shapes):
            cause = f"a shape of the mask lies outside these {width}x{height} pictures"
            raise self._refusal(cause, "Add the width and height that the file was made for.")
        return [tuple(map(tuple, shape.round(2).tolist())) for shape in shapes]

    def _refusal(self, cause: str, remedy: str) -> InputError:
        return InputError(self.path or "--camera", cause, remedy)


def _span(unit: Lens, fov_deg: float) -> float:
    """How many focal lengths a field of view covers. Past the widest ray, in proportion."""
    half_rad = min(math.radians(fov_deg / 2), WIDEST_RAD)
    ends = unit.pixels(np.array([(side * math.tan(half_rad), 0, 1) for side in (-1, 1)]))
    return float(np.ptp(ends[:, 0])) * math.radians(fov_deg / 2) / half_rad
