"""A tile's estimates as rows of numbers: one for each point, and one every few metres of a line."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count

import numpy as np

from ...geometry import tiles
from ...geometry.earth import Plane
from ...geometry.vectors import as_pairs, from_bearing, places, sampled, tangents, tree
from ...mapping.steps import STEP, apart, steps_of
from ...types import REVIEWED, Array, Element, Review, Shape
from .paths import tied
from .records import Estimate, Patch, is_refuted

SAMPLE_M = 2.5
ROW = np.dtype(
    [
        ("place", complex),
        ("direction", complex),  # that a sign faces, or a line was driven in; zero for none
        ("sigma_m", float),  # on each axis, without the GPS error that drifts
        ("height_m", float),  # NaN where it isn't known, as for the next
        ("log_size", float),
        ("aside_m", float),  # to the left of its track
        ("estimate", np.int32),
        ("number", np.int32),  # along its line
        ("drive", np.int32),
        ("step", np.int32),
        ("former", np.int32),  # 1 more than the number of the map's line that it began, or 0
        ("kind", np.int16),
        ("name", np.int16),  # a label, or a line's style and colour; 0 for none
        ("side", np.int8),  # 1 or -1 for a line that has no road to its left or right
        ("is_home", bool),  # to this tile
        ("is_rejected", bool),
        ("is_edge", bool),
        ("is_added", bool),  # by a person
        ("is_accepted", bool),
    ],
    align=True,
)
_LEAST_SIGMA_M = 0.15
_EDGE_SIGMA_M = 0.5
_SHAPE_SIGMA_M = 0.6
_WOBBLE = 0.1  # This share of a receiver's error is too quick for the knots.
_HOME_SAMPLES = 8  # They go to one tile together, so that a line along its edge isn't shredded.
_NO_LANE_M = 2.3
_PATH_MARGIN_M = 60.0
_MOST_SAMPLES = 2**30


class Scene:
    def __init__(self, patch: Patch) -> None:
        self.tile, self.drives, self.former = patch.tile, patch.drives, list(patch.former)
        self.decided = [{}, *(patch.decided.get(key, {}) for key in patch.former)]  # by `former`
        self.estimates = sorted(
            (one for one in patch.estimates if one.element.layer in REVIEWED),
            key=lambda one: (one.drive, _first_s(one.element), one.element.id),
        )
        corners = tiles.corners(patch.tile)
        self.plane = Plane(corners.mean(axis=0))
        self._half_m = np.abs(self.plane.metres(corners)).max(axis=0)
        self.kinds: dict[str, int] = defaultdict(count().__next__)
        self._names: dict[Hashable, int] = defaultdict(count(1).__next__, {None: 0})
        (points, point_s), (samples, sample_s) = self._points(), self._samples()
        rows, times_s = np.concatenate([points, samples]), np.append(point_s, sample_s)
        near = self._within(rows, tiles.HALO_M)
        rows = rows[near]
        steps = steps_of(self.plane, [(one.drive, one.element) for one in patch.estimates])
        seen = np.zeros(len(rows), STEP)
        seen["place"], seen["drive"], seen["time_s"] = rows["place"], rows["drive"], times_s[near]
        seen["sigma_m"] = self.each(lambda one: one.sigma_gps_m)[rows["estimate"]]
        seen["is_blind"], seen["altitude_m"] = True, np.nan
        steps = steps[self._within(steps, tiles.HALO_M + _PATH_MARGIN_M)]
        self.way, rows["step"] = tied(steps, seen)
        rows["sigma_m"] = np.hypot(rows["sigma_m"], _WOBBLE * seen["sigma_m"])
        passed = self.way[rows["step"]]
        rows["aside_m"] = ((rows["place"] - passed["place"]) * passed["heading"].conj()).imag
        self.points, self.samples = np.split(rows, [np.count_nonzero(near[: len(points)])])
        _mark_sides(self.samples)
        self._mark_former(patch)

    @property
    def has_own(self) -> bool:
        """Anything that this tile answers for."""
        return bool(self.points["is_home"].any() or self.samples["is_home"].any())

    def each(self, value: Callable[[Estimate], float]) -> Array:
        return np.array([value(one) for one in self.estimates], float)

    def is_control(self, drives: Array) -> Array:
        return np.isin(drives, [key for key, drive in self.drives.items() if drive.is_control])

    def _mark_former(self, patch: Patch) -> None:
        numbers = {one.element.id: at for at, one in enumerate(self.estimates)}
        keys = self.samples["estimate"] * np.int64(_MOST_SAMPLES) + self.samples["number"]
        for number, spans in enumerate(patch.former.values(), start=1):
            for key, first, last in (span for span in spans if span[0] in numbers):
                bounds = numbers[key] * _MOST_SAMPLES + np.array([first, last + 1])
                own = self.samples[slice(*np.searchsorted(keys, bounds))]
                own["former"] = number
                own["is_rejected"] |= is_refuted(self.decided[number])

    def _within(self, rows: Array, margin_m: float) -> Array:
        return np.asarray((np.abs(as_pairs(rows["place"])) < self._half_m + margin_m).all(axis=1))

    def _points(self) -> tuple[Array, Array]:
        chosen = [at for at, one in enumerate(self.estimates) if not one.is_sampled]
        own, rows = self._rows(chosen)
        lon_lat = np.reshape([middle_of(one.element.points) for one in own], (-1, 2))
        rows["place"], rows["is_home"] = places(self.plane, lon_lat), self._is_home(lon_lat)
        facing_deg, rows["height_m"], size_m, last_s = (
            _column(own, name) for name in ("bearing_deg", "height_m", "size_m", "last_s")
        )
        rows["direction"], rows["log_size"] = from_bearing(facing_deg), np.log(size_m + 0.01)
        rows["name"] = [self._names[one.label or one.element.turn] for one in own]
        rows["is_added"] = [one.element.is_added for one in own]
        rows["is_accepted"] = [one.decided.get("review") == Review.ACCEPTED for one in own]
        is_shape = [one.element.shape is not Shape.POINT for one in own]
        blur_m = np.hypot(_SHAPE_SIGMA_M, np.nan_to_num(size_m) / 6)  # of a shape's middle
        rows["sigma_m"] = np.hypot(rows["sigma_m"] / math.sqrt(2), blur_m * is_shape)
        return rows, last_s

    def _samples(self) -> tuple[Array, Array]:
        own, lines = self._rows([at for at, one in enumerate(self.estimates) if one.is_sampled])
        lines["name"] = [self._names[one.element.style, one.element.colour] for one in own]
        lines["is_edge"] = [one.element.kind == "road_edge" for one in own]
        lines["sigma_m"] = np.hypot(lines["sigma_m"], _EDGE_SIGMA_M * lines["is_edge"])
        line, number, share, lon_lat = sampled([one.element.points for one in own], SAMPLE_M)
        rows = lines[line]
        rows["place"], rows["number"] = places(self.plane, lon_lat), number
        rows["direction"] = tangents(rows["place"], line)
        rows["is_home"] = self._is_home(lon_lat)[np.arange(len(line)) - number % _HOME_SAMPLES]
        first_s, last_s = (_column(own, name)[line] for name in ("first_s", "last_s"))
        return rows, first_s + share * (last_s - first_s)

    def _rows(self, chosen: list[int]) -> tuple[list[Estimate], Array]:
        own, rows = [self.estimates[at] for at in chosen], np.zeros(len(chosen), ROW)
        rows["estimate"], rows["drive"] = chosen, [one.drive for one in own]
        rows["kind"] = [self.kinds[one.element.kind] for one in own]
        rows["is_rejected"] = [one.is_rejected for one in own]
        rows["sigma_m"] = np.maximum([one.sigma_geometry_m for one in own], _LEAST_SIGMA_M)
        return own, rows

    def _is_home(self, lon_lat: Array) -> Array:
        return np.asarray(tiles.tile_of(lon_lat) == self.tile)


def middle_of(lon_lat: Array) -> Array:
    """Returns the middle of its bounds, which don't depend on how many points a shape has."""
    if len(lon_lat) == 1:
        return np.asarray(lon_lat[0])
    whole = np.unwrap(lon_lat, period=360, axis=0)
    return np.asarray((whole.min(axis=0) + whole.max(axis=0)) / 2)


def _first_s(element: Element) -> float:
    return 0.0 if math.isnan(element.first_s) else element.first_s


def _column(estimates: Sequence[Estimate], name: str) -> Array:
    return np.array([getattr(one.element, name) for one in estimates], float)


def _mark_sides(samples: Array) -> None:
    """An edge bounds the road, and so does a line with no room for a lane before one."""
    edges = samples[samples["is_edge"]]
    found = tree(as_pairs(apart(edges))).query(as_pairs(apart(samples)), 1, 0, 2, _NO_LANE_M)[1]
    samples["side"] = np.append(np.sign(edges["aside_m"]), 0)[found]
