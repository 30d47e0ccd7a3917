"""The page's filters, as a selection."""

from dataclasses import replace

from ...pipelines.catalogue.groups import GROUPS
from ...pipelines.errors import InputError
from ...pipelines.store.selection import Selection
from ...pipelines.store.survey import Survey
from ..web import Request
from .roads import RoadIndex

_MOST_LABELS = 400


def selected(survey: Survey, asked: Request, roads: RoadIndex | None) -> Selection:
    """An element passes if it has any of the labels, or is in any of the groups."""
    least, most, since, until, bbox = (
        asked.value(name) or None for name in ("min", "max", "since", "until", "bbox")
    )
    kind, review, change = (asked.query.get(name, []) for name in ("kind", "review", "change"))
    selection = Selection.parse(
        kind, (), review, least, most, since, until, bbox, change, asked.value("text")
    )
    grouped = (label for name in asked.query.get("group", []) for label in GROUPS.get(name, [name]))
    if len(labels := (*asked.query.get("label", []), *grouped)) > _MOST_LABELS:
        raise InputError("label", "too many are ticked", f"Tick up to {_MOST_LABELS}.")
    ids = roads.ids_on(survey, road) if roads and (road := asked.value("road")) else None
    return replace(selection, labels=labels, ids=ids)
