"""Clips that are pieces of one recording, and all carry the time at which that began."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .doubles import stream_of
from .footage import Footage

# GX020042 is the second chapter of recording 42. Older cameras follow GOPR0042 with GP010042.
_CHAPTER = re.compile(r"g(?:opr|(?P<kind>[hxp])(?P<number>\d\d))(?P<recording>\d{4})")
# LosslessCut adds a piece's start and end to its name, as -00.00.05.000-00.00.15.000.
_CUT = re.compile(r"-(\d\d)\.(\d\d)\.(\d\d\.\d{3})-\d\d\.\d\d\.\d\d\.\d{3}")
_SAME_LENGTH_S = 2.0


def with_pieces_timed(by_name: Sequence[Footage], warnings: list[str]) -> list[Footage]:
    """Moves each one's stamp to its own start, where names show that. Assumptions are announced."""
    found, groups = list[Footage](), defaultdict[object, list[Footage]](list)
    for one in by_name:
        groups[one.stamp, stream_of(one), _recording(one)].append(one)
    begun = {_recording(one) for one in by_name if _chapter(one) == 1}
    for group in groups.values():
        if not group[0].stamp or any(one.gps_start_s is not None for one in group):
            found += group
        elif all(_CUT.search(one.clip.path.name) for one in group):
            found += (_cut(one, warnings) for one in group)
        elif all(map(_chapter, group)):
            found += _chapters(group, _recording(group[0]) in begun, warnings)
        else:
            found += group
            if len(group) > 1:
                warnings.append(
                    f"{group[0].clip.path.name} and {len(group) - 1} more share one time, and were"
                    " taken to follow one another with no break. If they were trimmed from one"
                    " video, map each alone with its --start."
                )
    warnings += _trimmed(found)
    return found


def _trimmed(footage: Sequence[Footage]) -> Iterator[str]:
    """Two cameras' clips of one moment are equally long, but pieces of one video aren't."""
    firsts: dict[object, Footage] = {}
    for one in (one for one in footage if one.stamp and one.gps_start_s is None):
        first = firsts.setdefault((one.stamp, one.clip.path.parent, one.clip.size), one)
        is_unlike = abs(first.clip.duration_s - one.clip.duration_s) > _SAME_LENGTH_S
        if is_unlike and stream_of(first) != stream_of(one):
            yield (
                f"{one.clip.path.name} and {first.clip.path.name} share one time. If they were"
                " trimmed from one video, map each alone with its --start."
            )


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


def _recording(one: Footage) -> str | None:
    found = _CHAPTER.fullmatch(one.clip.path.stem.lower())
    return found["recording"] if found else None


def _chapter(one: Footage) -> int | None:
    """Returns its number, counted from 1, or None if it has no GoPro's name."""
    if not (found := _CHAPTER.fullmatch(one.clip.path.stem.lower())):
        return None
    return int(found["number"] or 0) + (found["kind"] in (None, "p"))


def _chapters(group: list[Footage], has_first: bool, warnings: list[str]) -> list[Footage]:
    """All but a recording's last are of about one length, which times those after a missing one."""
    group = sorted(group, key=lambda one: _chapter(one) or 1)
    numbers = [_chapter(one) or 1 for one in group]
    if numbers == list(range(1, len(group) + 1)):
        return group
    first, name = numbers[0], group[0].clip.path.name
    if not has_first:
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
