"""Scratch folders. One that a killed command left is cleared by the next to work beside it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

PREFIX = ".roadcap-"
_LOCK = "scratch.lock"
_FILES = "files"  # It is made once the lock is held.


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
            is_ours = {path.name for path in left.iterdir()} == {_LOCK, _FILES}
            if is_ours and not left.is_symlink():
                with FileLock(left / _LOCK, timeout=0):
                    pass
                shutil.rmtree(left)


# Listing a folder for each of the thousands of files that may go into it would be slow.
_clear_once = cache(clear_scratch)
