"""Clips that are pieces of one recording, and all carry the time at which that began."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from .doubles import stream_of
from .footage import Footage

# GX020042 is the second chapter of recording 42. Older cameras follow GOPR0042 with GP010042.
_CHAPTER = re.compile(r"g(?:opr|(?P<kind>[hxp])(?P<number>\d\d))(?P<recording>\d{4})")
# LosslessCut adds a piece's start and end to its name, as -00.00.05.000-00.00.15.000.
_CUT = re.compile(r"-(\d\d)\.(\d\d)\.(\d\d\.\d{3})-\d\d\.\d\d\.\d\d\.\d{3}")


def with_pieces_timed(by_name: Sequence[Footage], warnings: list[str]) -> list[Footage]:
    """Moves each one's stamp to its own start, where names show that. Assumptions are announced."""
    found: list[Footage] = []
    for _, same in groupby(by_name, lambda one: (one.stamp, stream_of(one))):
        group = list(same)
        if not group[0].stamp or any(one.gps_start_s is not None for one in group):
            found += group
        elif all(_CUT.search(one.clip.path.name) for one in group):
            found += (_cut(one, warnings) for one in group)
        elif all(map(_chapter, group)):
            found += _chapters(group, warnings)
        else:
            found += group
            if len(group) > 1:
                warnings.append(
                    f"{group[0].clip.path.name} and {len(group) - 1} more share one time, and were"
                    " taken to follow one another with no break. If they were trimmed from one"
                    " video, map each alone with its --start."
                )
    return found


def _cut(one: Footage, warnings: list[str]) -> Footage:
    found = _CUT.search(one.clip.path.name)
    assert found
    hours, minutes, seconds = map(float, found.groups())
    if after_s := 3600 * hours + 60 * minutes + seconds:
        warnings.append(
            f"{one.clip.path.name}: by its name it was cut from a longer video, and was taken to"
            f" begin {after_s:g} s after that one's time. If that is wrong, give --start."
        )
    return _moved(one, after_s)


def _chapter(one: Footage) -> int | None:
    """Returns its number, counted from 1, or None if it has no GoPro's name."""
    if not (found := _CHAPTER.fullmatch(one.clip.path.stem.lower())):
        return None
    return int(found["number"] or 0) + (found["kind"] in (None, "p"))


def _chapters(group: list[Footage], warnings: list[str]) -> list[Footage]:
    """All but a recording's last are of about one length, which times those after a missing one."""
    numbers = [_chapter(one) or 1 for one in group]
    if numbers == list(range(1, len(group) + 1)):
        return group
    first, name = numbers[0], group[0].clip.path.name
    if first > 1:
        warnings.append(
            f"{name} is chapter {first}, and may carry the time of chapter 1. Give all the"
            " chapters, or its --start."
        )
    timed, after_s, usual_s = [], 0.0, max(one.clip.duration_s for one in group)
    for one, number, before in zip(group, numbers, [first - 1, *numbers], strict=False):
        if (missing := number - before - 1) > 0:
            after_s += missing * usual_s
            warnings.append(
                f"The chapter before {one.clip.path.name} is missing, and was taken to last"
                f" {usual_s:.0f} s as the others do. Give it too, or the times may be wrong."
            )
        timed.append(_moved(one, after_s))
        after_s += one.clip.duration_s
    return timed


def _moved(one: Footage, by_s: float) -> Footage:
    assert one.stamp
    return replace(one, stamp=replace(one.stamp, time_s=one.stamp.time_s + by_s))
