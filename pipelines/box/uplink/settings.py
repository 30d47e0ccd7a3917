"""How to reach a broker."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator

from ...settings import Section

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")  # safe in a topic and as a file's name


def _name(given: object) -> str:
    if not NAME.fullmatch(str(given)):
        raise ValueError("Use up to 64 letters, digits, - and _")
    return str(given)


def _broker(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname or parts.port == 0:
        raise ValueError("Give mqtts://host:8883, or mqtt://host:1883 without TLS")
    if "@" in parts.netloc:
        raise ValueError("Give the user's name and the password by their own settings")
    return text


def _topic(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+(/[\w.-]+)*", text) or len(text) > 200:
        raise ValueError("Give a topic without wildcards, as roadcap or city/roadcap")
    return text


Name = Annotated[str, BeforeValidator(_name)]


class BrokerSettings(Section):
    broker: Annotated[str, AfterValidator(_broker)] | None
    topic: Annotated[str, AfterValidator(_topic)]
    username: str | None
    password_file: str | None
    ca_file: str | None
    cert_file: str | None
    key_file: str | None
