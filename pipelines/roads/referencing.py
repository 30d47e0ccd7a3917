"""Linear referencing: each element's road, station, side and offset."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..catalogue.regions import keeps_left
from ..errors import InputError
from ..geometry.earth import ecef_from_lon_lat
from ..geometry.vectors import from_bearing, places
from ..store.survey import Survey
from ..types import Array, Element, Shape
from .drives import Drives, Spots
from .matching import Run, matched, runs_of
from .network import Feet, Network

DRIVEN = "driven"
NEAREST = "nearest"
OFF = "off the network"
SPOT = np.dtype(
    [
        ("line", int),  # It is -1 off the network.
        ("chain_m", float),
        ("left_m", float),  # of the line, as it is drawn
        ("tangent", complex),
        ("step", int),  # It is -1 if no pass came near.
    ]
)
_NEXT_STEPS = np.array([0, -1, 1, -2, 2])
_MOST_OVERSHOOT_M = 10.0
_FAR_SIDE_M = 40.0  # A light may stand this far beyond the end of its road, across a junction.
_SEAM_M = 30.0
_NEAREST_M = 30.0
_ASKEW_M = 15.0  # A road across a sign's face counts as so much further off.
_FACES_ALONG = 0.5
_ELSEWHERE_M = 2000.0
_MOST_OFF_SHARE = 0.25
_SAMPLE = 2000
_CHUNK = 50_000


class Tie(NamedTuple):
    """Its fields are the columns of an export."""

    road: str | None = None
    road_name: str | None = None
    route: str | None = None
    station_m: float | None = None
    end_station_m: float | None = None
    milepost: float | None = None
    end_milepost: float | None = None
    offset_m: float | None = None
    side: str | None = None
    direction: str | None = None
    road_match: str | None = None


def kerb_side_of(survey: Survey, drives: Drives, region: str | None) -> int:
    """Returns 1 for the left, -1 for the right, or 0 if neither a region nor the signs tell."""
    regions = {one.region or region for one in survey.passes.all() if one.gps} - {None}
    if len(sides := {1 if keeps_left(str(own)) else -1 for own in regions}) == 1:
        return sides.pop()
    return drives.kerb_side(list(islice(survey.layers.all(["signs"]), _SAMPLE)))


def require_near(network: Network, survey: Survey) -> None:
    """Refuses roads that lie elsewhere, as those in a wrong system do."""
    some = [*survey.layers.all(["tracks"])] or islice(survey.layers.all(), _SAMPLE)
    if not len(lon_lat := np.vstack([np.empty((0, 2)), *(one.points for one in some)])):
        return
    if network.distance_m(places(network.chart, lon_lat)).min() < _ELSEWHERE_M:
        return
    (lon, lat), ours = (middle := network.chart.lon_lat(np.zeros(2))).tolist(), lon_lat[0]
    apart_km = np.linalg.norm(np.diff(ecef_from_lon_lat(np.array([middle, ours])), axis=0)) / 1000
    cause = (
        f"its roads lie around {lat:.3f}, {lon:.3f}, and none is near {survey.path.name},"
        f" which is at {ours[1]:.3f}, {ours[0]:.3f}"
    )
    remedy = "Give the roads of that place, or this file's right system with --roads-crs EPSG:N."
    if apart_km > 100 and np.abs(middle[::-1] - ours).max() < 1:
        remedy = "Its latitudes and longitudes seem to be swapped. Export it with east first."
    raise InputError(network.centrelines.path, cause, remedy)


class Referencer:
    def __init__(self, network: Network, drives: Drives, kerb_side: int) -> None:
        self.network, self.drives = network, drives
        self.match = matched(network, drives, kerb_side)

    @classmethod
    def of(cls, survey: Survey, network: Network, region: str | None = None) -> "Referencer":
        require_near(network, survey)
        drives = Drives(network.chart, list(survey.layers.all(["tracks", "gaps"])))
        return cls(network, drives, kerb_side_of(survey, drives, region))

    @cached_property
    def runs(self) -> list[Run]:
        return runs_of(self.network, self.drives, self.match)

    @property
    def off_m(self) -> float:
        """Returns how far the passes went off the network."""
        is_off = (self.match["line"][1:] < 0) & (np.diff(self.drives.steps["leg"]) == 0)
        return float(np.diff(self.drives.travelled_m)[is_off].sum())

    @property
    def warnings(self) -> list[str]:
        said, share = list(self.network.centrelines.warnings), (self.match["line"] < 0).sum()
        if (share := share / max(len(self.match), 1)) > _MOST_OFF_SHARE:
            said.append(
                f"{share:.0%} of the driving is off the roads of"
                f" {self.network.centrelines.path.name}. If it shouldn't be, check --roads-crs."
            )
        return said

    def locate(self, spots: Spots) -> Array:
        """Returns a SPOT for each: on the road that was driven, or with no pass, the nearest."""
        firsts = range(0, len(spots.place), _CHUNK)
        parts = (Spots(*(column[at : at + _CHUNK] for column in spots)) for at in firsts)
        return np.concatenate([np.empty(0, SPOT), *map(self._locate, parts)])

    def _locate(self, spots: Spots) -> Array:
        found = np.zeros(len(spots.place), SPOT)
        found["line"], found["step"] = -1, self.drives.abreast(spots)
        passed = np.flatnonzero(found["step"] >= 0)
        driven = passed[self.match["line"][found["step"][passed]] >= 0]
        overshoot_m = self._on_driven(found, driven, spots.place[driven])
        # What was seen ahead of a drive's last step may be on the road that follows.
        beyond = driven[overshoot_m > _MOST_OVERSHOOT_M]
        found["line"][driven[overshoot_m > _FAR_SIDE_M]] = -1
        legs = np.append(self.drives.steps["leg"], -1)
        beyond = beyond[legs[found["step"][beyond]] != legs[found["step"][beyond] + 1]]
        self._on_nearest(found, np.append(np.flatnonzero(found["step"] < 0), beyond), spots)
        return found

    def ties(self, elements: Sequence[Element]) -> list[Tie]:
        """One with no position has an empty tie, and so has a track or a gap."""
        ties, chart = [Tie()] * len(elements), self.network.chart
        placed = [at for at, one in enumerate(elements) if one.lon_lat is not None]
        whole = [at for at in placed if elements[at].shape is not Shape.LINE]
        own = [elements[at] for at in whole]
        spots = self.locate(Spots.of_points(chart, own))
        for at, tie in zip(whole, self._ties(spots, self._senses(own, spots)), strict=True):
            ties[at] = tie
        long = [at for at in placed if elements[at].shape is Shape.LINE]
        long = [at for at in long if elements[at].layer == "lines"]
        samples, line = Spots.of_lines(chart, [elements[at] for at in long])
        parts = np.split(self.locate(samples), np.flatnonzero(np.diff(line)) + 1)
        spans = np.array([self._span(part) for part in parts if len(part)], SPOT).reshape(-1, 2)
        ends = (self._ties(spans[:, end], np.zeros(len(spans))) for end in (0, 1))
        for at, first, last in zip(long, *ends, strict=True):
            ties[at] = first._replace(end_station_m=last.station_m, end_milepost=last.milepost)
        return ties

    def _on_driven(self, found: Array, at: Array, place: Array) -> Array:
        """Where one line follows another, it takes that which the place lies beside."""
        least_m, steps = np.full(len(at), np.inf), found["step"][at]
        legs, due = self.drives.steps["leg"], np.arange(len(at))
        for shift in _NEXT_STEPS.tolist():
            step = np.clip(steps[due] + shift, 0, len(legs) - 1)
            ways = self.drives.steps["heading"][[step, steps[due]]]
            fits = (self.match["line"][step] >= 0) & (legs[step] == legs[steps[due]])
            fits &= (ways[0] * ways[1].conj()).real > _FACES_ALONG
            tried = due[fits]
            feet = self.network.projected(place[tried], self.match["chain_m"][step[fits]])
            overshoot_m = self.network.overshoot_m(feet)
            along = np.abs((feet.tangent * ways[1][fits].conj()).real)
            is_better = (overshoot_m < least_m[tried]) & ((along > _FACES_ALONG) | (shift == 0))
            least_m[tried[is_better]] = overshoot_m[is_better]
            self._put(found, at[tried[is_better]], feet.only(is_better))
            due = due[least_m[due] > 0]
        return least_m

    def _on_nearest(self, found: Array, at: Array, spots: Spots) -> None:
        feet = self.network.feet(spots.place[at], _NEAREST_M)
        heading = spots.heading[at[feet.at]]
        askew = np.abs((heading * feet.tangent.conj()).imag)
        order = np.lexsort((np.abs(feet.offset) + _ASKEW_M * askew, feet.at))
        feet = feet.only(order[np.diff(feet.at[order], prepend=-1) > 0])
        self._put(found, at[feet.at], feet)
        found["step"][at[feet.at]] = -1

    def _put(self, found: Array, at: Array, feet: Feet) -> None:
        # Round a bend, the offset is the distance. Beyond an end, it is from the line's extension.
        is_beyond, offset = self.network.overshoot_m(feet) > 0, feet.offset
        left_m = np.where(is_beyond, offset.imag, np.copysign(np.abs(offset), offset.imag))
        for name, column in zip(
            SPOT.names or (), (feet.line, feet.chain_m, left_m, feet.tangent), strict=False
        ):
            found[name][at] = column

    def _senses(self, elements: Sequence[Element], spots: Array) -> Array:
        """Returns the cosine between each one's traffic and its line, or 0 if it isn't known."""
        bearings = np.array([(one.facing_deg, one.heading_deg) for one in elements], float)
        heading = from_bearing(bearings.reshape(-1, 2)) @ (-1, 1)
        across = [at for at, one in enumerate(elements) if one.shape is Shape.TRANSVERSE]
        for at in (at for at in across if spots["step"][at] >= 0):
            step = self.drives.steps[spots["step"][at]]
            ends = places(self.network.chart, elements[at].points[[0, -1]])
            left_m = ((ends - step["place"]) * step["heading"].conj()).imag
            heading[at] = step["heading"] * (left_m.prod() < 0)  # It was driven over.
        return np.asarray((heading * spots["tangent"].conj()).real)

    def _span(self, samples: Array) -> Array:
        """Returns a line's two ends on the road that has the most of it, with its usual offset."""
        roads = np.where(samples["line"] < 0, -1, self.network.road[samples["line"]])
        keys, counts = np.unique(roads, return_counts=True)
        own = samples[roads == keys[counts.argmax()]]
        order = np.argsort(own["chain_m"])
        ends, gaps_m = own[order[[0, -1]]], np.diff(own["chain_m"][order])
        if gaps_m.max(initial=0) > _SEAM_M and self.network.is_closed(ends["line"][0]):
            ends = own[
                order[gaps_m.argmax() + np.array([1, 0])]
            ]  # It runs on past the loop's start.
        ends["left_m"], ends["step"] = np.median(own["left_m"]), own["step"].max()
        return np.asarray(ends)

    def _ties(self, spots: Array, senses: Array) -> list[Tie]:
        network, chain_m, ties = self.network, spots["chain_m"], []
        columns = network.station_m(chain_m), network.milepost(chain_m), spots["left_m"], senses
        for line, step, (station_m, milepost, left_m, sense) in zip(
            spots["line"].tolist(),
            spots["step"].tolist(),
            np.transpose(columns).tolist(),
            strict=True,
        ):
            if line < 0:
                ties.append(Tie(road_match=OFF))
                continue
            road, direction = network.road_of(line), "forward" if sense > 0 else "backward"
            tie = Tie(
                road.id,
                road.name,
                road.route,
                station_m=round(station_m, 2),
                milepost=rounded_milepost(milepost),
                offset_m=(offset_m := round(abs(left_m), 2)),
                side=("left" if left_m > 0 else "right") if offset_m else None,
                direction=direction if abs(sense) > _FACES_ALONG else None,
                road_match=DRIVEN if step >= 0 else NEAREST,
            )
            ties.append(tie)
        return ties


def rounded_milepost(milepost: float) -> float | None:
    return None if math.isnan(milepost) else round(milepost, 3)
