"""What a user asks for, and what planning knows while it works that out."""

import hashlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from ...errors import InputError
from ...geometry.camera import Camera
from ...settings import GpsSettings, Settings
from ...types import Span
from ..gps import GpsLog
from ..video.reel import Frames
from .clock import Corrections
from .logs import Logs
from .recording import Clock, Held, Recording

T = TypeVar("T")
# It reads a drive's frames to tell which of several clocks is right.
ClockProbe = Callable[[Frames, Camera, GpsLog, GpsSettings, Sequence[Clock]], Clock | None]


class Cameras(Protocol):
    """What discovery asks of a camera file."""

    def camera(self, width: int, height: int, focal_px: float | None = ..., /) -> Camera: ...

    def own_size(self) -> tuple[int, int]: ...


@dataclass(frozen=True)
class Job:
    survey: Path | None  # None only for a plan
    footage: tuple[Path, ...] = ()  # videos, photos and folders
    boxes: Path | None = None
    gps: tuple[Path, ...] = ()
    camera: Path | None = None
    corrections: Corrections = field(default_factory=Corrections)
    no_gps: bool = False
    span_s: Span = (0.0, math.inf)
    overlay: Path | None = None
    redo: bool = False
    at_once: int | None = None  # drives; None: as many as the cores allow


@dataclass
class Plan:
    recordings: list[Recording] = field(default_factory=list)
    refused: list[InputError] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # which is no fault
    already_mapped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def require_some(self) -> None:
        if not (self.recordings or self.already_mapped):
            nothing = InputError("run", "all that it found was passed over", "Name the footage.")
            raise InputError.joined(self.refused or [nothing])

    def attempt(self, make: Callable[[], T]) -> T | None:
        try:
            return make()
        except InputError as error:
            self.refused.append(error)
            return None


@dataclass(frozen=True)
class Context:
    job: Job
    settings: Settings
    camera_file: Cameras
    logs: Logs
    held: Mapping[str, Held]  # by the fingerprint of each clip or photo that the survey holds
    probe: ClockProbe | None  # With none, only each clip's first frame is read.
    plan: Plan
    photos_moved_s: float | None = None  # by --start or --anchor

    def is_done(self, held: Held | None, present: int, name: str) -> bool:
        """For a drive that the survey holds, some of whose files have left the card since."""
        if held is None or present == len(held.offsets_s):
            return False
        if self.job.redo:
            cause = f"the survey holds it as part of a drive of {len(held.offsets_s)} files"
            raise InputError(name, cause, "Give them all to --redo it, or map into a new survey.")
        self.plan.already_mapped += [name] * held.ended
        return held.ended


def joint_fingerprint(fingerprints: Sequence[str]) -> str:
    joint = hashlib.sha256("".join(fingerprints).encode()).hexdigest()
    return fingerprints[0] if len(fingerprints) == 1 else joint


def without_copies(paths: Iterable[tuple[Path, str]], plan: Plan) -> set[Path]:
    """Of files with their fingerprints, the first of each."""
    first: dict[str, Path] = {}
    for path, fingerprint in paths:
        if (original := first.setdefault(fingerprint, path)) != path:
            plan.passed_over.append(f"{path}: it is a copy of {original.name}")
    return set(first.values())
