"""An inventory against a map: what became of each row, and what it lacks."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from ..catalogue.measures import labelled_value
from ..catalogue.names import has_number, measure_words, name_of, name_of_type, without_design
from ..geometry.tiles import tile_of
from ..monitor import Progress
from ..pool import Where
from ..roads.mileposts import Mileposts, RouteCheck, milepost_tolerance_m
from ..roads.referencing import Referencer
from ..sources.tables.inventory import Inventory, Record
from ..store.survey import Survey
from ..types import ON_POSTS, UNKNOWN, Array, Change, Doubt, Element, Review, Shape
from .change_list import ChangeList
from .fusion import audit
from .fusion.audit import Point
from .fusion.readings import measure_on
from .fusion.records import Estimate
from .scratch_maps import as_map
from .solving import drives_of

TOLERANCE_M = 10.0
OSM_TOLERANCE_M = 20.0
_SAMPLE = 200  # So many of the map's signs show the side that traffic keeps to.
_MISSED_IF_FACED = 0.2  # It is the chance that a pass misses a sign that is there.
_MISSED_OTHERWISE = 0.5


def compare_records(
    inventory: Inventory,
    new: Path,
    found: ChangeList,
    tolerance_m: float | None,
    where: Where,
    progress: Progress,
    mileposts: Mileposts | None = None,
) -> None:
    found.warnings += inventory.warnings
    found.survey.name_columns(inventory.columns)
    placed = [record for record in inventory.records if record.lon_lat is not None]
    usual_m = OSM_TOLERANCE_M if "osm_id" in inventory.columns else TOLERANCE_M
    if has_routes := any(record.reference for record in placed):
        usual_m = milepost_tolerance_m(placed)
    with as_map(new, found.folder, found.warnings, where, progress) as survey:
        found.cover(survey, 0)
        rows, (ids, signs) = list(map(_row, placed)), _standing(survey)
        offered = audit.candidates(rows, signs, tolerance_m or usual_m)
        reached: Sequence[int] = range(len(rows))
        if mileposts and has_routes:
            offered, reached = _on_own_routes(survey, mileposts, placed, ids, offered)
        pairs = audit.matched(offered)
        lone = [at for at in reached if at not in pairs]
        misses = dict(zip(lone, _misses(survey, [rows[at] for at in lone], signs), strict=True))
        numbers, repeats = {record: at for at, record in enumerate(placed)}, Counter[str]()
        for record in inventory.records:
            repeats[cells := json.dumps(record.cells)] += 1
            if pair := pairs.get(at := numbers.get(record, -1)):
                change = Change.CHANGED if pair.differs else Change.CONFIRMED
                was = _name(record) if pair.differs else None
                row = replace(_sign(survey, ids[pair.sign], change), was=was, apart_m=pair.apart_m)
                if _is_unverified(record, signs[pair.sign]):
                    row = replace(row, doubt=Doubt.UNVERIFIED)
            else:
                row = _unseen(record, misses.get(at, 0))
            # A row stays where its record has it. A milepost alone is no position beside the road.
            lon_lat = record.lon_lat
            if record.reference:
                lon_lat = row.lon_lat if pair else record.on_route
            row = replace(row, id=f"{repeats[cells]} {cells}", record=cells, lon_lat=lon_lat)
            found.add(row, after=row.crop)
        taken = {pair.sign for pair in pairs.values()}
        taken |= {pair.sign for pair in offered if placed[pair.row].is_several and not pair.differs}
        kinds = {record.kind for record in placed} or set(ON_POSTS)
        for at, sign in enumerate(signs):
            if at not in taken and sign.kind in kinds and not sign.is_doubted:
                found.add(added := _sign(survey, ids[at], Change.ADDED), after=added.crop)
    if placed and not pairs and not any(misses.values()):
        found.warnings.append(
            f"No row of {inventory.path.name} lies where {new.name} went. If some should, check"
            " --crs and --column."
        )


def _on_own_routes(
    survey: Survey,
    mileposts: Mileposts,
    records: Sequence[Record],
    ids: Sequence[str],
    offered: Sequence[audit.Pair],
) -> tuple[list[audit.Pair], list[int]]:
    """Returns the pairs whose sign is on the row's route, and the rows whose route was driven."""
    check = RouteCheck(mileposts, Referencer.of(survey, mileposts.network))
    by_id = {one.id: one for one in survey.layers.all(["signs"])}
    on, driven = check.lines_at([by_id[key] for key in ids]), check.lines_driven_at(records)
    return (
        [pair for pair in offered if check.fits(records[pair.row], on[pair.sign])],
        [at for at, record in enumerate(records) if check.fits(record, driven[at])],
    )


def _is_unverified(record: Record, sign: Point) -> bool:
    """A row with no type at all claims no more than that a sign stands there."""
    is_unknown = not sign.labels or bool(record.written and not record.labels)
    return sign.is_doubted or (sign.kind == "sign" and is_unknown)


def _standing(survey: Survey) -> tuple[list[str], list[Point]]:
    ids, signs = [], []
    for sign in survey.layers.all(["signs"]):
        if (
            sign.lon_lat is not None
            and sign.review is not Review.REJECTED
            and sign.doubt is not Doubt.GONE
        ):
            labels = frozenset({without_design(sign.label or UNKNOWN).lower()} - {UNKNOWN})
            point = _point(sign, labels)._replace(measure=measure_on(sign))
            is_doubted = sign.review is Review.DOUBTED
            signs.append(point._replace(sigma_m=sign.sigma_m or 0, is_doubted=is_doubted))
            ids.append(sign.id)
    return ids, signs


def _row(record: Record) -> Point:
    return _point(record, record.labels)._replace(
        is_on_road=record.is_on_road, measure=record.measure
    )


def _point(given: Element | Record, labels: frozenset[str]) -> Point:
    lon, lat = np.asarray(given.lon_lat).tolist()
    facing_deg = math.nan if given.facing_deg is None else given.facing_deg
    return Point(lon, lat, given.kind, labels, facing_deg, text=given.text)


def _misses(survey: Survey, rows: Sequence[Point], signs: Sequence[Point]) -> list[int]:
    """Counts the passes that could have seen each row."""
    right, left, _ = _passed(survey, signs[:: len(signs) // _SAMPLE + 1]).sum(axis=1)
    return [
        audit.misses(*pair, left > right)
        for pair in zip(rows, _passed(survey, rows).T, strict=True)
    ]


def _passed(survey: Survey, points: Sequence[Point]) -> Array:
    counts = np.zeros((3, len(points)), int)
    tiles = tile_of(np.reshape([point[:2] for point in points], (-1, 2)))
    for tile in np.unique(tiles).tolist():
        if rows := survey.estimates.in_tile(tile, ("tracks", "gaps")):
            paths = [Estimate(row.fid, row.pass_fid, row.element()) for row in rows]
            at = np.flatnonzero(tiles == tile)
            chosen = [points[n] for n in at.tolist()]
            counts[:, at] = audit.passed(chosen, paths, drives_of(survey, rows))
    return counts


def _sign(survey: Survey, key: str, change: Change) -> Element:
    sign = survey.layers.find(key, ["signs"])
    assert sign
    return replace(sign, element=key, change=change, doubt=None, crop=survey.layers.crop(key))


def _unseen(record: Record, misses: int) -> Element:
    row = replace(_as_recorded(record), was=_name(record))
    if not misses:
        return replace(row, change=Change.NOT_DRIVEN)
    missed = _MISSED_OTHERWISE if record.facing_deg is None else _MISSED_IF_FACED
    confidence = 1 - missed**misses
    return replace(row, change=Change.MISSING, passes=0, misses=misses, confidence=confidence)


def _as_recorded(record: Record) -> Element:
    """It has no `text` or `value`, which are what roadcap read."""
    row = Element(record.kind, Shape.POINT, label=record.label, design=record.design)
    return replace(row, facing_deg=record.facing_deg)


def _name(record: Record) -> str | None:
    is_read = (has_number(label) and labelled_value(label) is None for label in record.labels)
    measure = record.measure if any(is_read) else None
    if record.label:
        value, unit = measure or (None, None)
        return name_of(replace(_as_recorded(record), text=record.text, value=value, unit=unit))
    written, shared = record.written, _shared_name(record)
    if measure and f"{measure.value:g}" not in written.split():
        written = f"{written} {measure_words(*measure)}"
    if shared and shared.lower() not in written.lower():
        return f"{shared} ({written})" if written else shared
    return written or None


def _shared_name(record: Record) -> str:
    """Returns the words that its possible types begin with, as `Speed limit` for R2-1."""
    names = [name_of_type(record.kind, label).split() for label in record.labels]
    alike = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    return " ".join(words[0] for words in alike).rstrip(":")
