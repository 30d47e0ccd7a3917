"""A user's folder of cropped or drawn signs, with a folder for each type."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...pipelines.errors import InputError
from ...pipelines.perception import crops
from ...pipelines.sources.photos.pictures import find_pictures, read_picture
from ...pipelines.types import FEWEST_PICTURES
from .augment import Picture

_HELD_OUT_SHARE = 0.2
_KEPT_PX = 80
_MOST_DRAWING_MB = 5
_PARTS_OF_A_SET = {"images", "jpegimages", "annotations", "train", "val", "valid", "test"}
_LAYOUT = "Give a folder that holds a folder for each type of sign, with a drawing or with photos."


@dataclass
class OwnSigns:
    """Pictures by label."""

    learnt: dict[str, list[Picture]] = field(default_factory=dict)
    held_out: dict[str, list[Picture]] = field(default_factory=dict)
    drawings: dict[str, list[Path]] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)


def read_own_signs(folder: Path) -> OwnSigns:
    """Each type's last pictures by name are held out, since neighbours often show one sign."""
    if not folder.is_dir():
        raise InputError(folder, "there is no such folder", _LAYOUT)
    signs = OwnSigns()
    for inner in sorted(folder.iterdir()):
        if inner.is_dir() and not inner.name.startswith((".", "__")):
            if (label := _label(inner)) in signs.learnt:
                raise InputError(inner, f"another folder is also '{label}'", "Join the two.")
            signs.drawings[label], pictures = _pictures(inner, signs.refused)
            split = len(pictures) - int(len(pictures) * _HELD_OUT_SHARE)
            signs.learnt[label], signs.held_out[label] = pictures[:split], pictures[split:]
    if not signs.learnt:
        raise InputError(folder, "it has no folders in it", _LAYOUT)
    return signs


def _label(folder: Path) -> str:
    label = "-".join(folder.name.lower().split())
    if not re.fullmatch(r"\w[\w.-]*", label):
        remedy = "Name it with letters, digits and hyphens, as information--ferry."
        raise InputError(folder, "the folder's name can't be a label", remedy)
    if label in _PARTS_OF_A_SET:
        cause = "this is a part of a data set, which has no boxes in YOLO's or COCO's form"
        raise InputError(folder, cause, f"Export it in one of those. {_LAYOUT}")
    return label


def _pictures(folder: Path, refused: list[str]) -> tuple[list[Path], list[Picture]]:
    """Returns its drawings and its photos. An SVG is a drawing, and so is a lone picture."""
    files = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    drawings = [path for path in files if path.suffix.lower() == ".svg"]
    for path in (path for path in drawings if path.stat().st_size > _MOST_DRAWING_MB * 1e6):
        raise InputError(path, f"it is over {_MOST_DRAWING_MB} MB", "Save it as a PNG.")
    try:
        paths = find_pictures([folder])
    except InputError:
        if not drawings:
            raise
        paths = []
    photos = []
    for path in paths:
        try:
            photos.append(crops.resized(read_picture(path), (_KEPT_PX, _KEPT_PX)))
        except InputError as error:
            refused.append(str(error))
    if not drawings and len(paths) == len(photos) == 1:
        return list(paths), []
    if not drawings and len(photos) < FEWEST_PICTURES:
        cause = f"only {len(photos)} of its pictures can be read"
        remedy = f"Give one drawing, or at least {FEWEST_PICTURES} photos, and better 20."
        raise InputError(folder, cause, remedy)
    return drawings, photos
