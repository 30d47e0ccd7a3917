"""What a run maps: a drive's clips, a sequence of photos or a file of boxes, on one clock."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ...geometry.camera import Camera
from ...types import Observation, Part, Viewpoint
from ..gps import GpsLog
from ..video.reel import Frames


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
class Held:
    """A drive that the survey holds, in whole or in part."""

    fingerprint: str
    offsets_s: dict[str, float]  # by the fingerprint of each part
    start_s: float | None
    gps: str | None  # its fixes' fingerprint
    duration_s: float
    ended: bool


@dataclass(frozen=True, eq=False)
class Recording:
    parts: tuple[Part, ...]
    fingerprint: str
    camera: Camera
    clock: Clock
    gps: GpsLog | None
    frames: Frames | None = None
    given: Callable[[], Iterable[Observation]] = tuple  # in place of frames
    kinds: frozenset[str] = frozenset()  # that were looked for, where boxes are given
    viewpoint: Callable[[float], Viewpoint | None] | None = None  # of frames that are metres apart
    warnings: list[str] = field(default_factory=list)
    held: Held | None = None  # the whole, where some of its files have gone

    @property
    def path(self) -> Path:
        return self.parts[0].path

    @property
    def is_driven(self) -> bool:
        """Only video with a track shows the road from above."""
        return bool(self.frames and self.gps and not self.viewpoint)

    @cached_property
    def duration_s(self) -> float:
        return self.held.duration_s if self.held else max(part.end_s for part in self.parts)

    @property
    def gps_source(self) -> str | None:
        if self.gps:
            return f"{first_of(self.gps.path.name, self.gps.files)} ({self.gps.format})"
        return "the photos' own tags" if self.viewpoint else None

    def as_held(self, held: Held) -> "Recording":
        return replace(self, held=held, clock=replace(self.clock, start_s=held.start_s))

    def gps_fingerprint(self) -> str | None:
        if self.held:
            return self.held.gps
        if self.gps is None:
            return "tags" if self.viewpoint else None
        return self.gps.fingerprint(self.clock.start_s or 0, self.duration_s)
