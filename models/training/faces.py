"""The faces of signs, and pasting them into scenes."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ...pipelines.geometry.camera import rotation
from ...pipelines.types import Corners
from .augment import Picture


@dataclass(frozen=True)
class Face:
    """A BGRA picture, trimmed to the sign."""

    picture: Picture
    label: str
    country: str | None = None  # whose official face it is


@dataclass(frozen=True)
class Props:
    """What is pasted into scenes."""

    faces: list[Face]
    logos: list[Picture]
    vehicles: list[Picture]
    real_signs: list[Picture]
    real_lights: list[Picture]


def paste(
    rng: Generator,
    scene: Picture,
    face: Picture,
    centre: tuple[float, float],
    size_px: float,
    pole: float = 0.7,
    least_light: float = 0.0,
) -> Corners:
    """Draws a weathered face, turned and lit at random, into the scene. Returns its box.

    `pole` is the chance that it gets one. A thing that shines needs a `least_light`, up to 1.
    """
    face = _turned(rng, _weathered(rng, face, scene, least_light))
    x, y, width, height = cv2.boundingRect((face[..., 3] > 127).astype(np.uint8))
    scale = size_px / max(width, height, 1)
    size = (max(round(width * scale), 2), max(round(height * scale), 2))
    trimmed = face[y : y + max(height, 1), x : x + max(width, 1)]
    face = np.asarray(cv2.resize(trimmed, size, interpolation=cv2.INTER_AREA))
    left, top = round(centre[0] - size[0] / 2), round(centre[1] - size[1] / 2)
    if rng.random() < pole:
        grey = (int(rng.integers(40, 190)),) * 3
        foot = (round(centre[0]), round(centre[1] + size_px * rng.uniform(1.5, 4)))
        cv2.line(scene, (foot[0], round(centre[1])), foot, grey, max(round(size_px / 12), 1))
    blend(scene, face, left, top)
    return (left, top, left + size[0], top + size[1])


def _weathered(rng: Generator, face: Picture, scene: Picture, least_light: float) -> Picture:
    """Fading, a colour cast, and light that loosely follows the scene's."""
    light = np.clip(cv2.mean(scene)[1] / 150 + 0.15, 0.3, 0.9) * rng.uniform(0.55, 1.35)
    light = max(light, least_light)
    fading, grey = rng.uniform(0, 0.6) ** 2, rng.uniform(0, 0.65) ** 2
    mixing = np.eye(4, 5)
    mixing[:3, :3] = ((1 - grey) * np.eye(3) + grey / 3) * (1 - fading) * light
    mixing[:3, :3] = mixing[:3, :3] @ rotation(np.full(3, rng.normal(0, 0.07)))  # of the hue
    mixing[:3] *= rng.uniform(0.88, 1.12, (3, 1))
    mixing[:3, 4] = 255 * fading * light + rng.uniform(0, 20)
    return np.asarray(cv2.transform(face, mixing))


def _turned(rng: Generator, face: Picture) -> Picture:
    height, width = face.shape[:2]
    side = int(1.3 * max(height, width))
    angle, squeeze, shear = rng.normal(0, 0.06), 1 - rng.uniform(0, 0.7) ** 2, rng.normal(0, 0.05)
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) @ np.array([[squeeze, 0], [shear, 1]])
    shift = side / 2 - linear @ np.array([width / 2, height / 2])
    return np.asarray(cv2.warpAffine(face, np.c_[linear, shift], (side, side)))


def blend(scene: Picture, face: Picture, left: int, top: int) -> None:
    x1, y1 = max(left, 0), max(top, 0)
    x2, y2 = min(left + face.shape[1], scene.shape[1]), min(top + face.shape[0], scene.shape[0])
    if x2 > x1 and y2 > y1:
        part = face[y1 - top : y2 - top, x1 - left : x2 - left]
        alpha = part[..., -1:] * np.float32(1 / 255)
        scene[y1:y2, x1:x2] = part[..., :-1] * alpha + scene[y1:y2, x1:x2] * (1 - alpha)
