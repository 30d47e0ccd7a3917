"""The models on still pictures: boxes.csv, and a mask for each."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2

from ..errors import InputError
from ..export.spreadsheet import as_text
from ..files import printable, replacing
from ..monitor import Stopwatch
from ..perception.perceiver import Perceiver
from ..sources.photos.pictures import read_picture
from ..types import NOT_A_SIGN, Array, Box, Verdict

COLUMNS = (
    "image",
    "x1",
    "y1",
    "x2",
    "y2",
    "kind",
    "label",
    "score",
    "text",
    "value",
    "unit",
    "category",
)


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
            table.writerows(_row(path, box) for box in boxes)
            done.pictures, done.boxes = done.pictures + 1, done.boxes + len(boxes)
        if not done.pictures:
            raise InputError.joined(refused)
    done.refused = [str(error) for error in refused]
    return done


def _look(perceiver: Perceiver, picture: Array, mask_path: Path) -> list[Box]:
    boxes = perceiver.look(picture, perceiver.branches, Stopwatch()).boxes
    with replacing(mask_path) as part:
        part.write_bytes(cv2.imencode(".png", perceiver.mask())[1].tobytes())
    return namer.of_frame(picture, boxes) if (namer := perceiver.namer()) else boxes


def _as_crop(perceiver: Perceiver, picture: Array) -> Box:
    """Its score is the probability of its likeliest name."""
    box = Box((0, 0, picture.shape[1], picture.shape[0]), "sign", 1.0)
    if namer := perceiver.namer():
        box = namer.of_picture(picture, box)
    if not (said := box.verdict):
        return replace(box, score=0.0)
    if box.label == NOT_A_SIGN:
        return replace(box, kind="none", score=round(1 - said.truth, 3))
    return replace(box, score=round(said.truth * said.probability, 3))


def _row(path: Path, box: Box) -> tuple[object, ...]:
    said = box.verdict or Verdict(1.0)
    read = said.text and as_text(said.text), said.value and f"{said.value:g}", said.unit
    name = as_text(printable(path.name))
    return (name, *box.corners, box.kind, box.label, box.score, *read, said.category)


def _require_distinct(paths: Sequence[Path], crops: bool) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        if (other := seen.setdefault(path.name if crops else path.stem, path)) is not path:
            cause = f"its results would be mixed up with those of {other}"
            raise InputError(path, cause, "Rename one, or detect them in separate runs.")
