"""Keeps the folder within its quota, by giving up what is worth the least."""

import math
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from loguru import logger

from ..errors import InputError
from ..store.log import Strippable
from ..store.survey import Survey
from .folder import Folder, numbered
from .settings import StorageSettings
from .uplink.outbox import Outbox

_EVERY_S = 10.0
_SLACK = 0.02  # This share of the quota is freed too, so that it isn't met again at once.


class Quota:
    """Elements go last, and only with a whole trip that has been delivered."""

    def __init__(self, folder: Folder, outbox: Outbox) -> None:
        self._folder, self._outbox = folder, outbox
        self.used_mb = 0.0
        self.problem: str | None = None
        self._stripped: set[tuple[Path, str]] = set()
        self._held_at, self._keep_free_mb = -math.inf, 0.0

    def has_room(self) -> bool:
        is_writable = os.access(self._folder.trips, os.W_OK)
        return is_writable and self._folder.free_mb() > self._keep_free_mb

    def hold(
        self, settings: StorageSettings, busy: Collection[Path], on_step: Callable[[], None]
    ) -> None:
        """`busy` are the trips that are being written."""
        if time.monotonic() - self._held_at < _EVERY_S:
            return
        self._held_at, self._keep_free_mb = time.monotonic(), settings.keep_free_mb
        slack_mb = _SLACK * min(settings.quota_mb, 10 * settings.keep_free_mb)
        if (over_mb := self._over_mb(settings) + slack_mb) > 0:
            for freed_mb in self._freeing(busy):
                on_step()
                if (over_mb := over_mb - freed_mb) < -slack_mb:
                    break
            over_mb = self._over_mb(settings)
        problem = None
        if over_mb > 0:
            what = "quota is used up" if self.used_mb > settings.quota_mb else "disk is full"
            remedy = "Move trips off the box, or make room."
            cause = f"its {what}, so recording has stopped"
            problem = str(InputError(self._folder.root, cause, remedy))
        if problem and not self.problem:
            logger.error("{}", problem)
        self.problem = problem

    def _over_mb(self, settings: StorageSettings) -> float:
        self.used_mb = self._folder.used_mb()
        return max(self.used_mb - settings.quota_mb, settings.keep_free_mb - self._folder.free_mb())

    def _freeing(self, busy: Collection[Path]) -> Iterator[float]:
        for shelf in (self._folder.frames, self._folder.crops):
            yield from map(_removed_mb, numbered(shelf, ".jpg"))
        every = self._folder.all_trips()
        trips = [path for path in every if path not in busy]
        self._stripped = {pair for pair in self._stripped if pair[0].exists()}
        for what in get_args(Strippable):
            yield from (self._strip(p, what) for p in trips if (p, what) not in self._stripped)
        for path in sorted({*trips} & {*every[:-1]}):  # the last one holds the count of trips
            with suppress(InputError):
                if self._outbox.has_sent(path.stem):
                    logger.info("Making room: removing {}, which has been sent", path.stem)
                    yield _removed_mb(path)

    def _strip(self, path: Path, what: Strippable) -> float:
        with suppress(InputError, OSError):
            before = path.stat().st_size
            with Survey.edit(path) as survey:
                if survey.passes.unfinished():
                    return 0.0  # Its log is all that there is of some elements.
                survey.log.strip(what)
            self._stripped.add((path, what))
            if (freed := before - path.stat().st_size) > 0:
                logger.info("Making room: dropped the {} of {}", what, path.stem)
            return freed / 1e6
        return 0.0


def _removed_mb(path: Path) -> float:
    with suppress(OSError):
        size = path.stat().st_size
        path.unlink()
        return size / 1e6
    return 0.0
