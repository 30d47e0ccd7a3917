"""Reads YOLO's form: a list of class names, and a text file of boxes for each picture."""

import re
from collections.abc import Iterator
from pathlib import Path

from ....pipelines.errors import InputError
from ....pipelines.sources.documents import read_document
from ....pipelines.sources.text import number, read_text
from ....pipelines.types import Corners
from .annotations import Annotated, Listing, require_few_boxes

_MOST_MB = 1
_DATA_FILES = ("data.yaml", "data.yml", "dataset.yaml", "dataset.yml")
_NAME_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")
_OVERHANG = 0.5  # A box may reach this share of a side beyond the picture.
_LINE_FORM = "Write 'class x y width height', with the centre and size as shares from 0 to 1."
_LABEL_LINE = re.compile(r"\s*\d+(\s+[\d.,e-]+){4}")
_SAMPLED_LABELS = 20


def names_file(listing: Listing) -> Path | None:
    found = {path.name.lower(): path for path in reversed(listing.files)}
    return next((found[name] for name in _DATA_FILES + _NAME_LISTS if name in found), None)


def has_labels(listing: Listing) -> bool:
    """Tells a set that lacks its class names from crops of signs that have notes beside them."""
    labels = [path for path in _label_files(listing).values() if path and path.stat().st_size]
    return any(map(_is_label, labels[:_SAMPLED_LABELS]))


def read_yolo(listing: Listing, refused: list[str]) -> list[Annotated]:
    if (source := names_file(listing)) is None:
        remedy = "Add a classes.txt with a name on each line, class 0 first."
        raise InputError(listing.folder, "it has YOLO labels, but no names for the classes", remedy)
    names, labels, pictures = _names(source), _label_files(listing), []
    for other in (path for path in listing.files if path.name.lower() == source.name.lower()):
        if _names(other) != names:
            cause = f"its classes differ from those in {source}"
            raise InputError(other, cause, "Number the classes alike throughout the set.")
    used = set(labels.values())
    if strays := [path for path in listing.ending(".txt") if path not in used and _is_label(path)]:
        cause = f"this label file, of {len(strays)} like it, has no picture"
        remedy = "Put each beside its picture or in labels/, or that is taught as background."
        refused.append(str(InputError(strays[0], cause, remedy)))
    for path, label in labels.items():
        pictures.append(picture := Annotated(path, listing.holds_out(path.parent)))
        if label:
            picture.boxes = list(_boxes(label, names, source))
            require_few_boxes(picture, label)
    return pictures


def _is_label(path: Path) -> bool:
    is_small = path.stat().st_size <= _MOST_MB * 1_000_000
    return is_small and bool(_LABEL_LINE.match(_label_text(path)))


def _names(path: Path) -> dict[int, str]:
    if path.name.lower() in _NAME_LISTS:
        lines = read_text(path, "list of classes", _MOST_MB).strip().splitlines()
        return dict(enumerate(line.strip() for line in lines))
    document = read_document(path, "data file")
    if "kpt_shape" in document.values:
        raise InputError(path, "this set has keypoints", "Export it for object detection.")
    names = document.values.get("names")
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    if not isinstance(numbered, dict) or not all(
        str(key).isdecimal() and type(name) in (str, int) for key, name in numbered.items()
    ):
        remedy = "List them in quotes, as names: ['cone', 'hydrant']."
        line = document.lines.get(("names",))
        raise InputError(path, "it doesn't name the classes", remedy, line)
    return {int(key): str(name) for key, name in numbered.items()}


def _label_files(listing: Listing) -> dict[Path, Path | None]:
    """Returns each picture's label file, if it has one. Case is ignored, as Windows ignores it."""
    texts = {_parts(listing, path): path for path in listing.ending(".txt")}
    return {
        path: next((texts[at] for at in _label_places(_parts(listing, path)) if at in texts), None)
        for path in listing.pictures
    }


def _parts(listing: Listing, path: Path) -> tuple[str, ...]:
    return tuple(part.lower() for part in path.relative_to(listing.folder).with_suffix("").parts)


def _label_places(picture: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """A label is beside its picture, or in a labels folder in or in place of one of its folders."""
    yield picture
    for at in reversed(range(len(picture))):
        yield (*picture[:at], "labels", *picture[at:])
        yield (*picture[:at], "labels", *picture[at + 1 :])


def _label_text(path: Path) -> str:
    return read_text(path, "label file", _MOST_MB) if path.stat().st_size else ""


def _boxes(path: Path, names: dict[int, str], source: Path) -> Iterator[tuple[str, Corners]]:
    for line, text in enumerate(_label_text(path).splitlines(), 1):
        if not (words := text.split()):
            continue
        index, *values = map(number, words)
        if not index.is_integer() or (corners := _corners(values)) is None:
            raise InputError(path, "this isn't a box or a polygon", _LINE_FORM, line)
        if not all(-_OVERHANG <= value <= 1 + _OVERHANG for value in (*values, *corners)):
            raise InputError(path, "the box isn't within the picture", _LINE_FORM, line)
        if int(index) not in names:
            cause = f"{source.name} has no class {index:g}"
            raise InputError(path, cause, "Name it there. The first class is 0.", line)
        yield names[int(index)], corners


def _corners(values: list[float]) -> Corners | None:
    if len(values) in (4, 5):  # A fifth is the score of a model that made the label.
        x, y, width, height = values[:4]
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2
    if len(values) >= 6 and len(values) % 2 == 0:
        return min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])
    return None
