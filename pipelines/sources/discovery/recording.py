"""What a run maps: a drive's clips, a sequence of photos or a file of boxes, on one clock."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ...geometry.camera import Camera
from ...monitor import Stopwatch
from ...perception.masking import masked
from ...perception.perceiver import Perceiver
from ...perception.sampling import Sampler
from ...pipeline import observe
from ...settings import Settings
from ...store.parts import Held, Part, end_s
from ...store.passes import Method, Setup
from ...types import Observation, Viewpoint
from ..gps import GpsLog
from ..video.reel import Frames

Span = tuple[float, float]  # from and to, on the camera's clock


def first_of(name: Path | str, count: int) -> str:
    """Names several files by the first: a.mp4 and 2 more."""
    return f"{name} and {count - 1} more" if count > 1 else str(name)


@dataclass(frozen=True)
class Clock:
    start_s: float | None  # UTC at the camera clock's zero
    how: str  # for people
    exact: bool = False  # or else it may be seconds out
    warning: str | None = None
    is_plain: bool = False  # a stamp, read as its standard or the user says


@dataclass(frozen=True, eq=False)
class Recording:
    parts: tuple[Part, ...]
    fingerprint: str
    camera: Camera
    clock: Clock
    gps: GpsLog | None
    frames: Frames | None = None
    given: Callable[[], Iterable[Observation]] = tuple  # in place of frames
    viewpoint: Callable[[float], Viewpoint | None] | None = None  # of frames that are metres apart
    warnings: list[str] = field(default_factory=list)
    held: Held | None = None  # the whole, where some of its files have gone

    @property
    def path(self) -> Path:
        return self.parts[0].path

    @cached_property
    def duration_s(self) -> float:
        return self.held.duration_s if self.held else end_s(self.parts)

    @property
    def gps_source(self) -> str | None:
        if self.gps:
            return f"{first_of(self.gps.path.name, self.gps.files)} ({self.gps.format})"
        return "the photos' own tags" if self.viewpoint else None

    def as_held(self, held: Held) -> "Recording":
        return replace(self, held=held, clock=replace(self.clock, start_s=held.start_s))

    def setup(self, settings: Settings, perceiver: Perceiver | None) -> Setup:
        method: Method = "photos" if self.viewpoint else "drive" if self.frames else "boxes"
        if method == "drive" and self.gps and settings.gps.find_offset and not self.clock.exact:
            method = "drive, synchronised"
        models = perceiver.models if perceiver and self.frames else {}
        hashes = {name: model.carded.sha256 for name, model in models.items()}
        gps = self.held.gps if self.held else self._gps_fingerprint()
        return Setup(self.camera, settings, self.clock.start_s, gps, hashes, method)

    def observe(
        self, span_s: Span, settings: Settings, perceiver: Perceiver | None, watch: Stopwatch
    ) -> Generator[Observation, None, None]:
        if not (self.frames and perceiver):
            given = (seen for seen in self.given() if span_s[0] <= seen.time_s <= span_s[1])
            yield from (masked(seen, self.camera) for seen in given)
            return
        due = self._due(settings, perceiver)
        with closing(observe(self.frames, span_s, due, perceiver, watch)) as observations:
            for seen in observations:
                at = self.viewpoint(seen.time_s) if self.viewpoint else None
                yield replace(masked(seen, self.camera), viewpoint=at)

    def _due(self, settings: Settings, perceiver: Perceiver) -> Callable[[float], tuple[str, ...]]:
        gps, start_s = self.gps, self.clock.start_s or 0

        def speed_mps(time_s: float) -> float | None:
            return gps.speed_mps(start_s + time_s, settings.gps.longest_gap_s) if gps else None

        if self.viewpoint:
            return lambda _: tuple(perceiver.branches)
        return Sampler(perceiver.branches, settings.sampling, speed_mps).due

    def _gps_fingerprint(self) -> str | None:
        if self.gps is None:
            return "tags" if self.viewpoint else None
        return self.gps.fingerprint(self.clock.start_s or 0, self.duration_s)
