"""Clips put in order and joined into drives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from ...types import Array
from ..video.clip import Clip, Decoder
from ..video.reel import Reel
from .card import in_order
from .doubles import stream_of
from .footage import Footage, with_ends_undone
from .recording import first_of

LONGEST_BREAK_S = 10.0
_STAMP_S = 1.0  # stamps are cut to the second
_UNSET_S = 1_104_537_600  # 2005. A clock that says less starts afresh each time the power does
_MOST_REPEATED_S, _THUMBNAIL, _CLEAR_MATCH = 4.0, (64, 36), 0.3


@dataclass
class Drive:
    footage: list[Footage] = field(default_factory=list)
    offsets_s: list[float] = field(default_factory=list)  # of each clip, on the drive's clock

    def add(self, footage: Footage, offset_s: float) -> None:
        self.footage.append(footage)
        self.offsets_s.append(offset_s)

    @property
    def timed(self) -> list[tuple[Footage, float]]:
        return list(zip(self.footage, self.offsets_s, strict=True))

    @property
    def duration_s(self) -> float:
        return max(offset_s + one.clip.duration_s for one, offset_s in self.timed)

    @property
    def name(self) -> str:
        return first_of(self.footage[0].clip.path, len(self.footage))

    def reel(self, is_upside_down: bool) -> Reel:
        return Reel([(one.clip, offset_s) for one, offset_s in self.timed], is_upside_down)


def ordered(footage: Sequence[Footage]) -> list[Footage]:
    """By their GPS, or their camera's clock; by name where that is missing or was never set."""
    by_name = sorted(footage, key=lambda one: in_order(one.clip.path))
    if all(one.gps_start_s is not None for one in footage):
        return sorted(by_name, key=lambda one: one.gps_start_s or 0)
    stamps = {one: one.stamp.time_s for one in by_name if one.stamp and one.stamp.time_s > _UNSET_S}
    timed = with_ends_undone(sorted(stamps, key=stamps.__getitem__))
    return timed + [one for one in by_name if one not in stamps]


def joined(footage: Sequence[Footage], chain_untimed: bool, closely: bool) -> list[Drive]:
    """`closely` reads frames at each cut."""
    drives: list[Drive] = []
    for one in footage:
        last, last_s = (drives[-1].footage[-1], drives[-1].offsets_s[-1]) if drives else (one, 0.0)
        after_s = (_after_s(last, one, chain_untimed) or 0) if drives else 0
        gap_s = after_s - last.clip.duration_s
        follows = after_s > 0 and -math.inf < gap_s <= LONGEST_BREAK_S
        if not follows or last.clip.size != one.clip.size:
            drives.append(Drive([one], [0.0]))
            continue
        offset_s = last_s + last.clip.duration_s + _true_gap_s(last.clip, one.clip, gap_s, closely)
        stamped_s = _clock_apart_s(drives[-1].footage[0], one)
        if stamped_s and _clock_apart_s(last, one):  # errors must not add up
            offset_s = min(max(offset_s, stamped_s - _STAMP_S), stamped_s + _STAMP_S)
        drives[-1].add(one, round(offset_s, 3))
    return drives


def _clock_apart_s(first: Footage, second: Footage) -> float | None:
    if first.gps_start_s is not None and second.gps_start_s is not None:
        return second.gps_start_s - first.gps_start_s
    return second.stamp.time_s - first.stamp.time_s if first.stamp and second.stamp else None


def _after_s(last: Footage, one: Footage, chain_untimed: bool) -> float | None:
    """From the one's start to the other's. Chapters of a recording may all have the same stamp."""
    apart_s = _clock_apart_s(last, one)
    chapters = apart_s == 0 and stream_of(last) == stream_of(one)
    if chapters or (apart_s is None and chain_untimed):
        return None if one.after_unreadable else last.clip.duration_s
    return apart_s


def _true_gap_s(before: Clip, after: Clip, stamped_s: float, closely: bool) -> float:
    """Many dashcams repeat a second or two at each cut, which stamps are too coarse to measure."""
    if closely and -_MOST_REPEATED_S < stamped_s < _STAMP_S:
        first = _thumbnails(after, 0, 0)
        last = _thumbnails(before, before.duration_s - _MOST_REPEATED_S - _STAMP_S, math.inf)
        unlike = {
            t: cv2.norm(small, image, cv2.NORM_L1)
            for t, small in last.items()
            for image in first.values()
        }
        if unlike:
            best_s = min(unlike, key=unlike.__getitem__)
            is_clear = unlike[best_s] < _CLEAR_MATCH * np.median([*unlike.values()])
            if is_clear and best_s < max(unlike):
                return best_s - before.duration_s
    return 0.0 if abs(stamped_s) < _STAMP_S else stamped_s


def _thumbnails(clip: Clip, from_s: float, to_s: float) -> dict[float, Array]:
    with Decoder(clip.path, clip.rate) as decoder:
        return {
            time_s: cv2.resize(
                decoder.picture()[::4, ::4], _THUMBNAIL, interpolation=cv2.INTER_AREA
            )
            for time_s in decoder.times(from_s, to_s)
        }
