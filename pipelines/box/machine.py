"""Readings of the machine, where Linux gives them."""

import threading
from contextlib import suppress
from pathlib import Path

from ...engine.system import memory_mb

HOT_C = 80.0  # where a Raspberry Pi starts to slow down


def readings() -> dict[str, float | None]:
    return {
        "memory_mb": round(memory_mb()[0], 1),
        "threads": _count(Path("/proc/self/task")) or threading.active_count(),
        "open_files": _count(Path("/proc/self/fd")),
        "temperature_c": temperature_c(),
    }


def temperature_c() -> float | None:
    """Of the hottest zone."""
    found = []
    for path in Path("/sys/class/thermal").glob("thermal_zone*/temp"):
        with suppress(OSError, ValueError, TypeError):  # a Jetson's idle zones refuse to be read
            found.append(int(path.read_bytes()) / 1000)
    return round(max(found), 1) if found else None


def _count(folder: Path) -> int | None:
    return sum(1 for _ in folder.iterdir()) if folder.is_dir() else None
