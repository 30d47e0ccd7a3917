"""Links traced pieces of line, end to end, across seams, worn paint and what hides the road."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...types import Array
from ..surface.path import STEP
from .model import STYLES

VERTEX = np.dtype(
    [
        ("place", complex),
        ("heat", float),
        ("style", float, len(STYLES)),
        ("contrast", float),  # It is NaN where nothing was seen.
        ("width_m", float),
        ("strokes", float),
        ("middle", complex),  # It is the place of the middle of its paint.
        ("step", STEP),  # It is the vehicle's, abreast of it.
    ]
)
LONGEST_GAP_M = 20.0
_AIM_M = 4.0  # An end's direction is taken over this length.
_WORN_GAP_M = 2.5
DASH_GAP_M = 11.0
_HIDDEN_GAPS_M = {"lane_line": LONGEST_GAP_M, "road_edge": 8.0}
_LEAST_HIDDEN_SHARE = 0.6
_SIDE_M = 0.3  # A line shows only where the ground this far to each side of it is seen.
_MOST_OVERLAP_M = 0.5
_ASIDE_M = 0.35
_ASIDE_PER_M = 0.015
_MOST_TURN_RAD = 0.9  # It holds across a seam. Less is allowed across a gap.
_LEAST_RADIUS_M = 60.0
_GORE_ASIDE_M = 0.9
_GORE_M = 3.0


@dataclass(eq=False)
class Chain:
    vertices: Array
    is_continued: bool = False  # Its first place is the last of a piece that is already mapped.

    @property
    def along_m(self) -> Array:
        return np.append(0, np.cumsum(np.abs(np.diff(self.vertices["place"]))))

    def towards(self, end: int) -> Array:
        """Returns the vertices in the order that leads to end 0 or end 1."""
        return self.vertices if end else self.vertices[::-1]

    def outward(self, end: int) -> complex:
        places = self.towards(end)["place"][-64:]
        near = places[np.abs(places - places[-1]) < _AIM_M]
        chord = complex(near[-1] - near[0])
        return chord / (abs(chord) or 1)

    def is_dashed(self, end: int) -> bool:
        return bool(self.towards(end)["style"][-16:, :2].min(axis=1).mean() > 0.5)


def link(chains: list[Chain], kind: str, is_seen: Callable[[Array], Array]) -> None:
    """Joins them in place, across the shortest gaps first."""
    ends = [(chain, end) for chain in chains for end in (0, 1) if end or not chain.is_continued]
    places = np.array([chain.towards(end)["place"][-1] for chain, end in ends])
    ways = np.array([chain.outward(end) for chain, end in ends])
    free = dict(enumerate(ends))
    for first, second in _facing(places, ways):
        if first not in free or second not in free or free[first][0] is free[second][0]:
            continue
        if free[first][0].is_continued and free[second][0].is_continued:
            continue
        if free[second][0].is_continued:
            first, second = second, first  # noqa: PLW2901
        (kept, own_end), (other, other_end) = free[first], free[second]
        is_dashed = kept.is_dashed(own_end) and other.is_dashed(other_end)
        if _may_bridge(kind, places[first], places[second], is_dashed, is_seen):
            kept.vertices = np.concatenate([kept.towards(own_end), other.towards(other_end)[::-1]])
            chains.remove(other)
            del free[first], free[second]
            for number, (chain, _) in free.items():
                if chain in (kept, other):
                    free[number] = kept, int(chain is other)


def join_gores(chain: Chain, others: list[Chain]) -> None:
    """Where it ends beside another line that it is running into, it is led onto that line."""
    for end in (1,) if chain.is_continued else (0, 1):
        vertices, way = chain.towards(end), chain.outward(end)
        for other in (other for other in others if other is not chain):
            offsets = (other.vertices["place"] - vertices["place"][-1]) / (way or 1)
            abreast = offsets[np.argmin(np.abs(offsets))]
            ahead = np.argmin(np.abs(offsets - _GORE_M))
            runs_on = abs(abreast.real) < _MOST_OVERLAP_M and offsets[ahead].real > _GORE_M - 0.5
            if runs_on and abs(offsets[ahead].imag) < abs(abreast.imag) < _GORE_ASIDE_M:
                joint = vertices[-1:].copy()
                joint["place"], joint["step"] = (
                    other.vertices[n][ahead] for n in ("place", "step")
                )
                chain.vertices = np.concatenate([vertices, joint])[:: 1 if end else -1]
                break


def _facing(places: Array, ways: Array) -> list[tuple[int, int]]:
    """Returns the pairs of ends that lead into each other, the nearest first."""
    first, second = np.triu_indices(len(places), 1)
    gaps = places[second] - places[first]
    # On a steady curve, the gap runs halfway between the directions of its two ends.
    gaps = gaps * np.exp(-1j * np.angle(ways[first] - ways[second]))
    turns_rad, lengths_m = np.abs(np.angle(-ways[first] * ways[second].conj())), np.abs(gaps)
    is_near = lengths_m < _WORN_GAP_M
    fits = turns_rad < np.where(is_near, _MOST_TURN_RAD, 0.1 + lengths_m / _LEAST_RADIUS_M)
    fits &= (gaps.real > -_MOST_OVERLAP_M) & (lengths_m < LONGEST_GAP_M)
    fits &= np.abs(gaps.imag) < _ASIDE_M + _ASIDE_PER_M * lengths_m
    order = np.flatnonzero(fits)[np.argsort(lengths_m[fits], kind="stable")]
    return list(zip(first[order].tolist(), second[order].tolist(), strict=True))


def _may_bridge(
    kind: str, start: complex, end: complex, is_dashed: bool, is_seen: Callable[[Array], Array]
) -> bool:
    """Road that was in plain sight and had no line is a junction, or the line's end."""
    if (gap_m := abs(end - start)) < _WORN_GAP_M:
        return True
    if kind == "lane_line" and is_dashed and gap_m < DASH_GAP_M:
        return True
    if gap_m > _HIDDEN_GAPS_M.get(kind, 0):
        return False
    places, aside = np.linspace(start, end, 20), 1j * _SIDE_M * (end - start) / gap_m
    is_clear = is_seen(places - aside) & is_seen(places + aside)
    return bool(1 - is_clear.mean() > _LEAST_HIDDEN_SHARE)
