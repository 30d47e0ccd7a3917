"""Reads COCO's form: JSON files that list images, categories and annotations."""

import json
import math
import re
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import Any

from ....pipelines.errors import InputError
from ....pipelines.sources.text import decoded, open_text
from ....pipelines.training_layout import SHIPPED
from ....pipelines.types import Corners
from .annotations import Annotated, Listing, require_few_boxes

MOST_MB = 100
_OPENING_BYTES = 65_536
_MOST_OPENED = 50  # Other tools write a JSON file for each picture.
_COCO_NAME = re.compile(r"annotations|coco|^instances", re.IGNORECASE)
_COCO_KEY = re.compile(r'"(images|annotations|categories)"\s*:\s*\[')
_OTHER_TASKS = ("captions_", "person_keypoints_")
_EXPORT_AGAIN = "Export the set again as COCO, for object detection."


def annotation_files(listing: Listing) -> list[Path]:
    files = [path for path in listing.ending(".json") if not path.name.startswith(_OTHER_TASKS)]
    opened = {path for path in files[:_MOST_OPENED] if _COCO_KEY.search(_opening(path))}
    return [path for path in files if path in opened or _COCO_NAME.search(path.name)]


def read_coco(listing: Listing, refused: list[str]) -> list[Annotated]:
    """A picture that two files list is held out if either of them holds it out."""
    by_name = defaultdict(list)
    for path in listing.pictures:
        by_name[path.name.lower()].append(path)
    pictures: dict[Path, Annotated] = {}
    for source in sorted(annotation_files(listing), key=listing.holds_out):
        for name, picture in _images(source):
            if found := _locate(name, source, by_name[PureWindowsPath(name).name.lower()]):
                picture.path = found
                picture.is_held_out = listing.holds_out(source) or listing.holds_out(found.parent)
                pictures[found] = picture
            else:
                cause = f"its picture {name[:100]!r} isn't in the folder"
                refused.append(str(InputError(source, cause, "Copy it there.")))
    return [pictures[path] for path in sorted(pictures)]


def _opening(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decoded(file.read(_OPENING_BYTES)).read()
    except OSError:
        return ""


def _images(source: Path) -> list[tuple[str, Annotated]]:
    text = open_text(source, "COCO file", MOST_MB, "Export fewer pictures, or no masks.").read()
    try:
        return _parsed(json.loads(text), source)
    except json.JSONDecodeError as error:
        cause = f"this isn't JSON ({error.msg})"
        raise InputError(source, cause, _EXPORT_AGAIN, error.lineno) from error
    except KeyError as error:
        raise InputError(source, f"the key {error} is missing", _EXPORT_AGAIN) from error
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise InputError(source, "this isn't COCO's form", _EXPORT_AGAIN) from error


def _parsed(whole: Any, source: Path) -> list[tuple[str, Annotated]]:
    """A picture with a crowd is left out, since the crowd would be taught as background."""
    names = {str(category["id"]): _name(category) for category in whole["categories"]}
    images = {str(image["id"]): (image["file_name"], _unboxed(image)) for image in whole["images"]}
    if len(images) < len(whole["images"]):
        raise InputError(source, "two of its images have one id", _EXPORT_AGAIN)
    crowded, shipped = set(), _shipped(whole)
    for number, annotation in enumerate(whole["annotations"], 1):
        image, category = str(annotation["image_id"]), str(annotation["category_id"])
        if image not in images or category not in names:
            cause = f"annotation {number} is of an image or a category that isn't listed"
            raise InputError(source, cause, _EXPORT_AGAIN)
        if category in shipped:
            continue
        if annotation.get("iscrowd") in (1, "1"):
            crowded.add(image)
        elif corners := _corners(annotation):
            images[image][1].boxes.append((names[category], corners))
            require_few_boxes(images[image][1], source)
        else:
            cause = f"annotation {number} has no bbox of four numbers"
            raise InputError(source, cause, _EXPORT_AGAIN)
    return [image for key, image in images.items() if key not in crowded]


def _shipped(whole: Any) -> set[str]:
    """`roadcap export --training` also boxes what roadnet finds, which would be mapped twice."""
    return {str(one["id"]) for one in whole["categories"] if one.get("supercategory") == SHIPPED}


def _name(category: dict[str, Any]) -> str:
    return "" if category["name"] is None else str(category["name"])


def _unboxed(image: dict[str, Any]) -> Annotated:
    width, height = (float(image.get(side) or 0) for side in ("width", "height"))
    size = (width, height) if width > 0 and height > 0 else None
    return Annotated(Path(image["file_name"]), False, size=size, in_pixels=True)


def _corners(annotation: dict[str, Any]) -> Corners | None:
    if len(box := annotation.get("bbox") or ()) == 4:
        x, y, width, height = map(float, box)
        corners = x, y, x + width, y + height
    elif (polygons := annotation.get("segmentation")) and isinstance(polygons, list):
        values = [float(value) for polygon in polygons for value in polygon]
        corners = min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])
    else:
        return None
    return corners if all(map(math.isfinite, corners)) else None


def _locate(name: str, source: Path, candidates: list[Path]) -> Path | None:
    """Tools write the path from various roots, so it takes the picture whose path fits best."""
    given = PureWindowsPath(name).parts  # This splits at either kind of slash.

    def fit(path: Path) -> tuple[int, int, bool]:
        ending = _shared(path.parts[::-1], given[::-1])
        return ending, _shared(path.parts, source.parts), path.parent.name in source.stem

    ranked = sorted(candidates, key=fit, reverse=True)
    if len(ranked) > 1 and fit(ranked[0]) == fit(ranked[1]):
        cause = f"{name!r} could be {ranked[0]} or {ranked[1]}"
        raise InputError(source, cause, "Put the COCO file in the folder of its pictures.")
    return ranked[0] if ranked else None


def _shared(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    """Returns the length of their common beginning."""
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
