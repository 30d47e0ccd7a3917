"""Empties the outbox to the broker whenever it can be reached."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from loguru import logger

from ...errors import InputError
from ..worker import Worker
from .broker import Broker, Link
from .messages import ELEMENTS, HEARTBEAT, RESEND, Heartbeat, under_name
from .outbox import Outbox, Tally

_MOST_WAIT_S = 30.0
_IDLE_S = 0.5
_MOST_DIGITS = 15


class Sender:
    """`brief` gives the box's own part of a heartbeat."""

    def __init__(
        self,
        broker: Broker,
        device: str,
        outbox: Outbox,
        brief: Callable[[], dict[str, Any]],
        heartbeat_s: float,
    ) -> None:
        self._broker, self._device, self._outbox = broker, device, outbox
        self._brief, self._heartbeat_s = brief, heartbeat_s
        self.worker = Worker("uplink", self._session, _MOST_WAIT_S)
        self._is_leaving, self.waiting = False, 0

    def close(self, within_s: float) -> None:
        """If it is connected, it has that long to send what waits, and a last heartbeat."""
        self._is_leaving = True
        if within_s and not self.worker.problem:
            self.worker.stopping.wait(within_s)
        self.worker.stop(1)

    def _session(self, worker: Worker) -> None:
        beat_at, self.waiting = -math.inf, self._tally().waiting
        with self._broker.link(f"roadcap-{self._device}") as link:
            link.subscribe(self._topic(RESEND))
            while not worker.stopping.is_set():
                worker.well()
                is_last, sent = self._is_leaving, self._send_next(link)
                if not sent and (is_last or time.monotonic() - beat_at > self._heartbeat_s):
                    self._beat(link)
                    beat_at = time.monotonic()
                if is_last and not sent:
                    worker.stopping.set()
                for request in link.received(0 if sent or is_last else _IDLE_S):
                    self._obey(bytes(request.payload), request.retain)

    def _send_next(self, link: Link) -> bool:
        """A disk that can't be written must not silence the heartbeat that tells of it."""
        self.waiting = self._tally().waiting
        if not (self.waiting and (message := self._outbox.next())):
            return False
        link.send(self._topic(ELEMENTS), under_name(message[1], self._device))
        try:
            self._outbox.mark_sent(message[0])
        except InputError:
            self._beat(link)
            raise
        return True

    def _beat(self, link: Link) -> None:
        own = Heartbeat(version=1, device=self._device, **self._tally()._asdict(), **self._brief())
        link.send(self._topic(HEARTBEAT), own.encoded(), retain=True)

    def _obey(self, request: bytes, is_retained: bool) -> None:
        if request.isdigit() and len(request) <= _MOST_DIGITS and not is_retained:
            logger.info("A collector lacks message {}, so it is sent again", int(request))
            self._outbox.send_again(int(request))

    def _tally(self) -> Tally:
        with suppress(InputError):
            return self._outbox.tally()
        return Tally(1, 0, 0)

    def _topic(self, last: str) -> str:
        return f"{self._broker.topic}/{self._device}/{last}"
