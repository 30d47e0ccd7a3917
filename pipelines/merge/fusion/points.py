"""Makes one element of the signs, lights or shapes that show the same thing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...catalogue.regions import speed_unit
from ...geometry.vectors import bearing_of, lon_lat_of, places
from ...types import UNKNOWN, Array
from .aligning import Aligned
from .records import Estimate, Fused
from .scene import label_of, sigma_geometry_m
from .visibility import DOUBTS, Tally, Visibility

_LATEST = 3  # passes that agree on a new name outvote all before them
_LEAST_SIGMA_M = 0.02


def groups(tile: Aligned, everywhere: bool = False) -> Iterator[tuple[int, Array]]:
    """The landmarks that this tile answers for, with their rows, the first merged first.

    A landmark belongs where its first row lies, before any shift, so just one tile has it.
    """
    known = tile.points
    rows = np.flatnonzero(~tile.scene.is_control(known.rows["drive"]))
    rows = rows[np.argsort(known.of[rows], kind="stable")]
    marks, starts = np.unique(known.of[rows], return_index=True)
    for mark, own in zip(marks.tolist(), np.split(rows, starts[1:]), strict=False):
        if everywhere or known.rows["is_home"][own[0]]:
            yield mark, own


def fused_points(tile: Aligned) -> Iterator[Fused]:
    known, tally = tile.points, Visibility(tile, tile.points).tally()
    lon_lat = lon_lat_of(tile.scene.plane, known.marks["place"])
    control = np.flatnonzero(tile.scene.is_control(known.rows["drive"]))
    anchors = dict(zip(known.of[control].tolist(), members(tile, control), strict=True))
    for mark, rows in groups(tile):
        one = fused_point(tile, mark, rows, tally, lon_lat[mark])
        yield _anchored(one, anchors[mark]) if mark in anchors else one


def members(tile: Aligned, rows: Array) -> list[Estimate]:
    return [tile.scene.estimates[at] for at in tile.points.rows["estimate"][rows].tolist()]


def fused_point(tile: Aligned, mark: int, rows: Array, tally: Tally, lon_lat: Array) -> Fused:
    own, seen = members(tile, rows), tile.points.rows[rows]
    label = voted([(tile.scene.drives[one.drive].start_s, one) for one in own])
    at = max(range(len(own)), key=lambda at: _merit(own[at], label))
    best, weights = own[at], (seen["sigma_m"] ** -2).tolist()
    has = best.has | {"id": own[0].has["id"], "label": label, "doubt": _doubt(own, tally, mark)}
    has |= {name: _mean(own, weights, name) for name in ("height_m", "confidence")}
    has |= {"sightings": sum(one.has.get("sightings", 0) for one in own) or None}
    has |= error_bars(
        sum(max(sigma_m, _LEAST_SIGMA_M) ** -2 for sigma_m in tile.sigma_gps_m[seen["step"]]),
        sum(max(sigma_geometry_m(one), _LEAST_SIGMA_M) ** -2 for one in own),
        len(own),
    )
    has |= seen_by(own, tally.passes[mark], tally.misses[mark])
    if best.lon_lat.ndim == 2:
        shift = tile.points.marks["place"][mark] - seen["place"][at]
        lon_lat = lon_lat_of(tile.scene.plane, places(tile.scene.plane, best.lon_lat) + shift)
    else:
        facing = complex(seen["direction"].sum())
        has |= {"facing_deg": bearing_of(facing) if facing else None}
        has |= {
            "size_m": _mean(own, weights, "size_m"),
            "unit": speed_unit(label, has.get("region")),
        }
    heeds = [one.has["id"] for one in own[1:] if one.decided]
    return Fused(best.layer, lon_lat, has, best, [one.fid for one in own], heeds)


def voted(timed: Sequence[tuple[float, Estimate]]) -> str | None:
    """By confidence. `unknown` where none is named, or where none has half of the names' vote."""
    named = sorted(
        (start_s, label, one.has.get("confidence", 1) + 0.01)
        for start_s, one in timed
        if (label := one.has.get("label")) not in (None, UNKNOWN)
    )
    if len(named) > _LATEST and len({label for _, label, _ in named[-_LATEST:]}) == 1:
        return str(named[-1][1])
    votes = defaultdict[str, float](float)
    for _, label, weight in named:
        votes[label] += weight
    winner = max(votes, key=votes.__getitem__, default=UNKNOWN)
    if votes and 2 * votes[winner] >= sum(votes.values()):
        return winner
    return UNKNOWN if any("label" in one.has for _, one in timed) else None


def error_bars(gps_weight: float, geometry_weight: float, count: float) -> dict[str, float]:
    """From sums of inverse variances. Half of the geometry's is taken to be the same each time."""
    gps_m, geometry_m = gps_weight**-0.5, math.sqrt((1 + count) / 2 / geometry_weight)
    own = {"sigma_gps_m": gps_m, "sigma_geometry_m": geometry_m}
    return own | {"sigma_m": math.hypot(gps_m, geometry_m)}


def seen_by(own: Sequence[Estimate], passes: float, misses: float) -> dict[str, Any]:
    times = [one.has["time"] for one in own if "time" in one.has]
    span = {"first_seen": min(times, default=None), "last_seen": max(times, default=None)}
    return {"passes": round(float(passes)), "misses": round(float(misses)), **span}


def _merit(one: Estimate, label: str | None) -> tuple[object, ...]:
    """The picture must fit the name. A larger JPEG is a nearer and sharper one."""
    fits = label_of(one) == label
    return (
        "last_s" in one.has,
        one.crop_bytes > 0,
        fits,
        one.crop_bytes,
        one.has.get("confidence", 0),
    )


def _mean(own: Sequence[Estimate], weights: Sequence[float], name: str) -> float | None:
    known = [(w, one.has[name]) for one, w in zip(own, weights, strict=True) if name in one.has]
    return sum(w * value for w, value in known) / sum(w for w, _ in known) if known else None


def _doubt(own: Sequence[Estimate], tally: Tally, mark: int) -> str | None:
    """The passes' own, where most have one."""
    doubts = [one.has["doubt"] for one in own if "doubt" in one.has]
    return DOUBTS[tally.doubt[mark]] or (doubts[0] if 2 * len(doubts) > len(own) else None)


def _anchored(one: Fused, control: Estimate) -> Fused:
    sigma_m = sigma_geometry_m(control)
    has = one.has | {"sigma_gps_m": 0.0, "sigma_geometry_m": sigma_m, "sigma_m": sigma_m}
    return replace(one, lon_lat=control.lon_lat, has=has, members=[*one.members, control.fid])
