"""Signs tracked in the picture alone, where there is no pose: each once, but with no position."""

import math

import numpy as np

from ...geometry.camera import Lens
from ...settings import MappingSettings
from ...types import Array, Element, Observation
from .naming import Naming
from .plates import Plates
from .tracks import MOST_SIGHTINGS, Forecast, Seen, Track, associate, seen_in

_LOST_AFTER_S = 2.0
_SPEEDS = np.linspace(0, 60, 31)  # in the sign's own heights a second: up to 150 km/h
_DRIVING_PER_S = 0.02  # It is the spread of the flow, in radians.
_CARRIED_AFTER_S = 3.0
_LEAST_GROWTH = 1.2
_SIGMA = 0.008
_SIGMA_PER_S = 0.03


class UnplacedSigns:
    def __init__(self, settings: MappingSettings, lens: Lens, naming: Naming | None = None) -> None:
        self._settings, self._lens = settings, lens
        self._naming, self._plates = naming or Naming(), Plates()
        self._tracks: dict[Track, Array] = {}  # with the camera's turn since each was seen
        self._last_s, self._driven_s = 0.0, dict[Track, float]()  # while each was in sight

    @property
    def open_since_s(self) -> float:
        return min((track.seen[0].sighting.time_s for track in self._tracks), default=math.inf)

    def add(self, observation: Observation) -> list[Element]:
        done = self.finish(observation.time_s - _LOST_AFTER_S)
        turn, spread = self._motion(observation.flow)
        step_s, self._last_s = observation.time_s - self._last_s, observation.time_s
        self._tracks = {track: turned + turn for track, turned in self._tracks.items()}
        seen = seen_in(observation, self._lens, None)
        now_s = observation.time_s
        forecasts = {t: _forecast(t.latest, now_s, by) for t, by in self._tracks.items()}
        pairs = associate(forecasts, seen)
        for one in seen:
            if (track := pairs.get(one)) is None:
                if not self._naming.is_worth_following(one, self._settings):
                    continue
                track = Track.of([one])
            elif len(track.seen) < MOST_SIGHTINGS:
                track.add(one)
            track.latest, self._tracks[track] = one, np.zeros(2)
            driven_s = step_s * (spread > _DRIVING_PER_S * step_s)
            self._driven_s[track] = self._driven_s.get(track, 0.0) + driven_s
        return done

    def finish(self, unseen_since_s: float = math.inf) -> list[Element]:
        lost = [track for track in self._tracks if track.latest.sighting.time_s < unseen_since_s]
        carried = {t for t in lost if self._driven_s[t] > _CARRIED_AFTER_S and not _came_nearer(t)}
        for track in lost:
            del self._tracks[track], self._driven_s[track]
        fewest = self._settings.min_sightings
        enough = (t for t in lost if len(t.seen) >= fewest and t not in carried)
        promising = (t for t in enough if self._naming.is_worth_naming(t, self._settings))
        done = []
        for track in promising:
            self._naming.name(track, self._settings)
            if not track.is_noise(self._settings):
                done += self._plates.add(track.element(self._settings), track)
        return done + self._plates.release(self.open_since_s)

    def _motion(self, flow: Array) -> tuple[Array, float]:
        """The shift of what is far ahead, which only turning moves; and how the rest spreads."""
        before, now = (self._lens.rays(points)[:, :2] for points in (flow[:, :2], flow[:, 2:]))
        if len(flow) < 8:
            return np.zeros(2), 0.0
        central = np.argsort(np.linalg.norm(now, axis=1))[: max(len(flow) // 3, 8)]
        turn = np.median((now - before)[central], axis=0)
        return turn, float(np.percentile(np.linalg.norm(now - before - turn, axis=1), 70))


def _came_nearer(track: Track) -> bool:
    """What is burnt into the picture, or stuck on the vehicle ahead, keeps its size."""
    heights = [seen.size[1] for seen in (*track.seen, track.latest)]
    return bool(np.percentile(heights, 95) > _LEAST_GROWTH * np.median(heights[:5]))


def _forecast(last: Seen, time_s: float, turned: Array) -> Forecast:
    """Driving at a sign scales its box about the picture's centre, by an unknown speed."""
    span_s = time_s - last.sighting.time_s
    nearer = 1 - _SPEEDS * span_s * last.size[1]
    growth = 1 / nearer[nearer > 0.3, None]
    centres = (last.centre + turned / 2) * growth + turned / 2
    sigma = _SIGMA + _SIGMA_PER_S * span_s + 0.2 * float(np.linalg.norm(turned))
    return Forecast(centres, last.size * growth, np.full(len(growth), span_s), sigma)
