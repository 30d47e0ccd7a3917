"""The files that a survey was made from, wherever they are now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import InputError
from ..files import fingerprint
from ..store.survey import Survey
from ..types import Part


class Footage:
    """It is looked for where it was mapped, beside the survey, and under the folders given."""

    def __init__(self, survey: Path, folders: Sequence[Path] = ()) -> None:
        for folder in (folder for folder in folders if not folder.is_dir()):
            raise InputError(folder, "there is no such folder", "Name one that holds the videos.")
        self._beside, self._folders = survey.parent, folders

    def path_of(self, survey: Survey, part: Part) -> Path | None:
        """A file counts only if its content is what was mapped."""
        for path in self.places(part.path.name, survey.passes.read_from(part)):
            with suppress(OSError, ValueError):
                if path.is_file() and _known_as(path, path.stat().st_mtime_ns) == part.fingerprint:
                    return path
        return None

    def places(self, name: str, neighbours: Sequence[str]) -> Iterator[Path]:
        """`neighbours` are paths that the file lay beside."""
        for neighbour in neighbours:
            if not neighbour.replace("/", "\\").startswith("\\\\"):  # another computer's share
                yield Path(neighbour).parent / name
        yield self._beside / name
        yield from self._by_name.get(name, ())

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in (path for folder in self._folders for path in folder.rglob("*")):
            found[path.name].append(path)
        return found


@lru_cache(maxsize=1024)
def _known_as(path: Path, _modified_ns: int) -> str:
    return fingerprint(path)
