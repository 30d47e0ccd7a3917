"""Empties the outbox to the broker whenever it can be reached."""

import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from loguru import logger

from ...errors import InputError
from ..worker import Worker
from .broker import Broker, DeniedError, Link
from .messages import ELEMENTS, HEARTBEAT, RECEIPT, RESEND, USUAL_MOST_BYTES, Heartbeat, under_name
from .outbox import Outbox, Tally
from .parts import within

_MOST_WAIT_S = 30.0
_IDLE_S = 0.5
_MOST_DIGITS = 15
_PATIENT_BEATS = 4
_LEAST_BYTES = 5000  # An element with its crop fits this.
_PACKET_OVERHEAD_BYTES = 400  # It allows for the longest topic.
_NO_RECEIPT = (
    "No collector has confirmed what was sent, so its trips are kept. Check that 'roadcap collect'"
    " is running, and the broker's rules; or set box.uplink.receipts to false."
)


class Sender:
    """`brief` gives the box's own part of a heartbeat."""

    def __init__(
        self,
        broker: Broker,
        device: str,
        outbox: Outbox,
        brief: Callable[[], dict[str, Any]],
        heartbeat_s: float,
        most_bytes: int = USUAL_MOST_BYTES,
    ) -> None:
        self._broker, self._device, self._outbox = broker, device, outbox
        self._brief, self._heartbeat_s = brief, heartbeat_s
        self.worker = Worker("uplink", self._session, _MOST_WAIT_S)
        self._is_leaving, self.waiting = False, 0
        self._most_bytes = most_bytes
        self._trying = (
            0,
            0,
        )  # It is the last sequence that was tried, and how often it was before.
        self._denial: list[str] = []
        self._unconfirmed = deque[int | None](maxlen=_PATIENT_BEATS)  # at each of the last beats

    @property
    def warnings(self) -> list[str]:
        firsts = list(self._unconfirmed)
        is_stuck = firsts and firsts[0] and firsts.count(firsts[0]) == _PATIENT_BEATS
        return self._denial or [_NO_RECEIPT] * bool(is_stuck)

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
            if self.waiting:  # A message that can't be sent must not silence the box.
                self._beat(link)
            while not worker.stopping.is_set():
                is_last, sent = self._is_leaving, self._send_next(link)
                if not sent and (is_last or time.monotonic() - beat_at > self._heartbeat_s):
                    self._beat(link)
                    beat_at = time.monotonic()
                worker.well()
                if is_last and not sent:
                    worker.stopping.set()
                for request in link.received(0 if sent or is_last else _IDLE_S):
                    self._obey(bytes(request.payload), request.retain)

    def _send_next(self, link: Link) -> bool:
        """A disk that can't be written must not silence the heartbeat that tells of it."""
        self.waiting = self._tally().waiting
        if not (self.waiting and (message := self._outbox.next())):
            return False
        parts = list(within(under_name(message[1], self._device), self._room(link, *message)))
        for number, part in enumerate(parts, 1):
            numbered = {"part": number, "parts": len(parts)} if len(parts) > 1 else {}
            link.send(self._topic(ELEMENTS), part.model_copy(update=numbered).encoded())
        self._trying = (0, 0)
        try:
            self._outbox.mark_sent(message[0])
        except InputError:
            self._beat(link)
            raise
        return True

    def _room(self, link: Link, sequence: int, payload: bytes) -> int:
        """Many brokers don't announce their limit, so a message that keeps failing is halved."""
        failures = self._trying[1] + 1 if self._trying[0] == sequence else 0
        self._trying = sequence, failures
        halved = max(len(payload) >> failures, _LEAST_BYTES) if failures else math.inf
        return int(min(self._most_bytes, link.most_bytes - _PACKET_OVERHEAD_BYTES, halved))

    def _beat(self, link: Link) -> None:
        """One that is denied must not hold the elements up."""
        own = Heartbeat(version=1, device=self._device, **self._tally()._asdict(), **self._brief())
        with suppress(InputError):
            own.series = self._outbox.series()
            self._unconfirmed.append(self._outbox.first_unconfirmed())
        try:
            link.send(self._topic(HEARTBEAT), own.encoded(), retain=True)
            self._denial = []
        except DeniedError as error:
            self._denial = [str(error)]

    def _obey(self, request: bytes, is_retained: bool) -> None:
        number = request.removeprefix(RECEIPT)
        if not number.isdigit() or len(number) > _MOST_DIGITS or is_retained:
            return
        if request.startswith(RECEIPT):
            self._outbox.mark_received(int(number))
        else:
            logger.info("A collector lacks message {}, so it is sent again", int(number))
            self._outbox.send_again(int(number))

    def _tally(self) -> Tally:
        with suppress(InputError):
            return self._outbox.tally()
        return Tally(1, 0, 0)

    def _topic(self, last: str) -> str:
        return f"{self._broker.topic}/{self._device}/{last}"
