"""Takes passes and decisions into a map, each once. Solving their tiles comes later."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from ..monitor import Progress
from ..sources.tables.inventory import Inventory, Record
from ..store import geometry
from ..store.passes import Origin, Pass
from ..store.survey import Survey
from ..types import REVIEWED, Element, Shape
from .inputs import MergeInput

# These passes hold estimates that no drive made, and have a name in place of a fingerprint.
LOOSE = {Origin.CONTROL: "control points", Origin.REVIEW: "kept by review"}
_CONTROL_M = 0.05
_SLACK_S = 1.0


@dataclass
class Intake:
    """It adds to one map, within the caller's transaction."""

    map: Survey
    redo: bool = False
    advice: str = ""  # on footage that is already there
    first_pass: int = 0  # Those before it are another side's.
    added: int = 0
    replaced: int = 0
    held: int = 0
    warnings: list[str] = field(default_factory=list)

    def take_all(self, paths: Sequence[Path], progress: Progress) -> list[InputError]:
        """Returns what is wrong with those that it left out."""
        refused = []
        for number, path in enumerate(paths, start=1):
            before = self.added, self.replaced, self.held
            try:
                with self.map.savepoint(), MergeInput.open(path) as given:
                    self._take(given)
            except InputError as error:
                self.added, self.replaced, self.held = before
                refused.append(error)
            progress("surveys", number, len(paths))
        return refused

    def take_spoken_for(self, given: MergeInput) -> None:
        self._add_loose(Origin.REVIEW, given.spoken_for())

    def take_control(self, control: Inventory) -> None:
        """They take the place of any that the map had."""
        placed = (record for record in control.records if record.lon_lat is not None)
        points = {point.id: point for point in map(_control_point, placed)}
        fid = self._loose_pass(Origin.CONTROL, control.path.name)
        if self.map.estimates.ids(fid) != points.keys():
            self.map.estimates.remove(fid)
            self.map.estimates.add(fid, list(points.values()))

    def _take(self, given: MergeInput) -> None:
        wanted = []
        for offered in given.passes:
            held = self._same_edition(offered)
            if held and not given.is_map:
                self._complete_kinds(held, offered)
            if not held or offered.origin in LOOSE:
                wanted.append(offered)
        if wanted or given.decisions:
            given.check()
        for offered in wanted:
            self._take_pass(given, offered)
        self.held += len(given.passes) - len(wanted)
        self.map.estimates.adopt_lines(given.lines() if wanted else ())
        self.take_spoken_for(given)
        self.map.estimates.reconsider(self.map.decisions.adopt(given.decisions))
        if not given.is_map and (count := given.reshaped()):
            self.warnings.append(
                f"{given.path.name}: {count} lines were reshaped in a GIS or by an earlier release."
                " The map may not keep those shapes. It keeps what Edit draws in 'roadcap view'."
            )
        if given.unplaced and (wanted or not given.passes):
            self.warnings.append(
                f"{given.path.name}: {given.unplaced} signs have no position, and were left out."
            )

    def _same_edition(self, offered: Pass) -> Pass | None:
        alike = (held for held in self._conflicts(offered) if not _has_other_fixes(held, offered))
        return next((held for held in alike if held.edition == offered.edition), None)

    def _complete_kinds(self, held: Pass, offered: Pass) -> None:
        """A map of format 1 didn't record all that a pass looked for, but its survey tells."""
        if offered.kinds - held.kinds:
            self.map.passes.update(replace(held, kinds=held.kinds | offered.kinds), "kinds")
            self.map.estimates.reconsider(self.map.estimates.ids(held.fid))

    def _take_pass(self, given: MergeInput, offered: Pass) -> None:
        elements, conflicts = given.elements(offered), self._conflicts(offered)
        if offered.origin in LOOSE:
            self._add_loose(offered.origin, elements)
            return
        if conflicts and not self.redo:
            conflicts, may_replace = self._same_passes(offered, conflicts, elements)
            if not may_replace:
                self.held += 1
                self.warnings.append(
                    f"{given.path.name}: another mapping of {offered.source} came first, and was"
                    f" kept. The same footage with the same GPS is one pass.{self.advice}"
                )
                return
        for held in conflicts:
            self.map.estimates.remove(held.fid)
            self.map.passes.remove(held.fid)
        # One that replaces another keeps its place in the order, on which ids depend.
        kinds = offered.kinds | {element.kind for element in elements if element.layer in REVIEWED}
        new = replace(offered, kinds=kinds, fid=conflicts[0].fid if conflicts else 0)
        parts, inputs = given.footage(offered)
        fid = self.map.passes.add(new, parts).fid
        self.map.passes.add_run(fid, inputs | {"survey": given.path.resolve()}, {})
        self.map.estimates.add(fid, elements)
        for element in (element for element in elements if element.layer not in REVIEWED):
            self.map.layers.put(replace(element, pass_fid=fid))
        self.replaced += bool(conflicts)
        self.added += not conflicts

    def _conflicts(self, offered: Pass) -> list[Pass]:
        """Returns the map's passes of the same footage."""
        return [
            held
            for held in self.map.passes.of(offered.fingerprint)
            if held.from_s == offered.from_s
            or min(held.until_s, offered.until_s) - max(held.from_s, offered.from_s) > _SLACK_S
        ]

    def _same_passes(
        self, offered: Pass, conflicts: Sequence[Pass], elements: Sequence[Element]
    ) -> tuple[list[Pass], bool]:
        """Returns those that are this very pass, and whether this is a later mapping of them.

        Another receiver has its own error, so its log makes another pass, unless the survey itself
        was mapped again with it. A survey that was resumed or mapped again keeps some of its ids.
        """
        ours = {e.id for e in elements}
        theirs = {p.fid: self.map.estimates.ids(p.fid) for p in conflicts}
        same = [p for p in conflicts if not _has_other_fixes(p, offered) or ours & theirs[p.fid]]
        if not same:
            self.warnings.append(
                f"{offered.source} is there with more than one GPS log, each of which counts as a"
                f" pass.{self.advice}"
            )
        held = set().union(*(theirs[p.fid] for p in same))
        is_later = all(offered.edition > p.edition for p in same)
        return same, bool(ours & held or not held) and is_later

    def _add_loose(self, origin: Origin, elements: Sequence[Element]) -> None:
        if new := [element for element in elements if not self.map.estimates.holds(element.id)]:
            self.map.estimates.add(self._loose_pass(origin, LOOSE[origin]), new)

    def _loose_pass(self, origin: Origin, source: str) -> int:
        if held := [one for one in self.map.passes.of(LOOSE[origin]) if one.fid >= self.first_pass]:
            return held[0].fid
        new = Pass(origin=origin, kinds=frozenset(), fingerprint=LOOSE[origin], source=source)
        return self.map.passes.add(replace(new, gps="merged", state="ended")).fid


def _has_other_fixes(first: Pass, second: Pass) -> bool:
    """A box has one receiver, whether its pass comes from its own file or from its messages."""
    return first.gps != second.gps and not {first.origin, second.origin} & {
        Origin.LIVE,
        Origin.COLLECTED,
    }


def _control_point(record: Record) -> Element:
    """Its id follows from what is said of it, so that the same file changes nothing."""
    said = {
        "kind": record.kind,
        "sigma_gps_m": 0.0,
        "sigma_geometry_m": record.sigma_m or _CONTROL_M,
    }
    said |= {"label": record.label, "facing_deg": record.facing_deg}
    text = json.dumps({name: value for name, value in said.items() if value is not None})
    key = uuid.uuid5(uuid.NAMESPACE_OID, text + (geometry.encode(record.lon_lat) or b"").hex())
    return Element.parse(Shape.POINT, record.lon_lat, said.items(), id=str(key))
