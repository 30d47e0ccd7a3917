"""Signs tracked in the world, from the vehicle's own motion, and placed."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.earth import bearing_deg, lon_lat_from_ecef
from ...motion.pose import Pose, cameras_from
from ...settings import MappingSettings
from ...types import ON_POSTS, Doubt, Element, Observation
from ..matching import LEAST_RATIO, Appearance, name_code, names_differ, same_sign
from .naming import Naming
from .plates import Plates
from .refining import Refined, refine
from .revisits import Revisits
from .sizes import LARGEST_BOARD_M, largest_m, tallest_m
from .tracks import MOST_SIGHTINGS, Seen, Track, associate, seen_in
from .triangulation import Placement, Rays

_LEAST_STEP_M = 0.2  # a sighting from the same place adds nothing
_LOST_AFTER_M = 12.0  # A track ends when both this and the next have passed.
_LOST_AFTER_S = 1.0
_STRAY_AFTER_M = 5.0  # Either this or the next ends a track that is too short to count.
_STRAY_AFTER_S = 2.5
_STANDING_EVERY_S = 1.9  # A standing vehicle's frames are followed only this often.
_STANDING_RAD = 0.005
_FORECAST_SIGHTINGS = 6
_WAIT_FOR_MORE_M = 60.0  # a hidden sign may show again, as a second track
_SIZES_M = (0.15, LARGEST_BOARD_M)
_LARGEST_GIVEN_M = 60.0  # What a user boxed or named is kept up to this size, though doubted.
_HEIGHTS_M = (-1.0, 12.0)
_LOWEST_M = 0.45  # Below this, a sign or a light is more often a parked car's wheel.
_OVERHEAD_M = 5.5  # What is higher than this and smaller than the next is more often foliage.
_OVERHEAD_SIZE_M = 1.2
_SURE = 0.6
_MOST_MISFIT = 4.0
_MOST_END_MISFIT = 2.0  # Half a track fits a point more easily, so it must fit better.
_LEAST_END_SIGHTINGS = 5
_PASSED_GROWTH = 1.7  # of its box
_MOST_SIGMA_M = 4.0
_LEAST_SIGMA_M = 0.2  # A box's centre misses the sign's by about this much.
_SAME_PLACE_M = 0.3
_CLEAR_SCORE = 0.45
_JOINED_SHIFT_M = 1.0
_JOINED_CHI2 = 16.0
_MOST_TOGETHER = 12
_FACES_M = 15.0  # a sign is taken to face the traffic that is this far from it


@dataclass(eq=False)
class _Placed:
    track: Track
    placement: Placement  # from its own rays alone
    last: Pose
    refined: Placement | None = None

    @property
    def appearance(self) -> Appearance:
        up, found = self.last.ecef_from_vehicle[:, 2], self.placement
        look = Appearance(self.track.kind, name_code(self.track.label), height_m=found.height_m)
        return look._replace(height_variance=up @ found.covariance @ up)

    def overlap_s(self, other: "_Placed") -> float:
        firsts, lasts = ([p.track.seen[n].sighting.time_s for p in (self, other)] for n in (0, -1))
        return min(lasts) - max(firsts)


class SignMapper:
    """`on_refined` is told of each group of signs that has been solved together."""

    def __init__(
        self,
        settings: MappingSettings,
        calibration: Calibration,
        on_refined: Callable[[Refined], None] = lambda _: None,
        naming: Naming | None = None,
    ) -> None:
        self._naming, self._plates = naming or Naming(), Plates()
        self._settings, self._calibration, self._on_refined = settings, calibration, on_refined
        self._camera, self._revisits = calibration.camera, Revisits()
        self._tracks: dict[Track, Rays] = {}  # with the latest of their rays
        self._placed: list[_Placed] = []
        self._last: tuple[float, Pose] | None = None

    @property
    def open_since_s(self) -> float:
        tracks = [*self._tracks, *(placed.track for placed in self._placed)]
        return min((track.seen[0].sighting.time_s for track in tracks), default=math.inf)

    def add(self, observation: Observation, pose: Pose) -> list[Element]:
        if self._shows_nothing_new(observation.time_s, pose):
            return []
        self._last = observation.time_s, pose
        for track in [t for t in self._tracks if self._lost(t, observation.time_s, pose)]:
            self._close(track)
        if seen := seen_in(observation, self._camera.lens, pose):
            forecasts = {track: rays.forecast(pose) for track, rays in self._tracks.items()}
            pairs = associate(forecasts, seen)
            for one in seen:
                if one in pairs or self._naming.is_worth_following(one, self._settings):
                    self._extend(pairs.get(one), one, pose)
        return self._release(lambda placed: _behind_m(placed.last, pose) > _WAIT_FOR_MORE_M)

    def finish(self) -> list[Element]:
        for track in list(self._tracks):
            self._close(track)
        return self._release(lambda _: True)

    def _shows_nothing_new(self, time_s: float, pose: Pose) -> bool:
        if not self._last or time_s - self._last[0] > _STANDING_EVERY_S:
            return False
        before = self._last[1]
        turn_rad = abs(before.ecef_from_vehicle[:, 1] @ pose.ecef_from_vehicle[:, 0])
        return bool(pose.travelled_m == before.travelled_m and turn_rad < _STANDING_RAD)

    def _extend(self, track: Track | None, seen: Seen, pose: Pose) -> None:
        if track is None:
            track = Track.of([seen])
        elif _behind_m(track.seen[-1].pose, pose) >= _LEAST_STEP_M:
            track.add(seen)
        track.latest = seen
        earlier = track.seen[-2 * _FORECAST_SIGHTINGS : -1 : 2]
        self._tracks[track] = Rays([*earlier, seen], self._camera)

    def _lost(self, track: Track, time_s: float, pose: Pose) -> bool:
        unseen_s = time_s - track.latest.sighting.time_s
        unseen_m = _behind_m(track.latest.pose, pose)
        if len(track.seen) < self._settings.min_sightings:
            is_passed = unseen_m > _STRAY_AFTER_M and unseen_s > _LOST_AFTER_S / 2
            return is_passed or unseen_s > _STRAY_AFTER_S
        gone = unseen_m > _LOST_AFTER_M and unseen_s > _LOST_AFTER_S
        return gone or len(track.seen) >= MOST_SIGHTINGS

    def _close(self, track: Track) -> None:
        del self._tracks[track]
        if len(track.seen) < 2 or track.is_noise(self._settings):
            return
        if (placed := self._named(track) or self._named_by_its_end(track)) is None:
            return
        for other in sorted(self._placed, key=partial(_same_sign, placed), reverse=True):
            if _same_sign(placed, other) < LEAST_RATIO:
                break
            joined = self._named(Track.of(other.track.seen + placed.track.seen))
            if joined and all(_lies_at(joined, part) for part in (placed, other)):
                self._placed.remove(other)
                placed = joined
        self._placed.append(placed)

    def _named(self, track: Track) -> _Placed | None:
        """Names what stands still, and places it again if the name tells its size.

        A track that is too short stays unnamed, and counts only if it joins another.
        """
        if not self._naming.is_worth_naming(track, self._settings):
            return None
        usual_size, placed = track.usual_size, self._place(track)
        if not self._counts(track):
            return placed
        if placed is None:
            self._naming.spare(track)
            return None
        self._naming.name(track, self._settings)
        if track.is_noise(self._settings):
            return None
        return placed if track.usual_size == usual_size else self._place(track)

    def _named_by_its_end(self, track: Track) -> _Placed | None:
        """A track may begin on a tree that is far off, and slide onto the sign in front of it."""
        later = track.seen[len(track.seen) // 2 :]
        heights = [seen.size[1] for seen in later]
        was_passed = max(heights[-2:]) > _PASSED_GROWTH * min(heights)
        if track.verdict or len(later) < _LEAST_END_SIGHTINGS or not was_passed:
            return None
        end = Track.of(later)
        placed = self._place(end) if self._naming.is_worth_naming(end, self._settings) else None
        return self._named(end) if placed and placed.placement.misfit < _MOST_END_MISFIT else None

    def _place(self, track: Track) -> _Placed | None:
        """None for a track that fits no fixed point of a sign's size, as a sticker on a lorry."""
        found = Rays(track.seen, self._camera).placement(self._calibration.aim_sigma_rad)
        most_m = _SIZES_M[1] if self._naming.judges(track.latest.box) else _LARGEST_GIVEN_M
        sized = _SIZES_M[0] < found.size_m < most_m
        standing = _HEIGHTS_M[0] < found.height_m < _HEIGHTS_M[1]
        fits, last = sized and standing and found.misfit < _MOST_MISFIT, track.seen[-1].pose
        return _Placed(track, found, last) if fits and last else None

    def _release(self, due: Callable[[_Placed], bool]) -> list[Element]:
        leaving, done = [placed for placed in self._placed if due(placed)], []
        for placed in (placed for placed in leaving if self._counts(placed.track)):
            sign = self._element(placed, placed.refined or self._refine(placed))
            crop_px = max(seen.legibility for seen in placed.track.seen)
            joined = self._revisits.joined(sign, placed.last, crop_px)
            done += self._plates.add(joined, placed.track)
        self._placed = [placed for placed in self._placed if placed not in leaving]
        return done + (self._plates.release(self.open_since_s) if self._plates.holds_any else [])

    def _counts(self, track: Track) -> bool:
        return len(track.seen) >= self._settings.min_sightings

    def _refine(self, first: _Placed) -> Placement:
        """With the others that were in sight with it, which are then done too."""
        others = (
            p
            for p in self._placed
            if p is not first and self._counts(p.track) and p.overlap_s(first) > 0
        )
        group = [first, *sorted(others, key=lambda p: -p.overlap_s(first))][:_MOST_TOGETHER]
        origin, axes = first.last, first.last.ecef_from_vehicle
        roads_m = (
            cameras_from([p.last for p in group], origin, self._camera)[0][:, 2]
            - self._camera.above_road_m
        )
        starts = np.array(
            [
                (
                    *(p.placement.position - origin.position) @ axes[:, :2],
                    road_m + p.placement.height_m,
                    math.log(p.placement.tall_m),
                )
                for p, road_m in zip(group, roads_m, strict=True)
            ]
        )
        refined = refine([placed.track for placed in group], starts, origin, self._calibration)
        self._on_refined(refined)
        for placed, point, covariance, road_m in zip(
            group, refined.points, refined.covariances, roads_m, strict=True
        ):
            placed.refined = placed.refined or replace(
                placed.placement,
                position=origin.position + axes @ point[:3],
                covariance=axes @ covariance @ axes.T,
                height_m=float(point[2] - road_m),
                tall_m=math.exp(min(point[3], 10)),
            )
        return first.refined or first.placement

    def _element(self, placed: _Placed, found: Placement) -> Element:
        last, element = placed.last, placed.track.element(self._settings)
        level = last.ecef_from_vehicle[:, :2]
        own_m, spread_m = (
            math.sqrt((level.T @ p.covariance @ level).trace()) for p in (placed.placement, found)
        )
        poses = [seen.pose for seen in placed.track.seen if seen.pose]
        faced = min(poses, key=lambda p: abs(math.dist(p.position, found.position) - _FACES_M))
        shared_m = math.hypot(faced.sigma_timing_m, self._calibration.across_sigma_m(0))
        return replace(
            element,
            lon_lat=lon_lat_from_ecef(found.position),
            doubt=element.doubt or _doubt(found, own_m, element, bool(placed.track.verdict)),
            sigma_gps_m=last.sigma_gps_m,
            sigma_geometry_m=math.hypot(spread_m, shared_m, _LEAST_SIGMA_M),
            height_m=found.height_m,
            size_m=found.size_m,
            face_width_m=found.tall_m * found.aspect,
            face_height_m=found.tall_m,
            facing_deg=bearing_deg(faced.position, -faced.ecef_from_vehicle[:, 0]),
        )


def _doubt(found: Placement, spread_m: float, sign: Element, is_judged: bool) -> Doubt | None:
    confidence = sign.confidence or 0
    if spread_m > _MOST_SIGMA_M:
        return Doubt.TOO_FAR
    is_too_tall = found.tall_m > tallest_m(sign.label, found.height_m)
    if is_too_tall or found.size_m > largest_m(sign, is_judged):
        return Doubt.TOO_LARGE
    if found.height_m > _OVERHEAD_M and found.size_m < _OVERHEAD_SIZE_M and confidence < _SURE:
        return Doubt.SMALL_OVERHEAD
    is_low = sign.kind in ON_POSTS and found.height_m < _LOWEST_M
    return Doubt.ON_THE_GROUND if is_low else None


def _behind_m(earlier: Pose | None, now: Pose) -> float:
    return now.travelled_m - earlier.travelled_m if earlier else math.inf


def _lies_at(joined: _Placed, part: _Placed) -> bool:
    """A few stray boxes can lead the fit of a whole track astray."""
    offset_m = joined.placement.position - part.placement.position
    covariance = part.placement.covariance + _JOINED_SHIFT_M**2 * np.eye(3)
    return bool(offset_m @ np.linalg.solve(covariance, offset_m) < _JOINED_CHI2)


def _same_sign(first: _Placed, second: _Placed) -> float:
    """It is zero for tracks that were seen at once, or are plainly of two types."""
    # A track can stray onto weak boxes while a new one takes over its sign, so those don't count.
    moments = [
        {seen.sighting.time_s for seen in one.track.seen if seen.box.score >= _CLEAR_SCORE}
        for one in (first, second)
    ]
    sure = first.track.is_legible and second.track.is_legible
    were_both_seen = len(moments[0] & moments[1]) > 1
    if were_both_seen or (sure and names_differ(first.track.label, second.track.label)):
        return 0.0
    level = first.last.ecef_from_vehicle[:, :2]
    offset_m = (first.placement.position - second.placement.position) @ level
    covariance = level.T @ (first.placement.covariance + second.placement.covariance) @ level
    covariance += _SAME_PLACE_M**2 * np.eye(2)
    return float(same_sign(first.appearance, second.appearance, offset_m, covariance))
