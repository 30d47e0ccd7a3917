"""A pass is one stretch of one clip, mapped with one setup. It may take several runs."""

import json
import sqlite3
import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Literal

from pydantic import TypeAdapter

from ..files import printable
from ..geometry.camera import Camera
from ..settings import EngineSettings, Settings
from ..sources.times import iso
from . import parts

if TYPE_CHECKING:
    from ..geometry.calibration import Calibration

State = Literal["open", "paused", "ended", "replaced"]
_SELECT = """SELECT fid, fingerprint, source, setup, from_s, owed_s, until_s, state, calibration,
    clock_offset_s FROM passes"""
Method = Literal["drive", "drive, synchronised", "live", "boxes", "photos"]
COLLECTED, MERGED = "collected", "merged"  # in place of a method, for elements with no log


@dataclass(frozen=True)
class Setup:
    """All that, with the log, decides the elements."""

    camera: Camera
    settings: Settings
    start_s: float | None  # UTC at the camera clock's zero
    gps: str | None  # the fixes' fingerprint
    models: dict[str, str]  # hashes
    method: Method

    def to_json(self) -> str:
        return json.dumps(
            {**asdict(self), "settings": self.settings.model_dump(mode="json")}, sort_keys=True
        )


@dataclass(frozen=True)
class Pass:
    fid: int
    fingerprint: str
    source: str
    setup_json: str
    from_s: float
    owed_s: float
    until_s: float
    state: State
    calibration_json: str | None
    clock_offset_s: float | None  # as the drive showed it; None if it didn't

    @property
    def start_s(self) -> float | None:
        start_s: float | None = json.loads(self.setup_json)["start_s"]
        return start_s

    @property
    def true_start_s(self) -> float | None:
        return None if self.start_s is None else self.start_s + (self.clock_offset_s or 0)

    @property
    def has_gps(self) -> bool:
        return json.loads(self.setup_json)["gps"] is not None

    @property
    def region(self) -> str | None:
        region: str | None = json.loads(self.setup_json)["settings"]["region"]
        return region

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(json.loads(self.setup_json)["settings"])

    @property
    def has_log(self) -> bool:
        return json.loads(self.setup_json)["method"] not in (COLLECTED, MERGED)

    def setup(self) -> Setup:
        return TypeAdapter(Setup).validate_json(self.setup_json)

    def was_made_with(self, setup: Setup) -> bool:
        """Where the models run aside, which changes no answer but for rounding."""
        ours, theirs = (_comparable(text) for text in (self.setup_json, setup.to_json()))
        return bool(ours == theirs)

    def calibrated(self, calibration: "Calibration") -> "Pass":
        offset_s = calibration.clock_offset_s if "clock" in calibration.estimated else None
        return replace(
            self, calibration_json=json.dumps(asdict(calibration)), clock_offset_s=offset_s
        )

    def calibration(self) -> "Calibration":
        """That its elements were made with."""
        from ..geometry.calibration import Calibration  # noqa: PLC0415 - a viewer needs no SciPy

        if self.calibration_json:
            return TypeAdapter(Calibration).validate_json(self.calibration_json)
        return Calibration.given(self.setup().camera)


def _comparable(setup_json: str) -> Any:
    setup = json.loads(setup_json)
    del setup["settings"]["engine"]
    for own in setup["settings"]["models"].values():
        for section in (own, *own["branches"].values()):
            for key in (*EngineSettings.model_fields, "place", "file"):
                section.pop(key, None)
    return setup


def passes_of(db: sqlite3.Connection, clip_fingerprint: str) -> list[Pass]:
    query = f"{_SELECT} WHERE fingerprint = ? AND state != 'replaced' ORDER BY from_s"
    return [Pass(*row) for row in db.execute(query, (clip_fingerprint,))]


def latest_first(db: sqlite3.Connection) -> list[Pass]:
    query = f"{_SELECT} WHERE state != 'replaced' ORDER BY json_extract(setup, '$.start_s') DESC"
    return [Pass(*row) for row in db.execute(query)]


def simultaneous(db: sqlite3.Connection, mapped: Pass, least_s: float) -> list[str]:
    """The sources of other passes that cover the same time, with some of the same fixes."""
    rows = db.execute(
        """WITH timed AS (
            SELECT fid, source, json_extract(setup, '$.start_s') + from_s AS first,
                json_extract(setup, '$.start_s') + until_s AS last
            FROM passes WHERE state != 'replaced')
        SELECT other.source FROM timed AS own, timed AS other
        WHERE own.fid = ? AND other.fid != own.fid
            AND min(own.last, other.last) - max(own.first, other.first) > ?
            AND EXISTS (SELECT 1 FROM fixes AS a JOIN fixes AS b USING (time_s, lat, lon)
                WHERE a.pass = own.fid AND b.pass = other.fid)""",
        (mapped.fid, least_s),
    )
    return [source for (source,) in rows]


def unfinished(db: sqlite3.Connection) -> list[Pass]:
    """Those that are running now, or were killed."""
    return [Pass(*row) for row in db.execute(f"{_SELECT} WHERE state = 'open' ORDER BY fid")]


def reloaded(db: sqlite3.Connection, mapped: Pass) -> Pass:
    return Pass(*db.execute(f"{_SELECT} WHERE fid = ?", (mapped.fid,)).fetchone())


def add_pass(
    db: sqlite3.Connection,
    own: Sequence[parts.Part],
    clip_fingerprint: str,
    setup: Setup,
    from_s: float,
    owed_s: float,
) -> Pass:
    values = (
        clip_fingerprint,
        printable(own[0].path.name),
        setup.to_json(),
        from_s,
        owed_s,
        from_s,
    )
    cursor = db.execute(
        "INSERT INTO passes (id, fingerprint, source, setup, from_s, owed_s, until_s, state)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, 'open')",
        (str(uuid.uuid4()), *values),
    )
    parts.add(db, cursor.lastrowid or 0, own)
    return Pass(cursor.lastrowid or 0, *values, "open", None, None)


def set_progress(db: sqlite3.Connection, mapped: Pass, until_s: float, state: State) -> None:
    db.execute(
        "UPDATE passes SET until_s = max(until_s, ?), state = ?, calibration = ?,"
        " clock_offset_s = ? WHERE fid = ?",
        (until_s, state, mapped.calibration_json, mapped.clock_offset_s, mapped.fid),
    )


def set_logged(db: sqlite3.Connection, mapped: Pass, until_s: float) -> None:
    """For a pass whose elements are another writer's work."""
    db.execute("UPDATE passes SET until_s = ? WHERE fid = ?", (until_s, mapped.fid))


def mark_replaced(db: sqlite3.Connection, mapped: Pass) -> None:
    db.execute("UPDATE passes SET state = 'replaced' WHERE fid = ?", (mapped.fid,))


def add_run(
    db: sqlite3.Connection, pass_fid: int, inputs: dict[str, Any], backends: dict[str, Any]
) -> int:
    described = json.dumps(inputs, default=str), json.dumps(backends, default=asdict)
    cursor = db.execute(
        "INSERT INTO runs (pass, started, version, inputs, backends) VALUES (?, ?, ?, ?, ?)",
        (pass_fid, iso(time.time()), version("roadcap"), *described),
    )
    return cursor.lastrowid or 0


def inputs_of(db: sqlite3.Connection, mapped: Pass) -> dict[str, Any]:
    """Of its first run."""
    row = db.execute("SELECT inputs FROM runs WHERE pass = ?", (mapped.fid,)).fetchone()
    return dict(json.loads(row["inputs"])) if row else {}


def files_read(db: sqlite3.Connection) -> set[str]:
    """Each run's first clip and first GPS log, where they were then."""
    runs = (json.loads(inputs) for (inputs,) in db.execute("SELECT DISTINCT inputs FROM runs"))
    return {path for run in runs for name in ("source", "gps") if (path := run.get(name))}


def set_timings(db: sqlite3.Connection, run: int, seconds: dict[str, float]) -> None:
    rounded = {stage: round(spent, 3) for stage, spent in seconds.items()}
    db.execute("UPDATE runs SET timings = ? WHERE fid = ?", (json.dumps(rounded), run))
