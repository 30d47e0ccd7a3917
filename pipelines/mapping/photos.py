"""Signs from pictures that are metres apart, each with a rough position and heading of its own.

Rays alone can't place a sign from these, so its distance is also told by its size.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy  # It loads each of its parts at first use.

from ..geometry.camera import Camera
from ..geometry.earth import bearing_deg, ecef_from_enu, ecef_from_lon_lat, lon_lat_from_ecef
from ..motion.fixes import DEFAULT_SIGMA_M
from ..motion.pose import Pose
from ..settings import Settings
from ..types import Array, Doubt, Element, Fix, GapReason, Observation, Viewpoint
from .gaps import gap
from .mapper import BaseMapper
from .matching import LEAST_RATIO, Appearance, name_code, same_sign
from .route import Route
from .signs.naming import Naming
from .signs.plates import Plates
from .signs.tracks import Seen, Track, seen_in

_USUAL_M = 0.65
_LIGHT_M = 0.9
_LOG_SIZE_SIGMA = 0.3
_BOX_SIGMA = 0.1  # It is a share of the box's size.
_JITTER_M = 2.0
_HEADING_SIGMA_RAD = math.radians(8)
_TILT_SIGMA_RAD = math.radians(2)
_LEAST_SCORE = 0.3
_FURTHEST_M = 60.0
_FORGOTTEN_M = 30.0
_BREAK_M = 200.0
_MOST_SIGMA_M = 12.0


@dataclass(frozen=True, eq=False)
class _Sight:
    seen: Seen
    pose: Pose
    ray: Array  # ECEF, to where the sign would be if it were one metre in size

    @property
    def usual_m(self) -> float:
        return _LIGHT_M if self.seen.box.kind == "traffic_light" else _USUAL_M

    @cached_property
    def facing_deg(self) -> float:
        return bearing_deg(self.pose.position, -self.pose.ecef_from_vehicle[:, 0])

    def guess(self, log_size: float, label: str) -> tuple[Appearance, Array, Array]:
        """Returns its look, position and covariance if it is so much larger than usual."""
        reach, up = self.ray * self.usual_m * math.exp(log_size), self.pose.ecef_from_vehicle[:, 2]
        across = np.cross(up, reach) * _HEADING_SIGMA_RAD
        covariance = np.outer(reach, reach) * _BOX_SIGMA**2 + np.outer(across, across)
        look = Appearance(self.seen.box.kind, name_code(label), self.facing_deg, reach @ up)
        look = look._replace(height_variance=(reach @ reach) * _TILT_SIGMA_RAD**2)
        return look, self.pose.position + reach, covariance + _JITTER_M**2 * np.eye(3)


class PhotoMapper(BaseMapper):
    def __init__(self, camera: Camera, settings: Settings, naming: Naming | None = None) -> None:
        self._naming, self._plates = naming or Naming(), Plates()
        self._camera, self._settings, self._route = camera, settings, Route()
        self._signs: dict[Track, list[_Sight]] = {}
        self._last: Pose | None = None
        self._last_s = 0.0

    @property
    def open_since_s(self) -> float:
        return min((track.seen[0].sighting.time_s for track in self._signs), default=math.inf)

    def add(self, record: Fix | Observation) -> list[Element]:
        if isinstance(record, Fix) or record.viewpoint is None:
            return []
        before_m, pose = self._last.travelled_m if self._last else 0.0, self._pose(record.viewpoint)
        done = []
        if self._last and pose.travelled_m - before_m > _BREAK_M:
            ends = [self._last.position, pose.position]
            done = self.finish() + gap(GapReason.NO_PICTURE, self._last_s, record.time_s, ends)
        self._last, self._last_s = pose, record.time_s
        for track, sights in list(self._signs.items()):
            if pose.travelled_m - sights[-1].pose.travelled_m > _FORGOTTEN_M:
                done += self._elements(track)
        seen = (s for s in seen_in(record, self._camera.lens, pose) if s.box.score >= _LEAST_SCORE)
        sights = [self._sight(one, pose) for one in seen]
        near = (self._named(s) for s in sights if np.linalg.norm(s.ray) * s.usual_m < _FURTHEST_M)
        self._associate([sight for sight in near if sight])
        return done + self._plates.release(self.open_since_s) + self._route.add(record.time_s, pose)

    def finish(self) -> list[Element]:
        done = [element for track in list(self._signs) for element in self._elements(track)]
        return done + self._plates.release(math.inf) + self._route.finish()

    def _pose(self, at: Viewpoint) -> Pose:
        position = ecef_from_lon_lat(np.array([at.lon, at.lat]))
        east, north = math.sin(math.radians(at.heading_deg)), math.cos(math.radians(at.heading_deg))
        axes = ecef_from_enu(position) @ np.array([[east, -north, 0], [north, east, 0], [0, 0, 1]])
        last, sigma_m = self._last, self._settings.gps.sigma_m or at.sigma_m or DEFAULT_SIGMA_M
        travelled_m = last.travelled_m + math.dist(last.position, position) if last else 0.0
        return Pose(position, axes, travelled_m, 0, sigma_m, _JITTER_M, _HEADING_SIGMA_RAD)

    def _sight(self, seen: Seen, pose: Pose) -> _Sight:
        turn = pose.ecef_from_vehicle @ self._camera.mount.vehicle_from_camera
        return _Sight(seen, pose, turn @ np.array([*seen.centre, 1]) / seen.size.max())

    def _named(self, sight: _Sight) -> _Sight | None:
        """Photos are too far apart to follow a sign by its place alone, so each box is named."""
        box, track = sight.seen.box, Track.of([sight.seen])
        self._naming.name(track, self._settings.mapping)
        if not (verdict := track.verdict):
            return sight
        if box.score * verdict.truth < _LEAST_SCORE:
            return None
        names = ((verdict.label, verdict.probability),) if verdict.label else ()
        named = replace(box, names=names, verdict=verdict)
        return replace(sight, seen=replace(sight.seen, box=named))

    def _associate(self, sights: list[_Sight]) -> None:
        tracks = list(self._signs)
        ratios = [[_same_sign(t, self._signs[t], sight) for t in tracks] for sight in sights]
        gains = np.log(np.maximum(np.reshape(ratios, (len(sights), len(tracks))) / LEAST_RATIO, 1))
        best = zip(*scipy.optimize.linear_sum_assignment(gains, maximize=True), strict=True)
        pairs = {row: column for row, column in best if gains[row, column]}
        for row, sight in enumerate(sights):
            track = tracks[pairs[row]] if row in pairs else Track([], sight.seen)
            track.add(sight.seen)
            self._signs.setdefault(track, []).append(sight)

    def _elements(self, track: Track) -> list[Element]:
        sights, settings = self._signs.pop(track), self._settings.mapping
        self._naming.name(track, settings)
        if track.is_noise(settings):
            return []
        nearest = min(sights, key=lambda sight: float(np.linalg.norm(sight.ray)))
        pose, element = nearest.pose, track.element(settings)
        place, size_m, sigma_m = _placed(sights, nearest)
        placed = replace(
            element,
            lon_lat=lon_lat_from_ecef(place),
            doubt=element.doubt or (Doubt.TOO_FAR if sigma_m > _MOST_SIGMA_M else None),
            sigma_gps_m=pose.sigma_gps_m,
            sigma_geometry_m=sigma_m,
            size_m=size_m,
            facing_deg=nearest.facing_deg,
        )
        return self._plates.add(placed, track)


def _same_sign(track: Track, earlier: list[_Sight], sight: _Sight) -> float:
    """One size must suit this sight and each of the latest."""
    level = sight.pose.ecef_from_vehicle[:, :2]

    def ratio(other: _Sight, sigmas: int) -> float:
        log_size = sigmas * _LOG_SIZE_SIGMA
        old, old_place, old_covariance = other.guess(log_size, track.label)
        new, place, covariance = sight.guess(log_size, sight.seen.box.label)
        covariance = level.T @ (covariance + old_covariance) @ level
        prior = math.exp(-(sigmas**2) / 2)
        return prior * float(same_sign(old, new, (place - old_place) @ level, covariance))

    return max(min(ratio(other, sigmas) for other in earlier[-3:]) for sigmas in range(-2, 3))


def _placed(sights: list[_Sight], nearest: _Sight) -> tuple[Array, float, float]:
    """Its place, its size, and the radial deviation of the place."""
    origin, level = nearest.pose.position, nearest.pose.ecef_from_vehicle[:, :2]
    cameras = np.array([sight.pose.position - origin for sight in sights]) @ level
    rays = np.array([sight.ray for sight in sights]) @ level
    lengths = np.linalg.norm(rays, axis=1)
    along = rays / lengths[:, None]
    sigmas = [
        np.hypot(_JITTER_M, share * lengths * nearest.usual_m)
        for share in (_BOX_SIGMA, _HEADING_SIGMA_RAD)
    ]

    def residuals(values: Array) -> Array:
        off = values[:2] - cameras - rays * nearest.usual_m * math.exp(values[2])
        parts = ((off * along).sum(axis=1), (off * along[:, ::-1] * (-1, 1)).sum(axis=1))
        return np.concatenate([*np.divide(parts, sigmas), values[2:] / _LOG_SIZE_SIGMA])

    fit = scipy.optimize.least_squares(
        residuals, [*(nearest.ray @ level * nearest.usual_m), 0], loss="soft_l1"
    )
    spread = np.linalg.pinv(fit.jac.T @ fit.jac)[:2, :2].trace()
    return origin + level @ fit.x[:2], nearest.usual_m * math.exp(fit.x[2]), math.sqrt(spread)
