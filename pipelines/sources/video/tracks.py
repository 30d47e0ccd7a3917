"""The samples of an MP4's data track, each with its time in the video."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...types import Array
from .atoms import Atom, Header

_MOST_SAMPLES = 5_000_000
_MOST_SAMPLE_BYTES = 1 << 20
_TABLES = (b"mdia", b"minf", b"stbl")


class Sample(NamedTuple):
    time_s: float
    duration_s: float
    content: bytes


def description(track: Atom) -> Atom | None:
    """Its kind is the track's format, such as avc1 or gpmd."""
    return next(track.find(*_TABLES, b"stsd").children(skip=8), None)


def find_track(root: Atom, kind: bytes) -> Atom | None:
    tracks = root.all(b"moov", b"trak")
    return next((t for t in tracks if (entry := description(t)) and entry.kind == kind), None)


def samples(root: Atom, track: Atom, least_bytes: int = 1) -> Iterator[Sample]:
    """As many as a damaged or cut file still describes and holds."""
    tables, ticks_per_s = track.find(*_TABLES), Header.of(track.find(b"mdia", b"mdhd")).ticks_per_s
    sizes = _sizes(tables.find(b"stsz"), root.end)
    offsets = _offsets(tables, sizes)
    runs = _rows(tables.find(b"stts"), 2)
    durations_s = _repeated(runs[:, 1], runs[:, 0], len(offsets)) / max(ticks_per_s, 1)
    times_s = np.cumsum(durations_s) - durations_s + _delay_s(root, track, ticks_per_s)
    sizes = sizes[: len(times_s)]
    for at in np.flatnonzero((sizes >= least_bytes) & (sizes <= _MOST_SAMPLE_BYTES)):
        if content := root.read(int(sizes[at]), int(offsets[at])):
            yield Sample(float(times_s[at]), float(durations_s[at]), content)


def _rows(table: Atom, columns: int, skip: int = 4, width: int = 4) -> Array:
    count = min(int.from_bytes(table.read(4, skip), "big"), _MOST_SAMPLES)
    content = table.read(count * columns * width, skip + 4)
    whole = len(content) // (columns * width) * columns
    return np.frombuffer(content, f">u{width}", whole).astype(np.int64).reshape(-1, columns)


def _sizes(table: Atom, file_bytes: int) -> Array:
    size, count = struct.unpack(">4xII", table.read(12).ljust(12, b"\0"))
    if size:
        return np.full(min(count, file_bytes // size, _MOST_SAMPLES), size)
    sizes = _rows(table, 1, skip=8)[:, 0]
    held: Array = sizes[np.cumsum(np.minimum(sizes, _MOST_SAMPLE_BYTES)) <= file_bytes]
    return held


def _offsets(tables: Atom, sizes: Array) -> Array:
    wide = tables.find(b"co64")
    chunks = (_rows(wide, 1, width=8) if wide else _rows(tables.find(b"stco"), 1))[:, 0]
    runs = _rows(tables.find(b"stsc"), 3)
    lengths = np.maximum(np.diff(runs[:, 0], append=len(chunks) + 1), 0)
    counts = _repeated(runs[:, 1], lengths, len(chunks))
    chunk = _repeated(np.arange(len(counts)), counts, len(sizes))
    before = (np.cumsum(sizes) - sizes)[: len(chunk)]
    offsets: Array = chunks[chunk] + before - before[np.searchsorted(chunk, chunk)]
    return offsets


def _repeated(values: Array, counts: Array, most: int) -> Array:
    return np.repeat(values, np.diff(np.minimum(np.cumsum(counts), most), prepend=0))


def _delay_s(root: Atom, track: Atom, ticks_per_s: int) -> float:
    """An edit list can start a track late, or part of the way in."""
    edits, delay_s = track.find(b"edts", b"elst"), 0.0
    movie_ticks_per_s = Header.of(root.find(b"moov", b"mvhd")).ticks_per_s
    entry = struct.Struct(">Qq4x" if edits.read(1) == b"\1" else ">Ii4x")
    content = edits.read(2 * entry.size, skip=8)
    for ticks, first in entry.iter_unpack(content[: len(content) // entry.size * entry.size]):
        if first >= 0:
            return float(delay_s - first / max(ticks_per_s, 1))
        delay_s += ticks / max(movie_ticks_per_s, 1)
    return delay_s
