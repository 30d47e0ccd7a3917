"""Spends the models' time where the last looks found something: on which frames, and which rows."""

import math
from collections import deque
from collections.abc import Mapping

import cv2
import numpy as np

from ..geometry.camera import Lens
from ..settings import BranchSettings
from ..types import Array, Box, Observation, Rows
from .fixtures import HIGHEST_BONNET

_SURE_SCORE = 0.6
_REMEMBERED_LOOKS = 3  # A sign that is hidden for fewer looks still counts as in sight.
_HIGHEST_RAD = math.radians(25)  # What stands higher rose there from lower down, in plain sight.
_RISE = 1.6  # A box may be this many times as far above the horizon at the next look.
_THUMBNAIL_PX = 480
_SKY_LEVELS = 20  # Clouds have softer edges than this.
_GROUND_LEVELS = 12  # A plain dashboard has no edge as sharp as this.
_CLEAR_ROAD_LEVELS = 50  # A row across a road in daylight has one as sharp as this.
_REMEMBERED_FLOORS = 10  # A row is the vehicle's only if it was plain in so many looks.


class Attention:
    """It follows one pass."""

    def __init__(self, lens: Lens) -> None:
        self._lens = lens
        self._in_sight: list[Box] = []
        self._looks_without = 0
        self._floors_y: deque[float] = deque(maxlen=_REMEMBERED_FLOORS)
        self._owed: tuple[str, ...] = ()

    def due(self, offered: tuple[str, ...], how: Mapping[str, BranchSettings]) -> tuple[str, ...]:
        """Returns no branches if all of those offered can wait. They then join the next look."""
        self._owed = tuple(dict.fromkeys(self._owed + offered))
        is_idle = self._looks_without >= _REMEMBERED_LOOKS
        if is_idle and all(name in how and how[name].idle_every_m for name in offered):
            return ()
        due, self._owed = self._owed, ()
        return due

    def note(self, seen: Observation) -> None:
        if sure := [box for box in seen.boxes if box.score >= _SURE_SCORE]:
            self._in_sight, self._looks_without = sure, 0
        else:
            self._looks_without += 1
            if self._looks_without >= _REMEMBERED_LOOKS:
                self._in_sight = []

    def rows(self, picture: Array, ground: Rows) -> Rows:
        """Returns those that are worth a look, given the rows from the horizon to the bonnet.

        Above them is sky, or what is too high to be new. Below them is the vehicle.
        """
        horizon_y, bottom_y = ground
        rises = [_RISE * (horizon_y - box.corners[1]) for box in self._in_sight]
        top_y = horizon_y - max([self._lens.fy * math.tan(_HIGHEST_RAD), *rises])
        rows, contrasts = _contrasts(picture)
        # The bonnet lies low. In a dim picture, every edge is as much softer as the road's are.
        bonnet_y = max(HIGHEST_BONNET * len(picture), (horizon_y + bottom_y) / 2)
        road = contrasts[(rows > horizon_y) & (rows < bonnet_y)]
        light = min(float(np.median(road)) / _CLEAR_ROAD_LEVELS, 1) if len(road) else 0
        skyline_y = rows[contrasts >= light * _SKY_LEVELS].min(initial=horizon_y)
        is_open = (contrasts >= light * _GROUND_LEVELS) & (rows < bottom_y)
        self._floors_y.append(float(rows[is_open].max(initial=bonnet_y)))
        return float(max(top_y, skyline_y)), min(max(self._floors_y), bottom_y)


def _contrasts(picture: Array) -> tuple[Array, Array]:
    """Returns every few rows' number, and each one's largest step in colour to the next."""
    step = max(picture.shape[1] // _THUMBNAIL_PX, 1)
    size = picture.shape[1] // step, len(picture) // step
    # Blurring along the rows takes out a sensor's noise, and leaves an edge across them.
    levels = cv2.blur(cv2.resize(picture, size), (3, 1)).reshape(size[1], -1)
    return step * np.arange(size[1] - 1.0), cv2.absdiff(levels[1:], levels[:-1]).max(axis=1)
