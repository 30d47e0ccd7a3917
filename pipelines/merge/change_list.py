"""A list of changes. It is written as a survey, so that it is viewed and exported as one."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..catalogue.measures import labelled_value
from ..store.survey import Survey
from ..types import LAYERS, REVIEWED, Change, Element

_NAMESPACE = uuid.UUID("0d0c6f6e-8a3b-4b57-a1de-5b1f0c7d2e44")


class ChangeList:
    """`only` are the changes that are wanted, if not all are. `folder` is for scratch maps."""

    def __init__(self, survey: Survey, only: Sequence[str], folder: Path) -> None:
        self.survey, self._only, self.folder = survey, only, folder
        self.warnings: list[str] = []

    def cover(self, source: Survey, first_pass: int) -> None:
        """Takes a map's passes, with the tracks and gaps of those from this number on."""
        for mapped in source.passes.all():
            self.survey.passes.add(mapped, source.passes.parts(mapped.fid))
            self.survey.passes.add_run(mapped.fid, source.passes.inputs(mapped.fid), {})
        for element in source.layers.all(LAYERS[len(REVIEWED) :]):
            if (element.pass_fid or 0) >= first_pass:
                self.survey.layers.put(element)

    def add(self, change: Element, before: bytes | None = None, after: bytes | None = None) -> None:
        """Its id follows from `id` and from what happened, so a decision holds for just that.

        A plate's sign has another id here, or no row at all, so the plate is tied to none.
        """
        if change.change in self._only or not self._only:
            facts: list[object] = [change.id, str(change.change), change.label]
            has_own_value = change.value not in (None, labelled_value(change.label))
            if change.change is Change.CHANGED and has_own_value:
                facts.append(change.value)
            row = replace(change, id=str(uuid.uuid5(_NAMESPACE, repr(facts))), plate_of=None)
            self.survey.decisions.put(replace(row, crop_before=before, crop=after or before))
