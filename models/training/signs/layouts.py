"""A drawn face taken apart into frame, field and pictogram, to be put together in other styles.

A sprite is one country's sign as an icon: its pictogram is larger, bolder and blacker than most
real ones, and it has no rim.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, one_of

SIDE_PX = 80
NORDIC_YELLOW = (0.15, 0.78, 1.0)  # a gain that turns a white field yellow
_SAME_COLOUR = 60  # levels, in every channel
_GRID = np.mgrid[:SIDE_PX, :SIDE_PX][::-1].transpose(1, 2, 0).astype(np.float32)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_PICTOGRAM_SHARES = {"triangle": 0.82, "diamond": 0.68}  # of the field's width, at most


@dataclass(frozen=True)
class Layout:
    """Its pictures are squeezed to a square."""

    face: Picture  # BGRA
    aspect: float  # width over height
    field: Picture  # a colour
    hull: Picture  # a mask of all that is inside the frame
    window: Picture  # the hull without any red bar, which belongs to the frame
    pictogram: Picture  # on nothing but the field's colour
    frame: str | None  # "ring", "triangle" or "diamond"

    @cached_property
    def centre(self) -> Picture:
        return _centre(self.hull)

    def restyled(self, rng: Generator) -> Picture:
        """BGRA, with another pictogram size and stroke, and often another rim or field."""
        face = self.redrawn(rng)
        if self.frame and self.field.min() > 200 and rng.random() < 0.2:
            yellow = cv2.multiply(face, (*NORDIC_YELLOW, 1))
            cv2.copyTo(yellow, self.hull, face)
        if self.frame == "triangle" and rng.random() < 0.06:  # China's are yellow, in black.
            face[(self.hull == 0) & _is_red(face[..., :3]), :3] = 25
            face[self.hull > 0, :3] = np.minimum(face[self.hull > 0, :3], (30, 205, 255))
        if self.frame == "diamond" and rng.random() < 0.12:  # Works are orange, and schools lime.
            face = cv2.multiply(face, one_of(rng, ((1, 0.62, 1, 1), (1, 1.2, 0.82, 1))))
        if rng.random() < 0.5:
            face = self._rimmed(rng, face)
        return np.asarray(cv2.resize(face, (max(round(SIDE_PX * self.aspect), 4), SIDE_PX)))

    def redrawn(self, rng: Generator) -> Picture:
        """The square face, with only its pictogram changed."""
        field, centre = self.field.tolist(), self.centre
        scale = rng.uniform(0.78 if self.frame else 0.88, 1.08)
        scales = scale * np.exp(rng.normal(0, 0.05, 2))
        wobble = rng.normal(0, rng.uniform(0, 1), (7, 7, 2)) + rng.normal(0, 1, 2)
        places = cv2.transform(_GRID, np.c_[np.diag(1 / scales), centre - centre / scales])
        x, y = cv2.split(cv2.add(places, cv2.resize(wobble.astype(np.float32), (SIDE_PX, SIDE_PX))))
        ink = cv2.remap(self.pictogram, x, y, cv2.INTER_LINEAR, borderValue=field)
        thinner, bolder = (cv2.dilate, cv2.erode)[:: 1 if field[1] > 140 else -1]
        change = rng.uniform(-0.7, 0.5)
        other = (bolder if change > 0 else thinner)(ink, _CROSS)
        ink = cv2.addWeighted(ink, 1 - abs(change), other, abs(change), 0)
        face = self.face.copy()
        cv2.copyTo(cv2.cvtColor(ink, cv2.COLOR_BGR2BGRA), self.window, face)
        return face

    def barred(self, rng: Generator) -> "Layout":
        """Returns it with a red bar across its field, unless it has one."""
        if self.window.sum() < 0.95 * self.hull.sum() or _is_red(self.pictogram).any():
            return self
        bar, side = np.zeros_like(self.hull), one_of(rng, (1, 1, 1, -1))
        ends = (SIDE_PX * (0.5 + 0.29 * np.array([(-side, -1), (side, 1)]))).astype(int).tolist()
        cv2.line(bar, ends[0], ends[1], (1,), int(rng.integers(4, 8)))
        face = np.where(bar[..., None], np.array((35, 25, 215, 255), np.uint8), self.face)
        return replace(self, face=face, window=self.window * (1 - bar))

    def with_pictogram_of(self, other: "Layout") -> "Layout | None":
        """Moves a warning between a triangle and a diamond. None if it has no dark pictogram."""
        shade = np.minimum(other.pictogram / np.maximum(other.field, 1), 1)[..., 1:].min(axis=2)
        x, y, width, height = cv2.boundingRect((shade < 0.5).astype(np.uint8))
        if not width or self.frame is None:
            return None
        room = _PICTOGRAM_SHARES[self.frame] * cv2.boundingRect(self.hull)[2]
        scale = min(room / max(width, height), 1.15 * room / np.hypot(width, height))
        shift = self.centre - scale * np.array([x + width / 2, y + height / 2])
        moved = cv2.warpAffine(1 - shade, np.c_[np.eye(2) * scale, shift], (SIDE_PX, SIDE_PX))
        return replace(self, pictogram=((1 - moved[..., None]) * self.field).astype(np.uint8))

    def _rimmed(self, rng: Generator, face: Picture) -> Picture:
        """Shrunk onto a plate of its own shape: white, or a red frame's colour to thicken that."""
        plate, scale = face.copy(), rng.uniform(0.89, 0.97)
        red = self.frame in ("ring", "triangle")
        plate[..., :3] = one_of(rng, ((245, 245, 245), (35, 25, 215) if red else self.field))
        shift = self.centre * (1 - scale)
        shrunk = cv2.warpAffine(face, np.c_[np.eye(2) * scale, shift], (SIDE_PX, SIDE_PX))
        cv2.copyTo(shrunk, cv2.inRange(shrunk, (0, 0, 0, 230), (255,) * 4), plate)
        return plate


def layout_of(picture: Picture) -> Layout:
    face = np.asarray(cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA))
    colours, opaque = face[..., :3].astype(int), (face[..., 3] > 200).astype(np.uint8)
    depth = cv2.distanceTransform(np.pad(opaque, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    field = _commonest(colours[(depth > 0.3 * depth.max()) & (depth < 0.5 * depth.max())])
    plain = (abs(colours - field).max(axis=2) < _SAME_COLOUR) & (depth > 0)
    hull = cv2.erode(convex(_reaching(plain, depth > 0.3 * depth.max())) & opaque, _CROSS)
    red = _is_red(colours) & (depth > 0) & ~_is_red(field)
    bar = cv2.dilate(_reaching(red, hull == 0).astype(np.uint8), _CROSS)
    window = hull * (1 - bar)
    pictogram = np.where(window[..., None], colours, field).astype(np.uint8)
    frame = _frame(opaque, field, red[hull == 0].sum() > 0.15 * opaque.sum())
    return Layout(face, picture.shape[1] / len(picture), field, hull, window, pictogram, frame)


def convex(mask: Picture) -> Picture:
    hull = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8))), (1,))
    return hull


def _commonest(sample: Picture) -> Picture:
    """Of a band inside the frame. Red and black count less: they are mostly frame and ink."""
    codes, counts = np.unique(sample @ (1, 256, 256**2), return_counts=True)
    found = codes[:, None] // (1, 256, 256**2) % 256
    weights = np.where(_is_red(found) | (found.max(axis=1) < 70), 0.15, 1)
    return np.asarray(found[np.argmax(counts * weights)])


def _is_red(colours: Picture) -> Picture:
    return np.asarray((colours[..., 2] > 130) & (colours[..., :2].max(-1) < 0.42 * colours[..., 2]))


def _reaching(mask: Picture, place: Picture) -> Picture:
    """The mask's connected parts that have a pixel in the place."""
    parts = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)[1]
    return np.isin(parts, parts[mask & place])


def _centre(mask: Picture) -> Picture:
    moments = cv2.moments(mask, binaryImage=True)
    return np.asarray(np.divide((moments["m10"], moments["m01"]), max(moments["m00"], 1)))


def _frame(opaque: Picture, field: Picture, red: bool) -> str | None:
    """Only of a white or yellow field."""
    filled, row = opaque.mean(), _centre(opaque)[1] / SIDE_PX
    if field[1:].min() < 140:
        return None
    if red and 0.73 < filled < 0.81:
        return "ring"
    if filled < 0.62 and row > 0.58:
        return "triangle" if red else None
    return "diamond" if filled < 0.62 and row > 0.46 and field[0] < 120 else None
