"""The boxes of an MP4 or QuickTime file (ISO/IEC 14496-12), found by seeking."""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

_FIRST_KINDS = (b"ftyp", b"moov", b"mdat", b"free", b"skip", b"wide")
_MOST_CHILDREN = 20_000


def is_mp4(head: bytes) -> bool:
    return head[4:8] in _FIRST_KINDS and (head[0] == 0 or head[4:8] == b"mdat")


@dataclass(frozen=True)
class Atom:
    """`start` and `end` bound its content, which never reaches beyond its parent's."""

    file: BinaryIO
    kind: bytes
    start: int
    end: int

    @classmethod
    def root(cls, file: BinaryIO) -> "Atom":
        """The whole file, or nothing if it is no MP4."""
        file.seek(0)
        return cls(file, b"", 0, os.fstat(file.fileno()).st_size if is_mp4(file.read(8)) else 0)

    def read(self, most: int, skip: int = 0) -> bytes:
        if (left := self.end - self.start - skip) <= 0 or skip < 0:
            return b""
        self.file.seek(self.start + skip)
        return self.file.read(min(most, left))

    def children(self, skip: int = 0) -> Iterator["Atom"]:
        """`skip` is the length of the fields that come before them."""
        for _ in range(_MOST_CHILDREN):
            if len(header := self.read(16, skip)) < 8:
                return
            (size, kind), length = struct.unpack_from(">I4s", header), 8
            if size == 1:
                size, length = int.from_bytes(header[8:], "big"), 16
            start = self.start + skip
            if (size := size or self.end - start) < length:
                return
            yield Atom(self.file, kind, start + length, min(start + size, self.end))
            skip += size

    def all(self, *path: bytes) -> Iterator["Atom"]:
        for child in self.children():
            if child.kind == path[0]:
                yield from child.all(*path[1:]) if path[1:] else [child]

    def find(self, *path: bytes) -> "Atom":
        """The first at that path, or an empty box, which is false."""
        return next(self.all(*path), Atom(self.file, b"", 0, 0))

    def __bool__(self) -> bool:
        return bool(self.kind)


@dataclass(frozen=True)
class Header:
    """What a movie's header and a track's media header both begin with."""

    created: int  # seconds since 1904
    ticks_per_s: int
    ticks: int

    @classmethod
    def of(cls, box: Atom) -> "Header":
        content = box.read(32).ljust(32, b"\0")
        return cls(*struct.unpack_from(">4xQ8xIQ" if content[0] == 1 else ">4xI4xII", content))

    @property
    def duration_s(self) -> float:
        return self.ticks / self.ticks_per_s if self.ticks_per_s else 0.0
