"""Takes passes and decisions into a map, each once. Solving their tiles comes later."""

import json
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..files import printable
from ..sources.tables.inventory import Inventory, Record
from ..store import decisions, estimates, geometry, layers, parts, passes
from ..store.estimates import CONTROL, Stored
from ..store.layers import LAYERS, REVIEWED
from ..store.passes import MERGED, Pass
from .offers import Offer, Offers

_SPOKEN_FOR = "kept by review"  # in place of a pass's fingerprint
_CONTROL_M, _SLACK_S = 0.05, 1.0


@dataclass
class Intake:
    """Into one map, within the caller's transaction."""

    db: sqlite3.Connection
    redo: bool = False
    advice: str = ""  # on footage that is already there
    first_pass: int = 0  # those before it are another side's
    added: int = 0
    replaced: int = 0
    held: int = 0
    warnings: list[str] = field(default_factory=list)

    def take(self, offers: Offers) -> None:
        wanted = [one for one in offers.passes if not self._holds(one)]
        if wanted or offers.decisions:
            offers.check()
        for offer in wanted:
            self._take_pass(offers, offer)
        self.held += len(offers.passes) - len(wanted)
        if wanted:
            lines = "INSERT OR IGNORE INTO fused VALUES (?, ?, '[]', ?)"
            self.db.executemany(lines, offers.lines())
        self.take_spoken_for(offers)
        estimates.reconsider(self.db, decisions.adopt(self.db, offers.decisions))
        if offers.unplaced and (wanted or not offers.passes):
            self.warnings.append(
                f"{offers.path.name}: {offers.unplaced} signs have no position, and were left out."
            )

    def take_spoken_for(self, offers: Offers) -> None:
        self._add_loose(_SPOKEN_FOR, offers.spoken_for())

    def take_control(self, control: Inventory) -> None:
        """In place of any that the map had."""
        own = [_control(record) for record in control.records if record.lon_lat is not None]
        fid = self._loose_pass(CONTROL, control.path.name)
        held = self.db.execute("SELECT id FROM estimates WHERE pass = ?", (fid,))
        if {key for (key,) in held} != {one.id for one in own}:
            estimates.remove(self.db, fid)
            estimates.add(self.db, fid, list({one.id: one for one in own}.values()))

    def _holds(self, offer: Offer) -> bool:
        if offer.key in (CONTROL, _SPOKEN_FOR):
            return False
        alike = (one for one in self._rivals(offer) if not _has_other_fixes(one, offer))
        return any(_edition(one) == offer.setup["edition"] for one in alike)

    def _take_pass(self, offers: Offers, offer: Offer) -> None:
        own, rivals = offers.estimates(offer), self._rivals(offer)
        if offer.key in (CONTROL, _SPOKEN_FOR):
            self._add_loose(offer.key, own)
            return
        if not self.redo:
            rivals = self._of_the_same_pass(offer, rivals, own)
        if rivals and not self.redo and not self._is_later(offer, rivals, own):
            self.held += 1
            self.warnings.append(
                f"{offers.path.name}: another mapping of {offer.source} came first, and was kept."
                f" The same footage with the same GPS is one pass.{self.advice}"
            )
            return
        for rival in rivals:
            self._remove(rival)
        kinds = {json.loads(one.properties)["kind"] for one in own if one.layer in REVIEWED}
        fid = add_pass(self.db, offer, kinds, rivals[0].fid if rivals else None)
        files, inputs = offers.footage(offer)
        parts.add(self.db, fid, files)
        passes.add_run(self.db, fid, inputs | {"survey": offers.path.resolve()}, {})
        estimates.add(self.db, fid, own)
        for one in (one for one in own if one.layer not in REVIEWED):
            row = layers.as_row(one.layer, json.loads(one.properties)) | {"id": one.id, "pass": fid}
            self.db.execute(f"DELETE FROM {one.layer} WHERE id = ?", (one.id,))
            layers.insert(self.db, one.layer, row, geometry.decode(one.geom))
        self.replaced += bool(rivals)
        self.added += not rivals

    def _rivals(self, offer: Offer) -> list[Pass]:
        """The map's passes of the same footage."""
        return [
            one
            for one in passes.passes_of(self.db, offer.key)
            if one.from_s == offer.from_s
            or min(one.until_s, offer.until_s) - max(one.from_s, offer.from_s) > _SLACK_S
        ]

    def _of_the_same_pass(
        self, offer: Offer, rivals: Sequence[Pass], own: Sequence[Stored]
    ) -> list[Pass]:
        """Another receiver has its own error, so its log makes another pass: unless the survey
        itself was mapped again with that log, which shows in the ids."""
        query = """SELECT 1 FROM estimates
            WHERE id IN (SELECT value FROM json_each(?)) AND pass = ?"""
        ids = json.dumps([one.id for one in own]) if rivals else "[]"
        same = [
            one
            for one in rivals
            if not _has_other_fixes(one, offer) or self.db.execute(query, (ids, one.fid)).fetchone()
        ]
        if rivals and not same:
            self.warnings.append(
                f"{offer.source} is there with more than one GPS log, each of which counts as a"
                f" pass.{self.advice}"
            )
        return same

    def _is_later(self, offer: Offer, rivals: Sequence[Pass], own: Sequence[Stored]) -> bool:
        """The same survey, since resumed or mapped again, still has some of its ids."""
        query = "SELECT 1 FROM estimates WHERE pass = ?"
        had_any = any(self.db.execute(query, (one.fid,)).fetchone() for one in rivals)
        is_same = not had_any or estimates.holds_any(self.db, (one.id for one in own))
        return is_same and all(offer.setup["edition"] > _edition(one) for one in rivals)

    def _remove(self, held: Pass) -> None:
        estimates.remove(self.db, held.fid)
        for table in ("parts", "runs", *(name for name in LAYERS if name not in REVIEWED)):
            self.db.execute(f"DELETE FROM {table} WHERE pass = ?", (held.fid,))
        self.db.execute("DELETE FROM passes WHERE fid = ?", (held.fid,))

    def _add_loose(self, key: str, own: Sequence[Stored]) -> None:
        if new := [one for one in own if not estimates.holds_any(self.db, [one.id])]:
            estimates.add(self.db, self._loose_pass(key, key), new)

    def _loose_pass(self, key: str, source: str) -> int:
        """For estimates that no drive made."""
        if held := [one for one in passes.passes_of(self.db, key) if one.fid >= self.first_pass]:
            return held[0].fid
        setup: dict[str, object] = {"method": MERGED, "gps": MERGED, "start_s": None}
        setup |= {"settings": {"region": None}, "is_filmed": False, "edition": [], "kinds": []}
        return add_pass(self.db, Offer(0, key, printable(source), 0, 0, "ended", setup), set())


def add_pass(db: sqlite3.Connection, offer: Offer, kinds: set[str], fid: int | None = None) -> int:
    """One that replaces another keeps its place in the order, on which ids depend."""
    setup = json.dumps(offer.setup | {"kinds": sorted(kinds.union(offer.setup["kinds"]))})
    state = "paused" if offer.state == "open" else offer.state
    cursor = db.execute(
        "INSERT INTO passes (fid, id, fingerprint, source, setup, from_s, owed_s, until_s, state)"
        " VALUES (?, ?, ?, ?, ?, ?, 0, ?, ?)",
        (
            fid,
            str(uuid.uuid4()),
            offer.key,
            offer.source,
            setup,
            offer.from_s,
            offer.until_s,
            state,
        ),
    )
    return cursor.lastrowid or 0


def _edition(held: Pass) -> list[object]:
    return list(json.loads(held.setup_json)["edition"])


def _has_other_fixes(held: Pass, offer: Offer) -> bool:
    ours, theirs = offer.setup.get("fixes"), json.loads(held.setup_json).get("fixes")
    return bool(ours and theirs and ours != theirs)


def _control(record: Record) -> Stored:
    has = {
        "kind": record.kind,
        "sigma_gps_m": 0.0,
        "sigma_geometry_m": record.sigma_m or _CONTROL_M,
    }
    has |= {"label": record.label, "facing_deg": record.facing_deg}
    text = json.dumps({name: value for name, value in has.items() if value is not None})
    geom = geometry.encode(record.lon_lat) or b""
    return Stored(str(uuid.uuid5(uuid.NAMESPACE_OID, text + geom.hex())), "signs", geom, text)
