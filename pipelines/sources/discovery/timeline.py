"""Gives each drive its GPS and its clock."""

import math
from dataclasses import replace
from functools import partial

from ...errors import InputError
from ...geometry.camera import Camera
from ...types import Part
from ..gps import GpsLog
from ..times import EXAMPLE
from . import clock
from .context import Context, joint_fingerprint
from .drives import Drive
from .footage import Stamp
from .logs import bridged, covered_share, rolled_over
from .recording import Clock, Held, Recording
from .viewpoints import Viewpoints

_SPARSE_S = 0.7  # between frames. Further apart, they are mapped as photos are
_SAME_START_S = 2.0
_SAME_LENGTH_S = 3.0
_WRONG_CLOCK = "Give this drive's log or, if the camera's clock was wrong, --start."


class Timeline:
    """Takes the drives in order, since what one shows of the camera's clock holds for the next."""

    def __init__(self, context: Context) -> None:
        self._context, self._corrections = context, context.job.corrections
        self._gap_s = context.settings.gps.longest_gap_s
        self._is_upside_down = context.settings.footage.upside_down
        self._given: tuple[Drive, Clock] | None = None
        self._reached_s = -math.inf  # on the camera's clock
        self._moved_s: float | None = None  # from the camera's clock to UTC, by the user's word
        self._found_s: float | None = None  # or by the last drive's GPS

    def move_first(self, drive: Drive, held: Held | None) -> None:
        """Where the survey holds it at another time, the user may mean a clip that has gone."""
        said, stamp = self._corrections, clock.stamp_of(drive)
        if said.anchor and said.anchor[0] > drive.duration_s:
            cause = f"the first drive, {drive.name}, lasts {drive.duration_s:.0f} s"
            raise InputError("--anchor", cause, "Give a moment in it.")
        own_s = clock.tied_start_s(drive) or (stamp.time_s if stamp else None)
        self._given = drive, clock.given(said, self._log(drive)[0], own_s)
        start_s = self._given[1].start_s or 0
        if held and held.start_s and not self._context.job.redo and abs(held.start_s - start_s) > 1:
            start_s = held.start_s
            self._context.plan.warnings.append(
                f"{drive.name} is in the survey with another start, and later clips were timed by"
                " that. Add --redo to move them all."
            )
        self._moved_s = start_s - stamp.time_s if stamp else None

    def recording(self, drive: Drive, held: Held | None) -> Recording | None:
        context = self._context
        if stamp := clock.stamp_of(drive):
            if stamp.time_s < self._reached_s - _SAME_LENGTH_S:  # its clock was reset meanwhile
                self._moved_s = self._found_s = None
            self._reached_s = stamp.time_s + min(drive.duration_s, clock.LONGEST_S)
        if context.is_done(held, len(drive.footage), drive.name):
            return None
        camera = context.camera_file.camera(*drive.footage[0].clip.size)
        gps, is_loose = self._log(drive)
        warnings = [one.warning for one in drive.footage if one.warning and not gps]
        try:
            when = self._clock(drive, gps, camera, held)
            if gps and not self._covered(drive, gps, when):
                raise self._no_overlap(drive, gps, when)
        except clock.NoOverlapError as error:
            if not is_loose:
                raise
            warnings.append(f"{error} It is mapped with no GPS.")
            gps, when = None, self._clock(drive, None, camera, held)
        parts = tuple(
            Part(one.fingerprint, one.clip.path, at_s, one.clip.duration_s)
            for one, at_s in drive.timed
        )
        joint = joint_fingerprint([part.fingerprint for part in parts])
        fingerprint = held.fingerprint if held else joint
        recording = Recording(
            parts,
            fingerprint,
            camera,
            when,
            gps,
            drive.reel(self._is_upside_down),
            warnings=warnings,
        )
        clip = drive.footage[0].clip
        if gps and clip.rate / clip.fps > _SPARSE_S:
            viewpoints = Viewpoints(gps, when.start_s or 0, self._gap_s)
            recording = replace(recording, viewpoint=viewpoints.at)
        return recording.as_held(held) if held and len(parts) < len(held.offsets_s) else recording

    def _log(self, drive: Drive) -> tuple[GpsLog | None, bool]:
        """And whether it only happens to lie nearby."""
        if self._context.job.no_gps:
            return None, False
        logs, own = self._context.logs, [one.log for one in drive.footage if one.log]
        gps = logs.given or (GpsLog.joined(own) if own else logs.loose)
        if gps and (stamp := clock.stamp_of(drive)) and clock.tied_start_s(drive) is None:
            gps = rolled_over(gps, stamp.time_s)
        return gps and bridged(gps, self._gap_s), not (logs.given or own)

    def _clock(self, drive: Drive, gps: GpsLog | None, camera: Camera, held: Held | None) -> Clock:
        said, tied_s, stamp = self._corrections, clock.tied_start_s(drive), clock.stamp_of(drive)
        if self._given and drive is self._given[0]:
            return self._given[1]
        if tied_s is not None:
            exact = any(one.is_tied_closely for one in drive.footage)
            tied = Clock(tied_s + said.offset_s, "tied to the GPS by the camera", exact)
            if not gps or self._covered(drive, gps, tied):
                return tied
            stamp = Stamp(tied_s, "metadata")
        if stamp and self._moved_s is not None:
            return Clock(stamp.time_s + self._moved_s, "moved with the first clip")
        stamp = stamp and replace(stamp, time_s=stamp.time_s + said.offset_s)
        first_s = drive.footage[0].clip.duration_s
        readings = clock.readings(stamp, said.zone, gps, first_s) if stamp else []
        if gps is None:
            return readings[0] if readings else Clock(None, "unknown")
        if not stamp or not (fits := clock.fitting(readings, gps, drive.duration_s, self._gap_s)):
            return self._by_sidecar(drive, gps, stamp, readings)
        held_s = held.start_s if held and not self._context.job.redo else None
        alike_s = None if self._found_s is None else stamp.time_s + self._found_s
        for start_s in filter(None, (held_s, alike_s)):
            same = (c for c in fits if abs((c.start_s or 0) - start_s) < _SAME_START_S)
            fits = {c: fits[c] for c in same} or fits
        probe = self._context.probe
        evidence = (drive.reel(self._is_upside_down), camera, gps, self._context.settings.gps)
        when = clock.chosen(drive.name, fits, partial(probe, *evidence) if probe else None)
        self._found_s = None if when.warning else (when.start_s or 0) - stamp.time_s
        return when

    def _by_sidecar(
        self, drive: Drive, gps: GpsLog, stamp: Stamp | None, readings: list[Clock]
    ) -> Clock:
        """For a camera whose clock was reset: its own log runs for just as long as its video."""
        is_own = not self._context.logs.given and any(one.log for one in drive.footage)
        if is_own and abs(gps.end_s - gps.start_s - drive.duration_s) < _SAME_LENGTH_S:
            return Clock(
                gps.start_s, "from its own GPS log, since the camera's clock doesn't fit that"
            )
        if stamp:
            tried = readings[0] if readings else Clock(stamp.time_s, "its own time, read as UTC")
            raise self._no_overlap(drive, gps, tried)
        remedy = f"Give the time of its first frame, as --start {EXAMPLE}, or add --no-gps."
        raise InputError(drive.name, "the video doesn't say when it was recorded", remedy)

    def _covered(self, drive: Drive, gps: GpsLog, when: Clock) -> bool:
        duration_s = min(drive.duration_s, clock.LONGEST_S)
        return covered_share(gps, when.start_s or 0, duration_s, self._gap_s) > 0

    def _no_overlap(self, drive: Drive, gps: GpsLog, when: Clock) -> InputError:
        start_s = when.start_s or 0
        end_s = start_s + min(drive.duration_s, clock.LONGEST_S)
        name = drive.footage[0].clip.path.name
        return clock.NoOverlapError(
            name, start_s, end_s, gps, f"That is {when.how}. {_WRONG_CLOCK}"
        )
