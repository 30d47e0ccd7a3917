"""Makes lines of the stations, with the look that most passes saw."""

import uuid
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...geometry.vectors import sums
from ...types import Array, Doubt
from .aligning import Aligned
from .points import LEAST_SIGMA_M, with_errors, with_passes
from .records import Estimate, Fused, Stretch, is_redrawn
from .scene import SAMPLE_M
from .strands import Piece, Strand, pieces, strands
from .visibility import DOUBTS, Tally, Visibility

Look = tuple[str | None, ...]
LOOK = ("style", "colour", "double")
_NAMESPACE = uuid.UUID("6f1f3a0e-52c4-4c0b-9d55-3f7c1e8a9b21")


class Votes:
    """What some of the rows say at each station. `as_decided`, a person's look outvotes them."""

    def __init__(self, tile: Aligned, rows: Array, tally: Tally, as_decided: bool = False) -> None:
        scene, known = tile.scene, tile.stations
        rows = rows[np.argsort(known.of[rows], kind="stable")]
        seen, at, count = known.rows[rows], known.of[rows], len(known.marks)
        self._tile, self.tally, self._estimates = tile, tally, seen["estimate"]
        self._former = seen["former"]
        self._starts = np.searchsorted(at, np.arange(count + 1))
        looks, which, is_decided = _looks(tile, as_decided)
        self.looks = sorted({*looks, *map(_mirrored, looks)}, key=str)
        numbers = {look: number for number, look in enumerate(self.looks)}
        self._mirrors = np.array([numbers[_mirrored(look)] for look in self.looks], int)
        look = np.array([numbers[look] for look in looks], int)[which[rows]]
        is_opposed = (seen["direction"] * known.marks["direction"][at].conj()).real < 0
        look = np.where(is_opposed, self._mirrors[look], look)
        sure = scene.each(lambda one: one.confidence)[seen["estimate"]]
        says = sure + 0.01 + len(rows) * is_decided[which[rows]]
        votes = sums(at * len(self.looks) + look, says, count * len(self.looks))
        self._look = votes.reshape(count, -1).argmax(axis=1) if count else np.empty(0, int)
        geometry_m = scene.each(lambda one: one.sigma_geometry_m)[seen["estimate"]]
        weights = np.maximum([tile.sigma_gps_m[seen["step"]], geometry_m], LEAST_SIGMA_M) ** -2
        is_doubted = scene.each(lambda one: bool(one.element.doubt))[seen["estimate"]]
        shares = np.array([sums(at, own, count) for own in (*weights, sure, is_doubted)])
        self._means = shares / np.maximum(np.diff(self._starts), 1)

    def look(self, strand: Strand) -> Array:
        """In `looks`, along the strand."""
        own = self._look[strand.stations]
        return np.where(strand.is_turned, self._mirrors[own], own)

    def has_seen(self, stations: Array) -> Array:
        return np.asarray(self._starts[stations + 1] > self._starts[stations])

    def fused(self, piece: Piece, look: int, doubt: Doubt | None) -> Fused:
        """It has no id yet."""
        at, estimates = piece.stations[self.has_seen(piece.stations)], self._tile.scene.estimates
        sizes = self._starts[at + 1] - self._starts[at]
        rows = np.repeat(self._starts[at + 1] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        numbers, counts = np.unique(self._estimates[rows], return_counts=True)
        own, first = [estimates[n] for n in numbers], estimates[self._estimates[rows[0]]]
        passes, misses = (n[at].mean() for n in (self.tally.passes, self.tally.misses))
        gps, geometry, sure, doubted = self._means[:, at].mean(axis=1).tolist()
        if doubted > 0.5:
            doubt = doubt or next(one.element.doubt for one in own if one.element.doubt)
        style, colour, double = self.looks[look]
        line = replace(first.element, lon_lat=piece.lon_lat, length_m=piece.length_m)
        line = replace(line, style=style, colour=colour, double=double)
        line = replace(line, confidence=sure, doubt=doubt, **self._paint(own, counts))
        middle = self._tile.stations.marks["step"][piece.stations[len(piece.stations) // 2]]
        line = replace(line, altitude_m=float(self._tile.scene.way["altitude_m"][middle]))
        line = with_errors(line, gps * passes, geometry * passes, passes)
        line = with_passes(line, own, passes, misses)
        most = (one for one, count in zip(own, counts, strict=True) if 2 * count >= len(at))
        inherits = [one.element.id for one in most if one.decided]
        stretches = _stretches(estimates, self._tile.stations.marks[piece.stations])
        was = zip(*np.unique(self._former[rows], return_counts=True), strict=True)
        formerly = {self._tile.scene.former[n - 1]: count * SAMPLE_M for n, count in was if n}
        return Fused(line, first, [one.fid for one in own], inherits, stretches, formerly)

    def _paint(self, estimates: list[Estimate], counts: Array) -> dict[str, float | None]:
        """The width is the mean of the passes'. The wear is the latest's, as paint is renewed."""
        starts_s = np.array([self._tile.scene.drives[one.drive].start_s for one in estimates])
        paint: dict[str, float | None] = {}
        for name in ("width_m", "wear"):
            values = np.array([getattr(one.element, name) for one in estimates], float)
            if (known := np.isfinite(values)).any() and name == "wear":
                known &= starts_s == starts_s[known].max()
            paint[name] = (
                float(np.average(values[known], weights=counts[known])) if known.any() else None
            )
        return paint


def fused_lines(tile: Aligned) -> list[Fused]:
    visibility, marks = Visibility(tile, tile.stations), tile.stations.marks
    votes, made = Votes(tile, visibility.rows, visibility.tally()), []
    redrawn = _redrawn(tile)
    shape = (redrawn.max(initial=0) + 1, len(votes.looks), len(DOUBTS))
    for strand in strands(marks):
        at = strand.stations
        states = np.ravel_multi_index(
            (redrawn[at], votes.look(strand), votes.tally.doubt[at]), shape
        )
        for piece in pieces(tile.scene.plane, marks, strand, states):
            _, look, doubt = map(int, np.unravel_index(piece.state, shape))
            made.append(votes.fused(piece, look, DOUBTS[doubt]))
    # The part that keeps a former line's id may bring it decisions that aren't the other parts'.
    former = set(tile.scene.former)
    return sorted(named(made, former), key=lambda line: line.element.id in former)


def _redrawn(tile: Aligned) -> Array:
    """Numbers each station by the redrawn line that ran through it, or with 0 if none did.

    The map's lines are cut there, so that only the stretch that a person saw gives way to theirs.
    """
    scene, known = tile.scene, tile.stations
    in_survey = scene.each(lambda one: is_redrawn(one.decided))[known.rows["estimate"]]
    on_map = np.array(list(map(is_redrawn, scene.decided)))[known.rows["former"]]
    keys = np.where(
        in_survey, len(scene.decided) + known.rows["estimate"], on_map * known.rows["former"]
    )
    numbers = np.zeros(len(known.marks), int)
    np.maximum.at(numbers, known.of, keys)
    return numbers


def _looks(tile: Aligned, as_decided: bool) -> tuple[list[Look], Array, Array]:
    """Some looks, the one that each row has, and which of them a person gave."""
    scene, rows, looks, is_decided = tile.scene, tile.stations.rows, [], []
    keys = rows["estimate"] * np.int64(len(scene.decided)) + rows["former"] * as_decided
    keys, which = np.unique(keys, return_inverse=True)
    for at, former in (divmod(key, len(scene.decided)) for key in keys.tolist()):
        one = scene.estimates[at]
        decided = {**one.decided, **scene.decided[former]} if as_decided else {}
        looks.append(tuple(decided.get(name, getattr(one.element, name)) for name in LOOK))
        is_decided.append(not decided.keys().isdisjoint(LOOK))
    return looks, which, np.array(is_decided, bool)


def named(lines: Sequence[Fused], former: Collection[str]) -> Iterator[Fused]:
    """Each takes the id of the former line that it shares the most with, and inherits the decisions
    about any that it mostly is."""
    claims = [(m, at, key) for at, line in enumerate(lines) for key, m in line.formerly.items()]
    ids, taken = dict[int, str](), set[str]()
    for _, at, key in sorted(claims, reverse=True):
        if at not in ids and key not in taken and key in former:
            ids[at] = key
            taken.add(key)
    for at, line in enumerate(lines):
        new = str(uuid.uuid5(_NAMESPACE, repr(line.stretches[0][:2])))
        while new in former:
            new = str(uuid.uuid5(_NAMESPACE, new))
        was = [key for key, m in line.formerly.items() if 2 * m >= (line.element.length_m or 0)]
        yield replace(line.having(id=ids.get(at, new)), inherits=[*line.inherits, *was])


def _mirrored(look: Look) -> Look:
    """As it is seen from the other direction."""
    *rest, double = look
    return (*rest, double and "_".join(double.split("_")[::-1]))


def _stretches(estimates: Sequence[Estimate], marks: Array) -> list[Stretch]:
    breaks = (np.diff(marks["estimate"]) != 0) | (np.abs(np.diff(marks["number"])) != 1)
    runs = np.split(marks[["estimate", "number"]], np.flatnonzero(breaks) + 1)
    ends = ((run["estimate"][0], run["number"].min(), run["number"].max()) for run in runs)
    return [(estimates[at].element.id, int(first), int(last)) for at, first, last in ends]
