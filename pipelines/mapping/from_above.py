"""The road from above: views go into the mosaic, and markings and tiles of picture come out."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ..geometry.calibration import Calibration
from ..geometry.camera import RoadView
from ..geometry.earth import lon_lat_from_ecef
from ..geometry.mercator import TileGrid
from ..motion.pose import Pose
from ..settings import MappingSettings
from ..types import Array, Element, Observation, PictureTile
from .markings.mapper import MarkingsMapper
from .markings.model import MarkingsModel
from .surface import views
from .surface.camber import LAG_M, Camber
from .surface.mosaic import Mosaic
from .surface.path import Path

_LEAST_STEP_M = 1.2
_CAMBER_EVERY_M = 3.0
_KEPT_M = 25.0  # With no model to read it, the mosaic is kept for this far behind.

OnTile = Callable[[PictureTile], None]


class _Waiting(NamedTuple):
    seen: Observation
    step: Array
    camera: RoadView


class FromAbove:
    """It maps one unbroken stretch, from this pose on. Each finished tile goes to `on_tile`."""

    def __init__(
        self,
        pose: Pose,
        has_views: bool,
        model: MarkingsModel | None,
        settings: MappingSettings,
        calibration: Calibration,
        on_tile: OnTile,
    ) -> None:
        grid, self._camera = TileGrid(lon_lat_from_ecef(pose.position)), calibration.camera
        self._has_views, self._settings, self._on_tile = has_views, settings, on_tile
        self._range_m = min(settings.line_range_m, views.FARTHEST_M)
        self._path, self._mosaic = Path(grid), Mosaic(grid, self._range_m)
        self._markings = model and MarkingsMapper(
            model,
            grid,
            self._mosaic,
            self._path,
            settings,
            calibration,
            pose.travelled_m,
            has_views,
        )
        self._camber = Camber(calibration)
        self._profile, self._profiled_m = self._camber.profile(), -math.inf
        self._waiting: deque[_Waiting] = deque()  # They wait until their camber is known.
        self._stepped_m = self._viewed_m = self._cambered_m = -math.inf
        self._laid = 0

    def add(self, seen: Observation, pose: Pose, camera: RoadView) -> list[Element]:
        travelled_m = pose.travelled_m
        if not (self._markings or self._has_views):
            return []
        has_points = len(seen.paint) + len(seen.edges) > 0
        is_view = seen.ground is not None or (has_points and not self._has_views)
        if has_points and travelled_m - self._cambered_m >= _LEAST_STEP_M / 4:
            self._cambered_m = travelled_m
            self._camber.add(seen, pose, camera)
        if is_view and travelled_m - self._viewed_m >= _LEAST_STEP_M:
            self._stepped_m = self._viewed_m = travelled_m
            self._waiting.append(_Waiting(seen, self._path.add(seen.time_s, pose), camera))
        elif travelled_m - self._stepped_m >= 2 * _LEAST_STEP_M:
            self._stepped_m = travelled_m
            self._path.add(seen.time_s, pose)
        if travelled_m - self._profiled_m >= _CAMBER_EVERY_M:
            self._profile, self._profiled_m = self._camber.profile(), travelled_m
        return self._lay(travelled_m - LAG_M)

    def finish(self) -> list[Element]:
        if self._viewed_m == -math.inf:
            return []
        self._profile = self._camber.profile()
        done = self._lay(self._stepped_m)
        if self._markings:
            done += self._markings.finish(self._viewed_m + self._range_m)
        self._release(0j, -math.inf)
        return done

    def _lay(self, until_m: float) -> list[Element]:
        """Adds the views up to so far along the path to the mosaic, and reads what is behind."""
        done, markings = [], self._markings
        while self._waiting and (at_m := self._waiting[0].step["travelled_m"]) <= until_m:
            seen, step, camera = self._waiting.popleft()
            done += markings.follow(float(at_m)) if markings else []
            reach_m = markings.needed_m if markings else _KEPT_M
            self._release(complex(step["place"]), reach_m)
            if view := self._view(seen):
                self._mosaic.add(view, step, camera, self._profile)
        if markings:
            done += markings.follow(until_m)
        self._path.forget_before(until_m)
        return done

    def _view(self, seen: Observation) -> views.View | None:
        if not seen.ground:
            return views.drawn(seen, self._camera)
        view = views.decoded(seen.ground)
        self._laid += 1
        if view and self._laid <= views.FIXTURE_VIEWS:
            logged = [one.seen.ground for one in self._waiting if one.seen.ground]
            if later := [*filter(None, map(views.decoded, logged[views.FIXTURE_VIEWS :: 2]))]:
                return views.without_fixtures(view, later)
        return view

    def _release(self, place: complex, reach_m: float) -> None:
        for tile in self._mosaic.release(place, reach_m):
            if self._has_views and self._settings.keep_picture:
                self._on_tile(tile)
