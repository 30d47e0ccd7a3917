"""The tags that an OpenStreetMap way lacks or contradicts, by what was seen along it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from .lanes.counts import UNSEEN_TURN
from .limits import Limit
from .stretches import Facts, Stretch

Changes = dict[str, str | None]  # None takes a tag off.
_WAYS = ("forward", "backward")
_LEAST_SHARE = 0.7  # of a way, along which a value must be known
_MOST_OTHER_M = 20.0  # So much of a way may have another value, since its ends are drawn loosely.
_MOST_UNSIGNED_M = 30.0
_SHORTEST_PART_M = 30.0
_APPROACH_M = 60.0  # Turn lanes are tagged from the arrows this near a way's end.
_SHORTEST_ARROWS_M = 10.0
_SPEED = re.compile(r"(\d+)(?:\.0)? ?(mph|km/?h)?")


class Part(NamedTuple):
    """Stretches whose tags differ from those of the rest of their way."""

    stretches: Sequence[Stretch]
    changes: Changes


def proposed(stretches: Sequence[Stretch], usual_unit: str | None) -> tuple[Changes, list[Part]]:
    """Takes all of one way's. Returns the changes to the whole way, and those to parts of it.

    `usual_unit` is that of a limit which has none.
    """
    road = stretches[0].road
    assert road.way
    whole = Facts(**{name: _throughout(stretches, name) for name in Facts._fields})
    whole = whole._replace(
        turn_lanes_forward=_at_end(stretches[::-1], "forward"),
        turn_lanes_backward=_at_end(stretches, "backward"),
    )
    changes, parts = dict[str, str | None](), list[Part]()
    for find in (partial(_speeds, usual_unit), _lanes):
        changes |= find(whole, road.way.tags, road.one_way)
        tags = {k: v for k, v in (road.way.tags | changes).items() if v is not None}
        parts += _parts(stretches, find, tags)
    return changes, parts


def _parts(
    stretches: Sequence[Stretch],
    find: Callable[[Facts, Mapping[str, str], int], Changes],
    tags: Mapping[str, str],
) -> Iterator[Part]:
    for changes, alike in groupby(stretches, lambda one: find(one.facts, tags, one.road.one_way)):
        own = list(alike)
        if changes and sum(one.length_m for one in own) >= _SHORTEST_PART_M:
            yield Part(own, changes)


def _lengths_m(stretches: Sequence[Stretch], name: str) -> dict[Any, float]:
    lengths_m = dict[Any, float]()
    for one in stretches:
        if (value := getattr(one.facts, name)) is not None:
            lengths_m[value] = lengths_m.get(value, 0) + one.length_m
    return lengths_m


def _throughout(stretches: Sequence[Stretch], name: str) -> Any:
    lengths_m = _lengths_m(stretches, name)
    value = max(lengths_m, key=lengths_m.__getitem__, default=None)
    own_m = lengths_m.get(value, 0)
    whole_m = sum(one.length_m for one in stretches)
    # Where no limit is known there may well be another, as before its sign or after its end.
    is_most = own_m >= max(
        _LEAST_SHARE * whole_m, (whole_m - _MOST_UNSIGNED_M) * isinstance(value, Limit)
    )
    return value if is_most and sum(lengths_m.values()) - own_m <= _MOST_OTHER_M else None


def _at_end(stretches: Sequence[Stretch], way: str) -> str | None:
    """Takes them from the end that the traffic goes to."""
    ends_m = stretches[0].from_m, stretches[0].to_m
    end_m = ends_m[way == "forward"]
    near = [s for s in stretches if min(abs(s.from_m - end_m), abs(s.to_m - end_m)) < _APPROACH_M]
    lengths_m = _lengths_m(near, f"turn_lanes_{way}")
    whole = [t for t in lengths_m if UNSEEN_TURN not in t and lengths_m[t] >= _SHORTEST_ARROWS_M]
    return whole[0] if len(whole) == 1 else None


def _speeds(usual_unit: str | None, facts: Facts, tags: Mapping[str, str], one_way: int) -> Changes:
    """A limit that was seen from one direction is proposed for that direction alone."""
    limits = (one and Limit(one.value, one.unit or usual_unit) for one in facts.limits)
    seen = dict(zip(_WAYS, limits, strict=True))
    if one_way:
        seen = {(way := _WAYS[one_way < 0]): seen[way]}
    held = {way: tags.get(f"maxspeed:{way}", tags.get("maxspeed")) for way in seen}
    new = {
        way: _speed(limit) for way, limit in seen.items() if limit and _differs(limit, held[way])
    }
    if not new:
        return {}
    is_plain = all(not text or text == "none" or _SPEED.fullmatch(text) for text in held.values())
    if is_plain and all(seen.values()) and len(set(seen.values())) == 1:
        stale = {key: None for way in _WAYS if (key := f"maxspeed:{way}") in tags}
        return {**stale, "maxspeed": next(iter(new.values()))}
    return {f"maxspeed:{way}": value for way, value in new.items()}


def _speed(limit: Limit) -> str:
    return f"{limit.value:g}{' mph' * (limit.unit == 'mph')}"


def _differs(limit: Limit, held: str | None) -> bool:
    """A value such as `signals` or `DE:urban` can't be held against a sign."""
    if not (held and (number := _SPEED.fullmatch(held.strip().lower()))):
        return held in (None, "", "none")
    is_other_unit = bool(limit.unit) and (number[2] == "mph") != (limit.unit == "mph")
    return int(number[1]) != round(limit.value) or is_other_unit


def _lanes(facts: Facts, tags: Mapping[str, str], one_way: int) -> Changes:
    counts = dict(zip(_WAYS, (facts.lanes_forward, facts.lanes_backward), strict=True))
    turns = dict(zip(_WAYS, (facts.turn_lanes_forward, facts.turn_lanes_backward), strict=True))
    wanted: dict[str, Any] = {"lanes": facts.lanes}
    for way in [_WAYS[one_way < 0]] if one_way else _WAYS:
        suffix, count, turn = "" if one_way else f":{way}", counts[way], turns[way]
        # On a two-way road, half of `lanes` is implied, and so is one lane where there is no tag.
        implied = facts.lanes or tags.get("lanes", "2")
        if one_way or f"lanes{suffix}" in tags or str(2 * (count or 0)) != str(implied):
            wanted[f"lanes{suffix}"] = count
        if turn and UNSEEN_TURN not in turn and turn.count("|") + 1 == count:
            key = f"turn:lanes{suffix}"
            wanted[key] = None if _turn_sets(tags.get(key, "")) == _turn_sets(turn) else turn
    changes: Changes = {
        k: str(v) for k, v in wanted.items() if v and str(v) != tags.get(k, "").strip()
    }
    if "lanes:both_ways" in tags and facts.lanes == sum(n or 0 for n in counts.values()):
        changes["lanes:both_ways"] = None
    return changes


def dependents(changes: Changes, tags: Mapping[str, str]) -> list[str]:
    """Returns the way's other keys that a changed value may belie."""
    changed = " ".join(key for key in changes if key in tags or key.partition(":")[0] in tags)
    words = [word for word in ("lanes", "maxspeed") if word in changed]
    return [
        key for key in tags if key not in changes and {*key.split(":")} & {*words} and ":" in key
    ]


def usual_unit_of(ways: Iterable[Mapping[str, str]]) -> str | None:
    """Takes their tags. Returns mph if most of their limits are in it."""
    speeds = [found for tags in ways if (found := _SPEED.fullmatch(tags.get("maxspeed", "")))]
    return "mph" if 2 * sum(found[2] == "mph" for found in speeds) > len(speeds) else None


def _turn_sets(text: str) -> list[Counter[str]]:
    """A slight or a sharp turn has the same arrow as a plain one."""
    plain = re.sub(r"slight_|sharp_|\s", "", text)
    return [Counter(lane.split(";")) for lane in plain.split("|")]
