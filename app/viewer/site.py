"""The viewer's paths. Each request opens the survey anew, so it never holds a run up for long."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...pipelines.errors import InputError
from ...pipelines.evidence.footage import Footage
from ...pipelines.export.extract import Extract, Options, region_named
from ...pipelines.export.palette import COLOURS
from ...pipelines.scratch import scratch_folder
from ...pipelines.store.picture import ZOOMS, encoded
from ...pipelines.store.selection import Selection
from ...pipelines.store.survey import StoreError, Survey
from ..web import Reply, Request, page_file, policy
from .answers import Answers
from .deciding import Deciding
from .fields import OwnField
from .filtering import selected
from .roads import RoadIndex
from .tiles import Tiles

_DOWNLOADS = (".csv", ".xlsx", ".geojson", ".gpkg", ".kml", ".gpx", ".osm", ".html")
_KEEP = {"Cache-Control": "private, max-age=300"}


class Site:
    def __init__(
        self,
        survey: Path,
        footage: Footage,
        tiles: Tiles | None,
        options: Options,
        fields: Mapping[str, OwnField],
    ) -> None:
        with Survey.read(survey) as opened:  # so that what is wrong is said at once
            Extract(opened, Selection(), options)
            region = region_named(options.region)
            self._roads = RoadIndex(opened, options.roads, region) if options.roads else None
        self._survey, self._footage, self._tiles, self._options = survey, footage, tiles, options
        self._fields, self._answers = fields, Answers(options, self._roads)
        self._deciding = Deciding(survey, footage, fields, self._roads)

    def answer(self, asked: Request) -> Reply | None:
        try:
            return self._read(asked) if asked.body is None else self._write(asked)
        except InputError as error:
            # The page keeps a decision and sends it again if it was the file that failed.
            is_busy = isinstance(error.__cause__, StoreError) or not self._survey.is_file()
            status = HTTPStatus.SERVICE_UNAVAILABLE if is_busy else HTTPStatus.BAD_REQUEST
            return _json({"error": str(error)}, status)

    def _read(self, asked: Request) -> Reply | None:
        _, first, rest = re.split("/", f"{asked.path}/", maxsplit=2)
        if first == "api":
            with Survey.read(self._survey) as survey:
                answer = self._answers.answer(rest.rstrip("/"), survey, asked)
                return _json(answer) if answer else None
        if place := re.fullmatch(r"/tiles/(\d{1,2})/(\d{1,9})/(\d{1,9})", asked.path):
            tile = self._tiles and self._tiles.tile(*map(int, place.groups()))
            return Reply(*tile, headers=_KEEP) if tile else Reply(b"", status=HTTPStatus.NO_CONTENT)
        if place := re.fullmatch(r"/road/(\d\d)/(\d{1,9})/(\d{1,9})", asked.path):
            return self._road(*map(int, place.groups()))
        own = {
            "": self._page,
            "setup": self._setup,
            "stamp": self._stamp,
            "crop": self._crop,
            "takes": self._takes,
            "frame": self._frame,
            "export": self._export,
        }
        if first in own:
            return own[first](asked)
        if first in ("leaflet.js", "leaflet.css"):
            return page_file(files("xstatic.pkg.leaflet") / "data", first)
        return page_file(files(__package__) / "page", first)

    def _write(self, asked: Request) -> Reply | None:
        change = self._deciding.routes.get(asked.path.removeprefix("/api/"))
        return _json(change(asked)) if change else None

    def _page(self, _: Request) -> Reply | None:
        reply = page_file(files(__package__) / "page", "index.html")
        if reply and self._tiles:
            reply.headers.update(policy(self._tiles.origin))
        return reply

    def _setup(self, _: Request) -> Reply:
        names = ("url", "attribution", "most_zoom")
        tiles = self._tiles and {name: getattr(self._tiles, name) for name in names}
        place = hashlib.sha256(os.fsencode(self._survey.resolve())).hexdigest()[:16]
        fields = [{"name": name, **own.model_dump()} for name, own in self._fields.items()]
        own = {"name": self._survey.name, "key": place, "has_roads": bool(self._roads)}
        return _json(own | {"tiles": tiles, "colours": COLOURS, "fields": fields})

    def _stamp(self, _: Request) -> Reply:
        """It changes when the survey does."""
        marks = []
        for path in (self._survey, Path(f"{self._survey}-wal")):
            with suppress(OSError):
                if (status := path.stat()).st_size:
                    marks.append(f"{status.st_mtime_ns}:{status.st_size}")
        return _json({"stamp": " ".join(marks)})

    def _crop(self, asked: Request) -> Reply | None:
        with Survey.read(self._survey) as survey:
            crop = survey.layers.crop(asked.value("id"), bool(asked.value("before")))
        return Reply(crop, "image/jpeg", headers=_KEEP) if crop else None

    def _road(self, zoom: int, column: int, row: int) -> Reply:
        webp = None
        if ZOOMS[-1] <= zoom <= ZOOMS[0]:
            with Survey.read(self._survey) as survey:
                webp = survey.picture.tile(zoom, column, row)
                if not webp and (bgra := survey.picture.composed(zoom, column, row)) is not None:
                    webp = encoded(bgra)
        return (
            Reply(webp, "image/webp", headers=_KEEP)
            if webp
            else Reply(b"", status=HTTPStatus.NO_CONTENT)
        )

    def _takes(self, asked: Request) -> Reply:
        from ...pipelines.evidence.films import Films
        from . import evidence

        with Survey.read(self._survey) as survey, Films(survey, self._footage) as films:
            return _json(evidence.takes(films, asked))

    def _frame(self, asked: Request) -> Reply | None:
        from ...pipelines.evidence.films import Films
        from . import evidence

        with Survey.read(self._survey) as survey, Films(survey, self._footage) as films:
            jpeg = evidence.picture(films, asked)
        return Reply(jpeg, "image/jpeg") if jpeg else None

    def _export(self, asked: Request) -> Reply | None:
        from ...pipelines.export.exporting import export

        if (suffix := asked.value("as")) not in _DOWNLOADS:
            return None
        name = f"{self._survey.stem}{'-export' * (suffix == '.gpkg')}{suffix}"
        with Survey.read(self._survey) as survey:
            selection = selected(survey, asked, self._roads)
        # An .osm has no place for a road's columns.
        network = self._roads.network if self._roads and suffix != ".osm" else None
        with scratch_folder() as folder:
            out = folder / f"export{suffix}"
            done = export(self._survey, out, selection, replace(self._options, roads=None), network)
            body = tempfile.TemporaryFile()  # noqa: SIM115 - the server closes it
            with out.open("rb") as file:
                shutil.copyfileobj(file, body)
        said = {"name": name, "warnings": done.warnings}
        headers = {"Content-Disposition": "attachment", "X-Export": quote(json.dumps(said))}
        return Reply(body, "application/octet-stream", headers=headers)


def _json(values: dict[str, Any], status: HTTPStatus = HTTPStatus.OK) -> Reply:
    return Reply(json.dumps(values, separators=(",", ":")).encode(), "application/json", status)
