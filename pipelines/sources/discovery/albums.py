"""Photos as recordings: one for each sequence, placed by its own tags or by a GPS log."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import fingerprint
from ...types import Part, Viewpoint
from ..gps import GpsLog
from ..photos.compass import doubt_compass
from ..photos.exif import Album, Photo, read_photo
from ..photos.pictures import HEIC, require_heic
from . import clock
from .context import Context, joint_fingerprint, without_copies
from .footage import Stamp
from .recording import Clock, Held, Recording, first_of
from .viewpoints import Viewpoints

_LONGEST_BREAK_S, _TICK_S = 600.0, 0.01
_Locate = Callable[[float], Viewpoint | None]


def add_photos(paths: Sequence[Path], context: Context, among_clips: bool) -> None:
    """On a card of clips, photos with no position are snapshots, and no fault."""
    if heic := [path for path in paths if path.suffix.lower() in HEIC]:
        try:
            require_heic(heic[0])
        except InputError as error:
            paths = [path for path in paths if path.suffix.lower() not in HEIC]
            if among_clips:
                context.plan.passed_over.append(str(error))
            else:
                context.plan.refused.append(error)
    read = (context.plan.attempt(partial(read_photo, path)) for path in paths)
    photos = {photo: fingerprint(photo.path) for photo in read if photo}
    kept = without_copies(((photo.path, own) for photo, own in photos.items()), context.plan)
    sequences = list(_sequences([p for p in photos if p.path in kept], photos, context))
    times = [own[0].time_s for _, own in sequences if own[0].time_s is not None]
    if times and (said := context.job.corrections).moves_first and not among_clips:
        given = clock.given(said, context.logs.given or context.logs.loose, min(times))
        context = replace(context, photos_moved_s=(given.start_s or 0) - min(times))
    for held, sequence in sequences:
        if among_clips and sum(photo.place is not None for photo in sequence) < 2:
            context.plan.passed_over += [
                f"{p.path}: it is no sequence of geotagged photos" for p in sequence
            ]
        elif recording := context.plan.attempt(
            partial(_recording, sequence, photos, held, context)
        ):
            context.plan.recordings.append(recording)


def _sequences(
    photos: list[Photo], fingerprints: dict[Photo, str], context: Context
) -> Iterator[tuple[Held | None, list[Photo]]]:
    """One folder, one lens and no long break; or as the survey holds them."""
    groups: dict[object, list[Photo]] = {}
    for photo in photos:
        held = context.held.get(fingerprints[photo])
        groups.setdefault(held or (photo.path.parent, photo.shape), []).append(photo)
    for key, group in groups.items():
        if isinstance(key, Held):
            yield key, sorted(group, key=lambda photo: key.offsets_s[fingerprints[photo]])
        elif any(photo.time_s is None for photo in group):
            yield None, group
        else:
            group.sort(key=lambda photo: photo.time_s or 0)
            gaps_s = np.diff([photo.time_s or 0 for photo in group], prepend=0)
            numbered = zip(np.cumsum(gaps_s > _LONGEST_BREAK_S), group, strict=True)
            for _, part in groupby(numbered, key=lambda pair: pair[0]):
                yield None, [photo for _, photo in part]


def _recording(
    photos: list[Photo], fingerprints: dict[Photo, str], held: Held | None, context: Context
) -> Recording | None:
    name = first_of(photos[0].path, len(photos))
    if context.is_done(held, len(photos), name):
        return None
    times = [held.offsets_s[fingerprints[p]] for p in photos] if held else _times(photos)
    tagged = any(photo.place for photo in photos)
    gps = context.logs.given or (None if tagged else context.logs.loose)
    if context.job.no_gps or not (gps or tagged):
        remedy = "Add --gps FILE. To see only what they show, use 'roadcap detect'."
        raise InputError(name, "photos can't be mapped without positions", remedy)
    when = _clock(name, photos, times[-1], gps, context)
    gap_s = context.settings.gps.longest_gap_s
    by_log, warnings = Viewpoints(gps, when.start_s or 0, gap_s).at if gps else None, list[str]()
    locate = _by_tags(photos, times, by_log, warnings)
    if not (placed := sum(locate(time_s) is not None for time_s in times)):
        remedy = "Give photos from several places along the road, or with GPSImgDirection."
        raise InputError(name, "it isn't known which way the camera faced", remedy)
    album = Album([(p.path, t) for p, t in zip(photos, times, strict=True)], context.plan.refused)
    if not album.size[0]:
        return None
    camera = context.camera_file.camera(*album.size, photos[0].focal_px(album.size))
    timed = zip(photos, times, strict=True)
    parts = tuple(Part(fingerprints[p], p.path, time_s, _TICK_S) for p, time_s in timed)
    joint = held.fingerprint if held else joint_fingerprint([part.fingerprint for part in parts])
    warnings += [f"{name}: {len(photos) - placed} have no position."] * (placed < len(photos))
    recording = Recording(
        parts, joint, camera, when, gps, album, viewpoint=locate, warnings=warnings
    )
    return recording.as_held(held) if held and len(parts) < len(held.offsets_s) else recording


def _times(photos: Sequence[Photo]) -> list[float]:
    """Always rising. Photos that have none are taken to be a second apart."""
    if any(photo.time_s is None for photo in photos):
        return [float(number) for number in range(len(photos))]
    times, first_s = list[float](), photos[0].time_s or 0
    for time_s, same in groupby(photo.time_s or 0 for photo in photos):
        count = len(list(same))
        # Times with no fraction are cut to the second, so those that share one are spread over it.
        step_s = _TICK_S if time_s % 1 else 1 / count
        for number in range(count):
            least_s = times[-1] + _TICK_S if times else 0.0
            times.append(round(max(time_s - first_s + number * step_s, least_s), 3))
    return times


def _clock(
    name: str, photos: Sequence[Photo], duration_s: float, gps: GpsLog | None, context: Context
) -> Clock:
    said, first = context.job.corrections, photos[0]
    if first.time_s is None or any(photo.time_s is None for photo in photos):
        if gps:
            cause = "some of the photos have no time, so they can't be matched to a GPS log"
            raise InputError(name, cause, "Give the camera's own files, or geotag them.")
        return Clock(None, "unknown")
    if context.photos_moved_s is not None:
        return Clock(first.time_s + context.photos_moved_s, "moved with the first photo", True)
    stamp = Stamp(first.time_s + said.offset_s, "zoned metadata" if first.zoned else "EXIF")
    readings = clock.readings(stamp, said.zone, gps, math.inf)
    if gps is None:
        return readings[0] if readings else Clock(None, "unknown: add --timezone to keep the times")
    if fits := clock.fitting(readings, gps, max(duration_s, 1), context.settings.gps.longest_gap_s):
        return clock.chosen(name, fits, lambda _: None)
    remedy = "Give these photos' log or, if the camera's clock was wrong, --start."
    start_s = (readings[0].start_s or 0) if readings else stamp.time_s
    raise clock.NoOverlapError(name, start_s, start_s + duration_s, gps, remedy)


def _by_tags(
    photos: Sequence[Photo], times: Sequence[float], by_log: _Locate | None, warnings: list[str]
) -> _Locate:
    """A log's positions come before the tags', and a compass's heading before the way of travel."""
    timed = zip(photos, times, strict=True)
    tagged = [(time_s, *p.place, math.nan, math.nan) for p, time_s in timed if p.place]
    own = dict(zip(times, photos, strict=True))
    if by_log is None and len(tagged) > 1:
        along: _Locate = Viewpoints(GpsLog(photos[0].path, np.array(tagged).T, []), 0, math.inf).at
    else:
        along = by_log or (lambda _: None)
    has_compass = len({photo.heading_deg for photo in photos}) > 1 or len(photos) == 1
    if has_compass:
        courses_deg = [at and at.heading_deg for at in map(along, times)]
        is_wrong, warning = doubt_compass(photos, courses_deg)
        has_compass = not is_wrong
        warnings += filter(None, [warning])

    def locate(time_s: float) -> Viewpoint | None:
        photo, found = own[time_s], along(time_s)
        place = (found and found[:2]) if by_log or not photo.place else photo.place
        heading_deg = photo.heading_deg if has_compass else None
        if place is None or (heading_deg is None and found is None):
            return None
        heading_deg = found.heading_deg if heading_deg is None and found else heading_deg
        return Viewpoint(*place, heading_deg or 0.0, None if by_log else photo.sigma_m)

    return locate
