"""Follows a box that a person drew through the neighbouring frames, and places it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..errors import InputError
from ..geometry.camera import Camera, Lens
from ..mapping.photos import PhotoMapper
from ..mapping.signs.mapper import SignMapper
from ..mapping.signs.tracks import Seen, seen_in
from ..mapping.signs.triangulation import Rays
from ..motion.pose import Pose
from ..motion.trajectory import Located
from ..perception.crops import as_jpeg, resized, thumbnail
from ..sources.times import iso
from ..store.passes import Origin
from ..types import UNKNOWN, Array, Box, Corners, Doubt, Element, Observation, Shape
from .films import TICK_S, Film

_AROUND_S = 8.0
_MOST_FRAMES = 20  # to each side
_LEAST_STEP_M = 0.8
_WIDEST_PX = 1600  # The earlier frames are held at once, so larger ones are shrunk.
_SMALLEST_PX = 9
_PATTERN_PX = 24
_MARGIN = 0.05  # It is a share of the box, so that an object of one colour still has edges.
_SPREAD = 0.24  # The weights fall off over this share of it, since its corners show the background.
_DARKNESS = 12.0  # It is added before the logarithm, so that noise in shade counts for little.
_COLOUR_GAIN = 3.0
_LEAST_LIKENESS = 0.6
_MOST_MISSES = 2
_MOST_COST = 9.0
_COST_WEIGHT = 0.005
_AIM_RAD = 0.008
_SLACK = 0.2  # It is a share of the box.
_GUESSES_APART = 0.15  # Likewise.


@dataclass(frozen=True)
class Followed:
    element: Element  # It has no position if its boxes fit no fixed point.
    boxes: dict[float, Corners]  # by time, with the drawn one first


def follow(film: Film, time_s: float, corners: Corners, kind: str, label: str | None) -> Followed:
    setup, calibration = film.mapped.setup, film.mapped.calibration
    if not setup or not (here := film.observations((time_s, time_s))):
        raise InputError(
            film.mapped.source, "that frame's log isn't at hand", "Box it in its survey."
        )
    camera, time_s = calibration.camera if calibration else setup.camera, here[0].time_s
    x1, y1, x2, y2 = np.clip(corners, 0, 2 * (camera.lens.width, camera.lens.height)).tolist()
    if min(x2 - x1, y2 - y1) < _SMALLEST_PX / 3:
        raise InputError("the box", "it is too small", "Step to a nearer frame, and draw it there.")
    ((_, picture),) = film.pictures([time_s])
    names = ((label or UNKNOWN, 1.0),)
    drawn = Box((x1, y1, x2, y2), kind, 1.0, names, as_jpeg(picture, (x1, y1, x2, y2)))
    boxes, located = {time_s: drawn}, film.located((time_s - _AROUND_S, time_s + _AROUND_S))
    placed = []
    if film.mapped.origin is Origin.PHOTOS and here[0].viewpoint:
        photos = PhotoMapper(camera, setup.settings)
        placed = photos.add(replace(here[0], boxes=(drawn,))) + photos.finish()
    elif calibration and (poses := {seen.time_s: pose for seen, pose in located}).get(time_s):
        boxes |= _Follower(camera, picture, drawn, time_s, poses).through(film, located)
        mapper = SignMapper(setup.settings.mapping, calibration)
        for own_s, box in sorted(boxes.items()):
            placed += mapper.add(Observation(own_s, boxes=(box,)), _pose(poses, own_s))
        placed += mapper.finish()
    signs = (one for one in placed if one.layer == "signs" and one.doubt is not Doubt.TOO_FAR)
    best = max(signs, key=lambda one: len(one.boxes), default=Element(kind, Shape.POINT))
    start_s = film.mapped.true_start_s
    element = replace(
        best,
        crop=thumbnail(drawn.crop or b""),
        region=film.mapped.region,
        time=None if start_s is None else iso(start_s + time_s),
        sightings=len(boxes),
        confidence=None,
        doubt=None,
        first_s=math.nan,
        last_s=math.nan,
    )
    return Followed(element, {own_s: box.corners for own_s, box in boxes.items()})


class _Follower:
    """The vehicle's motion says where the box can be in each frame, at each distance.

    It is looked for there, at the size that each distance gives it. It must be like both the drawn
    patch, so that it can't drift, and the last one found, since light and slant change.
    """

    def __init__(
        self,
        camera: Camera,
        picture: Array,
        drawn: Box,
        time_s: float,
        poses: dict[float, Pose | None],
    ) -> None:
        self._camera, self._drawn, self._time_s, self._poses = camera, drawn, time_s, poses
        self._first = self._last = _pattern(picture, np.reshape(drawn.corners, (2, 2)))
        self._seen = self._sighted(time_s, drawn)

    def through(self, film: Film, located: list[Located]) -> dict[float, Box]:
        """The nearer frames come first, since they tell its distance best."""
        start = _pose(self._poses, self._time_s)
        later = _spaced((one for one in located if one[0].time_s > self._time_s + TICK_S), start)
        earlier = _spaced((one for one in located[::-1] if one[0].time_s < self._time_s), start)
        found = dict(self._followed((s, _shrunk(frame)) for s, frame in film.pictures(later)))
        held = [(time_s, _shrunk(frame)) for time_s, frame in film.pictures(earlier[::-1])]
        return found | dict(self._followed(reversed(held)))

    def _followed(self, frames: Iterable[tuple[float, Array]]) -> Iterator[tuple[float, Box]]:
        misses, self._last = 0, self._first
        for time_s, frame in frames:
            if corners := self._found(frame, _pose(self._poses, time_s)):
                self._last = _pattern(frame, self._scale(frame) * np.reshape(corners, (2, 2)))
                box, misses = replace(self._drawn, corners=corners, crop=None), 0
                self._seen += self._sighted(time_s, box)
                yield time_s, box
            elif (misses := misses + 1) > _MOST_MISSES:
                return

    def _found(self, frame: Array, pose: Pose) -> Corners | None:
        if not self._seen:
            return None
        lens, best, most = self._camera.lens, None, _LEAST_LIKENESS
        ordered = sorted(self._seen, key=lambda seen: seen.sighting)
        forecast = Rays(ordered, self._camera).forecast(pose)
        tried = np.full((2, 2), np.inf)
        for at in np.flatnonzero(forecast.costs < _MOST_COST).tolist():
            guess = _in_pixels(lens, forecast.centres[at], forecast.sizes[at])
            if guess is None or (abs(guess - tried) < _GUESSES_APART * np.ptp(guess, axis=0)).all():
                continue
            likeness, corners = self._matched(frame, tried := guess)
            if (likeness := likeness - _COST_WEIGHT * forecast.costs[at]) > most:
                best, most = corners, likeness
        return best

    def _matched(self, frame: Array, guess: Array) -> tuple[float, Corners | None]:
        """Returns the normalised cross-correlation of the best place near a guess, and its box."""
        lens, scale, size = self._camera.lens, self._scale(frame), guess[1] - guess[0]
        step = size * (1 + 2 * _MARGIN) / _PATTERN_PX
        reach = np.ceil((_SLACK * size + _AIM_RAD * lens.fx) / step)
        if scale * size.max() < _SMALLEST_PX:
            return 0.0, None
        window = _features(frame, scale * guess.mean(axis=0), scale * step, _PATTERN_PX + 2 * reach)
        scores = np.mean([_likeness(window, one) for one in (self._first, self._last)], axis=0)
        _, likeness, _, corner = cv2.minMaxLoc(scores)
        box = guess + (corner - reach) * step
        if (box < 0).any() or (box > (lens.width, lens.height)).any():
            return 0.0, None
        x1, y1, x2, y2 = box.round(1).ravel().tolist()
        return likeness, (x1, y1, x2, y2)

    def _scale(self, frame: Array) -> float:
        return float(frame.shape[1] / self._camera.lens.width)

    def _sighted(self, time_s: float, box: Box) -> list[Seen]:
        return seen_in(Observation(time_s, boxes=(box,)), self._camera.lens, self._poses[time_s])


def _pose(poses: dict[float, Pose | None], time_s: float) -> Pose:
    pose = poses[time_s]
    assert pose
    return pose


def _spaced(located: Iterable[Located], start: Pose) -> list[float]:
    """Returns the times of frames between which the vehicle moved."""
    times_s, last = list[float](), start
    for seen, pose in located:
        if not pose or pose.stretch != start.stretch or len(times_s) == _MOST_FRAMES:
            break
        if abs(pose.travelled_m - last.travelled_m) >= _LEAST_STEP_M:
            times_s.append(seen.time_s)
            last = pose
    return times_s


def _in_pixels(lens: Lens, centre: Array, size: Array) -> Array | None:
    """Returns a box's two corners, from its centre and size on the plane at z = 1."""
    sides = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)]) * size / 2 + centre
    if not lens.sees(points := np.insert(sides, 2, 1, axis=1)).all():
        return None
    left, top, right, bottom = lens.pixels(points)
    return np.array([(left[0], top[1]), (right[0], bottom[1])])


def _pattern(picture: Array, box: Array) -> Array:
    step = np.ptp(box, axis=0) * (1 + 2 * _MARGIN) / _PATTERN_PX
    return _features(picture, box.mean(axis=0), step, np.full(2, _PATTERN_PX))


def _features(picture: Array, centre: Array, step: Array, size: Array) -> Array:
    """Samples brightness and two opposed colours, as logarithms, so that shade only shifts them."""
    times = math.ceil(step.max())
    fine, (width, height) = step / times, (times * size).astype(int).tolist()
    left, top = centre - (size * step - fine) / 2 - 0.5
    onto = np.array([(fine[0], 0, left), (0, fine[1], top)])
    how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(
        picture, onto, (width, height), flags=how, borderMode=cv2.BORDER_REPLICATE
    )
    patch = cv2.resize(patch, (width // times, height // times), interpolation=cv2.INTER_AREA)
    blue, green, red = np.log(patch + np.float32(_DARKNESS)).transpose(2, 0, 1)
    colours = _COLOUR_GAIN * (red - green), _COLOUR_GAIN / 2 * (blue - (red + green) / 2)
    return np.dstack([(blue + green + red) / 3, *colours]).astype(np.float32)


def _likeness(window: Array, pattern: Array) -> Array:
    bell = cv2.getGaussianKernel(_PATTERN_PX, _SPREAD * _PATTERN_PX, cv2.CV_32F)
    scores = cv2.matchTemplate(
        window, pattern, cv2.TM_CCOEFF_NORMED, mask=bell * bell.T / bell.max() ** 2
    )
    return np.nan_to_num(scores, posinf=0, neginf=0)


def _shrunk(frame: Array) -> Array:
    if (scale := _WIDEST_PX / frame.shape[1]) >= 1:
        return frame
    return resized(frame, (_WIDEST_PX, round(scale * len(frame))))
