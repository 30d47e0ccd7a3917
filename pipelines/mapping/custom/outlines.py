"""What lies on the road, such as manholes and crossings, from its outline in each frame."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...settings import MappingSettings
from ...types import Box, Doubt, Element, Observation
from ..signs.tracks import Seen, Track, seen_in
from . import shapes

_LEAST_STEP_M = 0.2
_BONNET_M, _CLEAR_M = 6.5, 8.0  # few bonnets hide the road that far ahead; and none
_LONGEST_PIECE_M, _WIDE_M = 50.0, 100.0
_LARGEST_POINT_M, _LEAST_AREA_M2 = 6.0, 0.05
_CLOSING_M, _TOLERANCE_M = 0.15, 0.05


@dataclass(eq=False)
class _Outline:
    origin: Pose  # `shape` is in this vehicle's frame
    shape: Any
    seen: list[Seen]
    since_m: float
    range_m: float = 0.0  # when it was last seen
    furthest_m: float = 0.0  # that any of it was ever seen

    @property
    def last(self) -> Pose:
        return self.seen[-1].pose or self.origin

    def own(self, shape: Any, pose: Pose) -> Any:
        """A shape in another pose's frame, in this patch's."""
        return shapes.moved(shape, pose, self.origin)


class OutlineMapper:
    """A nearer view is truer, so each replaces what earlier ones said of the road it shows."""

    def __init__(self, settings: MappingSettings) -> None:
        self._settings, self._patches = settings, list[_Outline]()

    @property
    def open_since_s(self) -> float:
        return min((patch.seen[0].sighting.time_s for patch in self._patches), default=np.inf)

    def add(self, observation: Observation, pose: Pose, camera: Camera) -> list[Element]:
        updates: dict[_Outline, list[tuple[Seen, Any]]] = {}
        lying = seen_in(observation, camera.lens, pose, on_road=True)
        whole = Box((0, 0, camera.lens.width, camera.lens.height), "", 0)
        for seen in lying:
            if not (shape := self._on_road(seen.box, camera)).is_empty:
                updates.setdefault(self._patch_for(seen, shape, pose), []).append((seen, shape))
        for patch, parts in updates.items():
            if not patch.seen or pose.travelled_m - patch.last.travelled_m >= _LEAST_STEP_M:
                _update(patch, parts, self._on_road(whole, camera), pose)
        return [element for patch in list(self._patches) for element in self._passed(patch, pose)]

    def finish(self) -> list[Element]:
        patches, self._patches = self._patches, []
        return [element for patch in patches for element in self._elements(patch, patch.shape)]

    def _on_road(self, box: Box, camera: Camera) -> Any:
        """The part that is within range, in the vehicle's frame."""
        ahead = np.array([(self._settings.line_range_m, 0, -camera.above_road_m)])
        far_row = camera.lens.pixels(ahead @ camera.mount.vehicle_from_camera)[0, 1]
        outline = shapely.Polygon(box.outline) if box.outline else shapely.box(*box.corners)
        near = shapely.box(0, far_row, camera.lens.width, max(camera.lens.height, far_row + 1))
        pixels = shapely.segmentize(outline.buffer(0) & near, camera.lens.width / 8)
        if not pixels.area or np.isnan(camera.on_road(shapely.get_coordinates(pixels))).any():
            return shapely.Polygon()
        return shapely.transform(pixels, camera.on_road).buffer(0)

    def _patch_for(self, seen: Seen, shape: Any, pose: Pose) -> _Outline:
        alike = (p for p in self._patches if p.seen and p.seen[-1].box.kind == seen.box.kind)
        apart = {p: p.shape.distance(p.own(shape, pose)) - shapes.gate_m(p.range_m) for p in alike}
        if apart and apart[nearest := min(apart, key=apart.__getitem__)] < 0:
            return nearest
        self._patches.append(_Outline(pose, shapely.Polygon(), [], pose.travelled_m))
        return self._patches[-1]

    def _passed(self, patch: _Outline, pose: Pose) -> list[Element]:
        """A long one is given in pieces that meet."""
        if pose.travelled_m - patch.last.travelled_m > self._settings.line_range_m:
            self._patches.remove(patch)
            return self._elements(patch, patch.shape)
        if patch.last.travelled_m - patch.since_m < _LONGEST_PIECE_M or len(patch.seen) < 2:
            return []
        ahead = patch.own(shapely.box(0, -_WIDE_M, _WIDE_M, _WIDE_M), pose)
        keep = min(self._settings.min_sightings, len(patch.seen) // 2)
        done = self._elements(replace(patch, seen=patch.seen[:-keep]), patch.shape - ahead)
        patch.shape = patch.shape & ahead
        patch.seen = patch.seen[-keep:]
        patch.since_m = pose.travelled_m
        return done

    def _elements(self, patch: _Outline, shape: Any) -> list[Element]:
        track = Track.of(patch.seen)
        if len(patch.seen) < self._settings.min_sightings or track.is_noise(self._settings):
            return []
        if patch.furthest_m < _BONNET_M:
            return []
        dilated = shape.buffer(_CLOSING_M, join_style="mitre")
        closed = dilated.buffer(-_CLOSING_M, join_style="mitre")
        parts = sorted(shapely.get_parts(closed), key=lambda part: -part.area)
        if not parts or parts[0].is_empty:
            return []
        element = replace(
            track.element(self._settings),
            sigma_gps_m=patch.last.sigma_gps_m,
            sigma_geometry_m=shapes.sigma_m(patch.range_m, patch.last),
        )
        if track.latest.box.on_road == "point":
            return [_as_point(element, patch, parts[0])]
        others = (p for p in parts[1:] if p.area >= max(_LEAST_AREA_M2, 0.2 * parts[0].area))
        unseen = replace(element, boxes=(), best=None)  # a box belongs to one element
        pairs = [(element, parts[0]), *((unseen, part) for part in others)]
        return [shapes.as_area(*pair, patch.origin, _TOLERANCE_M) for pair in pairs]


def _update(patch: _Outline, parts: list[tuple[Seen, Any]], view: Any, pose: Pose) -> None:
    now = shapely.union_all([shape for _, shape in parts])
    patch.range_m = nearest_m = now.bounds[0]
    patch.furthest_m = max(patch.furthest_m, now.bounds[2])
    if nearest_m < _CLEAR_M:  # the rest of it may be behind the bonnet
        view &= shapely.box(nearest_m, -_WIDE_M, _WIDE_M, _WIDE_M)
    patch.shape = (patch.shape - patch.own(view, pose).buffer(0)) | patch.own(now, pose).buffer(0)
    patch.seen.append(max((seen for seen, _ in parts), key=lambda seen: seen.legibility))


def _as_point(element: Element, patch: _Outline, shape: Any) -> Element:
    size_m = float(np.ptp(shapely.get_coordinates(shape), axis=0).max())
    doubt = element.doubt or (Doubt.TOO_LARGE if size_m > _LARGEST_POINT_M else None)
    lon_lat = shapes.lon_lat_of(shape.centroid, patch.origin)[0]
    return replace(element, lon_lat=lon_lat, height_m=0.0, size_m=size_m, doubt=doubt)
