"""What the page asks about a survey, and what it asks to change. These routes are internal."""

import math
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from ...pipelines.catalogue.names import known_labels, name_of, name_of_type
from ...pipelines.errors import InputError
from ...pipelines.export import unmapped
from ...pipelines.export.extract import Extract, Options
from ...pipelines.export.footage import Footage
from ...pipelines.export.palette import colour_name
from ...pipelines.geometry.outlines import point_on
from ...pipelines.store.decisions import Changes
from ...pipelines.store.selection import Selection
from ...pipelines.store.survey import Survey
from ...pipelines.types import WITH_CROPS, Element
from ..web import Request
from . import viewport

Answer = dict[str, Any]
_Body = TypeVar("_Body", bound=BaseModel)
_MOST_ROWS = 500
_IN_A_ROW = ("id", "kind", "review", "confidence", "sigma_m", "size_m", "length_m", "time", "note")
_ON_THE_MAP = ("id", "review", "style", "double", "sigma_m", "facing_deg", "reason", "change")


class Answers:
    """Each is given the survey, within one transaction."""

    def __init__(self, footage: Footage, options: Options) -> None:
        self._footage, self._options = footage, options
        self.reading: dict[str, Callable[[Survey, Request], Answer]] = {
            "bounds": lambda survey, _: {"bounds": survey.search.bounds()},
            "summary": _summary,
            "map": _map,
            "table": _table,
            "unplaced": _unplaced,
            "unmapped": _unmapped,
            "labels": _labels,
            "element": self._element,
        }
        self.writing: dict[str, Callable[[Survey, Request], Answer]] = {
            "decide": _decide,
            "add": _add,
            "accept-all": lambda survey, asked: {
                "count": survey.decisions.accept_all(selected(asked))
            },
            "undo": lambda survey, _: {"ids": survey.decisions.undo()[:2]},
        }

    def _element(self, survey: Survey, asked: Request) -> Answer:
        if not (element := survey.layers.find(key := asked.value("id"))):
            return {"element": None}
        described = Extract(survey, Selection(), self._options).described
        above = element.plate_of and survey.layers.find(element.plate_of, ["signs"])
        details = {
            "plate_of_name": described(above).name if above else None,
            "layer": element.layer,
            "lon_lat": None if element.lon_lat is None else element.lon_lat.tolist(),
            "has_crop": bool(survey.layers.crop(key)),
            "has_before": bool(survey.layers.crop(key, before=True)),
            "has_frame": bool(self._footage.moment_of(survey, element)),
            "machine_name": described(element.as_mapped()).name,
            "is_moved": "lon_lat" in element.machine,
            "history": survey.decisions.history(key),
        }
        return {"element": described(element).properties() | details}


def selected(asked: Request) -> Selection:
    least, most, since, until, bbox = (
        asked.value(name) or None for name in ("min", "max", "since", "until", "bbox")
    )
    kind, review, change = (asked.query.get(name, []) for name in ("kind", "review", "change"))
    selection = Selection.parse(
        kind, (), review, least, most, since, until, bbox, change, asked.value("text")
    )
    return replace(selection, labels=tuple(asked.query.get("label", []))[:1])


def _summary(survey: Survey, asked: Request) -> Answer:
    selection, last = selected(asked), survey.decisions.last_step()
    counts = (
        row._asdict() | {"count": row.total, "name": name_of_type(row.kind, row.label)}
        for row in survey.search.counts(selection)
    )
    return {
        "counts": list(counts),
        "driven_m": survey.search.driven_m(selection),
        "last_step": last and {"count": last[0], "changes": last[1]},
    }


def _map(survey: Survey, asked: Request) -> Answer:
    if not (selection := selected(asked)).bbox:
        raise InputError("map", "it needs a bbox", "Give one.")
    scene = viewport.scene(survey, selection, _number(asked, "zoom", 24))
    return {
        "clusters": list(map(asdict, scene.clusters)),
        "signs": [_brief(survey, sign, _ON_THE_MAP) for sign in scene.signs],
        "lines": [_line(element) | {"lon_lat": at.tolist()} for element, at in scene.lines],
        "tracks": [track.tolist() for track in scene.tracks],
        "has_more_lines": scene.has_more_lines,
        "picture": survey.picture.stamp,
    }


def _table(survey: Survey, asked: Request) -> Answer:
    rows, total = survey.search.page(selected(asked), asked.value("sort"), *_window(asked))
    return {"rows": [_brief(survey, row, _IN_A_ROW) for row in rows], "total": total}


def _unplaced(survey: Survey, asked: Request) -> Answer:
    rows, total = survey.search.unplaced(selected(asked), *_window(asked))
    names = (*_IN_A_ROW, "source", "source_s")
    return {"rows": [_brief(survey, row, names) for row in rows], "total": total}


def _unmapped(survey: Survey, asked: Request) -> Answer:
    rows, has_more = unmapped.unmapped(survey, selected(asked), _MOST_ROWS)
    return {"rows": [row._asdict() for row in rows], "has_more": has_more}


def _labels(survey: Survey, _: Request) -> Answer:
    """Returns those that the survey has, and then the rest of the shipped classifier's."""
    held = set(survey.search.labels())
    labels = {*known_labels(), *held} - {"traffic_light"}
    named = sorted((label not in held, name_of_type("sign", label), label) for label in labels)
    return {"labels": [(name, label) for _, name, label in named]}


class _Decision(BaseModel):
    id: str
    changes: Changes


class _Addition(BaseModel):
    layer: Literal["signs", "lines", "areas"]
    changes: Changes


def _body(shape: type[_Body], asked: Request) -> _Body:
    try:
        return shape.model_validate_json(asked.body or b"")
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][1]) if first["loc"][1:] else "the request"
        raise InputError(name, "it can't be so", f"{first['msg']}.") from error


def _decide(survey: Survey, asked: Request) -> Answer:
    wanted = _body(_Decision, asked)
    survey.decisions.decide(wanted.id, wanted.changes)
    return {"id": wanted.id}


def _add(survey: Survey, asked: Request) -> Answer:
    wanted = _body(_Addition, asked)
    return {"id": survey.decisions.add_missed(wanted.layer, wanted.changes)}


def _brief(survey: Survey, element: Element, names: tuple[str, ...]) -> Answer:
    properties, middle = element.properties(), point_on(element)
    return {name: properties.get(name) for name in (*names, "change", "was")} | {
        "name": name_of(element),
        "colour": colour_name(element),
        "middle": None if middle is None else middle.tolist(),
        "has_crop": element.layer in WITH_CROPS and bool(survey.layers.crop(element.id)),
    }


def _line(element: Element) -> Answer:
    shown = {name: value for name, value in element.properties().items() if name in _ON_THE_MAP}
    return shown | {"layer": element.layer, "colour": colour_name(element)}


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
