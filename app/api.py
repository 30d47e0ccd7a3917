"""roadcap from Python: map, merge, compare, read and export. See docs/python.md."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loguru import logger

from ..pipelines.errors import InputError
from ..pipelines.export import geojson
from ..pipelines.export.extract import Extract, Options
from ..pipelines.export.units import Units
from ..pipelines.sources.tables.centrelines import RoadsFile
from ..pipelines.store.selection import Selection
from ..pipelines.store.survey import Survey

if TYPE_CHECKING:
    from ..pipelines.pool import Where
    from ..pipelines.sources.tables.inventory import Layout

__all__ = ["Element", "Elements", "InputError", "diff", "export", "merge", "read", "run"]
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
        with Survey.read(self._survey) as survey:
            return survey.layers.crop(self.properties["id"])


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
    job = Job(Path(survey), _paths(footage), None, _paths(gps), _path(camera), said, redo=redo)
    overrides = [f"{key}={json.dumps(v, default=str)}" for key, v in (settings or {}).items()]
    chosen = load_settings(_path(config), overrides)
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
    path, options = Path(survey), Options(region=region, codes=_path(codes))
    wanted = Selection.parse(
        kind, label, review, min_confidence, max_confidence, since, until, bbox, change
    )
    with Survey.read(path) as opened:
        features, whole = Extract(opened, wanted, options).features(), path.absolute()
        return Elements(
            Element(geojson.geometry(f.element), f.properties(), whole) for f in features
        )


def export(
    survey: _Path,
    out: _Path,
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
    crs: str | int | None = None,
    photos: bool | None = None,
    semicolons: bool = False,
    crops: bool = False,
    roads: _Path | None = None,
    road_fields: Mapping[str, str] | None = None,
    roads_crs: str | int | None = None,
    roads_layer: str | None = None,
    units: str = "metric",
    footage: _Path | Iterable[_Path] = (),
    training: bool = False,
) -> dict[str, Any]:
    """As `roadcap export`. Returns the summary that its --json prints."""
    from ..pipelines.export import exporting

    wanted = Selection.parse(
        kind, label, review, min_confidence, max_confidence, since, until, bbox, change
    )
    options = Options(
        photos, _text(crs), region, _path(codes), semicolons, crops, training=training
    )
    file = _roads(roads, road_fields, roads_crs, roads_layer)
    options = replace(options, roads=file, units=Units.named(units), footage=_paths(footage))
    return asdict(exporting.export(Path(survey), Path(out), wanted, options))


def merge(
    surveys: _Path | Iterable[_Path],
    out: _Path,
    *,
    control: _Path | None = None,
    columns: Mapping[str, str] | None = None,
    crs: str | int | None = None,
    region: str | None = None,
    codes: _Path | None = None,
    redo: bool = False,
    keep_going: bool = False,
    jobs: int | None = 1,
    on_progress: Callable[[str, float, float], None] = lambda name, done, total: None,
) -> dict[str, Any]:
    """As `roadcap merge`. Returns the summary that its --json prints."""
    from ..pipelines.merge import merging

    layout = _layout(columns, crs, region, codes)
    job = merging.Merge(
        _paths(surveys), Path(out), _path(control), layout, redo, keep_going, _where(jobs)
    )
    return asdict(merging.merge(job, on_progress))


def diff(
    old: _Path,
    new: _Path,
    out: _Path,
    *,
    change: str | Sequence[str] = (),
    tolerance: float | None = None,
    columns: Mapping[str, str] | None = None,
    crs: str | int | None = None,
    region: str | None = None,
    codes: _Path | None = None,
    jobs: int | None = 1,
    on_progress: Callable[[str, float, float], None] = lambda name, done, total: None,
    layer: str | None = None,
    roads: _Path | None = None,
    road_fields: Mapping[str, str] | None = None,
    roads_crs: str | int | None = None,
    roads_layer: str | None = None,
    units: str = "metric",
) -> dict[str, Any]:
    """As `roadcap diff`. Returns the summary that its --json prints."""
    from ..pipelines.merge import diff as comparing

    layout = replace(_layout(columns, crs, region, codes), layer=layer)
    job = comparing.Diff(Path(old), Path(new), Path(out), change, tolerance, layout, _where(jobs))
    file = _roads(roads, road_fields, roads_crs, roads_layer)
    job = replace(job, roads=file, units=Units.named(units))
    return asdict(comparing.diff(job, on_progress))


def _layout(
    columns: Mapping[str, str] | None,
    crs: str | int | None,
    region: str | None,
    codes: _Path | None,
) -> "Layout":
    from .commands.fleet_options import layout

    named = [f"{role}={name}" for role, name in (columns or {}).items()]
    return layout(named, _text(crs), region, _path(codes))


def _roads(
    path: _Path | None, fields: Mapping[str, str] | None, crs: str | int | None, layer: str | None
) -> RoadsFile | None:
    named = [f"{role}={name}" for role, name in (fields or {}).items()]
    return RoadsFile.parse(_path(path), named, _text(crs), layer)


def _where(jobs: int | None) -> "Where":
    from ..pipelines.pool import Where

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs {jobs}", "this is out of range", "Give 1 or more.")
    return Where(jobs)


def _text(given: str | int | None) -> str | None:
    return None if given is None else str(given)


def _path(given: _Path | None) -> Path | None:
    return Path(given) if given else None


def _paths(given: _Path | Iterable[_Path]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))
