"""The frames around an element or a place, each with its marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..errors import InputError
from ..geometry.outlines import point_on
from ..store.passes import Origin
from ..types import Array, Change, Corners, Element, Span
from .films import TICK_S, Film, Films, sighted_as
from .marks import ahead_of, on_the_road, outline_of, standing
from .passings import Passing, passings

_MOST_FRAMES = 60
_MOST_PASSINGS = 3
_LONGEST_S = 60.0
_AROUND_S = 1.0
_SEEN_AHEAD_S = 5.0  # A line is timed by when the vehicle passed it.
_UNLOGGED_STEP_S = 0.25
_LEAST_STEP_M = 1.5
_CLEAREST_M = 16.0
_NO_LOG = "The survey that it was merged from isn't at hand, so nothing is marked."


@dataclass(frozen=True)
class Frame:
    time_s: float
    own: list[Array] = field(default_factory=list)  # These are outlines, in raw pixels.
    expected: list[Array] = field(default_factory=list)  # They are projected from the map.
    others: list[Array] = field(default_factory=list)  # They are the other elements' boxes.


@dataclass(frozen=True)
class Take:
    """One pass's view of something."""

    fid: int  # of the pass
    film: Film
    frames: list[Frame]
    best: int

    @property
    def problem(self) -> str | None:
        """Says why its frames can't be shown."""
        try:
            self.film.path_of(self.film.part_at(self.frames[self.best].time_s))
        except InputError as error:
            return str(error)
        return None

    @property
    def remark(self) -> str | None:
        return None if self.film.mapped.setup else _NO_LOG


def takes_of(films: Films, element: Element) -> list[Take]:
    """What has gone is shown first where it should be, and then where it was."""
    own = _drawn(films, element) or _seen(films, element)
    takes, middle = [own] if own else [], point_on(element)
    if middle is not None and (not own or element.change is Change.REMOVED):
        found = list(islice(passings(films, middle, element.facing_deg), _MOST_PASSINGS))
        takes = [*filter(None, (_passed(one, middle, element) for one in found)), *takes]
    return takes


def takes_at(films: Films, lon_lat: Array) -> list[Take]:
    found = islice(passings(films, lon_lat), _MOST_PASSINGS)
    return list(filter(None, (_passed(one, lon_lat, None) for one in found)))


def drawn_boxes(films: Films, element: Element) -> tuple[int | None, dict[float, Corners]]:
    """Returns the pass and the boxes, by time, of an element that a person boxed."""
    decided = films.survey.decisions.decided(element.id) if element.is_added else {}
    boxes = {time_s: (x1, y1, x2, y2) for time_s, x1, y1, x2, y2 in decided.get("boxes", ())}
    return films.pass_of(decided["footage"], min(boxes)) if boxes else None, boxes


def _drawn(films: Films, element: Element) -> Take | None:
    fid, boxes = drawn_boxes(films, element)
    if not (fid and (film := films.of_pass(fid))):
        return None
    frames = _logged(film, (min(boxes) - _AROUND_S, max(boxes) + _AROUND_S), None)
    for frame in (frame for frame in frames if frame.time_s in boxes):
        frame.own.append(outline_of(boxes[frame.time_s]))
    return _take(fid, film, frames, next(iter(boxes)))


def _seen(films: Films, element: Element) -> Take | None:
    film, fid = films.of_pass(element.pass_fid), element.pass_fid or 0
    if not film or math.isnan(element.first_s + element.last_s):
        return None
    clips = (part for part in film.parts if part.path.name == element.source)
    moments_s = [part.offset_s + (element.source_s or 0) for part in clips]
    best_s = min(moments_s, key=lambda s: abs(s - element.first_s), default=element.first_s)
    if element.layer == "signs" or not film.has_poses:
        # A sign that was passed twice has one span for both times.
        first_s = max(element.first_s, best_s - _LONGEST_S / 2) - _AROUND_S
        last_s = min(element.last_s, best_s + _LONGEST_S / 2) + _AROUND_S
        return _take(fid, film, _logged(film, (first_s, last_s), sighted_as(film, element)), best_s)
    if films.survey.role != "survey":  # A merged line isn't timed by its own ends.
        return None
    span_s = element.first_s - _SEEN_AHEAD_S, min(element.last_s, element.first_s + _LONGEST_S)
    return _passed(Passing(fid, film, span_s), element.points[0], element)


def _passed(passing: Passing, lon_lat: Array, element: Element | None) -> Take | None:
    """The best frame is the one from which the place lies a little way ahead."""
    fid, film, span_s = passing
    if not (film.has_poses and film.mapped.calibration):
        return _take(fid, film, _logged(film, span_s, None), span_s[1] - 3 * _AROUND_S)
    camera, is_flat = film.mapped.calibration.camera, element and element.layer != "signs"
    logged = {frame.time_s: frame for frame in _logged(film, span_s, None)}
    frames, costs, last_m = [], {}, -math.inf
    for seen, pose in film.located(span_s):
        if not pose or pose.travelled_m < last_m + _LEAST_STEP_M:
            continue
        frames.append(frame := logged[seen.time_s])
        if element and is_flat:
            frame.expected.extend(on_the_road(element.points, pose, camera))
        elif element:
            frame.expected.extend(standing(lon_lat, pose, camera))
        forward_m, left_m = ahead_of(pose, lon_lat)
        clearest_m = _CLEAREST_M / 2 if is_flat else max(_CLEAREST_M, 2 * abs(left_m))
        costs[seen.time_s] = not frame.expected, abs(forward_m - clearest_m)
        last_m = pose.travelled_m
    return _take(fid, film, frames, min(costs, key=costs.__getitem__, default=0))


def _logged(film: Film, span_s: Span, key: str | None) -> list[Frame]:
    """Returns the frames that were looked at, with the boxes of the element that has this id."""
    if not film.mapped.setup:
        return list(map(Frame, _unlogged_s(film, span_s)))
    frames, is_shown = [], dict[str, bool]()
    for seen in film.observations(span_s):
        frames.append(frame := Frame(seen.time_s))
        for number, own in film.survey.derived.sighted(film.mapped.fid, seen.time_s).items():
            if own not in is_shown:
                is_shown[own] = bool((other := film.survey.layers.find(own)) and other.is_trusted)
            if own == key or is_shown[own]:
                marks = frame.own if own == key else frame.others
                marks.append(outline_of(seen.boxes[number].corners))
    return frames


def _unlogged_s(film: Film, span_s: Span) -> Sequence[float]:
    if film.mapped.origin is Origin.PHOTOS:
        return [p.offset_s for p in film.parts if span_s[0] <= p.offset_s <= span_s[1] + TICK_S]
    end_s = min(span_s[1], film.parts[-1].end_s - _UNLOGGED_STEP_S)
    return list(np.arange(max(span_s[0], 0), end_s, _UNLOGGED_STEP_S).round(3).tolist())


def _take(fid: int, film: Film, frames: list[Frame], best_s: float) -> Take | None:
    """It keeps the best frame, and enough of the others at even steps."""
    if not frames:
        return None
    best = min(range(len(frames)), key=lambda at: abs(frames[at].time_s - best_s))
    step = math.ceil(len(frames) / _MOST_FRAMES)
    return Take(fid, film, frames[best % step :: step], best // step)
