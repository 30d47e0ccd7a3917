"""What a memory card or a folder holds, and what its files' names say."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ..gps import is_gps_log
from ..photos.pictures import HEIC
from ..times import from_fields, seconds

MOST_FILES, MOST_DEPTH = 200_000, 12
_VIDEOS = {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".ts", ".mts", ".m2ts", ".webm", ".360", ".insv"}
_VIDEOS |= {".3gp", ".asf", ".flv", ".h264", ".h265", ".mpeg", ".mpg", ".mxf", ".wmv"}
_PHOTOS = {".jpg", ".jpeg", *HEIC}
_LOGS = {".gpx", ".nmea", ".nme", ".nma", ".log", ".csv", ".tsv", ".gps", ".txt"}
_LOGS |= {".fit", ".kml", ".llh", ".pos", ".srt", ".tcx"}
_SYSTEM = ("system volume information", "$recycle.bin", "__macosx", "lost.dir")
_TIME = re.compile(
    r"(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]|\sat\s)?(\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
)
# A dashcam's names end in letters after a long number: 20240517_093000_NR, 240517_093000_012_RH.
_CODED = r"(?:\d[-_]?){4}(?<!1080)(?<!1440)(?<!2160)"
_OTHER_CAMERA = re.compile(
    _CODED + r"(?:[nepm]_?)?(?:[rbic]|[rb][hl]|back|(?:left|right)_(?:repeater|pillar))$"
    r"|(?:^|[-_])(?:rear|cabin|interior|ch0?[2-4])(?:$|[-_])|^(?:r|back|inside)$"
)
_PARKED = re.compile(_CODED + r"p_?[fa]$|^pa\d{8}|^(?:park|parking|\d{3}parkm)$")


@dataclass
class Found:
    videos: list[Path] = field(default_factory=list)
    photos: list[Path] = field(default_factory=list)
    logs: list[Path] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # files that were given one by one


def find(inputs: Iterable[Path]) -> Found:
    """Folders are searched to any depth. Logs are also looked for beside a file that is named."""
    found, beside = Found(), dict[Path, None]()
    for given in inputs:
        if given.is_dir():
            _add_folder(given, found)
        else:
            (found.photos if given.suffix.lower() in _PHOTOS else found.videos).append(given)
            found.named.add(given)
            beside[given.parent] = None
    for folder in beside:
        with suppress(OSError):
            found.logs += filter(_is_log, folder.iterdir())
    for paths in (found.videos, found.photos, found.logs):
        paths[:] = sorted({path.resolve(): path for path in paths}.values(), key=in_order)
    if any(not _unwanted(path.stem) for path in found.videos):  # as when a shell expands *.MP4
        for path in [path for path in found.videos if _unwanted(path.stem)]:
            found.videos.remove(path)
            found.passed_over.append(f"{path}: {_unwanted(path.stem)}")
    return found


def in_order(path: Path) -> str:
    """clip2 comes before clip10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).lower())


def time_in_name(path: Path) -> float | None:
    """On the camera's clock, whose zone isn't known."""
    if match := _TIME.search(path.stem):
        with suppress(ValueError):
            return seconds(from_fields(match.groups()))
    return None


def sidecar_key(path: Path) -> str:
    """The same for a clip and its own log. BlackVue's logs lack the letter for the camera."""
    return re.sub(r"(?<=\d_[a-z])f$", "", path.stem.lower().removesuffix(".mp4"))


def _add_folder(folder: Path, found: Found) -> None:
    files, count = list(_files(folder)), len(found.videos) + len(found.photos)
    clips = {path.with_suffix("") for path in files if path.suffix.lower() in _VIDEOS}
    for path in files:
        if path.suffix.lower() in _VIDEOS:
            names = (*path.parent.relative_to(folder).parts, path.stem)
            if why := next(filter(None, map(_unwanted, names)), None):
                found.passed_over.append(f"{path}: {why}")
            else:
                found.videos.append(path)
        elif path.suffix.lower() in _PHOTOS and path.with_suffix("") not in clips:  # no thumbnail
            found.photos.append(path)
        elif _is_log(path):
            found.logs.append(path)
    if count == len(found.videos) + len(found.photos):
        cause = "it holds only rear or parking clips" if clips else "it holds no video or JPEG"
        raise InputError(folder, cause, "Name another folder, or the files themselves.")


def _files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        if Path(error.filename) == folder:
            cause = f"it can't be read ({error.strerror})"
            raise InputError(folder, cause, "Check the path and its permissions.")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name[0] != "." and name.lower() not in _SYSTEM]
        count += len(names)
        if count > MOST_FILES or len(Path(parent).relative_to(folder).parts) > MOST_DEPTH:
            cause = f"it holds over {MOST_FILES} files, or is over {MOST_DEPTH} folders deep"
            raise InputError(folder, cause, "Name the folder that has the footage.")
        paths = (Path(parent, name) for name in names if name[0] != ".")
        yield from (path for path in paths if path.is_file())


def _is_log(path: Path) -> bool:
    visible = path.suffix.lower() in _LOGS and path.name[0] != "."
    return visible and path.is_file() and is_gps_log(path)


def _unwanted(name: str) -> str | None:
    if _OTHER_CAMERA.search(name.lower()):
        return "by its name, it is from a camera that doesn't face forward"
    return "by its name, it was filmed while parked" if _PARKED.search(name.lower()) else None
