"""The status page, /healthz and /metrics."""

import json
from dataclasses import asdict
from http import HTTPStatus
from importlib.resources import files

from ...pipelines.box.service import Service
from ...pipelines.box.settings import StatusSettings, address
from ...pipelines.sources.secrets import secret
from ..web import Reply, Request, Server, page_file, require_token
from . import metrics


class Status:
    def __init__(self) -> None:
        self.box: Service | None = None
        self._server: Server | None = None

    def use(self, settings: StatusSettings) -> None:
        """If the settings are refused, it carries on as it was."""
        token, old = secret(settings.token_file, "ROADCAP_STATUS_TOKEN"), self._server
        if not settings.listen:
            self.close()
            return
        wanted = address(settings.listen)
        require_token(wanted[0], token, "Set box.status.token_file or ROADCAP_STATUS_TOKEN.")
        if old and old.address == wanted:
            old.token = token
            return
        self.close()  # first, since the new address may overlap it
        try:
            self._server = Server(wanted, token, self._answer)
        finally:
            if old and not self._server:
                self._server = Server(old.address, old.token, self._answer)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _answer(self, asked: Request) -> Reply | None:
        if asked.body is not None:
            return None
        path = asked.path
        if page := page_file(files(__package__) / "page", path[1:] or "index.html"):
            return page
        if not (box := self.box):
            return Reply(b"It is starting.\n", status=HTTPStatus.SERVICE_UNAVAILABLE)
        health = box.health
        if path == "/status.json":
            return Reply(json.dumps(asdict(health)).encode(), "application/json")
        if path == "/healthz":
            text = "".join(f"{part}: {problem}\n" for part, problem in health.problems.items())
            status = HTTPStatus.SERVICE_UNAVAILABLE if text else HTTPStatus.OK
            return Reply((text or "ok\n").encode(errors="replace"), status=status)
        if path == "/metrics":
            return Reply(metrics.exposition(health), metrics.TYPE)
        if path == "/frame.jpg":
            jpeg = box.preview.jpeg()
            return Reply(
                jpeg or b"", "image/jpeg", HTTPStatus.OK if jpeg else HTTPStatus.NO_CONTENT
            )
        return None
