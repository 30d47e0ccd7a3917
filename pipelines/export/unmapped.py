"""The stretches that weren't mapped, and why, in words for the viewer and the report."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from ..store.geometry import bounds
from ..store.selection import Selection, coverage
from ..store.survey import Survey
from ..types import GAP

_NO_GPS = "no GPS: signs have no position, and lines weren't mapped"
_NOT_ASKED = "not run: --from, --to or Ctrl-C left it out"
_CUT_OFF = "not finished: its run is going on, or was cut off"
_LEAST_S = 2.0


class Stretch(NamedTuple):
    source: str | None
    span: str
    reason: str | None
    length_m: float | None = None
    bounds: list[float] | None = None


def unmapped(survey: Survey, selection: Selection, most: int) -> tuple[list[Stretch], bool]:
    """Returns those of the selection's days and place, and whether there are more."""
    found = list(islice(_all(survey, selection), most + 1))
    return found[:most], len(found) > most


def _all(survey: Survey, selection: Selection) -> Iterator[Stretch]:
    yield from _not_run(survey)
    for gap in survey.layers.select(coverage(selection, GAP), ["gaps"]):
        span = _span(from_s := gap.source_s or 0, from_s + gap.last_s - gap.first_s)
        box = None if gap.lon_lat is None else bounds(gap.lon_lat)
        yield Stretch(gap.source, span, gap.reason, gap.length_m, box)


def _not_run(survey: Survey) -> Iterator[Stretch]:
    passes = sorted(survey.passes.all(), key=lambda one: (one.fingerprint, one.from_s))
    for _, of_drive in groupby(passes, lambda one: one.fingerprint):
        done_s = 0.0
        for one in of_drive:
            if one.from_s - done_s > _LEAST_S:
                yield Stretch(one.source, _span(done_s, one.from_s), _NOT_ASKED)
            if not one.gps:
                yield Stretch(one.source, _span(one.from_s, one.until_s), _NO_GPS)
            done_s = one.until_s
        if one.state == "open":
            yield Stretch(one.source, _span(done_s, None), _CUT_OFF)
        elif one.state == "paused" and survey.passes.end_s(one.fid) - done_s > _LEAST_S:
            yield Stretch(one.source, _span(done_s, None), _NOT_ASKED)


def _span(from_s: float, to_s: float | None) -> str:
    start, end = ("{}:{:02}".format(*divmod(round(s or 0), 60)) for s in (from_s, to_s))
    return f"{start} to {'the end' if to_s is None else end}"
