"""The box's folder. Files are numbered, since its clock may say 1970."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from ..scratch import PREFIX
from ..sources.times import iso


class Folder:
    def __init__(self, root: Path) -> None:
        self.root, self.outbox = root, root / "outbox.sqlite"
        self.trips, self.logs, self.cameras, self.crops, self.frames = (
            root / name for name in ("trips", "logs", "cameras", "uncertain", "frames")
        )

    def all_trips(self) -> list[Path]:
        return numbered(self.trips, ".gpkg")

    def new_trip(self, start_s: float) -> Path:
        stamp = re.sub(r"[-:]", "", iso(start_s, "seconds"))
        return self.trips / f"{next_number(self.all_trips()):06}-{stamp}.gpkg"

    def sweep(self) -> None:
        """Removes what a power cut left half made."""
        for staging in self.root.glob(f"*/{PREFIX}*"):
            shutil.rmtree(staging, ignore_errors=True)
        # The first release staged its files under these names.
        for path in (*self.trips.glob(".*.part*"), *self.cameras.glob(".*.yaml")):
            with suppress(OSError):
                path.unlink()

    def used_mb(self) -> float:
        total = 0
        for folder, _, names in os.walk(self.root):
            for name in names:
                with suppress(OSError):
                    total += Path(folder, name).stat().st_size
        return total / 1e6

    def free_mb(self) -> float:
        there = next(path for path in (self.root, *self.root.absolute().parents) if path.exists())
        return shutil.disk_usage(there).free / 1e6

    @contextmanager
    def alone(self, create: bool = True) -> Iterator[None]:
        """Refuses a second service. A folder that can't be made needs no guard."""
        import fcntl  # noqa: PLC0415 - not on Windows, where only recordings are mapped

        if create:
            with suppress(OSError):
                self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root.is_dir() and os.access(self.root, os.R_OK)):
            yield
            return
        handle = os.open(self.root, os.O_RDONLY)
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                remedy = "Stop it first: sudo systemctl stop roadcap."
                raise InputError(self.root, "'roadcap serve' is using it", remedy) from error
            yield
        finally:
            os.close(handle)


def numbered(folder: Path, suffix: str) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob(f"[0-9]*{suffix}"), key=_number)


def next_number(paths: list[Path]) -> int:
    return _number(paths[-1]) + 1 if paths else 1


def _number(path: Path) -> int:
    return int(re.findall("[0-9]+", path.name)[0])
