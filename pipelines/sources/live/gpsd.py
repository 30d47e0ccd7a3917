"""Fixes from gpsd, over its JSON protocol."""

import json
import math
import socket
import time
from typing import Any
from urllib.parse import urlsplit

from ...errors import InputError
from ...types import Fix
from .. import times
from .reports import Report, Reports
from .settings import ReceiverSettings

_PORT, _POLL_S, _MOST_LINE_BYTES = 2947, 0.2, 1 << 16
_WATCH = b'?WATCH={"enable":true,"json":true};\n'
_UNMEASURED = (5, 7, 8)  # statuses: dead reckoning, time alone, and simulated


def reports(settings: ReceiverSettings) -> Reports:
    parts, hdop, held = urlsplit(source := settings.source or ""), math.nan, b""
    try:
        address = parts.hostname or "", parts.port or _PORT
        with socket.create_connection(address, settings.stall_s) as link:
            link.sendall(_WATCH)
            link.settimeout(_POLL_S)
            while (chunk := _received(link)) != b"":
                *lines, held = (held[-_MOST_LINE_BYTES:] + (chunk or b"")).split(b"\n")
                for has in map(_parsed, lines):
                    if has.get("class") == "SKY" and "hdop" in has:
                        hdop = _number(has, "hdop")
                    elif has.get("class") == "TPV":
                        yield Report(time.monotonic(), _fix(has, hdop))
                yield None
    except OSError as error:
        cause = f"gpsd doesn't answer ({error.strerror or error})"
        raise InputError(source, cause, "Start it: sudo systemctl enable --now gpsd.") from error
    raise InputError(source, "gpsd hung up", "See 'journalctl -u gpsd'.")


def _received(link: socket.socket) -> bytes | None:
    try:
        return link.recv(_MOST_LINE_BYTES)
    except TimeoutError:
        return None


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError, RecursionError):
        return {}


def _number(has: dict[str, Any], key: str) -> float:
    return float(value) if isinstance(value := has.get(key), int | float) else math.nan


def _fix(has: dict[str, Any], hdop: float) -> Fix | None:
    if has.get("mode") not in (2, 3) or has.get("status") in _UNMEASURED:
        return None
    try:
        time_s = times.seconds(times.parse_time(str(has.get("time"))))
    except (ValueError, OverflowError):
        return None
    lat, lon, altitude_m, *velocity = (
        _number(has, key) for key in ("lat", "lon", "altMSL", "speed", "track")
    )
    return Fix(time_s, lat, lon, altitude_m, hdop, *velocity)
