"""Brings a tile's drives together, and says which of their rows show the same thing."""

import math
from dataclasses import dataclass

import numpy as np

from ...types import Array
from . import locking
from .drift import drift_sigma_m, solved
from .landmarks import Points, Stations
from .paths import DRIFT_S
from .scene import SAMPLE_M, Scene

_EVERY = 4  # of a line's samples, for aligning
_SLACK = 0.15  # of a drive's error: what may be left of it where it shares little


@dataclass(frozen=True, eq=False)
class Aligned:
    scene: Scene
    points: Points
    stations: Stations
    shifts: Array  # that undo the GPS error at each step
    sigma_gps_m: Array  # at each step: the receiver's, less what control points tell of it


def aligned(scene: Scene) -> Aligned:
    """Drives that went the same way are brought together first. Only then is their mean known well
    enough to tell a two-way road from two carriageways.

    The last round matches in the order of merging, so that the same drive always begins an element.
    """
    way, sigmas_m = scene.way, drift_sigma_m(scene)
    legs, shifts = way["leg"], np.zeros(len(way), complex)
    spreads_m = np.bincount(legs, sigmas_m) / np.bincount(legs)
    shifts, sparse = _locked(scene, shifts, spreads_m, joins_opposed=False)
    if sparse.met_opposed:
        own, company = legs[sparse.rows["step"]], np.bincount(sparse.of)[sparse.of]
        sums, counts = (np.bincount(own, each, len(spreads_m)) for each in (company, None))
        left_m = spreads_m / np.sqrt((sums + 1) / (counts + 1))
        shifts, _ = _locked(scene, shifts, np.maximum(left_m, _SLACK * spreads_m), True)

    known = Points(scene.points, way), Stations(scene.samples, way, SAMPLE_M)
    for at in np.argsort(way["drive"][_starts(way)[:-1]], kind="stable").tolist():
        for landmarks in known:
            landmarks.absorb(at, shifts, _SLACK * spreads_m.max())
    shifts = solved(scene, *known, shifts, _EVERY)
    for landmarks in known:
        landmarks.move(landmarks.rows["place"] + shifts[landmarks.rows["step"]])
    return Aligned(scene, *known, shifts, way["sigma_m"] * _unanchored(scene, known[0]))


def _locked(
    scene: Scene, shifts: Array, spreads_m: Array, joins_opposed: bool
) -> tuple[Array, Stations]:
    """Better shifts, where each leg may still be so far out. The surest leg goes first."""
    way, few = scene.way, scene.samples[scene.samples["number"] % _EVERY == 0]
    known = Points(scene.points, way), Stations(few, way, _EVERY * SAMPLE_M, joins_opposed)
    starts, shifts, known_m = _starts(way), shifts.copy(), 0.0
    starts_s = [scene.drives[drive].start_s for drive in way["drive"][starts[:-1]].tolist()]
    for at in np.lexsort((np.array(starts_s), spreads_m.round(1))).tolist():
        sigma_m, known_m = math.hypot(spreads_m[at], known_m), spreads_m[at]
        leg = slice(starts[at], starts[at + 1])
        shifts[leg] += locking.shifts_of(at, way[leg], known, shifts, sigma_m)
        for landmarks in known:
            landmarks.absorb(at, shifts, locking.CELL * sigma_m)
    return solved(scene, *known, shifts, _EVERY), known[1]


def _starts(way: Array) -> Array:
    """Of each leg, and the end of the last."""
    return np.searchsorted(way["leg"], np.arange(way["leg"][-1] + 2))


def _unanchored(scene: Scene, points: Points) -> Array:
    """At each step, the share of the error that the nearest control point leaves unknown."""
    way, rows, apart_s = scene.way, points.rows, np.full(len(scene.way), np.inf)
    is_anchored = np.isin(points.of, points.of[scene.is_control(rows["drive"])])
    for anchor in way[rows["step"][is_anchored]]:
        own = way["drive"] == anchor["drive"]
        apart_s[own] = np.minimum(apart_s[own], np.abs(way["time_s"][own] - anchor["time_s"]))
    return np.asarray(np.sqrt(1 - np.exp(-2 * apart_s / DRIFT_S)))
