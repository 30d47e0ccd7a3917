"""Clips that show the same time as others: another camera's, or a smaller or an event's copy."""

import math
import re
from collections.abc import Container, Sequence

import numpy as np

from .footage import Footage

_SLACK_S, _SLACK_SHARE = 2.5, 0.1


def stream_of(one: Footage) -> tuple[object, ...]:
    """The same for the clips that one camera writes one after another."""
    path = one.clip.path
    folder = re.sub(r"\d", "", str(path.parent))  # 100GOPRO runs on into 101GOPRO
    return folder, re.sub(r"^gopr|^gp|\d", "", path.name.lower()), one.clip.size


def without_doubles(
    footage: Sequence[Footage], held: Container[str]
) -> tuple[list[Footage], list[str]]:
    """What the survey holds is kept first, then the larger pictures and the longer clips."""
    by_gps = all(one.gps_start_s is not None for one in footage)
    starts = {one: one.gps_start_s if by_gps else one.stamp and one.stamp.time_s for one in footage}
    spans = {
        one: (start_s, start_s + one.clip.duration_s)
        for one, start_s in starts.items()
        if isinstance(start_s, float) and math.isfinite(one.clip.duration_s)
    }

    def rank(one: Footage) -> tuple[bool, int, int, str]:
        length = round(one.clip.duration_s / (2 * _SLACK_S))
        return one.fingerprint not in held, -math.prod(one.clip.size), -length, str(stream_of(one))

    ranked, numbers = sorted(spans, key=rank), dict[object, int]()
    streams = np.array([numbers.setdefault(stream_of(one), len(numbers)) for one in ranked])
    firsts, lasts = np.reshape([spans[one] for one in ranked], (-1, 2)).T
    kept, doubles = np.zeros(len(ranked), bool), {}
    for at, one in enumerate(ranked):
        shared_s = np.maximum(np.minimum(lasts, lasts[at]) - np.maximum(firsts, firsts[at]), 0)
        shared_s *= kept & (streams != streams[at])
        own_s = one.clip.duration_s
        spare_s = min(max(_SLACK_S, _SLACK_SHARE * own_s), own_s / 2)
        kept[at] = one.fingerprint in held or own_s - shared_s.sum() > spare_s
        if not kept[at]:
            other = ranked[int(np.argmax(shared_s))].clip.path
            doubles[one] = f"{one.clip.path}: it covers the same time as {other.name}"
    return [one for one in footage if one not in doubles], list(doubles.values())
