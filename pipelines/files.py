"""Output files that appear whole or not at all."""

import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, writing


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if all goes well."""
    part = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    with writing(path):
        try:
            part.touch()
            yield part
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)


@contextmanager
def replacing_all(path: Path, stale: Iterable[Path] = ()) -> Iterator[tuple[Path, list[Path]]]:
    """As `replacing`, with whatever is written beside it, which the list then names.

    A folder that is already there is added to. The `stale` files are removed.
    """
    path, beside = path if path.name else path.resolve(), list[Path]()
    with writing(path), tempfile.TemporaryDirectory(prefix=".roadcap-", dir=path.parent) as stage:
        yield (part := Path(stage) / path.name), beside
        made = sorted(Path(stage).iterdir(), key=lambda one: (one == part, one))
        for one in made:
            if (old := path.with_name(one.name)).exists() and old.is_dir() != one.is_dir():
                raise InputError(old, "this is in the way", "Move it, or export to another name.")
        for old in stale:
            if old != path:
                old.unlink(missing_ok=True)
        for one in made:
            _move(one, path.with_name(one.name))
        beside += [path.with_name(one.name) for one in made if one != part]


def _move(new: Path, target: Path) -> None:
    if not target.is_dir():
        new.replace(target)
        return
    for inner in new.iterdir():
        _move(inner, target / inner.name)
