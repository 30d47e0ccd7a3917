"""Fixes and the time of day, from a receiver that may come and go."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..geometry.earth import ecef_from_lon_lat
from ..sources.gps.log import is_placed
from ..sources.gps.rollover import ERA_S
from ..sources.live import gpsd, serial_port
from ..sources.live.clock_sync import ClockSync
from ..sources.live.reports import Report
from ..sources.live.settings import ReceiverSettings
from ..types import Fix
from .worker import Worker

_MOST_WAIT_S = 4.0
_SETTLES_S = 0.8
_MOST_WAITING = 1200
_SPEED_SPAN_S = 2.0
_LAST_ROLLOVER_S = 1_554_595_200  # April 2019: no live fix is older
_SEARCHING = "It has no fix. Give its antenna a view of the sky; a cold start can take minutes."


class Timed(NamedTuple):
    fix: Fix
    taken_s: float  # on the steady clock
    speed_mps: float
    lock: int  # changes when the receiver's clock jumps

    def utc_s(self, steady_s: float) -> float:
        return self.fix.time_s + steady_s - self.taken_s


class GpsFeed:
    """The machine's own date plays no part."""

    def __init__(self, settings: ReceiverSettings) -> None:
        self.settings, self.worker = settings, Worker("GPS", self._session, _MOST_WAIT_S)
        self.latest: Timed | None = None
        self._sync, self._fixed_at = ClockSync(_SETTLES_S), -math.inf
        self._waiting: deque[Timed] = deque(maxlen=_MOST_WAITING)
        self._earlier: deque[Fix] = deque()

    def take(self) -> Iterator[Timed]:
        while self._waiting:
            yield self._waiting.popleft()

    def close(self) -> None:
        self.worker.stop(1)

    def _session(self, worker: Worker) -> None:
        settings, source = self.settings, self.settings.source or ""
        is_port, heard_at = source.startswith("/"), time.monotonic()
        self._fixed_at = heard_at
        with closing((serial_port if is_port else gpsd).reports(settings)) as reports:
            for report in reports:
                if worker.stopping.is_set():
                    return
                if report:
                    heard_at = time.monotonic()
                    self._add(report)
                elif time.monotonic() - heard_at > settings.stall_s:
                    remedy = (
                        "Check box.gps.baud." if is_port else "Check DEVICES in /etc/default/gpsd."
                    )
                    raise InputError(source, "no receiver is reporting", remedy)

    def _add(self, report: Report) -> None:
        fix = report.fix if report.fix and is_placed(np.array([report.fix]))[0] else None
        if fix and fix.time_s < _LAST_ROLLOVER_S:
            fix = fix._replace(time_s=fix.time_s + ERA_S)
        if not (fix and self._sync.add(fix.time_s, report.arrival_s)):
            if report.arrival_s - self._fixed_at > self.settings.stall_s:
                self.worker.ill(_SEARCHING)
            return
        self.worker.well()
        if not self.latest or self.latest.lock != self._sync.locks:
            self._earlier.clear()
        elif fix.time_s <= self.latest.fix.time_s:
            return
        taken_s = fix.time_s + self._sync.delay_s - self.settings.latency_s
        self.latest = Timed(fix, taken_s, self._speed_mps(fix), self._sync.locks)
        self._waiting.append(self.latest)
        self._fixed_at = report.arrival_s

    def _speed_mps(self, fix: Fix) -> float:
        """The receiver's own, or else from its positions."""
        self._earlier.append(fix)
        while len(self._earlier) > 2 and fix.time_s - self._earlier[1].time_s >= _SPEED_SPAN_S:
            self._earlier.popleft()
        if fix.speed_mps >= 0 or (first := self._earlier[0]) is fix:
            return fix.speed_mps if fix.speed_mps >= 0 else 0.0
        start, end = ecef_from_lon_lat(np.array([(first.lon, first.lat), (fix.lon, fix.lat)]))
        return math.dist(start, end) / (fix.time_s - first.time_s)
