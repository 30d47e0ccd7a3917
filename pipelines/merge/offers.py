"""What a survey or a map has to give to a map. It is only read, and checked as it is."""

import json
import sqlite3
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..errors import InputError
from ..store import decisions, geometry, layers, parts, passes
from ..store.estimates import Stored
from ..store.layers import LAYERS, OF_CHANGES, OF_MAPS, OF_RECORDS, REVIEWED, WITH_CROPS
from ..store.passes import COLLECTED, MERGED, Pass
from ..store.survey import may_hold_drives, read_survey, role_of, unusable
from ..types import Array

_KEY_CHARS = 32  # of a fingerprint, which is all that a box sends
_NOT_THE_MACHINES = {"id", "review", "condition", "note", *OF_MAPS, *OF_CHANGES, *OF_RECORDS}
_LOOKS_FOR = {
    "detect": ("sign", "traffic_light"),
    "segment": ("lane_line", "road_edge", "stop_line", "crosswalk"),
}
_MOST_SPAN_DEG = 1.0
_FAULTS = (sqlite3.DatabaseError, ValueError, TypeError, LookupError, AttributeError, struct.error)


@dataclass(frozen=True)
class Offer:
    """A pass, as a map holds it. Of two `edition`s of one, the later is the greater."""

    fid: int
    key: str
    source: str
    from_s: float
    until_s: float
    state: str
    setup: dict[str, Any]


class Offers:
    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self._db = path, db
        with self._blamed():
            if (role := role_of(db)) == "changes":
                raise InputError(path, "this is a list of changes", "Give surveys or maps.")
            self._is_map = role == "map"
            held = [one for one in passes.latest_first(db) if one.has_gps]
            self.passes = [self._offer(one) for one in sorted(held, key=lambda one: one.fid)]
            self.decisions = decisions.logged(db)
            query = "SELECT count(*) FROM signs INDEXED BY unplaced_signs WHERE geom IS NULL"
            (self.unplaced,) = db.execute(query).fetchone()

    def check(self) -> None:
        """Reads the whole file."""
        with self._blamed():
            if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise ValueError("it is damaged")
            for one in self.decisions:
                dict(json.loads(one.changes))
            for layer in LAYERS:
                if self._db.execute(f"SELECT 1 FROM {layer} WHERE {_misfits(layer)}").fetchone():
                    raise ValueError(f"a value in '{layer}' is of the wrong type")

    def estimates(self, offer: Offer) -> list[Stored]:
        with self._blamed():
            if self._is_map:
                query = "SELECT id, layer, geom, properties, crop FROM estimates WHERE pass = ?"
                rows = [Stored(*row) for row in self._db.execute(query, (offer.fid,))]
            else:
                rows = [one for name in LAYERS for one in self._as_mapped(name, offer.fid)]
            return _checked(rows)

    def spoken_for(self) -> list[Stored]:
        """What only a decision keeps on the map."""
        with self._blamed():
            return _checked([one for name in REVIEWED for one in self._as_mapped(name, None)])

    def footage(self, offer: Offer) -> tuple[list[parts.Part], dict[str, Any]]:
        """Its files, and where they were."""
        with self._blamed():
            query = "SELECT inputs FROM runs WHERE pass = ?"
            inputs = self._db.execute(query, (offer.fid,)).fetchone()
            own = parts.of_pass(self._db, offer.fid) if offer.setup["is_filmed"] else []
            return own, dict(json.loads(inputs[0])) if inputs else {}

    def lines(self) -> list[tuple[str, int, str]]:
        """Of a map: the id, tile and spans of each, by which ids and decisions are handed on."""
        with self._blamed():
            query = "SELECT element, tile, spans FROM fused WHERE spans NOT NULL"
            return list(map(tuple, self._db.execute(query)))

    def _offer(self, one: Pass) -> Offer:
        setup = json.loads(one.setup_json)
        if not self._is_map:
            settings = setup.get("settings", {})
            setup = {
                "method": MERGED,
                "gps": MERGED,
                "start_s": one.true_start_s,
                "settings": {"region": settings.get("region")},
                "kinds": sorted(_usual_kinds(setup["method"], settings)),
                "is_filmed": setup["method"] != "boxes",
                "edition": self._edition(one),
                "fixes": None if setup["method"] in ("live", COLLECTED) else setup["gps"],
            }
        span_s = float(one.from_s), float(one.until_s)
        return Offer(one.fid, one.fingerprint[:_KEY_CHARS], one.source, *span_s, one.state, setup)

    def _edition(self, one: Pass) -> list[Any]:
        """No row's number is used twice, so any new mapping raises them."""
        newest = " + ".join(
            f"(SELECT ifnull(max(fid), 0) FROM {n} WHERE pass = :f)" for n in LAYERS
        )
        count = " + ".join(f"(SELECT count(*) FROM {n} WHERE pass = :f)" for n in LAYERS)
        query = f"SELECT ifnull(max(started), ''), {newest}, -({count}) FROM runs WHERE pass = :f"
        return [
            *self._db.execute(query, {"f": one.fid}).fetchone(),
            one.until_s,
            one.state != "open",
        ]

    def _as_mapped(self, layer: str, pass_fid: int | None) -> Iterator[Stored]:
        for key, geom, properties, crop, moved in self._db.execute(_as_mapped(layer), (pass_fid,)):
            if moved == "null":  # only a person has placed it
                continue
            first = (
                geometry.encode(np.array(json.loads(moved)), layer == "areas") if moved else geom
            )
            yield Stored(key, layer, first or b"", properties, crop)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (*_FAULTS, shapely.errors.ShapelyError) as error:
            raise unusable(self.path, error) from error


@contextmanager
def offers_of(path: Path) -> Iterator[Offers]:
    """A database's error within is the caller's own, and isn't laid at this survey."""
    with read_survey(path) as db:
        try:
            yield Offers(path, db)
            return
        except sqlite3.DatabaseError as error:
            own = error
    raise own


def surveys_in(inputs: Sequence[Path], but: Path | None = None) -> list[Path]:
    """Folders are searched. Exports, lists of changes and hidden files in them are passed over."""
    found = []
    for given in inputs:
        own = [given]
        if given.is_dir():
            paths = sorted(given.rglob("*.[gG][pP][kK][gG]"))
            own = [p for p in paths if not _is_hidden(p.relative_to(given)) and may_hold_drives(p)]
        if not own:
            raise InputError(given, "there is no survey in this folder", "Check the path.")
        found += own
    by_place = {path.resolve(): path for path in found}
    return [path for place, path in by_place.items() if not (but and place == but.resolve())]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _usual_kinds(method: str, settings: dict[str, Any]) -> Iterator[str]:
    """Those that it looked for, even if it found none. Any that it found are added later."""
    if method == "boxes":
        yield "sign"
        return
    model = settings.get("models", {}).get("roadnet", {})
    for branch, kinds in _LOOKS_FOR.items():
        is_on = all(
            one.get("enabled", True) for one in (model, model.get("branches", {}).get(branch, {}))
        )
        if is_on and (branch == "detect" or method != "photos"):
            yield from kinds


@cache
def _as_mapped(layer: str) -> str:
    """Its properties and its shape before any decision."""
    names = [name for name in LAYERS[layer].columns if name not in _NOT_THE_MACHINES]
    properties = f"json_patch('{{}}', json_object({', '.join(f'{n!r}, {n}' for n in names)}))"
    crop, moved = "crop" if layer in WITH_CROPS else "NULL", "NULL"
    if layer in REVIEWED:
        patched = f"json_remove(json_patch({properties}, machine), '$.lon_lat')"
        properties = f"CASE WHEN machine IS NULL THEN {properties} ELSE {patched} END"
        moved = "ifnull(json_extract(machine, '$.lon_lat'), json_type(machine, '$.lon_lat'))"
    return (
        f"SELECT id, geom, {properties}, {crop}, {moved} FROM {layer}"
        " WHERE pass IS ? AND geom NOT NULL ORDER BY first_s, fid"
    )


def _misfits(layer: str) -> str:
    tests = [
        f"typeof({name}) NOT IN ('text', 'null')"
        if layers.type_of(name) is str
        else f"typeof({name}) IN ('text', 'blob') OR abs({name}) > 1e12"
        + f" OR {name} < 0" * name.startswith(("sigma", "size", "confidence"))
        for name in LAYERS[layer].columns
    ]
    return " OR ".join(
        [*tests, "pass NOT NULL AND first_s + last_s IS NULL" if layer not in REVIEWED else "0"]
    )


def _checked(rows: list[Stored]) -> list[Stored]:
    shapes = [np.asarray(geometry.decode(one.geom), float) for one in rows]
    fits = all(
        s.ndim == 1 if one.layer == "signs" else s.ndim == 2 and len(s) > 1
        for one, s in zip(rows, shapes, strict=True)
    )
    if not fits or (rows and not _are_on_earth(shapes)):
        raise ValueError("an element has no sound geometry")
    return rows


def _are_on_earth(shapes: list[Array]) -> bool:
    points = np.vstack(shapes)
    steps = np.abs((np.diff(points, axis=0, append=points[-1:]) + 180) % 360 - 180)
    steps[np.cumsum([shape.size // 2 for shape in shapes]) - 1] = 0
    return bool((np.abs(points) <= (180, 90)).all() and (steps < _MOST_SPAN_DEG).all())
