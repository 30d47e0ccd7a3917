"""roadcap from Python: map a drive, and read a survey's elements. See docs/python.md."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from loguru import logger

from ..pipelines.errors import InputError
from ..pipelines.export import geojson
from ..pipelines.export.extract import Extract, Options
from ..pipelines.store.layers import crop_of
from ..pipelines.store.selection import Selection
from ..pipelines.store.survey import open_survey

__all__ = ["Element", "Elements", "InputError", "read", "run"]
_Path = str | os.PathLike[str]

logger.disable("roadcap")  # as a library should; logger.enable("roadcap") turns it on


@dataclass(frozen=True)
class Element:
    """`geometry` and `properties` are as in a GeoJSON export."""

    geometry: dict[str, Any] | None
    properties: dict[str, Any]
    _survey: Path = field(repr=False, compare=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "Feature", "geometry": self.geometry, "properties": self.properties}

    def photo(self) -> bytes | None:
        """Its best crop as a JPEG, read from the survey now."""
        with open_survey(self._survey) as db:
            return crop_of(db, self.properties["id"])


class Elements(list[Element]):
    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "FeatureCollection", "features": [e.__geo_interface__ for e in self]}


def run(
    footage: _Path | Iterable[_Path],
    survey: _Path,
    *,
    gps: _Path | Iterable[_Path] = (),
    camera: _Path | None = None,
    start: datetime | str | None = None,
    config: _Path | None = None,
    settings: Mapping[str, Any] | None = None,
    redo: bool = False,
    on_progress: Callable[[str, float, float], None] = lambda name, done_s, total_s: None,
) -> dict[str, Any]:
    """As `roadcap run`. Returns the summary that its --json prints."""
    from ..pipelines.monitor import Monitor
    from ..pipelines.run import Job, run_job
    from .commands.clock_options import corrections
    from .config import load_settings

    said = corrections(None if start is None else str(start), None, 0.0, None, None)
    own = Path(camera) if camera else None
    job = Job(Path(survey), _paths(footage), None, _paths(gps), own, said, redo=redo)
    overrides = [f"{key}={json.dumps(v, default=str)}" for key, v in (settings or {}).items()]
    chosen = load_settings(Path(config) if config else None, overrides)
    return asdict(run_job(job, chosen, Monitor(on_progress)))


def read(
    survey: _Path,
    *,
    kind: str | Sequence[str] = (),
    label: str | Sequence[str] = (),
    review: str | Sequence[str] = (),
    min_confidence: float = 0.0,
    max_confidence: float = 1.0,
    since: date | str | None = None,
    until: date | str | None = None,
    bbox: Sequence[float] | None = None,
    change: str | Sequence[str] = (),
    region: str | None = None,
    codes: _Path | None = None,
) -> Elements:
    """The elements that `roadcap export` would write with these options."""
    path, options = Path(survey), Options(region=region, codes=Path(codes) if codes else None)
    wanted = Selection.parse(
        kind, label, review, min_confidence, max_confidence, since, until, bbox, change
    )
    with open_survey(path) as db:
        db.execute("BEGIN")
        records = map(geojson.record, Extract(db, path.name, wanted, options).features())
        whole = path.absolute()
        return Elements(Element(one["geometry"], one["properties"], whole) for one in records)


def _paths(given: _Path | Iterable[_Path]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))
