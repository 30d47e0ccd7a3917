"""Takes what a fleet publishes into surveys, and asks again for what never came."""

import hashlib
import math
import socket
import time
from pathlib import Path

from loguru import logger
from paho.mqtt.client import MQTTMessage

from ...errors import InputError
from ..worker import Worker
from . import messages
from .broker import Broker, Link
from .messages import ELEMENTS, HEARTBEAT, RECEIPT, RESEND, Elements, Heartbeat
from .receiving import receive
from .roster import Roster

_MOST_WAIT_S = 8.0
_ROLL_CALL_S = 60.0


class Collector:
    def __init__(self, broker: Broker, folder: Path, silent_s: float) -> None:
        self._broker, self._folder, self._silent_s = broker, folder, silent_s
        self.roster, self.worker = Roster(folder), Worker("collector", self._session, _MOST_WAIT_S)
        self.roster.create()
        self.messages, self.refused, self.has_connected = 0, 0, False
        self._silent: set[str] = set()
        self._parts: dict[str, tuple[int, int]] = {}  # by box: the last message and part in order
        self._asked: dict[str, tuple[int, int]] = {}  # by box: for which message, and how often

    def _session(self, worker: Worker) -> None:
        own = f"{socket.gethostname()}:{self._folder.resolve()}".encode(errors="replace")
        client_id, called_at = f"roadcap-collect-{hashlib.sha256(own).hexdigest()[:7]}", -math.inf
        with self._broker.link(client_id, lasting=True) as link:
            link.subscribe(*(f"{self._broker.topic}/+/{last}" for last in (ELEMENTS, HEARTBEAT)))
            while not worker.stopping.is_set():
                for message in link.received():
                    self._take(link, message)
                self.has_connected = True
                worker.well()
                if time.monotonic() - called_at > _ROLL_CALL_S:
                    called_at = time.monotonic()
                    self._call_roll()

    def _take(self, link: Link, message: MQTTMessage) -> None:
        """One box's bad message or bad survey doesn't hold the others up."""
        *_, device, last = ["", *message.topic.split("/")]
        whole_to = sent = 0
        try:
            if not message.payload:  # It clears what the broker retained.
                return
            if last == ELEMENTS:
                self._take_elements(messages.decoded(Elements, message.payload, device))
            else:
                beat = messages.decoded(Heartbeat, message.payload, device)
                whole_to, sent = self.roster.note_heartbeat(beat, message.retain), beat.sent
        except (ValueError, InputError) as error:
            self.refused += 1
            logger.warning("Passed over a message on {!r}: {}", message.topic[:200], error)
        topic = f"{self._broker.topic}/{device}/{RESEND}"
        if min(whole_to, sent) and not message.retain:
            link.send(topic, RECEIPT + str(min(whole_to, sent)).encode())
        if whole_to < sent and self._may_ask(device, whole_to + 1):
            link.send(topic, str(whole_to + 1).encode())

    def _take_elements(self, batch: Elements) -> None:
        if not batch.sequence:  # It only tries the box's rights.
            return
        receive(self._folder, batch)
        self.messages += 1
        if batch.part == 1 or self._parts.get(batch.device) == (batch.sequence, batch.part - 1):
            self._parts[batch.device] = batch.sequence, batch.part
        is_whole = self._parts.get(batch.device) == (batch.sequence, batch.parts)
        self.roster.note_elements(batch.device, batch.sequence if is_whole else 0)

    def _may_ask(self, device: str, missing: int) -> bool:
        """Ever more seldom for the same message, since the box pays for each try."""
        before, count = self._asked.get(device, (0, 0))
        count = count + 1 if before == missing else 1
        self._asked[device] = missing, count
        return count.bit_count() == 1

    def _call_roll(self) -> None:
        silent = [entry for entry in self.roster.entries(self._silent_s) if entry.silent]
        for entry in (entry for entry in silent if entry.device not in self._silent):
            since = entry.last_heard or "before"
            logger.warning("{} has been silent since {}", entry.device, since)
        self._silent = {entry.device for entry in silent}
