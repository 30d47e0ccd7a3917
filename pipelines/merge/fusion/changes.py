"""What differs between a tile's old drives and its new ones, once all are aligned."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from ...catalogue.names import name_of, relabelled
from ...geometry.vectors import lon_lat_of
from ...mapping.matching import Appearance, appearance_ratio
from ...types import Array, Change, Doubt, Element, Review
from .aligning import Aligned
from .lines import Votes, named
from .points import fused_point, groups, in_time, members
from .readings import measure_on, values_differ
from .records import Estimate, Fused
from .strands import pieces, strands
from .visibility import DOUBTS, Tally, Visibility

_MOST_MOVED_M = 30.0
_SHORTEST_M = 15.0
_LEAST_PURITY = 0.8
# These say how a station of a line has changed.
_SAME = 0
_GONE = 1
_COME = 2
_OTHER = 3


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
    lon_lat = lon_lat_of(tile.scene.plane, tile.points.marks["place"])
    is_new = tile.points.rows["drive"] >= first_new
    alone: tuple[dict[int, Fused], dict[int, Fused]] = {}, {}
    homes = {mark for mark, _ in groups(tile)}
    for mark, rows in groups(tile, everywhere=True):
        if tile.points.rows["is_rejected"][rows].any():
            continue
        old, new = (
            _side(tile, mark, own, tally, lon_lat[mark]) if len(own) else None
            for own, tally in zip((rows[~is_new[rows]], rows[is_new[rows]]), tallies, strict=True)
        )
        old, new = (f if f and f.element.doubt is not Doubt.GONE else None for f in (old, new))
        if old and new:
            if mark in homes and (renamed := _renamed(tile, rows, old, new)):
                yield renamed
        elif (one := old or new) and one.element.doubt in (None, Doubt.UNSTEADY):
            misses = tallies[bool(old)].misses[mark]
            if misses:
                change = Change.REMOVED if old else Change.ADDED
                alone[bool(new)][mark] = _as_change(one, change, misses)
    yield from (one for mark, one in _with_moves(tile, *alone).items() if mark in homes)


def _side(tile: Aligned, mark: int, rows: Array, tally: Tally, lon_lat: Array) -> Fused:
    """Returns it as one side's map would show it, with what people decided."""
    one = fused_point(tile, mark, rows, tally, lon_lat)
    decided = {name: v for member in members(tile, rows) for name, v in member.decided.items()}
    doubt = None if decided.get("review") == Review.ACCEPTED else _doubt(one.element)
    one = one.having(doubt=doubt, kind=decided.get("kind", one.element.kind))
    one = one.having(text=decided.get("text", one.element.text))
    one = replace(one, element=_labelled(one.element, decided.get("label", one.element.label)))
    given = ("value", "unit", "note", "condition")
    one = one.having(**{name: decided[name] for name in given if name in decided})
    fields = {name: v for name, v in decided.get("fields", {}).items() if v is not None}
    return one.having(fields=json.dumps(fields, ensure_ascii=False)) if fields else one


def _labelled(sign: Element, label: str | None) -> Element:
    return sign if label == sign.label else replace(sign, label=label, **relabelled(sign, label))


def _renamed(tile: Aligned, rows: Array, old: Fused, new: Fused) -> Fused | None:
    """An `unknown` sign says nothing of its name, nor an unread one of its number.

    Its text isn't compared, since that is seldom read quite alike twice.
    """
    before, after, estimates = old.element, new.element, members(tile, rows)
    sides = estimates[: len(old.members)], in_time(tile, estimates[len(old.members) :])
    if before.turn and after.turn and before.turn != after.turn:
        return _restyled(old, new)
    if before.label != after.label:
        labels = [[one.label for one in side if one.label] for side in sides]
        return _outvoted(old, new, (before.label, after.label), *labels)
    was, now = measure_on(before), measure_on(after)
    if was and now and values_differ(was, now):
        values = [_values(side, after.label) for side in sides]
        return _outvoted(old, new, (was.value, now.value), *values)
    return None


def _values(estimates: Sequence[Estimate], label: str | None) -> list[float]:
    signs = (_labelled(one.element, label) for one in estimates if one.label == label)
    return [sign.value for sign in signs if sign.value is not None]


def _outvoted(
    old: Fused,
    new: Fused,
    winners: tuple[object, object],
    earlier: Sequence[object],
    later: Sequence[object],
) -> Fused | None:
    """Weighs a change by each side's votes. It may have come between two new passes."""
    (was, now), before, after, votes = winners, old.element, new.element, [*earlier, *later]
    if was not in votes or now not in votes:
        return None
    since = list(dropwhile(lambda vote: vote == was, later))
    agreed = votes[: len(votes) - len(since)].count(was), since.count(now)
    purity = sum(agreed) / len(votes)
    sure = purity * _evidence(agreed[0], agreed[0], agreed[1]) * _trust(after)
    doubt = Doubt.NAME_DISPUTED if purity < _LEAST_PURITY else before.doubt or after.doubt
    return _changed(old, new, name_of(before), sure, doubt)


def _with_moves(tile: Aligned, gone: dict[int, Fused], come: dict[int, Fused]) -> dict[int, Fused]:
    """A sign that went, and one like it that came nearby, are one that moved."""
    place = tile.points.marks["place"]
    pairs = sorted(
        (apart_m, old, new)
        for old in gone
        for new in come
        if (apart_m := abs(place[old] - place[new])) < _MOST_MOVED_M
        and gone[old].element.label == come[new].element.label
        and gone[old].element.turn == come[new].element.turn
        and appearance_ratio(Appearance.of(gone[old].element), Appearance.of(come[new].element))
    )
    found = gone | come
    for apart_m, old, new in pairs:
        if old in gone and new in come:
            before, after = gone.pop(old).element, come.pop(new).element
            sure = max(before.confidence or 0, after.confidence or 0)
            was = f"{name_of(before)}, {apart_m:.1f} m from here"
            doubt = before.doubt or after.doubt
            found[old] = _changed(found[old], found.pop(new), was, sure, doubt)
    return found


def _of_lines(tile: Aligned, first_new: int) -> Iterator[Fused]:
    """Road edges are left out, since parked cars move them."""
    known, tallies = tile.stations, _tallies(Visibility(tile, tile.stations), first_new)
    is_new, refused = known.rows["drive"] >= first_new, known.of[known.rows["is_rejected"]]
    old, new = (
        Votes(tile, np.flatnonzero(own), tally, as_decided=True)
        for own, tally in zip((~is_new, is_new), tallies, strict=True)
    )
    for strand in (s for s in strands(known.marks) if not known.marks["is_edge"][s.stations[0]]):
        at, looks = strand.stations, (old.look(strand), new.look(strand))
        has_old, has_new = (
            side.has_seen(at) & (side.tally.doubt[at] != DOUBTS.index(Doubt.GONE))
            for side in (old, new)
        )
        gone = has_old & ~has_new & (new.tally.misses[at] > 0)
        come = has_new & ~has_old & (old.tally.misses[at] > 0)
        differs = has_old & has_new & (looks[0] != looks[1])
        how = np.select([gone, come, differs], [_GONE, _COME, _OTHER])
        how[np.isin(at, refused)] = _SAME
        shape = (4, len(old.looks), len(old.looks))
        told = (looks[0] * np.isin(how, (_GONE, _OTHER)), looks[1] * np.isin(how, (_COME, _OTHER)))
        states = np.ravel_multi_index((how, *told), shape)
        for piece in pieces(tile.scene.plane, known.marks, strand, states):
            change, before, after = map(int, np.unravel_index(piece.state, shape))
            sides = [old] * (change in (_GONE, _OTHER)) + [new] * (change in (_COME, _OTHER))
            if (
                not sides
                or piece.length_m < _SHORTEST_M
                or not all(s.has_seen(piece.stations).any() for s in sides)
            ):
                continue
            first, *second = (s.fused(piece, before if s is old else after, None) for s in sides)
            if second:
                yield _restyled(first, *second)
            else:
                misses = (new if change == _GONE else old).tally.misses[piece.stations].mean()
                one = first.having(doubt=_doubt(first.element))
                yield _as_change(
                    one, Change.REMOVED if change == _GONE else Change.ADDED, max(round(misses), 1)
                )


def _restyled(old: Fused, new: Fused) -> Fused:
    before, after = old.element, new.element
    sure = _evidence(before.passes or 0, before.passes or 0, after.passes or 0) * _trust(after)
    return _changed(old, new, name_of(before), sure, _doubt(before) or _doubt(after))


def _doubt(element: Element) -> Doubt | None:
    is_unsteady = (element.passes or 0) <= (element.misses or 0)
    return element.doubt or (Doubt.UNSTEADY if is_unsteady else None)


def _as_change(one: Fused, change: Change, misses: int) -> Fused:
    """`misses` are the other side's."""
    passes = one.element.passes or 0
    sure = _evidence(passes, passes + (one.element.misses or 0), misses) * _trust(one.element)
    one = one.having(change=change, confidence=sure, misses=int(misses))
    return replace(one, before=one.best if change is Change.REMOVED else None)


def _changed(old: Fused, new: Fused, was: str, sure: float, doubt: Doubt | None) -> Fused:
    new = new.having(id=old.element.id, change=Change.CHANGED, was=was)
    new = new.having(confidence=sure, doubt=doubt)
    return replace(new, before=old.best, formerly=old.formerly)


def _evidence(hits: int, own: int, others: int) -> float:
    """Returns one less the chance that all the hits fall on one side, with nothing changed."""
    return 1 - math.comb(own, hits) / math.comb(own + int(others), hits)


def _trust(element: Element) -> float:
    """Returns the probability that it was ever there."""
    return 1 - (1 - (element.confidence or 0.5)) ** (element.passes or 0) / 2
