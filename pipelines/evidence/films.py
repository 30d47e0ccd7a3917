"""A pass's frames, with what its log says of them."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

from ..errors import InputError
from ..motion.trajectory import Located, Trajectory, lag_s
from ..sources.photos import pictures
from ..sources.video.clip import Clip, Decoder
from ..sources.video.reel import turned
from ..store.log import ALWAYS
from ..store.passes import KEY_CHARS, Origin, Pass
from ..store.survey import Survey, role_of
from ..types import Array, Element, Observation, Part, Span
from .footage import Footage

TICK_S = 0.002
_LEAD_S = 12.0  # The path before a span settles the poses in it.
_SEEK_BEYOND_S = 3.0
_MOST_MERGES = 5  # A map may have been merged into another.
_MOVED = "If it has moved, add --footage DIR with the folder that holds it now."


@dataclass(frozen=True, eq=False)
class Film:
    """Its times are on the pass's clock. `survey` holds its log, if that was found."""

    survey: Survey
    mapped: Pass
    footage: Footage

    @cached_property
    def parts(self) -> list[Part]:
        return self.survey.passes.parts(self.mapped.fid)

    @property
    def has_poses(self) -> bool:
        is_video = self.mapped.origin is Origin.VIDEO
        return bool(is_video and self.mapped.gps and self.mapped.setup and self.mapped.calibration)

    def part_at(self, time_s: float) -> Part:
        at = bisect_right(self.parts, time_s + TICK_S, key=lambda part: part.offset_s)
        return self.parts[max(at - 1, 0)]

    def path_of(self, part: Part) -> Path:
        if not (path := self.footage.path_of(self.survey, part)):
            raise InputError(part.path.name, "it isn't where it was mapped", _MOVED)
        return path

    def observations(self, span_s: Span) -> list[Observation]:
        """It includes both ends."""
        wider_s = span_s[0] - TICK_S, span_s[1] + TICK_S
        return list(self.survey.log.observations(self.mapped.fid, wider_s))

    def located(self, span_s: Span) -> list[Located]:
        if not (self.has_poses and self.mapped.setup):
            return [(seen, None) for seen in self.observations(span_s)]
        wider_s = span_s[0] - _LEAD_S, span_s[1] + lag_s(self.mapped.setup.settings.gps)
        found = replayed(self.survey, self.mapped, wider_s)
        return [one for one in found if span_s[0] - TICK_S < one[0].time_s < span_s[1] + TICK_S]

    def pictures(self, times_s: Iterable[float]) -> Iterator[tuple[float, Array]]:
        """The times must rise."""
        setup = self.mapped.setup
        is_upside_down = bool(setup and setup.settings.footage.upside_down)
        for part, own_s in groupby(times_s, self.part_at):
            if (path := self.path_of(part)).suffix.lower() in pictures.SUFFIXES:
                yield from ((time_s, pictures.read_picture(path)) for time_s in own_s)
                continue
            for time_s, picture in _decoded(path, part, own_s):
                yield time_s, turned(picture) if is_upside_down else picture


class Films(ExitStack):
    """A map or a list of changes has no log, so this opens the surveys that it was made from."""

    def __init__(self, survey: Survey, footage: Footage) -> None:
        super().__init__()
        self.survey, self._footage = survey, footage
        self._films: dict[int, Film | None] = {}
        self._opened: dict[Path, Survey] = {}

    def of_pass(self, fid: int | None) -> Film | None:
        """Returns None for a pass that wasn't made from files of pictures, as a box's isn't."""
        if fid is None or not self.survey.passes.has(fid):
            return None
        if fid not in self._films:
            film = Film(self.survey, self.survey.passes.get(fid), self._footage)
            is_filmed = film.mapped.origin in (Origin.VIDEO, Origin.PHOTOS) and film.parts
            self._films[fid] = self._with_log(film) if is_filmed else None
        return self._films[fid]

    def pass_of(self, fingerprint: str, time_s: float) -> int | None:
        alike = self.survey.passes.like(fingerprint[:KEY_CHARS])
        return next((one.fid for one in reversed(alike) if one.from_s <= time_s), None)

    def _with_log(self, film: Film) -> Film:
        source = film
        for _ in range(_MOST_MERGES):
            if source.mapped.setup or not (earlier := self._merged_from(source)):
                break
            source = earlier
        return source if source.mapped.setup else film

    def _merged_from(self, film: Film) -> Film | None:
        was = str(film.survey.passes.inputs(film.mapped.fid).get("survey") or "")
        for path in self._footage.places(Path(was).name, [was]) if was else ():
            with suppress(InputError, OSError, ValueError):
                if path not in self._opened and role_of(path) in ("survey", "map"):
                    self._opened[path] = self.enter_context(Survey.read(path, fold=False))
                if other := self._opened.get(path):
                    for mapped in other.passes.like(film.mapped.fingerprint):
                        if mapped.from_s == film.mapped.from_s:
                            return Film(other, mapped, self._footage)
        return None


def sighted_as(film: Film, sign: Element) -> str | None:
    """Returns the id that a sign has in its pass's own survey. On a map it may have another."""
    own = film.survey.layers.of_pass(film.mapped.fid, (sign.first_s, sign.last_s))
    alike = [one for one in own if one.layer == sign.layer]
    if any(one.id == sign.id for one in alike):
        return sign.id
    moments = sign.source_s, sign.first_s, sign.last_s
    alike = [one for one in alike if (one.source_s, one.first_s, one.last_s) == moments]
    unlike = {one.id: abs((one.height_m or 0) - (sign.height_m or 0)) for one in alike}
    unlike |= {one.id: -1 for one in alike if one.id == sign.element}
    return min(unlike, key=unlike.__getitem__, default=None)


def replayed(survey: Survey, mapped: Pass, span_s: Span = ALWAYS) -> Iterator[Located]:
    """Yields a pass's observations with their poses, as its elements were made."""
    assert mapped.setup and mapped.calibration
    trajectory = Trajectory(mapped.calibration, mapped.setup.settings.gps, mapped.start_s or 0.0)
    out_s = abs(mapped.calibration.clock_offset_s)  # The fixes lie so much earlier or later.
    for record in survey.log.replay(mapped, (span_s[0] - out_s, span_s[1] + out_s)):
        yield from trajectory.add(record)
    yield from trajectory.finish()


def _decoded(path: Path, part: Part, times_s: Iterable[float]) -> Iterator[tuple[float, Array]]:
    rate = part.duration_s / _duration_s(path, part.fingerprint)  # It is over 1 for a time-lapse.
    with Decoder(path, rate if 0 < rate < math.inf else 1.0) as decoder:
        frames, at_s = iter(list[float]()), -math.inf
        for time_s in times_s:
            wanted_s = time_s - part.offset_s - TICK_S
            if wanted_s > at_s + _SEEK_BEYOND_S:
                frames = decoder.times(wanted_s)
            while at_s < wanted_s:
                at_s = next(frames, math.inf)
            if at_s == math.inf:
                raise InputError(path, "it has no frame at that time", "Check the file.")
            yield time_s, decoder.picture()


@lru_cache(maxsize=256)
def _duration_s(path: Path, _fingerprint: str) -> float:
    return Clip.probe(path).duration_s
