"""Sightings as rays in one frame, and how far each misses a point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...geometry.camera import Camera
from ...motion.pose import Pose, cameras_from
from ...types import Array
from .tracks import Seen

NEAREST_M = 0.5
_BOX_SIGMA_PX = 1.0
_BOX_SIGMA = 0.03  # This and the next are shares of the box.
_SIZE_SIGMA = 0.06
# Of the camera's heading and pitch, from frame to frame: with flow, and without.
_WOBBLE_RAD = np.radians([(0.06, 0.1), (0.15, 0.35)])
_INDEPENDENT_STEP_M = 1.5  # sightings closer than this share their errors
_SHAPE_SLACK = 0.15
_HEADING_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Sights:
    """A row for each sighting."""

    poses: Array
    places: Array  # of the camera
    turns: Array  # origin_from_camera
    centres: Array  # of the whole box, on the plane at z = 1
    sizes: Array  # its width and height there
    sigmas: Array  # of the centre, and of the height's logarithm
    weights: Array

    @classmethod
    def of(cls, seen: Sequence[Seen], origin: Pose, camera: Camera) -> "Sights":
        """Of one track."""
        poses = [one.pose for one in seen if one.pose]
        centres, sizes, hidden = _whole(seen)
        pixel = _BOX_SIGMA_PX / camera.lens.fx
        wobble = _WOBBLE_RAD[[int(not p.by_flow) for p in poses]]
        wobble[:, 0] = np.hypot(
            wobble[:, 0],
            [
                _HEADING_SHARE * min(math.hypot(p.sigma_heading_rad, p.swing_rad), 0.1)
                for p in poses
            ],
        )
        centre = np.sqrt(pixel**2 + (_BOX_SIGMA * sizes) ** 2 + wobble**2 + hidden**2)
        size = _SIZE_SIGMA + (1.5 * pixel + 2 * hidden[:, 1:]) / sizes[:, 1:]
        steps_m = np.diff([pose.travelled_m for pose in poses], prepend=-np.inf)
        weights = np.sqrt(np.clip(steps_m / _INDEPENDENT_STEP_M, 0.02, 1))[:, None]
        places, turns = cameras_from(poses, origin, camera)
        both = np.hstack([centre, size])
        return cls(np.array(poses), places, turns, centres, sizes, both, weights)

    @classmethod
    def joined(cls, parts: Sequence["Sights"]) -> "Sights":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


def misses(sights: Sights, values: Array) -> Array:
    """Of the centre and the height, in deviations: K x (M or 1) x V values give K x M x 3.

    The values are a point and the log of its height, then a shift of the picture to the right and
    down. They may go on with the log of the lens's error, and a shift of the camera along x and y.
    """
    offsets, zoom = values[..., :3] - sights.places, np.zeros_like(values[..., :1])
    if values.shape[-1] > 6:
        zoom = values[..., 6:7]
        offsets[..., :2] -= values[..., 7:] * np.exp(-zoom * (0, 1))
    points = (offsets.swapaxes(0, 1) @ sights.turns).swapaxes(0, 1)
    # Shifts count in pixels. As angles they would be cheaper through a longer lens, and favour it.
    depths, turn = np.maximum(points[..., 2:], NEAREST_M), values[..., 4:6] * np.exp(-zoom)
    centres = sights.centres * np.exp(-zoom)
    along = (centres * turn).sum(axis=2, keepdims=True)
    centre = (points[..., :2] / depths + turn + centres * (along - 1)) * np.exp(zoom)
    size = values[..., 3:4] - np.log(depths * sights.sizes[:, 1:]) + along + zoom
    return np.asarray(np.concatenate([centre, size], axis=2) * (sights.weights / sights.sigmas))


def _whole(seen: Sequence[Seen]) -> tuple[Array, Array, Array]:
    """Centres and sizes, and how unsure each centre is for what was hidden of its box.

    A box that lacks the track's shape has lost a side. At the frame's edge it is plain which.
    """
    centres, sizes, cut = (
        np.array([getattr(one, name) for one in seen]) for name in ("centre", "size", "cut")
    )
    aspects = np.sort((sizes[:, 0] / sizes[:, 1])[~cut if not cut.all() else cut])
    whole = sizes[:, ::-1] * aspects[len(aspects) // 2] ** np.array([1, -1])
    lost = (whole - sizes) * (whole > sizes * (1 + _SHAPE_SLACK))
    centres = centres + cut[:, None] * np.sign(centres) * lost / 2
    return (
        centres,
        sizes + lost * cut[:, None],
        np.where(cut[:, None], 0.1 * sizes + lost / 4, lost / 2),
    )
