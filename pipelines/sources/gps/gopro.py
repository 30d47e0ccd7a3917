"""GoPro's GPS streams: GPS9 times each fix, and GPS5 only the first of each second's batch."""

import math
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...types import Array
from ..video import gpmf, tracks
from ..video.atoms import Atom
from .embedded import Embedded, fit, tied
from .log import FIELDS, is_placed
from .zones import calendar_s

# Both begin with latitude, longitude, altitude and two speeds.
_GPS5 = np.dtype([("values", ">i4", 5)])
_GPS9 = np.dtype([("values", ">i4", 7), ("dop", ">u2"), ("lock", ">u2")])  # then days and seconds
_YEAR_2000_S, _DAY_S = 946_684_800, 86_400
_LOCKS = (2, 3)
_PATIENCE = 30  # batches with no GPS stream, after which the camera is taken to have none
_MOST_LAG_S, _MOST_JITTER_S = 0.5, 0.1


class _Batch(NamedTuple):
    video_s: float
    duration_s: float
    rows: Array  # a Fix's fields


def extract(path: Path, root: Atom, _: tzinfo | None) -> Embedded | None:
    track = tracks.find_track(root, b"gpmd")
    if not track or not (batches := list(_batches(tracks.samples(root, track)))):
        return None
    rows, video_s = np.concatenate([batch.rows for batch in batches]), _video_times_s(batches)
    timed = is_placed(rows) & np.isfinite(rows[:, 0])
    each_timed = timed.sum() == is_placed(rows).sum()
    if timed.any() and not each_timed:
        start_s, rate = fit(video_s[timed], rows[timed, 0])
        rows[:, 0] = start_s + rate * video_s
    return tied(path, rows, video_s, [], "GoPro")


def _batches(samples: Iterator[tracks.Sample]) -> Iterator[_Batch]:
    origin_s, seen = math.nan, False
    for count, sample in enumerate(samples):
        streams = gpmf.streams(sample.content)
        shutter, gps9, gps5 = (
            next((stream for stream in streams if key in stream), {})
            for key in (b"SHUT", b"GPS9", b"GPS5")
        )
        if math.isnan(origin_s):  # the shutter's stream has a sample for each frame
            origin_s = _stamp_s(shutter) - sample.time_s
        if len(rows := _gps9(gps9) if gps9 else _gps5(gps5)):
            stamped_s, seen = _stamp_s(gps9 or gps5) - origin_s, True
            fits = abs(stamped_s - sample.time_s) < min(_MOST_LAG_S, sample.duration_s / 2)
            yield _Batch(stamped_s if fits else sample.time_s, sample.duration_s, rows)
        elif count >= _PATIENCE and not seen and not (gps9 or gps5):
            return


def _stamp_s(stream: dict[bytes, bytes]) -> float:
    return _whole(stream, b"STMP") / 1e6


def _whole(stream: dict[bytes, bytes], key: bytes) -> float:
    return int.from_bytes(stream[key][:8], "big") if stream.get(key) else math.nan


def _scaled(
    stream: dict[bytes, bytes], key: bytes, layout: np.dtype[np.void]
) -> tuple[Array, Array]:
    """The records, and their values in degrees, metres and seconds."""
    content, scales = stream.get(key, b""), stream.get(b"SCAL", b"")
    records = np.frombuffer(content, layout, len(content) // layout.itemsize)
    width = records["values"].shape[1]
    divisors = np.frombuffer(scales[: 4 * width].ljust(4 * width, b"\0"), ">i4")
    return records, records["values"] / np.where(divisors > 0, divisors, np.nan)


def _gps9(stream: dict[bytes, bytes]) -> Array:
    records, values = _scaled(stream, b"GPS9", _GPS9)
    values[~np.isin(records["lock"], _LOCKS)] = np.nan
    times_s = _YEAR_2000_S + values[:, 5] * _DAY_S + values[:, 6]
    no_course = np.full(len(values), np.nan)
    return np.column_stack([times_s, values[:, :3], records["dop"] / 100, values[:, 3], no_course])


def _gps5(stream: dict[bytes, bytes]) -> Array:
    _, values = _scaled(stream, b"GPS5", _GPS5)
    rows = np.full((len(values), FIELDS), np.nan)
    if _whole(stream, b"GPSF") in _LOCKS:
        rows[:, [1, 2, 3, 5]], rows[:, 4] = values[:, :4], _whole(stream, b"GPSP") / 100
        if found := re.match(rb"(\d\d)" * 6 + rb"(\.\d{1,6})", stream.get(b"GPSU", b"")):
            year, *rest = map(int, found.groups()[:6])
            rows[:1, 0] = calendar_s(2000 + year, *rest) + float(found[7])
    return rows


def _video_times_s(batches: list[_Batch]) -> Array:
    """The receiver reports evenly, however its reports happen to fall into batches."""
    counts = np.array([len(batch.rows) for batch in batches])
    firsts, starts_s = np.cumsum(counts) - counts, np.array([batch.video_s for batch in batches])
    if len(batches) > 2:
        line = np.polynomial.Polynomial.fit(firsts, starts_s, 1)
        if np.abs(line(firsts) - starts_s).max() < _MOST_JITTER_S:
            return np.asarray(line(np.arange(counts.sum())))
    durations_s = np.array([batch.duration_s for batch in batches])
    spans_s = np.append(np.diff(starts_s), durations_s[-1])
    steps_s = np.where(spans_s < 1.5 * durations_s, spans_s, durations_s) / counts
    within = np.arange(counts.sum()) - np.repeat(firsts, counts)
    times_s: Array = np.repeat(starts_s, counts) + within * np.repeat(steps_s, counts)
    return times_s
