"""What the readers of YOLO's and COCO's forms are given, and what they give."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ....pipelines.errors import InputError
from ....pipelines.sources.photos.pictures import SUFFIXES
from ....pipelines.types import Corners

MOST_FILES = 50_000
MOST_BOXES = 1000  # in one picture
_MOST_DEPTH = 5
_HELD_OUT_NAME = re.compile(r"(?<![a-z])(val|valid|validation|test)(?![a-z])")


@dataclass
class Annotated:
    """A picture, and its boxes with their classes' names as the user spelt them."""

    path: Path
    is_held_out: bool
    boxes: list[tuple[str, Corners]] = field(default_factory=list)
    size: tuple[float, float] | None = None  # It is the width and height that the boxes assume.
    in_pixels: bool = False  # Otherwise the corners are shares of the picture's sides.


@dataclass(frozen=True)
class Listing:
    """A folder's files, the shallowest first. It stops soon after `MOST_FILES`."""

    folder: Path
    files: list[Path]

    @classmethod
    def of(cls, folder: Path) -> "Listing":
        files: list[Path] = []
        level, count = [folder], 0
        for _ in range(_MOST_DEPTH):
            outer, level = level, []
            for inner in outer:
                for path in _visible(inner) if count <= MOST_FILES else ():
                    if path.is_dir():
                        level.append(path)
                    elif path.is_file():
                        files.append(path)
                    count += 1
        return cls(folder, files)

    def ending(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]

    @property
    def pictures(self) -> list[Path]:
        return self.ending(*SUFFIXES)

    def holds_out(self, path: Path) -> bool:
        """Tells whether a path names a validation or test split, as val2017 or valid does."""
        return bool(_HELD_OUT_NAME.search(path.relative_to(self.folder).as_posix().lower()))


def require_few_boxes(picture: Annotated, source: Path) -> None:
    if len(picture.boxes) > MOST_BOXES:
        cause = f"{picture.path.name} has over {MOST_BOXES} boxes"
        raise InputError(source, cause, "Leave that picture out.")


def _visible(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        cause = f"the folder can't be read ({error.strerror})"
        raise InputError(folder, cause, "Check its permissions.") from error
