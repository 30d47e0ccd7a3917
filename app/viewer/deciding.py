"""What the page asks to change. It may send a decision or an undo twice, which is made once."""

import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...pipelines.catalogue.names import name_of
from ...pipelines.errors import InputError
from ...pipelines.evidence.footage import Footage
from ...pipelines.store.changes import Changes, Points, as_logged
from ...pipelines.store.decisions import Step
from ...pipelines.store.survey import Survey
from ...pipelines.types import MARKINGS, Corners, Element, Review
from ..web import Request
from .asking import Answer, body
from .fields import OwnField, require_declared
from .filtering import selected
from .roads import RoadIndex

_MOST_AT_ONCE = 500
_StepId = Annotated[str, Field(pattern=r"^[\w-]{16,64}$")]


class _Step(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    step: _StepId = Field(default_factory=lambda: str(uuid.uuid4()))


class _Decision(_Step):
    id: str
    changes: Changes
    was_undecided: bool = False  # as the page showed it


class _Decisions(_Step):
    """With `undo`, it takes its step back."""

    decisions: Annotated[list[_Decision], Field(max_length=_MOST_AT_ONCE)] = []
    undo: bool = False


class _Steps(BaseModel):
    steps: Annotated[list[_Decisions], Field(max_length=_MOST_AT_ONCE)]


class _Addition(_Step):
    layer: Literal["signs", "lines", "areas"]
    changes: Changes


class _Redrawing(_Step):
    ids: Annotated[list[str], Field(min_length=1, max_length=_MOST_AT_ONCE)]
    parts: Annotated[list[Points], Field(min_length=1, max_length=_MOST_AT_ONCE)]


class _Boxing(_Step):
    pass_fid: Annotated[int, Field(alias="pass", ge=0, le=2**31)]
    time_s: float
    corners: Corners
    changes: Changes


class Deciding:
    def __init__(
        self, path: Path, footage: Footage, fields: Mapping[str, OwnField], roads: RoadIndex | None
    ) -> None:
        self._path, self._footage, self._fields, self._roads = path, footage, fields, roads
        self.routes: dict[str, Callable[[Request], Answer]] = {
            "decide": self._decide,
            "steps": lambda asked: self._take(body(_Steps, asked).steps),
            "add": self._add,
            "box": self._box,
            "redraw": self._redraw,
            "accept-all": self._accept_all,
            "undo": self._undo,
        }

    def _decide(self, asked: Request) -> Answer:
        wanted = body(_Decision, asked)
        self._take([_Decisions(step=wanted.step, decisions=[wanted])])
        return {"id": wanted.id}

    def _take(self, steps: Sequence[_Decisions]) -> Answer:
        """Returns the names of those that someone else had decided otherwise, which stay so."""
        moved, kept = [], []
        with Survey.edit(self._path) as survey:
            for step in steps:
                if step.undo:
                    moved += survey.decisions.undo(step.step)
                elif not survey.decisions.holds(step.step):
                    for one in step.decisions:
                        require_declared(one.changes.fields, self._fields)
                        if other := _decided_otherwise(survey, one):
                            kept.append(f"{name_of(other)} is {other.review}")
                        else:
                            survey.decisions.decide(one.id, one.changes, step.step)
                    moved += [one.id for one in step.decisions if one.changes.lon_lat]
        self._note_moved(moved)
        return {"kept": kept}

    def _add(self, asked: Request) -> Answer:
        wanted = body(_Addition, asked)
        require_declared(wanted.changes.fields, self._fields)
        with Survey.edit(self._path) as survey:
            return {"id": survey.decisions.add_missed(wanted.layer, wanted.changes, wanted.step)}

    def _box(self, asked: Request) -> Answer:
        """The frames are read before the survey is locked, since that takes seconds."""
        from ...pipelines.evidence.films import Films
        from ...pipelines.evidence.following import follow
        from .evidence import film_of

        wanted = body(_Boxing, asked)
        kind, label = wanted.changes.kind, wanted.changes.label
        if kind in MARKINGS:
            raise InputError(kind, "a box places only what stands", "Add a marking on the map.")
        require_declared(wanted.changes.fields, self._fields)
        with Survey.read(self._path) as survey, Films(survey, self._footage) as films:
            film = film_of(films, wanted.pass_fid)
            followed = follow(film, wanted.time_s, wanted.corners, kind, label)
        new, decision = followed.element, as_logged(wanted.changes, "signs") | {"kind": kind}
        decision["footage"] = film.mapped.fingerprint
        decision["boxes"] = [[time_s, *corners] for time_s, corners in followed.boxes.items()]
        if new.lon_lat is not None and new.facing_deg is not None:
            decision |= {"lon_lat": new.lon_lat.tolist(), "facing_deg": round(new.facing_deg, 1)}
        with Survey.edit(self._path) as survey:
            key = survey.decisions.add(new, decision, wanted.step)
        return {"id": key, "frames": len(followed.boxes), "is_placed": "lon_lat" in decision}

    def _redraw(self, asked: Request) -> Answer:
        wanted = body(_Redrawing, asked)
        with Survey.edit(self._path) as survey:
            keys = survey.decisions.redraw(wanted.ids, wanted.parts, wanted.step)
        self._note_moved(keys)
        return {"id": keys[0]}

    def _accept_all(self, asked: Request) -> Answer:
        with Survey.read(self._path) as survey:
            selection = selected(survey, asked, self._roads)
        with Survey.edit(self._path) as survey:
            return {"count": survey.decisions.accept_all(selection, body(_Step, asked).step)}

    def _undo(self, _: Request) -> Answer:
        with Survey.edit(self._path) as survey:
            undone, keys = last_step(survey), survey.decisions.undo()
        self._note_moved(keys[:_MOST_AT_ONCE])
        return {"ids": keys[:2], "undone": undone}

    def _note_moved(self, keys: Sequence[str]) -> None:
        if self._roads:
            self._roads.note_moved(keys)


def _decided_otherwise(survey: Survey, wanted: _Decision) -> Element | None:
    element = survey.layers.find(wanted.id) if wanted.was_undecided else None
    if element is None or element.review not in (Review.ACCEPTED, Review.REJECTED):
        return None
    return None if wanted.changes.review in (None, element.review.value) else element


def last_step(survey: Survey) -> Answer | None:
    """Returns what an undo would take back, which may be an edit in a GIS that isn't logged yet."""
    edit = survey.gis_edits.latest()
    step = Step(edit.step, 1, edit.element, json.loads(edit.changes)) if edit else None
    if not (step := step or survey.decisions.last_step()):
        return None
    element = survey.layers.find(step.element)
    changes = {name: value for name, value in step.changes.items() if name != "boxes"}
    return {"count": step.total, "changes": changes, "name": element and name_of(element)}
