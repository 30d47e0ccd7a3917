"""What the page asks about a survey, and what it asks to change. These routes are internal."""

import math
import sqlite3
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from ...pipelines.catalogue.names import known_labels, name_of
from ...pipelines.errors import InputError
from ...pipelines.export.extract import Extract, Options
from ...pipelines.export.palette import colour_name
from ...pipelines.review import counts, listing, unmapped, viewport
from ...pipelines.review.footage import Footage
from ...pipelines.store import decisions, layers
from ...pipelines.store.layers import Feature
from ...pipelines.store.selection import Selection
from ..web import Request

Answer = dict[str, Any]
_Body = TypeVar("_Body", bound=BaseModel)
_MOST_ROWS = 500
_IN_A_ROW = (
    "id",
    "kind",
    "review",
    "confidence",
    "sigma_m",
    "size_m",
    "length_m",
    "time",
    "note",
    "change",
    "was",
)
_ON_THE_MAP = ("id", "review", "style", "double", "sigma_m", "facing_deg", "reason", "change")


class Answers:
    """Each is given the survey, within one transaction."""

    def __init__(self, footage: Footage, options: Options) -> None:
        self._footage, self._options = footage, options
        self.reading: dict[str, Callable[[sqlite3.Connection, Request], Answer]] = {
            "bounds": lambda db, _: {"bounds": counts.bounds(db)},
            "summary": _summary,
            "map": _map,
            "table": _table,
            "unplaced": _unplaced,
            "unmapped": _unmapped,
            "labels": _labels,
            "element": self._element,
        }
        self.writing: dict[str, Callable[[sqlite3.Connection, Request], Answer]] = {
            "decide": _decide,
            "add": _add,
            "accept-all": lambda db, asked: {"count": decisions.accept_all(db, selected(asked))},
            "undo": lambda db, _: {"ids": decisions.undo(db)[:2]},
        }

    def _element(self, db: sqlite3.Connection, asked: Request) -> Answer:
        if not (feature := layers.find(db, key := asked.value("id"))):
            return {"element": None}
        described = Extract(db, "", Selection(), self._options).described
        has = described(feature).properties
        machines = described(replace(feature, properties=feature.properties | feature.machine))
        own = {
            "layer": feature.layer,
            "lon_lat": None if feature.lon_lat is None else feature.lon_lat.tolist(),
            "has_crop": bool(layers.crop_of(db, key)),
            "has_before": bool(layers.crop_of(db, key, before=True)),
            "has_frame": bool(self._footage.moment_of(db, feature)),
            "machine_name": machines.properties["name"],
            "is_moved": "lon_lat" in feature.machine,
            "history": decisions.history(db, key),
        }
        return {"element": has | own}


def selected(asked: Request) -> Selection:
    least, most, since, until, bbox = (
        asked.value(name) or None for name in ("min", "max", "since", "until", "bbox")
    )
    kind, review, change = (asked.query.get(name, []) for name in ("kind", "review", "change"))
    selection = Selection.parse(kind, (), review, least, most, since, until, bbox, change)
    return replace(selection, labels=tuple(asked.query.get("label", []))[:1])


def _summary(db: sqlite3.Connection, asked: Request) -> Answer:
    selection = selected(asked)
    return {
        "counts": [row | {"name": name_of(row)} for row in counts.counts(db, selection)],
        "driven_m": counts.driven_m(db, selection),
        "last_step": decisions.last_step(db),
    }


def _map(db: sqlite3.Connection, asked: Request) -> Answer:
    if not (selection := selected(asked)).bbox:
        raise InputError("map", "it needs a bbox", "Give one.")
    scene = viewport.scene(db, selection, _number(asked, "zoom", 24))
    return {
        "clusters": list(map(asdict, scene.clusters)),
        "signs": [_brief(db, sign, _ON_THE_MAP) for sign in scene.signs],
        "lines": [_line(feature) | {"lon_lat": at.tolist()} for feature, at in scene.lines],
        "tracks": [track.tolist() for track in scene.tracks],
        "has_more_lines": scene.has_more_lines,
    }


def _table(db: sqlite3.Connection, asked: Request) -> Answer:
    rows, total = listing.page(db, selected(asked), asked.value("sort"), *_window(asked))
    return {"rows": [_brief(db, row, _IN_A_ROW) for row in rows], "total": total}


def _unplaced(db: sqlite3.Connection, asked: Request) -> Answer:
    rows, total = listing.unplaced(db, selected(asked), *_window(asked))
    names = (*_IN_A_ROW, "source", "source_s")
    return {"rows": [_brief(db, row, names) for row in rows], "total": total}


def _unmapped(db: sqlite3.Connection, asked: Request) -> Answer:
    rows, has_more = unmapped.unmapped(db, selected(asked), _MOST_ROWS)
    return {"rows": rows, "has_more": has_more}


def _labels(db: sqlite3.Connection, _: Request) -> Answer:
    """The shipped namer's, and any others that the survey has."""
    held = db.execute("SELECT DISTINCT label FROM signs WHERE label NOT NULL")
    labels = {*known_labels(), *(label for (label,) in held)}
    named = ((name_of({"kind": "sign", "label": label}), label) for label in labels)
    return {"labels": sorted(pair for pair in named if pair[1] != "traffic_light")}


class _Decision(BaseModel):
    id: str
    changes: decisions.Changes


class _Addition(BaseModel):
    layer: Literal["signs", "lines", "areas"]
    changes: decisions.Changes


def _body(shape: type[_Body], asked: Request) -> _Body:
    try:
        return shape.model_validate_json(asked.body or b"")
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][1]) if first["loc"][1:] else "the request"
        raise InputError(name, "it can't be so", f"{first['msg']}.") from error


def _decide(db: sqlite3.Connection, asked: Request) -> Answer:
    wanted = _body(_Decision, asked)
    decisions.decide(db, wanted.id, wanted.changes)
    return {"id": wanted.id}


def _add(db: sqlite3.Connection, asked: Request) -> Answer:
    wanted = _body(_Addition, asked)
    return {"id": decisions.add_missed(db, wanted.layer, wanted.changes)}


def _brief(db: sqlite3.Connection, feature: Feature, names: tuple[str, ...]) -> Answer:
    has, middle = feature.properties, feature.middle
    return {name: has.get(name) for name in names} | {
        "name": name_of(has),
        "colour": colour_name(has),
        "middle": None if middle is None else middle.tolist(),
        "has_crop": feature.layer in layers.WITH_CROPS and bool(layers.crop_of(db, has["id"])),
    }


def _line(feature: Feature) -> Answer:
    has = feature.properties
    own = {"layer": feature.layer, "colour": colour_name(has)}
    return own | {name: has[name] for name in _ON_THE_MAP if name in has}


def _window(asked: Request) -> tuple[int, int]:
    return int(_number(asked, "offset", 2**31)), int(_number(asked, "limit", _MOST_ROWS))


def _number(asked: Request, name: str, most: float) -> float:
    try:
        value = float(asked.value(name) or 0)
    except ValueError:
        value = math.nan
    if not 0 <= value <= most:
        raise InputError(name, "this is out of range", f"Give a number from 0 to {most}.")
    return value
