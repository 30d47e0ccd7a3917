"""What differs between a tile's old drives and its new ones, once all are aligned."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from ...catalogue.names import name_of
from ...geometry.vectors import lon_lat_of
from ...types import ADDED, CHANGED, REMOVED, Array
from .aligning import Aligned
from .lines import Votes, named
from .points import fused_point, groups, members
from .records import Fused
from .scene import label_of
from .strands import pieces, strands
from .visibility import DOUBTS, GONE, Tally, Visibility

_MOST_MOVED_M, _SAME_FACING_DEG, _SHORTEST_M = 30.0, 55.0, 15.0
_UNSTEADY = "seen by no more than half of its own side's passes"
_SAME, _GONE, _COME, _OTHER = range(4)


def changes(tile: Aligned, first_new: int) -> list[Fused]:
    """The drives from this number on are the new ones."""
    return [*_of_points(tile, first_new), *named(list(_of_lines(tile, first_new)), ())]


def _tallies(visibility: Visibility, first_new: int) -> tuple[Tally, Tally]:
    return (
        visibility.tally(lambda drives: drives < first_new),
        visibility.tally(lambda drives: drives >= first_new),
    )


def _of_points(tile: Aligned, first_new: int) -> Iterator[Fused]:
    tallies = _tallies(Visibility(tile, tile.points), first_new)
    lon_lat, is_new = (
        lon_lat_of(tile.scene.plane, tile.points.marks["place"]),
        tile.points.rows["drive"] >= first_new,
    )
    alone: tuple[dict[int, Fused], dict[int, Fused]] = {}, {}
    homes = {mark for mark, _ in groups(tile)}
    for mark, rows in groups(tile, everywhere=True):
        if tile.points.rows["is_rejected"][rows].any():
            continue
        old, new = (
            _side(tile, mark, own, tally, lon_lat[mark]) if len(own) else None
            for own, tally in zip((rows[~is_new[rows]], rows[is_new[rows]]), tallies, strict=True)
        )
        old, new = (one if one and one.has["doubt"] != GONE else None for one in (old, new))
        if old and new:
            if mark in homes and (renamed := _renamed(tile, rows, old, new)):
                yield renamed
        elif (one := old or new) and one.has["doubt"] in (None, _UNSTEADY):
            misses = tallies[bool(old)].misses[mark]
            if misses:
                alone[bool(new)][mark] = _as_change(one, REMOVED if old else ADDED, misses)
    yield from (one for mark, one in _with_moves(tile, *alone).items() if mark in homes)


def _side(tile: Aligned, mark: int, rows: Array, tally: Tally, lon_lat: Array) -> Fused:
    """As one side's map would show it, with what people decided."""
    one = fused_point(tile, mark, rows, tally, lon_lat)
    decided = {name: v for member in members(tile, rows) for name, v in member.decided.items()}
    has = one.has | {name: decided[name] for name in ("label", "kind") if name in decided}
    has["doubt"] = None if decided.get("review") == "accepted" else _doubt(one)
    return replace(one, has=has)


def _renamed(tile: Aligned, rows: Array, old: Fused, new: Fused) -> Fused | None:
    """An `unknown` sign says nothing of its name. It may have changed between two new passes."""
    labels, own = (old.has["label"], new.has["label"]), members(tile, rows)
    later = sorted(own[len(old.members) :], key=lambda one: tile.scene.drives[one.drive].start_s)
    votes = list(filter(None, map(label_of, own[: len(old.members)] + later)))
    if labels[0] == labels[1] or not all(label in votes for label in labels):
        return None
    since = list(dropwhile(labels[0].__eq__, filter(None, map(label_of, later))))
    agreed = votes[: len(votes) - len(since)].count(labels[0]), since.count(labels[1])
    purity = sum(agreed) / len(votes)
    sure = purity * _evidence(agreed[0], agreed[0], agreed[1]) * _trust(new)
    doubt = "the passes disagree on its name" if purity < 0.8 else None
    doubt = doubt or old.has["doubt"] or new.has["doubt"]
    return _changed(old, new, name_of(old.has), sure, doubt)


def _with_moves(tile: Aligned, gone: dict[int, Fused], come: dict[int, Fused]) -> dict[int, Fused]:
    """A sign that went, and one like it that came nearby, are one that moved."""
    place = tile.points.marks["place"]
    pairs = sorted(
        (apart_m, old, new)
        for old in gone
        for new in come
        if (apart_m := abs(place[old] - place[new])) < _MOST_MOVED_M
        and _are_alike(gone[old], come[new])
    )
    found = gone | come
    for apart_m, old, new in pairs:
        if old in gone and new in come:
            before, after = gone.pop(old), come.pop(new)
            sure = max(before.has["confidence"], after.has["confidence"])
            was = f"{name_of(before.has)}, {apart_m:.1f} m from here"
            found[old] = _changed(
                before, after, was, sure, before.has["doubt"] or after.has["doubt"]
            )
            del found[new]
    return found


def _are_alike(old: Fused, new: Fused) -> bool:
    turned_deg = math.remainder(
        (old.has.get("facing_deg") or 0) - (new.has.get("facing_deg") or 0), 360
    )
    is_same = all(old.has[name] == new.has[name] for name in ("kind", "label"))
    return is_same and abs(turned_deg) < _SAME_FACING_DEG


def _of_lines(tile: Aligned, first_new: int) -> Iterator[Fused]:
    """Road edges are left out, since parked cars move them."""
    known, tallies = tile.stations, _tallies(Visibility(tile, tile.stations), first_new)
    is_new, refused = known.rows["drive"] >= first_new, known.of[known.rows["is_rejected"]]
    old, new = (
        Votes(tile, np.flatnonzero(own), tally, as_decided=True)
        for own, tally in zip((~is_new, is_new), tallies, strict=True)
    )
    for strand in (
        one for one in strands(known.marks) if not known.marks["is_edge"][one.stations[0]]
    ):
        at, looks = strand.stations, (old.look(strand), new.look(strand))
        has_old, has_new = (
            side.has_seen(at) & (side.tally.doubt[at] != DOUBTS.index(GONE)) for side in (old, new)
        )
        gone = has_old & ~has_new & (new.tally.misses[at] > 0)
        come = has_new & ~has_old & (old.tally.misses[at] > 0)
        how = np.select(
            [gone, come, has_old & has_new & (looks[0] != looks[1])], [_GONE, _COME, _OTHER]
        )
        how[np.isin(at, refused)] = _SAME
        shape = (4, len(old.looks), len(old.looks))
        told = (looks[0] * np.isin(how, (_GONE, _OTHER)), looks[1] * np.isin(how, (_COME, _OTHER)))
        for piece in pieces(
            tile.scene.plane, known.marks, strand, np.ravel_multi_index((how, *told), shape)
        ):
            change, before, after = map(int, np.unravel_index(piece.state, shape))
            sides = [old] * (change in (_GONE, _OTHER)) + [new] * (change in (_COME, _OTHER))
            if (
                not sides
                or piece.length_m < _SHORTEST_M
                or not all(s.has_seen(piece.stations).any() for s in sides)
            ):
                continue
            first, *second = (
                side.fused(piece, before if side is old else after, None) for side in sides
            )
            if second:
                yield _restyled(first, *second)
            else:
                misses = (new if change == _GONE else old).tally.misses[piece.stations].mean()
                one = replace(first, has=first.has | {"doubt": _doubt(first)})
                yield _as_change(one, REMOVED if change == _GONE else ADDED, max(round(misses), 1))


def _restyled(old: Fused, new: Fused) -> Fused:
    sure = _evidence(old.has["passes"], old.has["passes"], new.has["passes"]) * _trust(new)
    return _changed(old, new, name_of(old.has), sure, _doubt(old) or _doubt(new))


def _doubt(one: Fused) -> str | None:
    return one.has["doubt"] or (_UNSTEADY if one.has["passes"] <= one.has["misses"] else None)


def _as_change(one: Fused, change: str, misses: int) -> Fused:
    """`misses` are the other side's."""
    passes = one.has["passes"]
    sure = _evidence(passes, passes + one.has["misses"], misses) * _trust(one)
    has = one.has | {"change": change, "confidence": sure, "misses": int(misses)}
    return replace(one, has=has, before=one.best if change == REMOVED else None)


def _changed(old: Fused, new: Fused, was: str, sure: float, doubt: str | None) -> Fused:
    own = {"id": old.has["id"], "change": CHANGED, "was": was, "confidence": sure, "doubt": doubt}
    return replace(new, has=new.has | own, before=old.best, formerly=old.formerly)


def _evidence(hits: int, own: int, others: int) -> float:
    """One less the chance that all the hits fall among one side's passes, with nothing changed."""
    return 1 - math.comb(own, hits) / math.comb(own + int(others), hits)


def _trust(one: Fused) -> float:
    """That it was ever there."""
    return float(1 - (1 - (one.has.get("confidence") or 0.5)) ** one.has["passes"] / 2)
