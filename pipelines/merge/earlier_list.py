"""What people did in the list of changes that a new one replaces."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..geometry.earth import Plane
from ..mapping.identity import is_seen_again
from ..store.decisions import Logged
from ..store.selection import Selection
from ..store.survey import OTHER_FILE, Survey
from ..types import Change, Doubt, Element, Review

_SAME_POST_M = 30.0
_KEY_TITLE = re.compile(r"(?i)(id|no|nr|num|number|ref|key|tag|asset)\.?$")
_MOST_ALIKE = 20  # A cell that more rows share doesn't tell which is which.
_VERDICT = ("review", "kind", "label", "text", "value", "unit", "lon_lat")


@dataclass(frozen=True)
class EarlierList:
    decisions: Sequence[Logged] = ()
    added: Sequence[Element] = ()
    rows: dict[str, Element] = field(default_factory=dict)  # of the inventory, by id

    @classmethod
    def read(cls, path: Path) -> "EarlierList":
        with Survey.read(path, OTHER_FILE) as survey:
            survey.require_role("changes")
            decisions = survey.decisions.logged() + survey.gis_edits.pending()
            rows = _rows(survey) if decisions else {}
            return cls(decisions, survey.decisions.added(), rows)

    def hand_on(self, survey: Survey) -> None:
        """`survey` is the new list, which has adopted the decisions and has all its rows."""
        self._add_again(survey)
        decided = {one.element for one in self.decisions if not one.undone}
        now = _rows(survey) if decided else {}
        gone = [row for key, row in self.rows.items() if key not in now]
        new = [row for key, row in now.items() if key not in self.rows]
        for old, row in _edited(gone, new) if any(one.id in decided for one in gone) else ():
            # A verdict is about what became of a sign at a place. A note is about the row.
            holds = old.change == row.change and _is_near(old, row)
            if old.id in decided:
                survey.decisions.share(old.id, row.id, () if holds else _VERDICT)
                survey.decisions.show("signs", row.id)

    def _add_again(self, survey: Survey) -> None:
        """One that the drives have now found too is listed as the person's."""
        own = [one for one in self.added if one.layer == "signs" and one.review != Review.REJECTED]
        found = Selection(changes=(Change.ADDED,), reviews=(Review.UNREVIEWED,))
        for row in list(survey.layers.select(found, ["signs"])) if own else ():
            if any(is_seen_again(row, one) for one in own):
                survey.decisions.put(replace(row.as_mapped(), doubt=Doubt.ADDED_BEFORE))
        for element in self.added:
            survey.decisions.put(replace(element, note=None, condition=None, fields=None))


def _rows(survey: Survey) -> dict[str, Element]:
    return {row.id: row.as_mapped() for row in survey.layers.all(["signs"]) if row.record}


def _edited(gone: list[Element], new: list[Element]) -> Iterator[tuple[Element, Element]]:
    """Pairs rows that have gone with the new ones that they were edited into, the likest first."""
    before, after = ([_cells(row) for row in rows] for rows in (gone, new))
    counts, holders = Counter(c for cells in before for c in cells.items()), defaultdict(list)
    for at, cells in enumerate(after):
        for cell in cells.items():
            holders[cell].append(at)
    offers, near = [], _near(gone, new)
    for at, cells in enumerate(before):
        rare = [cell for cell in cells.items() if len(holders[cell]) <= _MOST_ALIKE]
        keys = [c for c in rare if _KEY_TITLE.search(c[0]) and counts[c] == len(holders[c]) == 1]
        keyed = {holders[cell][0] for cell in keys}
        for other in {number for cell in rare for number in holders[cell]} | near[at]:
            shared = cells.keys() & after[other].keys()
            edited = [title for title in shared if cells[title] != after[other][title]]
            types = ((row.was or row.label) for row in (gone[at], new[other]))
            if len(set(types)) > 1 and any(map(_KEY_TITLE.search, edited)):
                continue  # It is another sign in the same place.
            differing = len(edited)
            most = max(len(shared) / 2, 2 + (other in keyed)) if other in near[at] | keyed else 1
            if differing <= most and differing < len(shared):
                offers.append((differing, other not in keyed, at, other))
    taken = set[int](), set[int]()
    for *_, at, other in sorted(offers):
        if at not in taken[0] and other not in taken[1]:
            taken[0].add(at)
            taken[1].add(other)
            yield gone[at], new[other]


def _cells(row: Element) -> dict[str, str]:
    """A cell that was filled in or emptied makes no row another."""
    cells: dict[str, Any] = json.loads(row.record or "{}")
    return {title: str(cell) for title, cell in cells.items() if cell not in (None, "")}


def _near(gone: list[Element], new: list[Element]) -> defaultdict[int, set[int]]:
    near = defaultdict[int, set[int]](set)
    if origin := next((row for row in gone if row.lon_lat is not None), None):
        plane = Plane(origin.points[0])
        old, now = (_points(plane, rows) for rows in (gone, new))
        for at, other in shapely.STRtree(now).query(old, "dwithin", _SAME_POST_M).T.tolist():
            near[at].add(other)
    return near


def _points(plane: Plane, rows: list[Element]) -> Any:
    placed = [at for at, row in enumerate(rows) if row.lon_lat is not None]
    points = np.full(len(rows), None)
    if placed:
        points[placed] = shapely.points(plane.metres(np.array([rows[at].lon_lat for at in placed])))
    return points


def _is_near(old: Element, new: Element) -> bool:
    if old.lon_lat is None or new.lon_lat is None:
        return old.lon_lat is new.lon_lat
    return bool(np.linalg.norm(Plane(old.lon_lat).metres(new.lon_lat)) <= _SAME_POST_M)
