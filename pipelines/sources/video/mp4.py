"""The little of an MP4 or QuickTime file that OpenCV doesn't tell (ISO/IEC 14496-12)."""

import os
import struct
from pathlib import Path
from typing import BinaryIO

_SECONDS_1904_TO_1970 = 2_082_844_800
_PLAUSIBLE_S = (631_152_000, 4_102_444_800)  # 1990 to 2100; a clock that was never set is earlier
_MOST_BOXES = 10_000


def creation_time_s(path: Path) -> float | None:
    """When the recording began, by the camera's clock and cut to the second."""
    with path.open("rb") as file:
        if not (field := _seek_creation_time(file)):
            return None
        time_s = int.from_bytes(file.read(field), "big") - _SECONDS_1904_TO_1970
    return float(time_s) if _PLAUSIBLE_S[0] < time_s < _PLAUSIBLE_S[1] else None


def set_creation_time(path: Path, time_s: float) -> None:
    with path.open("r+b") as file:
        if not (field := _seek_creation_time(file)):
            raise ValueError(f"{path} has no movie header")
        file.write((int(time_s) + _SECONDS_1904_TO_1970).to_bytes(field, "big"))


def add_mark(path: Path, mark: bytes) -> None:
    """In a `free` box at the end, which players skip."""
    with path.open("ab") as file:
        file.write(struct.pack(">I4s", 8 + len(mark), b"free") + mark)


def has_mark(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(mark), 0))
        return file.read() == mark


def _seek_creation_time(file: BinaryIO) -> int:
    """Moves to the field and returns its length in bytes, or 0 if there is none."""
    end = _enter(file, b"moov", os.fstat(file.fileno()).st_size)
    if not end or not _enter(file, b"mvhd", end):
        return 0
    return 8 if file.read(4)[:1] == b"\1" else 4


def _enter(file: BinaryIO, wanted: bytes, end: int) -> int:
    """Moves into the next box of that type and returns where it ends, or 0 if there is none."""
    for _ in range(_MOST_BOXES):
        start, header = file.tell(), file.read(8)
        if len(header) < 8:
            break
        size, kind = struct.unpack(">I4s", header)
        size = int.from_bytes(file.read(8), "big") if size == 1 else size or end - start
        if kind == wanted:
            return min(start + int(size), end)
        if size < 8 or start + size >= end:
            break
        file.seek(start + size)
    return 0
