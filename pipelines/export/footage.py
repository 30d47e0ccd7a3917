"""The frame that an element was seen in, where its video or photo is at hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import InputError
from ..files import fingerprint
from ..store.survey import Survey
from ..types import Element, Part


@dataclass(frozen=True)
class Moment:
    path: Path
    time_s: float  # in that file, in real seconds
    duration_s: float
    pass_fid: int
    offset_s: float  # of the file, on its pass's clock


class Footage:
    """It is looked for where it was mapped, beside the survey, and under the folders given.

    A file counts only if its content is what was mapped.
    """

    def __init__(self, survey: Path, folders: Sequence[Path] = ()) -> None:
        for folder in (folder for folder in folders if not folder.is_dir()):
            raise InputError(folder, "there is no such folder", "Name one that holds the videos.")
        self._beside, self._folders = survey.parent, folders

    def moment_of(self, survey: Survey, element: Element) -> Moment | None:
        clips = survey.passes.with_file(element.source or "")
        if (time_s := element.source_s) is None or not clips:
            return None

        def rank(found: tuple[int, Part]) -> tuple[bool, float]:
            """Clips of several drives, or of one, may have the same name."""
            return found[0] != element.pass_fid, abs(found[1].offset_s + time_s - element.first_s)

        fid, part = min(clips, key=rank)
        for path in self._places(survey, part):
            with suppress(OSError, ValueError):
                if path.is_file() and _known_as(path, path.stat().st_mtime_ns) == part.fingerprint:
                    return Moment(path, time_s, part.duration_s, fid, part.offset_s)
        return None

    def _places(self, survey: Survey, part: Part) -> Iterator[Path]:
        name = part.path.name
        for source in survey.passes.read_from(part):
            if not source.replace("/", "\\").startswith("\\\\"):  # another computer's share
                yield Path(source).parent / name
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
