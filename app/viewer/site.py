"""The viewer's paths. Each request opens the survey anew, so it never holds a run up for long."""

import json
import re
import shutil
import tempfile
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ...pipelines.errors import InputError
from ...pipelines.export.extract import Extract, Options
from ...pipelines.export.footage import Footage
from ...pipelines.export.palette import COLOURS
from ...pipelines.scratch import scratch_folder
from ...pipelines.store.picture import ZOOMS, encoded
from ...pipelines.store.selection import Selection
from ...pipelines.store.survey import Survey
from ..web import Reply, Request, page_file, policy
from .tiles import Tiles

if TYPE_CHECKING:
    from .answers import Answers

_DOWNLOADS = (".csv", ".geojson", ".gpkg", ".kml", ".gpx", ".osm", ".html")
_KEEP = {"Cache-Control": "private, max-age=300"}


class Site:
    def __init__(
        self, survey: Path, footage: Footage, tiles: Tiles | None, options: Options
    ) -> None:
        with Survey.read(survey) as opened:  # so that what is wrong is said at once
            Extract(opened, Selection(), options)
        self._survey, self._footage, self._tiles, self._options = survey, footage, tiles, options

    def answer(self, asked: Request) -> Reply | None:
        try:
            return self._read(asked) if asked.body is None else self._write(asked)
        except InputError as error:
            return _json({"error": str(error)}, HTTPStatus.BAD_REQUEST)

    @cached_property
    def answers(self) -> "Answers":
        """Slow to import, so it is left until the browser is starting."""
        from .answers import Answers

        return Answers(self._footage, self._options)

    def _read(self, asked: Request) -> Reply | None:
        _, first, rest = re.split("/", f"{asked.path}/", maxsplit=2)
        if first == "api" and (answer := self.answers.reading.get(rest.rstrip("/"))):
            with Survey.read(self._survey) as survey:
                return _json(answer(survey, asked))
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
            "frame": self._frame,
            "export": self._export,
        }
        if first in own:
            return own[first](asked)
        if first in ("leaflet.js", "leaflet.css"):
            return page_file(files("xstatic.pkg.leaflet") / "data", first)
        return page_file(files(__package__) / "page", first)

    def _write(self, asked: Request) -> Reply | None:
        if not (change := self.answers.writing.get(asked.path.removeprefix("/api/"))):
            return None
        with Survey.edit(self._survey) as survey:
            return _json(change(survey, asked))

    def _page(self, _: Request) -> Reply | None:
        reply = page_file(files(__package__) / "page", "index.html")
        if reply and self._tiles:
            reply.headers.update(policy(self._tiles.origin))
        return reply

    def _setup(self, _: Request) -> Reply:
        names = ("url", "attribution", "most_zoom")
        tiles = self._tiles and {name: getattr(self._tiles, name) for name in names}
        return _json({"name": self._survey.name, "tiles": tiles, "colours": COLOURS})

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

    def _frame(self, asked: Request) -> Reply | None:
        from ...pipelines.export.frames import frame_jpeg

        with Survey.read(self._survey) as survey:
            element = survey.layers.find(key := asked.value("id"))
            if not element or not (moment := self._footage.moment_of(survey, element)):
                return None
            return Reply(frame_jpeg(survey, key, moment), "image/jpeg", headers=_KEEP)

    def _export(self, asked: Request) -> Reply | None:
        from ...pipelines.export.exporting import export
        from .answers import selected

        if (suffix := asked.value("as")) not in _DOWNLOADS:
            return None
        name = f"{self._survey.stem}{'-export' * (suffix == '.gpkg')}{suffix}"
        with scratch_folder() as folder:
            out = folder / f"export{suffix}"
            done = export(self._survey, out, selected(asked), self._options)
            body = tempfile.TemporaryFile()  # noqa: SIM115 - the server closes it
            with out.open("rb") as file:
                shutil.copyfileobj(file, body)
        said = {"name": name, "warnings": done.warnings}
        headers = {"Content-Disposition": "attachment", "X-Export": quote(json.dumps(said))}
        return Reply(body, "application/octet-stream", headers=headers)


def _json(values: dict[str, Any], status: HTTPStatus = HTTPStatus.OK) -> Reply:
    return Reply(json.dumps(values, separators=(",", ":")).encode(), "application/json", status)
