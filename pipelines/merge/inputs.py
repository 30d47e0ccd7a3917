"""What a survey or a map has to give to a map. It is only read, and is checked as it is."""

import json
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..errors import InputError
from ..store.passes import KEY_CHARS, Origin, Pass
from ..store.selection import REVIEWS, Selection
from ..store.survey import StoreError, Survey, role_of, unusable
from ..types import REVIEWED, Element, Part, Shape

_MOST_STEP_DEG = 1.0
_FAULTS = (StoreError, ValueError, TypeError, LookupError, AttributeError, struct.error)


class MergeInput:
    """`passes` are as a map holds them, but still have the numbers that they have here."""

    def __init__(self, survey: Survey) -> None:
        self.path, self.is_map, self._survey = survey.path, survey.role == "map", survey
        if survey.role == "changes":
            raise InputError(self.path, "this is a list of changes", "Give surveys or maps.")
        with self._blamed():
            self.passes = [self._for_a_map(one) for one in survey.passes.all() if one.gps]
            self.decisions = survey.decisions.logged() + survey.gis_edits.pending()
            self.unplaced = survey.search.unplaced(Selection(reviews=REVIEWS), 0, 0)[1]

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["MergeInput"]:
        """A store's error within is the caller's own, and isn't laid at this survey."""
        with Survey.read(path, fold=False) as survey:
            try:
                yield cls(survey)
                return
            except StoreError as error:
                callers = error
        raise callers

    def check(self) -> None:
        with self._blamed():
            self._survey.check()
            for decision in self.decisions:
                dict(json.loads(decision.changes))

    def elements(self, offered: Pass) -> list[Element]:
        """Returns them as the machine mapped them, with their crops."""
        with self._blamed():
            if self.is_map:
                return _checked(self._survey.estimates.of_pass(offered.fid))
            return _as_mapped(self._survey.layers.of_pass(offered.fid, with_crops=True))

    def spoken_for(self) -> list[Element]:
        """Returns what only a decision keeps on the map."""
        with self._blamed():
            loose = self._survey.layers.of_pass(None, with_crops=True)
            return _as_mapped(element for element in loose if element.layer in REVIEWED)

    def reshaped(self) -> int:
        """Counts the machine's lines that were given a shape, which merging doesn't keep."""
        with self._blamed():
            moved = (one for one in self.decisions if not one.undone and "lon_lat" in one.changes)
            lines = (self._survey.layers.find(key, ["lines"]) for key in {m.element for m in moved})
            return sum(not line.is_added and line.shape is Shape.LINE for line in lines if line)

    def lines(self) -> list[tuple[str, int, str]]:
        with self._blamed():
            return self._survey.estimates.lines()

    def footage(self, offered: Pass) -> tuple[list[Part], dict[str, Any]]:
        """Returns its files, and where they were."""
        with self._blamed():
            parts = [] if offered.origin is Origin.BOXES else self._survey.passes.parts(offered.fid)
            return parts, self._survey.passes.inputs(offered.fid)

    def _for_a_map(self, mapped: Pass) -> Pass:
        return replace(
            mapped,
            fingerprint=mapped.fingerprint[:KEY_CHARS],
            start_s=mapped.true_start_s,
            state="paused" if mapped.state == "open" else mapped.state,
            edition=mapped.edition if self.is_map else self._survey.passes.edition(mapped),
            setup=None,
            calibration=None,
            clock_offset_s=None,
            series=None,
        )

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (*_FAULTS, shapely.errors.ShapelyError) as error:
            raise unusable(self.path, error) from error


def surveys_in(inputs: Sequence[Path], but: Path | None = None) -> list[Path]:
    """Folders are searched. Exports, lists of changes and hidden files in them are passed over."""
    found = []
    for given in inputs:
        paths = [given]
        if given.is_dir():
            paths = sorted(given.rglob("*.[gG][pP][kK][gG]"))
            paths = [p for p in paths if not any(n[0] == "." for n in p.relative_to(given).parts)]
            paths = [path for path in paths if role_of(path) not in ("other", "changes")]
        if not paths:
            raise InputError(given, "there is no survey in this folder", "Check the path.")
        found += paths
    by_place = {path.resolve(): path for path in found}
    return [path for place, path in by_place.items() if not (but and place == but.resolve())]


def _as_mapped(elements: Iterable[Element]) -> list[Element]:
    mapped = (element.as_mapped() for element in elements)
    return _checked([element for element in mapped if element.lon_lat is not None])


def _checked(elements: list[Element]) -> list[Element]:
    sizes = np.array([len(element.points) for element in elements], int)
    is_point = np.array([element.shape is Shape.POINT for element in elements], bool)
    points = np.vstack([np.zeros((0, 2)), *(element.points for element in elements)])
    steps = np.abs((np.diff(points, axis=0, append=points[-1:]) + 180) % 360 - 180)
    steps[np.cumsum(sizes) - 1] = 0
    is_on_earth = (np.abs(points) <= (180, 90)).all() and (steps < _MOST_STEP_DEG).all()
    if not (is_on_earth and np.where(is_point, sizes == 1, sizes > 1).all()):
        raise ValueError("an element has no sound geometry")
    return elements
