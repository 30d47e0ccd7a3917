"""A user's folder of cropped signs, with a folder for each type."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...pipelines.errors import InputError
from ...pipelines.perception import crops
from ...pipelines.sources.photos.pictures import find_pictures, read_picture
from ...pipelines.types import FEWEST_PICTURES
from .augment import Picture

_HELD_OUT_SHARE = 0.2
_KEPT_PX = 64
_LAYOUT = "Give a folder that holds one folder of cropped pictures for each type of sign."


@dataclass
class OwnSigns:
    """Pictures by label."""

    learnt: dict[str, list[Picture]] = field(default_factory=dict)
    held_out: dict[str, list[Picture]] = field(default_factory=dict)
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
            pictures = _pictures(inner, signs.refused)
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
    return label


def _pictures(folder: Path, refused: list[str]) -> list[Picture]:
    pictures = []
    for path in find_pictures([folder]):
        try:
            pictures.append(crops.resized(read_picture(path), (_KEPT_PX, _KEPT_PX)))
        except InputError as error:
            refused.append(str(error))
    if len(pictures) < FEWEST_PICTURES:
        cause = f"only {len(pictures)} of its pictures can be read"
        raise InputError(folder, cause, f"Give at least {FEWEST_PICTURES}, and better 20.")
    return pictures
