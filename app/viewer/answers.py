"""What the page asks about a survey. These routes are internal."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace

from ...pipelines.catalogue.groups import groups_of
from ...pipelines.catalogue.measures import units_of
from ...pipelines.catalogue.names import has_number, name_of, name_of_type
from ...pipelines.errors import InputError
from ...pipelines.export import unmapped
from ...pipelines.export.extract import Extract, Options
from ...pipelines.export.palette import colour_name
from ...pipelines.geometry.outlines import point_on
from ...pipelines.store.selection import Selection
from ...pipelines.store.survey import Survey
from ...pipelines.types import REVIEWED, WITH_CROPS, Element, own_fields
from ..web import Request
from . import labels, viewport
from .asking import Answer, number
from .deciding import last_step
from .filtering import selected
from .roads import RoadIndex

_MOST_ROWS = 500
_MOST_FID = 2**53
_IN_A_ROW = ("id", "kind", "review", "confidence", "sigma_m", "size_m", "length_m", "time", "note")
_ON_THE_MAP = ("id", "review", "style", "double", "sigma_m", "facing_deg", "reason", "change")
_BULKY = ("boxes", "lon_lat")


class Answers:
    """Each is given the survey, within one transaction."""

    def __init__(self, options: Options, roads: RoadIndex | None) -> None:
        self._options, self._roads = options, roads
        self._routes: dict[str, Callable[[Survey, Selection, Request], Answer]] = {
            "bounds": lambda survey, *_: {"bounds": survey.search.bounds()},
            "labels": lambda survey, *_: labels.offered(survey, options),
            "roads": lambda survey, *_: {"roads": roads.names(survey) if roads else []},
            "summary": _summary,
            "map": _map,
            "table": _table,
            "grid": _grid,
            "unplaced": _unplaced,
            "unmapped": _unmapped,
            "element": self._element,
            "queue": self._queue,
        }

    def answer(self, name: str, survey: Survey, asked: Request) -> Answer | None:
        route = self._routes.get(name)
        return route(survey, selected(survey, asked, self._roads), asked) if route else None

    def _element(self, survey: Survey, _: Selection, asked: Request) -> Answer:
        element = survey.layers.find(asked.value("id"))
        return {"element": self._described(survey, [element])[0] if element else None}

    def _queue(self, survey: Survey, selection: Selection, asked: Request) -> Answer:
        """They come whole, so that the page can show the next without asking."""
        sure = number(asked, "sure", _MOST_FID, -_MOST_FID) if asked.value("sure") else -_MOST_FID
        after = (
            sure,
            int(number(asked, "layer", len(REVIEWED))),
            int(number(asked, "fid", _MOST_FID)),
        )
        found, total = survey.search.queue(selection.undecided(), after, _window(asked)[1])
        rows = self._described(survey, (element for _, element in found))
        rank = dict(zip(("sure", "layer", "fid"), found[-1][0], strict=True)) if found else None
        return {"rows": rows, "total": total, "after": rank}

    def _described(self, survey: Survey, elements: Iterable[Element]) -> list[Answer]:
        described, rows = Extract(survey, Selection(), self._options).described, []
        for element in elements:
            key, label, middle = element.id, element.label or "", point_on(element)
            above = element.plate_of and survey.layers.find(element.plate_of, ["signs"])
            details = {
                "plate_of_name": described(above).name if above else None,
                "layer": element.layer,
                "lon_lat": None if element.lon_lat is None else element.lon_lat.tolist(),
                "middle": None if middle is None else middle.tolist(),
                "has_crop": bool(survey.layers.crop(key)),
                "has_before": bool(survey.layers.crop(key, before=True)),
                "has_number": has_number(label),
                "units": units_of(label),
                "machine_name": described(element.as_mapped()).name,
                "is_moved": "lon_lat" in element.machine,
                "fields": own_fields(element.fields),
                "road": self._roads and self._roads.road_of(key),
                "history": [
                    (made, {name: name in _BULKY or own for name, own in changes.items()})
                    for made, changes in survey.decisions.history(key)
                ],
            }
            rows.append(described(replace(element, fields=None)).properties() | details)
        return rows


def _summary(survey: Survey, selection: Selection, _: Request) -> Answer:
    counts = (
        row._asdict()
        | {"count": row.total, "name": name_of_type(row.kind, row.label)}
        | {"groups": groups_of(row.label or "")}
        for row in survey.search.counts(selection)
    )
    return {
        "counts": list(counts),
        "driven_m": survey.search.driven_m(selection),
        "last_step": last_step(survey),
    }


def _map(survey: Survey, selection: Selection, asked: Request) -> Answer:
    if not selection.bbox:
        raise InputError("map", "it needs a bbox", "Give one.")
    scene = viewport.scene(survey, selection, number(asked, "zoom", 24))
    return {
        "clusters": list(map(asdict, scene.clusters)),
        "signs": [_brief(survey, sign, _ON_THE_MAP) for sign in scene.signs],
        "lines": [_line(element) | {"lon_lat": at.tolist()} for element, at in scene.lines],
        "tracks": [track.tolist() for track in scene.tracks],
        "has_more_lines": scene.has_more_lines,
        "picture": survey.picture.stamp,
    }


def _table(survey: Survey, selection: Selection, asked: Request) -> Answer:
    rows, total = survey.search.page(selection, asked.value("sort"), *_window(asked))
    return {"rows": [_brief(survey, row, _IN_A_ROW) for row in rows], "total": total}


def _grid(survey: Survey, selection: Selection, asked: Request) -> Answer:
    rows, total = survey.search.pictured(selection.undecided(), *_window(asked))
    names = ("id", "kind", "label", "review", "confidence")
    return {"rows": [_brief(survey, row, names) for row in rows], "total": total}


def _unplaced(survey: Survey, selection: Selection, asked: Request) -> Answer:
    rows, total = survey.search.unplaced(selection, *_window(asked))
    names = (*_IN_A_ROW, "source", "source_s")
    return {"rows": [_brief(survey, row, names) for row in rows], "total": total}


def _unmapped(survey: Survey, selection: Selection, _: Request) -> Answer:
    rows, has_more = unmapped.unmapped(survey, selection, _MOST_ROWS)
    return {"rows": [row._asdict() for row in rows], "has_more": has_more}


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
    return int(number(asked, "offset", 2**31)), int(number(asked, "limit", _MOST_ROWS))
