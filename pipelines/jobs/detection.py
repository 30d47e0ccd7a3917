"""The models on still pictures: boxes.csv, and a mask for each."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2

from ..errors import InputError
from ..export.spreadsheet import as_text
from ..files import printable, replacing
from ..monitor import Stopwatch
from ..perception.perceiver import Perceiver
from ..sources.photos.pictures import read_picture
from ..types import NOT_A_SIGN, Array, Box

COLUMNS = ("image", "x1", "y1", "x2", "y2", "kind", "label", "score")


@dataclass
class Detections:
    folder: str
    pictures: int = 0
    boxes: int = 0
    refused: list[str] = field(default_factory=list)


def detect(
    paths: Sequence[Path],
    folder: Path,
    perceiver: Perceiver,
    crops: bool,
    on_progress: Callable[[str, float, float], None],
) -> Detections:
    _require_distinct(paths, crops)
    if not crops:
        perceiver.require_frame_model()
    done, refused = Detections(str(folder)), []
    with (
        replacing(folder / "boxes.csv") as part,
        part.open("w", newline="", encoding="utf-8") as file,
    ):
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for number, path in enumerate(paths):
            on_progress("pictures", number, len(paths))
            try:
                picture = read_picture(path)
            except InputError as error:
                refused.append(error)
                continue
            boxes = (
                [_as_crop(perceiver, picture)]
                if crops
                else _look(perceiver, picture, folder / "masks" / f"{path.stem}.png")
            )
            table.writerows(
                (as_text(printable(path.name)), *b.corners, b.kind, b.label, b.score) for b in boxes
            )
            done.pictures, done.boxes = done.pictures + 1, done.boxes + len(boxes)
        if not done.pictures:
            raise InputError.joined(refused)
    done.refused = [str(error) for error in refused]
    return done


def _look(perceiver: Perceiver, picture: Array, mask_path: Path) -> list[Box]:
    boxes = perceiver.look(picture, perceiver.branches, Stopwatch()).boxes
    with replacing(mask_path) as part:
        part.write_bytes(cv2.imencode(".png", perceiver.mask())[1].tobytes())
    return [box for box in boxes if box.label != NOT_A_SIGN]


def _as_crop(perceiver: Perceiver, picture: Array) -> Box:
    """Its score is the probability of its likeliest name."""
    box = perceiver.named(picture, Box((0, 0, picture.shape[1], picture.shape[0]), "sign", 1.0))
    kind = "none" if box.label == NOT_A_SIGN else box.kind
    return Box(box.corners, kind, box.names[0][1] if box.names else 0.0, box.names)


def _require_distinct(paths: Sequence[Path], crops: bool) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        if (other := seen.setdefault(path.name if crops else path.stem, path)) is not path:
            cause = f"its results would be mixed up with those of {other}"
            raise InputError(path, cause, "Rename one, or detect them in separate runs.")
