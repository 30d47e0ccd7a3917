"""Ties a plate to the sign above it."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from ...types import Array, Element, category_of
from .tracks import Track

_REMEMBERED = 60
_MOST_GAP = 0.6  # This and the next are shares of the wider of the two boxes.
_MOST_SHIFT = 0.35
_LEAST_SHARED = 0.6  # It is the share of the frames with both in which they must lie so.
_LEAST_FRAMES = 2


@dataclass(eq=False)
class _Sign:
    element: Element
    corners: dict[float, Array]  # by the time of each sighting

    @property
    def is_plate(self) -> bool:
        return (self.element.category or category_of(self.element.label)) == "complementary"


class Plates:
    """Holds each plate back until every sign that was seen with it is on the map."""

    def __init__(self) -> None:
        self._recent: deque[_Sign] = deque(maxlen=_REMEMBERED)
        self._waiting: list[_Sign] = []

    @property
    def holds_any(self) -> bool:
        return bool(self._waiting)

    def add(self, element: Element, track: Track) -> list[Element]:
        """Returns the element, unless it is a plate."""
        corners = {seen.sighting.time_s: np.array(seen.box.corners) for seen in track.seen}
        if element.kind == "sign":
            self._recent.append(sign := _Sign(element, corners))
            if sign.is_plate:
                self._waiting.append(sign)
                return []
        return [element]

    def release(self, open_since_s: float) -> list[Element]:
        """No sign still to come was seen before that time."""
        done = [plate for plate in self._waiting if plate.element.last_s < open_since_s]
        self._waiting = [plate for plate in self._waiting if plate not in done]
        return [self._tied(plate) for plate in done]

    def _tied(self, plate: _Sign) -> Element:
        """Under other plates, it belongs to the sign at the top. It stands on that sign's post."""
        top: _Sign | None = plate
        for _ in self._recent:
            if top is None or not top.is_plate:
                break
            below = top
            top = next((sign for sign in reversed(self._recent) if _hangs(below, sign)), None)
        if top is None or top.is_plate or top.element.doubt:
            return plate.element
        sign = top.element
        place = {n: getattr(sign, n) for n in ("lon_lat", "sigma_m", "sigma_geometry_m")}
        place = place if sign.lon_lat is not None and plate.element.lon_lat is not None else {}
        return replace(plate.element, above=sign.boxes[0], **place)


def _hangs(plate: _Sign, sign: _Sign) -> bool:
    times = plate.corners.keys() & sign.corners.keys()
    if plate is sign or len(times) < min(_LEAST_FRAMES, len(plate.corners)):
        return False
    low, high = (np.array([one.corners[time_s] for time_s in times]).T for one in (plate, sign))
    width = np.maximum(low[2] - low[0], high[2] - high[0])
    shift = np.abs(low[0] + low[2] - high[0] - high[2]) / 2 / width
    is_below = (low[1] + low[3] > 2 * high[3]) & ((low[1] - high[3]) / width < _MOST_GAP)
    return bool(np.mean(is_below & (shift < _MOST_SHIFT)) >= _LEAST_SHARED)
