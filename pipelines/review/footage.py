"""The frame that an element was seen in, where its video or photo is at hand."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import InputError
from ..files import fingerprint
from ..store.layers import Feature

_PART = """SELECT parts.* FROM parts JOIN passes ON passes.fid = parts.pass
    WHERE name = :source AND json_extract(setup, '$.method') != 'boxes'
    ORDER BY parts.pass IS (SELECT pass FROM {} WHERE id = :id) DESC,
        abs(offset_s + :source_s - :first_s) LIMIT 1"""
_RUN_FROM = """SELECT DISTINCT json_extract(inputs, '$.source') FROM runs JOIN parts USING (pass)
    WHERE fingerprint = ? AND json_extract(inputs, '$.source') NOT NULL"""


@dataclass(frozen=True)
class Moment:
    path: Path
    time_s: float  # in that file, in real seconds
    duration_s: float
    pass_fid: int
    offset_s: float  # of the file, on its pass's clock


class Footage:
    """It is looked for where it was mapped, beside the survey, and under the folders given.

    A file counts only if its content is what was mapped.
    """

    def __init__(self, survey: Path, folders: Sequence[Path] = ()) -> None:
        for folder in (folder for folder in folders if not folder.is_dir()):
            raise InputError(folder, "there is no such folder", "Name one that holds the videos.")
        self._beside, self._folders = survey.parent, folders

    def moment_of(self, db: sqlite3.Connection, feature: Feature) -> Moment | None:
        has, query = feature.properties, _PART.format(feature.layer)
        if "source_s" not in has or not (part := db.execute(query, has).fetchone()):
            return None
        for path in self._places(db, part):
            with suppress(OSError, ValueError):
                if (
                    path.is_file()
                    and _known_as(path, path.stat().st_mtime_ns) == part["fingerprint"]
                ):
                    times = has["source_s"], part["duration_s"]
                    return Moment(path, *times, part["pass"], part["offset_s"])
        return None

    def _places(self, db: sqlite3.Connection, part: sqlite3.Row) -> Iterator[Path]:
        name = Path(part["name"]).name
        for (source,) in db.execute(_RUN_FROM, (part["fingerprint"],)).fetchall():
            if not source.replace("/", "\\").startswith("\\\\"):  # another computer's share
                yield Path(source).parent / name
        yield self._beside / name
        yield from self._by_name.get(name, ())

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in (path for folder in self._folders for path in folder.rglob("*")):
            found[path.name].append(path)
        return found


@lru_cache(maxsize=1024)
def _known_as(path: Path, _modified_ns: int) -> str:
    return fingerprint(path)
