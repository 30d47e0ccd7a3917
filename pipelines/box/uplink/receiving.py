"""Writes a box's message into the survey of its trip. Repeats and order make no difference."""

import uuid
from dataclasses import replace
from pathlib import Path

from ...sources.times import iso
from ...store.passes import Origin, Pass
from ...store.survey import Survey
from ...types import Part
from .messages import Elements


def receive(folder: Path, message: Elements) -> None:
    elements, source = message.elements(), f"{message.device}/{message.trip}"
    told = Pass(
        origin=Origin.COLLECTED,
        kinds=frozenset(message.kinds),
        fingerprint=message.pass_id,
        source=source,
        start_s=message.start_s,
        gps=str(Origin.COLLECTED),
        until_s=max([0.0, *(element.last_s for element in elements)]),
        state="ended",
        series=message.series,
    )
    with Survey.write(folder / f"{source}.gpkg") as survey, survey.transaction():
        fid = _pass(survey, told, message.trip)
        for key in message.withdrawn:
            survey.derived.revise(fid, str(uuid.UUID(key)), message.sequence, None)
        for element in elements:
            time = iso(max(message.start_s + (element.source_s or 0), 0))
            stamped = replace(element, time=time, source=source)
            survey.derived.revise(fid, element.id, message.sequence, stamped)


def _pass(survey: Survey, told: Pass, trip: str) -> int:
    if not (held := survey.passes.of(told.fingerprint)):
        parts = [Part(told.fingerprint, Path(trip), 0, 0)]
        return survey.passes.add(told, parts, str(uuid.UUID(told.fingerprint))).fid
    told = replace(told, fid=held[0].fid, until_s=max(told.until_s, held[0].until_s))
    if told.series != held[0].series:
        survey.derived.forget_revisions(told.fid)
        survey.passes.update(told, "setup", "kinds")
    survey.passes.update(told, "until_s")
    return told.fid
