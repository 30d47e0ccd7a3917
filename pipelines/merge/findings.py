"""A list of changes. It is written as a survey, so that it is viewed and exported as one."""

import json
import sqlite3
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError, did_you_mean, writing
from ..export import exporting
from ..export.extract import Options
from ..review import counts
from ..store import decisions, elements, layers
from ..store.layers import DOUBTED, LAYERS, REVIEWED, TRUSTED, WITH_CROPS
from ..store.selection import Selection
from ..store.survey import open_survey
from ..types import CHANGES, Array

_NAMESPACE = uuid.UUID("0d0c6f6e-8a3b-4b57-a1de-5b1f0c7d2e44")
_FORMATS = (".gpkg", ".geojson", ".csv", ".html", ".kml", ".shp", ".osm")


@dataclass
class Found:
    file: str
    changes: dict[str, int] = field(default_factory=dict)
    doubted: int = 0  # which only a .gpkg holds
    beside: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Findings:
    def __init__(self, db: sqlite3.Connection, only: Sequence[str], folder: Path) -> None:
        self._db, self._only, self.folder = db, only, folder  # which is for scratch files
        self.warnings: list[str] = []

    def cover(self, source: sqlite3.Connection, first_pass: int) -> None:
        """Takes a map's passes, with the tracks and gaps of those from this number on."""
        for table in ("passes", "parts", "runs", *(n for n in LAYERS if n not in REVIEWED)):
            where = f"pass >= {first_pass}" if table in LAYERS else "1"
            rows = source.execute(f"SELECT * FROM {table} WHERE {where}")
            marks = ", ".join("?" * len(rows.description))
            self._db.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def name_columns(self, names: Sequence[str]) -> None:
        self._db.execute("UPDATE roadcap_format SET own_columns = ?", (json.dumps(list(names)),))

    def add(
        self,
        layer: str,
        has: Mapping[str, Any],
        lon_lat: Array | None,
        crops: tuple[bytes | None, bytes | None] = (None, None),  # before and after
    ) -> None:
        """Its id follows from `id` and from what happened, so a decision holds for just that."""
        if self._only and has["change"] not in self._only:
            return
        key = uuid.uuid5(_NAMESPACE, repr([has.get(name) for name in ("id", "change", "label")]))
        row = layers.as_row(layer, has) | {"id": str(key), "pass": has.get("pass")}
        if layer in WITH_CROPS:
            row |= {"crop_before": crops[0], "crop": crops[1] or crops[0]}
        elements.insert(self._db, layer, row, lon_lat)


@contextmanager
def findings(out: Path, only: Sequence[str], options: Options) -> Iterator[tuple[Findings, Found]]:
    """The file appears whole or not at all. One that it replaces hands its decisions on."""
    if (suffix := out.suffix.lower()) not in _FORMATS:
        raise InputError(
            out, "changes can't be written in this format", did_you_mean(suffix, _FORMATS)
        )
    only, found, earlier = Selection.parse(change=only).changes, Found(str(out)), []
    if suffix == ".gpkg" and out.exists():
        with open_survey(out, write=True, role="changes") as db:
            earlier = decisions.logged(db)
    with writing(out), tempfile.TemporaryDirectory(prefix=".roadcap-", dir=out.parent) as folder:
        part = Path(folder, out.stem + ".gpkg")
        (scratch := Path(folder, "scratch")).mkdir()
        with open_survey(part, write=True, role="changes") as db, db:
            decisions.adopt(db, earlier)
            yield (own := Findings(db, only, scratch)), found
            found.warnings = own.warnings
            _count(db, found)
            kinds = tuple({row["kind"] for row in counts.counts(db, Selection())}) or ("sign",)
        if suffix == ".gpkg":
            part.replace(out)
        else:
            done = exporting.export(part, out, Selection(kinds), options)
            found.beside = done.beside
            found.warnings += done.warnings * bool(done.elements)


def _count(db: sqlite3.Connection, found: Found) -> None:
    totals = Counter[str]()
    for row in counts.counts(db, Selection()):
        found.doubted += row["count"] * (row["review"] == DOUBTED)
        totals[row["change"]] += row["count"] * (row["review"] in TRUSTED)
    found.changes = {change: totals[change] for change in CHANGES if totals[change]}
