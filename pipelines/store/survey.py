"""The survey file. All that reads or writes one goes through `Survey`."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from ..errors import InputError, require_file
from ..files import replacing
from ..scratch import clear_scratch
from . import migrations
from .decisions import Decisions
from .derived import Derived
from .estimates import Estimates
from .geometry import register_functions
from .gis_edits import GisEdits
from .layers import Layers
from .log import Log
from .migrations import FORMAT_VERSION
from .pass_table import PassTable
from .picture import Picture
from .schema import lay_out
from .search import Search

Role = Literal["survey", "map", "changes"]
StoreError = sqlite3.DatabaseError  # Opening a survey words it as an InputError, on the way out.
OTHER_FILE = "Choose another name for the survey; this file was left as it is."
_NO_SURVEY = "Give a .gpkg file that 'roadcap run' wrote."
_ROLES = {"survey": "a survey of drives", "map": "a merged map", "changes": "a list of changes"}
_COMMANDS = {"survey": "run", "map": "merge", "changes": "diff"}
_BUSY_WAIT_S = 30.0
_RETRY_S = 0.01
_MAP_CACHE_KB = 128_000
_LEAST_BYTES = 512  # SQLite takes a shorter file for an empty database, and may truncate it.
_HAS_FORMAT = "SELECT 1 FROM sqlite_master WHERE name = 'roadcap_format'"


class Survey:
    """An open survey, map or list of changes, always seen in the latest format."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self._db = path, db
        role, columns = db.execute("SELECT role, own_columns FROM roadcap_format").fetchone()
        self.role: Role = role
        self.own_columns: list[str] = json.loads(columns or "[]")  # of an audited inventory
        self.passes = PassTable(db)
        self.log = Log(db)
        self.layers = Layers(db)
        self.derived = Derived(db)
        self.picture = Picture(db)
        self.decisions = Decisions(db)
        self.gis_edits = GisEdits(db)
        self.estimates = Estimates(db)
        self.search = Search(db)

    @classmethod
    @contextmanager
    def read(cls, path: Path, remedy: str = _NO_SURVEY, fold: bool = True) -> Iterator["Survey"]:
        """Yields one snapshot, and leaves the file in its own format.

        A write-ahead log that a kill left is folded in if `fold` allows. Nothing else is written.
        """
        has_log = Path(f"{path}-wal").exists()
        with _opened(path, remedy, read_only=has_log and not fold) as db:
            try:
                db.execute("BEGIN")
                migrations.view_as_latest(db)
                db.execute("PRAGMA query_only = ON")
                yield cls(path, db)
            finally:
                if has_log and fold:
                    _make_whole(db)

    @classmethod
    @contextmanager
    def edit(cls, path: Path) -> Iterator["Survey"]:
        """Yields one that is already there, of any role, within one transaction."""
        with cls._writing(path, _NO_SURVEY) as survey:
            if migrations.version_of(survey._db) < FORMAT_VERSION:
                survey._log_ahead()
            with survey.transaction():
                yield survey

    @classmethod
    @contextmanager
    def write(cls, path: Path, role: Role = "survey") -> Iterator["Survey"]:
        """It is made if it isn't there, and must have the role if it is."""
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            _create(path, role)
        clear_scratch(path.parent)
        with cls._writing(path, OTHER_FILE) as survey:
            survey.require_role(role)
            survey._log_ahead()
            if role == "map":  # Its intake migrates it, so that a refused merge changes nothing.
                survey._db.execute(f"PRAGMA cache_size = -{_MAP_CACHE_KB}")
            elif migrations.version_of(survey._db) < FORMAT_VERSION:
                with survey.transaction():  # Opening one migrates the file.
                    pass
            yield survey

    @classmethod
    @contextmanager
    def _writing(cls, path: Path, remedy: str) -> Iterator["Survey"]:
        with _opened(path, remedy) as db:
            try:
                yield cls(path, db)
            finally:
                _make_whole(db)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The first one migrates an older file, so the two are kept or undone together.

        Each begins by taking in what a GIS has edited. One that is begun within another is a
        part of that.
        """
        if self._db.in_transaction:
            yield
            return
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            migrations.migrate(self._db)
            self.gis_edits.take_in()
            yield
            self.gis_edits.clear()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, it undoes just this part if an InputError ends it."""
        self._db.execute("SAVEPOINT part")
        try:
            yield
        except InputError:
            self._db.execute("ROLLBACK TO part")
            raise
        self._db.execute("RELEASE part")

    def commit(self) -> None:
        """Keeps what a long transaction has done so far. The next write carries it on."""
        self.gis_edits.clear()
        self._db.commit()

    def require_role(self, role: Role, remedy: str | None = None) -> None:
        if self.role != role:
            remedy = remedy or f"Name a new file, or one that 'roadcap {_COMMANDS[role]}' wrote."
            raise InputError(self.path, f"this is {_ROLES[self.role]}, not {_ROLES[role]}", remedy)

    def check(self) -> None:
        """Reads the whole file, and raises ValueError if it is unsound."""
        if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise ValueError("it is damaged")
        self.layers.check()

    def name_columns(self, names: Sequence[str]) -> None:
        self._db.execute("UPDATE roadcap_format SET own_columns = ?", (json.dumps(list(names)),))

    def _log_ahead(self) -> None:
        """With a write-ahead log, no reader holds a writer up, or has to undo its work."""
        until_s = time.monotonic() + _BUSY_WAIT_S
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # SQLite's own timeout doesn't wait for another writer when the mode changes.
                if "locked" not in str(error) or time.monotonic() > until_s:
                    raise
                time.sleep(_RETRY_S)
        self._db.execute(_HAS_FORMAT).fetchall()  # This takes the lock that keeps it so.


def unusable(path: Path, fault: Exception) -> InputError:
    remedy = "Restore it from a copy, or map into a new file."
    if any(word in str(fault) for word in ("locked", "UNIQUE")):
        remedy = "Another program is writing to it: let that finish, then run this again."
    elif any(word in str(fault) for word in ("full", "readonly", "I/O", "unable to open")):
        remedy = "Check that the disk has room and can be written, then run this again."
    return InputError(path, f"the survey can't be used ({fault})", remedy)


def role_of(path: Path) -> str:
    """Returns a survey's role in any format, or `other`, `unknown` or `damaged`."""
    if not path.is_file():
        return "other"
    if path.stat().st_size < _LEAST_BYTES:
        return "unknown"
    try:
        with closing(_connect(path, read_only=True)) as db:
            if not db.execute(_HAS_FORMAT).fetchone():
                return "other"
            return str(db.execute("SELECT role FROM roadcap_format").fetchone()[0])
    except (StoreError, TypeError) as error:
        return "unknown" if "not a database" in str(error) else "damaged"


@contextmanager
def _opened(path: Path, remedy: str, read_only: bool = False) -> Iterator[sqlite3.Connection]:
    # Only SQLite opens a real one: closing any other handle would drop this process's locks on it.
    if not (os.access(path, os.R_OK) and path.is_file() and path.stat().st_size):
        require_file(path, "survey")
    foreign = InputError(path, "this isn't a roadcap survey, or any GeoPackage", remedy)
    if path.stat().st_size < _LEAST_BYTES:
        raise foreign
    try:
        with closing(_connect(path, read_only)) as db:
            if not db.execute(_HAS_FORMAT).fetchone():
                cause = "this is another program's database, not a roadcap survey"
                raise InputError(path, cause, remedy)
            if not 0 < (version := migrations.version_of(db)) <= FORMAT_VERSION:
                cause = f"it has format {version}, and this roadcap knows up to {FORMAT_VERSION}"
                raise InputError(path, cause, "Upgrade roadcap.")
            yield db
    except StoreError as error:
        raise foreign if "not a database" in str(error) else unusable(path, error) from error


def _connect(path: Path, read_only: bool) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode=ro" if read_only else path
    db = sqlite3.connect(address, _BUSY_WAIT_S, isolation_level="IMMEDIATE", uri=read_only)
    db.row_factory = sqlite3.Row
    register_functions(db)
    return db


def _create(path: Path, role: Role) -> None:
    if path.suffix.lower() != ".gpkg":
        remedy = "End its name in .gpkg; 'roadcap export' makes other formats from it."
        raise InputError(path, "a survey is a GeoPackage", remedy)
    with replacing(path) as staged:
        try:
            with closing(sqlite3.connect(staged)) as db:
                lay_out(db, role)
        except StoreError as error:
            raise OSError(0, str(error)) from error
        if path.exists() and path.stat().st_size:  # Another process has made it meanwhile.
            staged.unlink()
            return
        for end in ("-wal", "-shm"):  # A survey that was killed, and then deleted, leaves these.
            Path(f"{path}{end}").unlink(missing_ok=True)


def _make_whole(db: sqlite3.Connection) -> None:
    """Folds the write-ahead log in, unless another program has the survey open."""
    with suppress(StoreError):
        db.rollback()
        db.execute("PRAGMA query_only = OFF")
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
