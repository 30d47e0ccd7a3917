"""Files: writing one whole or not at all, knowing one by its content, and naming one safely."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, writing
from .scratch import scratch_folder

_SAMPLE_BYTES = 1 << 18
_SAMPLES = 16


@contextmanager
def replacing(path: Path, stale: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields a path in a staging folder, which takes the place of `path` if all goes well.

    Whatever is written beside it moves with it, and a folder that is already there is added to.
    The `stale` files are removed just before.
    """
    path = path if path.name else path.resolve()
    with writing(path), scratch_folder(path.parent) as staging:
        yield (staged := staging / path.name)
        made = sorted(staging.iterdir(), key=lambda file: file == staged)
        for file in made:
            if (old := path.with_name(file.name)).exists() and old.is_dir() != file.is_dir():
                raise InputError(old, "this is in the way", "Move it, or give another name.")
        for old in stale:
            if old != path:
                old.unlink(missing_ok=True)
        for file in made:
            _move(file, path.with_name(file.name))


def _move(new: Path, target: Path) -> None:
    if not target.is_dir():
        new.replace(target)
        return
    for inner in new.iterdir():
        _move(inner, target / inner.name)


def fingerprint(path: Path) -> str:
    """Of the content, so a renamed copy is known. A large file is sampled, not read whole."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for number in range(_SAMPLES):
            file.seek(number * max(size - _SAMPLE_BYTES, 0) // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()


def file_name(text: str) -> str:
    """Returns a name that any system takes, and that can't lead out of its folder."""
    name = re.sub(r"[^\w.-]+", "-", text).strip(".-_")[:60].rstrip(".") or "unnamed"
    return name + "-" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name))


def printable(name: str) -> str:
    """A file's name may hold bytes that aren't UTF-8, which SQLite refuses."""
    return name.encode(errors="replace").decode()
