"""Scratch folders. One that a killed command left is cleared by the next to work beside it."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

PREFIX = ".roadcap-"
_LOCK = "lock"
_FILES = "files"  # It is made once the lock is held.
_ABANDONED_S = 24 * 3600  # After this long, one with no such folder isn't just being set up.


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yields an empty folder within `parent`, or else among the system's temporary files."""
    parent = parent or Path(tempfile.gettempdir())
    _clear_once(parent.absolute())
    with tempfile.TemporaryDirectory("", PREFIX, parent) as name, FileLock(Path(name, _LOCK)):
        (folder := Path(name, _FILES)).mkdir()
        yield folder


def clear_scratch(parent: Path) -> None:
    for left in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # It may be in use, another user's, or gone by now.
            if left.is_symlink() or not left.is_dir():
                continue
            if (left / _FILES).is_dir() or time.time() - left.stat().st_mtime > _ABANDONED_S:
                with FileLock(left / _LOCK, timeout=0):
                    pass
                shutil.rmtree(left)


# Listing a folder for each of the thousands of files that may go into it would be slow.
_clear_once = cache(clear_scratch)
