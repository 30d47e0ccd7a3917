"""Stamps and marks on the MP4 files that roadcap writes."""

import struct
from pathlib import Path

from .atoms import Atom
from .facts import SECONDS_1904_TO_1970

_MARK = b"roadcap overlay"


def set_creation_time(path: Path, time_s: float) -> None:
    with path.open("r+b") as file:
        if not (header := Atom.root(file).find(b"moov", b"mvhd")):
            raise ValueError(f"{path} has no movie header")
        length = 8 if header.read(1) == b"\1" else 4
        file.seek(header.start + 4)
        file.write((int(time_s) + SECONDS_1904_TO_1970).to_bytes(length, "big"))


def mark_as_overlay(path: Path) -> None:
    """The mark goes in a `free` atom at the end, which players skip."""
    with path.open("ab") as file:
        file.write(struct.pack(">I4s", 8 + len(_MARK), b"free") + _MARK)


def is_overlay(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_MARK), 0))
        return file.read() == _MARK
