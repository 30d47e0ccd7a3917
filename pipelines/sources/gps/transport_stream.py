"""Novatek's records in an MPEG transport stream, where they are a stream of their own."""

from datetime import tzinfo
from pathlib import Path

import numpy as np

from . import novatek
from .embedded import Embedded

_PACKET_BYTES = 188
_SYNC = 0x47
_GPS_STARTS = (0x43, 0x00)  # These bytes say that a payload of stream 0x300 starts in the packet.
_CHUNK_PACKETS = 50_000
_SOUGHT_CHUNKS = 2  # A stream that has GPS has shown it by the end of these.


def is_transport_stream(start: bytes) -> bool:
    return start[: 4 * _PACKET_BYTES : _PACKET_BYTES] == bytes([_SYNC] * 4)


def extract(path: Path, zone: tzinfo | None) -> Embedded | None:
    contents, chunks = list[bytes](), 0
    with path.open("rb") as file:
        if not is_transport_stream(file.read(4 * _PACKET_BYTES)):
            return None
        file.seek(0)
        while (contents or chunks < _SOUGHT_CHUNKS) and (
            chunk := file.read(_CHUNK_PACKETS * _PACKET_BYTES)
        ):
            whole = len(chunk) // _PACKET_BYTES * _PACKET_BYTES
            packets, chunks = (
                np.frombuffer(chunk, np.uint8, whole).reshape(-1, _PACKET_BYTES),
                chunks + 1,
            )
            is_gps = (packets[:, 1] == _GPS_STARTS[0]) & (packets[:, 2] == _GPS_STARTS[1])
            contents += (packet.tobytes() for packet in packets[is_gps])
    return novatek.from_records(path, contents, 0, zone, is_certain=False) if contents else None
