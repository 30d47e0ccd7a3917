"""Makes one element of the signs, lights or shapes that show the same thing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...geometry.vectors import bearing_of, lon_lat_of, places
from ...types import UNKNOWN, Array, Doubt, Element, Shape
from .aligning import Aligned
from .readings import LATEST, majority, with_readings
from .records import Estimate, Fused
from .visibility import DOUBTS, Tally, Visibility

LEAST_SIGMA_M = 0.02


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
    homes = [(mark, rows, members(tile, rows)) for mark, rows in groups(tile)]
    # Only this tile's own are sure to be on the map under these ids.
    ids = {one.element.id: group[0].element.id for *_, group in homes for one in group}
    for mark, rows, group in homes:
        one = _tied(fused_point(tile, mark, rows, tally, lon_lat[mark]), in_time(tile, group), ids)
        yield _anchored(one, anchors[mark]) if mark in anchors else one


def members(tile: Aligned, rows: Array) -> list[Estimate]:
    return [tile.scene.estimates[at] for at in tile.points.rows["estimate"][rows].tolist()]


def in_time(tile: Aligned, estimates: Sequence[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda one: tile.scene.drives[one.drive].start_s)


def fused_point(tile: Aligned, mark: int, rows: Array, tally: Tally, lon_lat: Array) -> Fused:
    """A plate is tied to no sign yet."""
    estimates, seen = members(tile, rows), tile.points.rows[rows]
    timed = [(tile.scene.drives[one.drive].start_s, one) for one in estimates]
    label, turn = voted(timed), voted(timed, "turn")
    passes = [one.element for one in in_time(tile, estimates)]
    value = majority([one.value for one in passes if one.label == label])
    at = max(range(len(estimates)), key=lambda at: _merit(estimates[at], label, value))
    best, weights = estimates[at].element, (seen["sigma_m"] ** -2).tolist()
    facing, size_m = complex(seen["direction"].sum()), _mean(estimates, weights, "size_m")
    bearing_deg = bearing_of(facing) if facing else None
    if best.shape is not Shape.POINT:
        shift, size_m = tile.points.marks["place"][mark] - seen["place"][at], best.size_m
        lon_lat = lon_lat_of(tile.scene.plane, places(tile.scene.plane, best.points) + shift)
    element = replace(
        best,
        id=estimates[0].element.id,
        lon_lat=lon_lat,
        label=label,
        turn=None if turn == UNKNOWN else turn,
        plate_of=None,
        doubt=_doubt(estimates, tally, mark),
        facing_deg=bearing_deg if best.heading_deg is None else None,
        heading_deg=None if best.heading_deg is None else bearing_deg,
        height_m=_mean(estimates, weights, "height_m"),
        size_m=size_m,
        face_width_m=_mean(estimates, weights, "face_width_m"),
        face_height_m=_mean(estimates, weights, "face_height_m"),
        confidence=_mean(estimates, weights, "confidence"),
        sightings=sum(one.element.sightings or 0 for one in estimates) or None,
    )
    if element.shape is Shape.POINT:
        element = with_readings(element, passes)
    gps = sum(max(sigma_m, LEAST_SIGMA_M) ** -2 for sigma_m in tile.sigma_gps_m[seen["step"]])
    geometry = sum(max(one.sigma_geometry_m, LEAST_SIGMA_M) ** -2 for one in estimates)
    element = with_errors(element, gps, geometry, len(estimates))
    element = with_passes(element, estimates, tally.passes[mark], tally.misses[mark])
    inherits = [one.element.id for one in estimates[1:] if one.decided]
    return Fused(element, estimates[at], [one.fid for one in estimates], inherits)


def voted(timed: Sequence[tuple[float, Estimate]], name: str = "label") -> str | None:
    """Votes by confidence. It is `unknown` if none is named, or none has half of the vote."""
    named: list[tuple[float, str, float]] = sorted(
        (start_s, label, one.confidence + 0.01)
        for start_s, one in timed
        if (label := getattr(one.element, name)) not in (None, UNKNOWN)
    )
    if len(named) > LATEST and len({label for _, label, _ in named[-LATEST:]}) == 1:
        return named[-1][1]
    votes = defaultdict[str | None, float](float)
    for _, label, weight in named:
        votes[label] += weight
    winner = max(votes, key=votes.__getitem__, default=UNKNOWN)
    if votes and 2 * votes[winner] >= sum(votes.values()):
        return winner
    return UNKNOWN if any(getattr(one.element, name) for _, one in timed) else None


def with_errors(
    element: Element, gps_weight: float, geometry_weight: float, count: float
) -> Element:
    """The weights are sums of inverse variances. Half of the geometry's is the same each time."""
    geometry_m = math.sqrt((1 + count) / 2 / geometry_weight)
    return replace(element, sigma_m=None, sigma_gps_m=gps_weight**-0.5, sigma_geometry_m=geometry_m)


def with_passes(
    element: Element, estimates: Sequence[Estimate], passes: float, misses: float
) -> Element:
    times = [one.element.time for one in estimates if one.element.time]
    first, last = min(times, default=None), max(times, default=None)
    return replace(
        element,
        passes=round(float(passes)),
        misses=round(float(misses)),
        first_seen=first,
        last_seen=last,
    )


def _tied(one: Fused, estimates: Sequence[Estimate], ids: Mapping[str, str]) -> Fused:
    """Ties a plate to the sign that its passes agree on. `ids` are the map's, by an estimate's."""
    label = one.element.label
    plates = (each.element for each in estimates if label in (UNKNOWN, each.element.label))
    sign = majority([ids.get(plate.plate_of or "") for plate in plates])
    return one if sign in (None, one.element.id) else one.having(plate_of=sign)


def _merit(one: Estimate, label: str | None, value: float | None) -> tuple[object, ...]:
    """The picture must fit the name. A larger JPEG is a nearer and sharper one."""
    was_seen, confidence = not math.isnan(one.element.last_s), one.element.confidence or 0
    fits = one.label == label, value is None or one.element.value == value
    return was_seen, one.crop_bytes > 0, fits, one.crop_bytes, confidence


def _mean(estimates: Sequence[Estimate], weights: Sequence[float], name: str) -> float | None:
    values = (getattr(one.element, name) for one in estimates)
    known = [(w, value) for value, w in zip(values, weights, strict=True) if value is not None]
    return sum(w * value for w, value in known) / sum(w for w, _ in known) if known else None


def _doubt(estimates: Sequence[Estimate], tally: Tally, mark: int) -> Doubt | None:
    """The passes' own doubt counts where most have one."""
    doubts = [one.element.doubt for one in estimates if one.element.doubt]
    return DOUBTS[tally.doubt[mark]] or (doubts[0] if 2 * len(doubts) > len(estimates) else None)


def _anchored(one: Fused, control: Estimate) -> Fused:
    errors = {"sigma_m": None, "sigma_gps_m": 0.0, "sigma_geometry_m": control.sigma_geometry_m}
    one = one.having(lon_lat=control.element.lon_lat, **errors)
    return replace(one, members=[*one.members, control.fid])
