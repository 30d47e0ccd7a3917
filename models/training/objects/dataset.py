"""A user's boxed pictures in either form: checked, given their kinds, and split."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from ....pipelines.errors import InputError
from ....pipelines.sources.photos.pictures import read_picture
from ....pipelines.training_layout import TRAINING_BOXES, TRAINING_CROPS
from ....pipelines.types import FEWEST_PICTURES, GAP, MARKINGS, TRACK, Corners, kind_named
from . import coco, yolo
from .annotations import MOST_FILES, Annotated, Listing

Progress = Callable[[str, float, float], None]
INPUT_SIZE = (768, 448)  # It is roadnet's, so that the two models share each resized frame.
MOST_PICTURES = 10_000
MOST_KINDS = 80
_MOST_NAME_LETTERS = 60
_HELD_OUT_SHARE = 0.2
_JPEG_QUALITY = 95
_SHAPE_TOLERANCE = 0.05  # It is a share of the aspect ratio.
_RESERVED = {"sign", "traffic_light", "road", "paint", "pothole", "crack", TRACK, GAP, *MARKINGS}


@dataclass(frozen=True, eq=False)
class Example:
    path: Path
    jpeg: bytes  # It has no more pixels than the detector's input, so that a large set fits.
    boxes: list[tuple[str, Corners]]  # Each has a kind, and corners as shares of the sides.
    is_held_out: bool

    @property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self.boxes}


@dataclass
class OwnObjects:
    kinds: list[str]
    learnt: list[Example]
    held_out: list[Example]
    renamed: dict[str, str] = field(default_factory=dict)  # from a name that roadcap uses itself
    refused: list[str] = field(default_factory=list)


def part_to_train(folder: Path) -> Path:
    """Of what `export --training` wrote, it is the frames if a new kind is boxed in them."""
    frames, crops = folder / TRAINING_BOXES.parent, folder / TRAINING_CROPS
    if not (folder / TRAINING_BOXES).is_file() or not crops.is_dir():
        return folder
    has_own = any(picture.boxes for picture in coco.read_coco(Listing.of(frames), []))
    return frames if has_own else crops


def holds_boxes(listing: Listing) -> bool:
    return bool(
        yolo.names_file(listing) or coco.annotation_files(listing) or yolo.has_labels(listing)
    )


def read_own_objects(listing: Listing, progress: Progress = lambda *_: None) -> OwnObjects:
    folder = listing.folder
    refused: list[str] = []
    annotated = _annotated(listing, refused)
    kind_of = _kinds({name for picture in annotated for name, _ in picture.boxes}, folder)
    examples = []
    for done, picture in enumerate(annotated):
        progress("reading the pictures", done, len(annotated))
        try:
            examples.append(_example(picture, kind_of))
        except InputError as error:
            refused.append(str(error))
    learnt, held_out = _split(examples)
    kinds = _learnable(set(kind_of.values()), learnt, folder, refused)
    renamed = {name: kind for name, kind in kind_of.items() if kind != kind_named(name)}
    return OwnObjects(kinds, _only(kinds, learnt), _only(kinds, held_out), renamed, refused)


def _annotated(listing: Listing, refused: list[str]) -> list[Annotated]:
    folder = listing.folder
    if len(listing.files) > MOST_FILES or len(listing.pictures) > MOST_PICTURES:
        cause = f"it has over {MOST_PICTURES:,} pictures or {MOST_FILES:,} files"
        raise InputError(folder, cause, "Give a part of the set.")
    if not listing.pictures:
        raise InputError(folder, "it has no pictures", "Give the folder of pictures and labels.")
    if not coco.annotation_files(listing) or (
        yolo.names_file(listing) and yolo.has_labels(listing)
    ):
        pictures = yolo.read_yolo(listing, refused)
    elif not (pictures := coco.read_coco(listing, refused)) and refused:
        cause = "none of the pictures that its COCO file lists is in it"
        raise InputError(folder, cause, "Check the file_name of each image.")
    if not any(picture.boxes for picture in pictures):
        remedy = "Give each a .txt of its own name, beside it or in labels/, or add a COCO file."
        raise InputError(folder, "none of its pictures has a box", remedy)
    return pictures


def _kinds(names: set[str], folder: Path) -> dict[str, str]:
    """Returns each class's kind. One that roadcap maps in a way of its own gets a prefix."""
    kinds = {}
    for name in sorted(names):
        kind = kind_named(name)
        if not any(map(str.isalnum, kind)) or len(kind) > _MOST_NAME_LETTERS:
            cause = f"the class {name[:_MOST_NAME_LETTERS]!r} can't be a kind of element"
            remedy = f"Name it with up to {_MOST_NAME_LETTERS} letters and digits, as speed_camera."
            raise InputError(folder, cause, remedy)
        kinds[name] = f"own_{kind}" if kind in _RESERVED else kind
    if len(set(kinds.values())) > MOST_KINDS:
        raise InputError(folder, f"it has over {MOST_KINDS} classes", "Keep those to be mapped.")
    return kinds


def _example(annotated: Annotated, kind_of: dict[str, str]) -> Example:
    picture = read_picture(annotated.path)
    height, width = picture.shape[:2]
    sides = (annotated.size or (width, height)) if annotated.in_pixels else (1, 1)
    if annotated.size and not math.isclose(
        sides[0] * height, sides[1] * width, rel_tol=_SHAPE_TOLERANCE
    ):
        cause = f"it is {width}x{height}, and its boxes are for {sides[0]:g}x{sides[1]:g}"
        raise InputError(annotated.path, cause, "Export the set again, with upright pictures.")
    boxes = []
    for name, corners in annotated.boxes:
        x1, y1, x2, y2 = np.clip(np.divide(corners, sides * 2), 0, 1).tolist()
        if x2 > x1 and y2 > y1:  # A stray click leaves a box with no area.
            boxes.append((kind_of[name], (x1, y1, x2, y2)))
    if (scale := math.sqrt(math.prod(INPUT_SIZE) / (width * height))) < 1:
        size = math.ceil(width * scale), math.ceil(height * scale)
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return Example(annotated.path, jpeg.tobytes(), boxes, annotated.is_held_out)


def _split(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Uses the set's own split if both its parts have boxes, and else holds out a fifth."""
    held_out = {example for example in examples if example.is_held_out}
    if len({example.is_held_out for example in examples if example.boxes}) < 2:
        held_out = _last_fifths(examples)
    return [e for e in examples if e not in held_out], [e for e in examples if e in held_out]


def _last_fifths(examples: list[Example]) -> set[Example]:
    """Takes each kind's last pictures by name, since neighbours often show the same object."""
    counts, groups = _picture_counts(examples), defaultdict(list)
    for example in sorted(examples, key=lambda example: example.path):
        rarest = min(sorted(example.kinds), key=counts.__getitem__, default=None)
        groups[rarest].append(example)
    return {
        example
        for group in groups.values()
        for example in group[len(group) - int(len(group) * _HELD_OUT_SHARE) :]
    }


def _learnable(
    kinds: set[str], learnt: list[Example], folder: Path, refused: list[str]
) -> list[str]:
    counts, remedy = _picture_counts(learnt), f"Give at least {FEWEST_PICTURES}, and better 50."
    enough = sorted(kind for kind in kinds if counts[kind] >= FEWEST_PICTURES)
    if not enough:
        cause = f"no class has over {max(counts.values(), default=0)} readable pictures to train on"
        raise InputError(folder, cause, remedy)
    for kind in sorted(kinds.difference(enough)):
        cause = f"'{kind}' is in only {counts[kind]} of the pictures to train on"
        refused.append(str(InputError(folder, cause, remedy)))
    return enough


def _picture_counts(examples: Iterable[Example]) -> Counter[str]:
    return Counter(kind for example in examples for kind in example.kinds)


def _only(kinds: list[str], examples: list[Example]) -> list[Example]:
    return [replace(e, boxes=[box for box in e.boxes if box[0] in kinds]) for e in examples]
