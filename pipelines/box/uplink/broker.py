"""One connection to an MQTT broker, driven by the caller's own thread."""

import math
import os
import ssl
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from ...errors import InputError
from ...sources.secrets import secret
from .settings import BrokerSettings

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_KEEP_ALIVE_S = 120
_ANSWER_S = 60.0
_POLL_S = 0.2
_HANDSHAKES = 3


class _NoHandshakeError(InputError):
    """A broker that knows no MQTT 5 refuses the client, or just hangs up."""


class DeniedError(InputError):
    """The broker refused one message, and the link still stands."""


class Broker:
    """Its files are read here, so that a bad one is refused at once."""

    def __init__(self, settings: BrokerSettings) -> None:
        parts = urlsplit(settings.broker or "")
        self.name, self.topic = settings.broker or "", settings.topic
        self._address = parts.hostname or "", parts.port or _PORTS[parts.scheme]
        self._username = settings.username or os.environ.get("ROADCAP_MQTT_USERNAME")
        self._password = secret(settings.password_file, "ROADCAP_MQTT_PASSWORD")
        self._tls = _context(settings) if parts.scheme == "mqtts" else None
        self._has_mqtt_5 = False
        if self._password and not self._username:
            raise InputError(self.name, "it has a password but no user", "Give the user's name.")
        if not self._tls and (settings.ca_file or settings.cert_file):
            raise InputError(self.name, "certificates need TLS", "Start it with mqtts://.")

    @contextmanager
    def link(self, client_id: str, lasting: bool = False) -> Iterator["Link"]:
        """The broker keeps a lasting session's messages while it is away.

        Any other speaks MQTT 5 if the broker does, since only that tells of a denied message.
        """
        with ExitStack() as stack:
            link = None if lasting else self._by_mqtt_5(client_id, stack)
            if not link:
                client = Client(
                    CallbackAPIVersion.VERSION2, client_id, not lasting, manual_ack=True
                )
                link = stack.enter_context(self._connected(client))
            yield link

    def _by_mqtt_5(self, client_id: str, stack: ExitStack) -> "Link | None":
        """A handshake that the network lost must not pass for a broker that has no MQTT 5."""
        for _ in range(_HANDSHAKES):
            client = Client(
                CallbackAPIVersion.VERSION2,
                client_id,
                protocol=MQTTv5,
                manual_ack=True,
                reconnect_on_failure=False,
            )
            try:
                link = stack.enter_context(self._connected(client))
            except _NoHandshakeError:
                if self._has_mqtt_5:
                    raise
            else:
                self._has_mqtt_5 = True
                return link
        return None

    @contextmanager
    def _connected(self, client: Client) -> Iterator["Link"]:
        client.username_pw_set(self._username, self._password)
        if self._tls:
            client.tls_set_context(self._tls)
        link = Link(client, self.name)
        try:
            try:
                client.connect(*self._address, _KEEP_ALIVE_S)
            except ssl.SSLError as error:
                cause = f"TLS failed ({getattr(error, 'verify_message', None) or error.reason})"
                remedy = "Check the certificates, the port, and this machine's date."
                raise InputError(self.name, cause, remedy) from error
            except (OSError, UnicodeError) as error:
                cause = f"it can't be reached ({getattr(error, 'strerror', None) or error})"
                raise InputError(self.name, cause, "Check the network and the address.") from error
            link.wait(client.is_connected, _NoHandshakeError)
            yield link
        finally:
            with suppress(OSError):
                client.disconnect()
            if own := client.socket():
                own.close()


class Link:
    def __init__(self, client: Client, name: str) -> None:
        self._client, self._name = client, name
        self._inbox: deque[MQTTMessage] = deque()
        self._answers: dict[int, ReasonCode] = {}
        self._refusal: str | None = None
        self.tells_denials = client.protocol == MQTTv5
        self.most_bytes = math.inf  # of a packet, if the broker has said
        self._retains = True
        client.on_message = lambda _, __, message: self._inbox.append(message)
        client.on_publish = lambda _, __, mid, reason, ___: self._answers.update({mid: reason})
        client.on_connect = lambda _, __, ___, reason, terms: self._greet(reason, terms)
        client.on_subscribe = lambda _, __, ___, reasons, ____: self._judge(*reasons)

    def subscribe(self, *topics: str) -> None:
        self._client.subscribe([(topic, 1) for topic in topics])

    def send(self, topic: str, payload: bytes, retain: bool = False) -> None:
        """Returns once the broker has it."""
        mid = self._client.publish(topic, payload, 1, retain and self._retains).mid
        self.wait(lambda: mid in self._answers)
        if (answer := self._answers.pop(mid)).is_failure:
            remedy = "Let this user write there, and keep box.uplink.message_kb under its limit."
            raise DeniedError(self._name, f"it denies messages on {topic} ({answer})", remedy)

    def received(self, within_s: float = _POLL_S) -> Iterator[MQTTMessage]:
        """Each is acknowledged when the next is asked for."""
        self._turn(0 if self._inbox else within_s)
        while self._inbox:
            yield (message := self._inbox.popleft())
            self._client.ack(message.mid, message.qos)

    def wait(self, is_done: Callable[[], bool], lost: type[InputError] = InputError) -> None:
        until = time.monotonic() + _ANSWER_S
        while not is_done():
            self._turn(_POLL_S, lost)
            if time.monotonic() > until:
                raise InputError(self._name, "it doesn't answer", "Check the network.")

    def _greet(self, reason: ReasonCode, terms: Properties | None) -> None:
        self.most_bytes = getattr(terms, "MaximumPacketSize", math.inf)
        self._retains = bool(getattr(terms, "RetainAvailable", True))
        self._judge(reason)

    def _judge(self, *reasons: ReasonCode) -> None:
        self._refusal = next((str(one) for one in reasons if one.is_failure), self._refusal)

    def _turn(self, within_s: float, lost: type[InputError] = InputError) -> None:
        failed = self._client.loop(within_s)
        if self._refusal:
            cause = f"it refuses this client ({self._refusal})"
            raise lost(self._name, cause, "Check the user's name, password and rights.")
        if failed:
            remedy = (
                "If that lasts, check the port, the broker's size limit, and that no other box has"
                " this one's name."
            )
            raise lost(self._name, "the connection was lost", remedy)


def _context(settings: BrokerSettings) -> ssl.SSLContext:
    reading = settings.ca_file
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
        if reading := settings.cert_file:
            context.load_cert_chain(reading, settings.key_file, password="")
    except OSError as error:
        remedy = "Give PEM files that this user can read, and a key with no passphrase."
        raise InputError(Path(reading or ""), "the certificate can't be loaded", remedy) from error
    return context
