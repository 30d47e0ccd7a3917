"""What was reviewed, as `roadcap train` takes it: frames with their boxes, and crops by type."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import cv2

from ..errors import InputError
from ..evidence.films import Film, Films, sighted_as
from ..evidence.footage import Footage
from ..evidence.takes import drawn_boxes
from ..files import file_name
from ..perception.crops import NAMER_MARGIN, as_classifier_sees, cut
from ..store.selection import REVIEWS, Selection
from ..training_layout import SHIPPED, TRAINING_BOXES, TRAINING_CROPS
from ..types import NOT_A_SIGN, ON_POSTS, Corners, Doubt, Element, Review
from .crop_folders import set_aside_few, type_of
from .extract import Extract

_FRAMES_OF_A_SIGN = 3
_FRAMES_OF_OWN = 12  # A detector has to learn a new kind from few objects.
_CROPS = 5
_SMALLEST_PX = 14
_DOUBLE_DEG = 0.0001  # It is about 11 m.
_TWINS = (Doubt.ADDED_BEFORE, Doubt.REJECTED_BEFORE)  # A person has dealt with their originals.
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 92)
_Item = TypeVar("_Item")


@dataclass
class _Lessons:
    """What one pass has to teach, by the time of each frame."""

    boxes: defaultdict[float, list[tuple[Element, Corners]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    frames: set[float] = field(default_factory=set)
    crops: defaultdict[float, list[tuple[Path, Corners]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def write(extract: Extract, folder: Path) -> None:
    survey, coco, crops = extract.survey, _Coco(folder / TRAINING_BOXES), folder / TRAINING_CROPS
    reviewed = replace(extract.selection, reviews=(Review.ACCEPTED, Review.REJECTED))
    chosen = {one.id: one for one in survey.layers.select(reviewed, ["signs"])}
    chosen = {key: one for key, one in chosen.items() if _teaches(extract, one)}
    with Films(survey, Footage(survey.path, extract.options.footage)) as films:
        passes = defaultdict[int, _Lessons](_Lessons)
        for element in survey.layers.select(Selection(reviews=REVIEWS), ["signs"]):
            fid, boxes = _boxes_of(films, element) if chosen else (0, {})
            _plan(passes[fid], element, boxes, crops if element.id in chosen else None)
        for fid, lessons in sorted(passes.items()):
            if lessons.frames and (film := films.of_pass(fid)):
                try:
                    _write_pass(film, fid, lessons, coco)
                except InputError as error:
                    extract.warn(f"Some frames are left out. {error}")
    extract.count = len(coco.images) + _finish_crops(extract, list(chosen.values()), crops)
    if not extract.count:
        cause = "none of the signs or objects asked for is reviewed and has a picture"
        raise InputError(extract.title, cause, "Review or box some with 'roadcap view'.")
    coco.write()


def _teaches(extract: Extract, element: Element) -> bool:
    """One that was rejected beside another of its type is a double, and no counter-example."""
    if element.review is Review.ACCEPTED or element.label == NOT_A_SIGN:
        return True
    if element.lon_lat is None or element.change:
        return False
    lon, lat = element.lon_lat.tolist()
    wide = _DOUBLE_DEG / max(math.cos(math.radians(lat)), 0.01)
    near = Selection(bbox=(lon - wide, lat - _DOUBLE_DEG, lon + wide, lat + _DOUBLE_DEG))
    others = extract.survey.layers.select(near, ["signs"])
    return not any((one.kind, one.label) == (element.kind, element.label) for one in others)


def _type_taught(element: Element) -> str | None:
    is_counter = element.kind == "sign" and element.review is Review.REJECTED
    return NOT_A_SIGN if is_counter else type_of(element)


def _boxes_of(films: Films, element: Element) -> tuple[int, dict[float, Corners]]:
    fid, drawn = drawn_boxes(films, element)
    if drawn:
        return fid or 0, drawn
    film, span_s = films.of_pass(element.pass_fid), (element.first_s, element.last_s)
    if not (film and film.mapped.setup and (key := sighted_as(film, element))):
        return 0, {}
    return element.pass_fid or 0, film.survey.derived.boxes(film.mapped.fid, key, span_s)


def _plan(
    lessons: _Lessons, element: Element, boxes: dict[float, Corners], crops: Path | None
) -> None:
    """Every element's boxes are noted, so that none is taught as background in another's frame."""
    for time_s, corners in boxes.items():
        lessons.boxes[time_s].append((element, corners))
    if not crops:
        return
    sides = {time_s: max(x2 - x1, y2 - y1) for time_s, (x1, y1, x2, y2) in boxes.items()}
    by_size = sorted(sides, key=sides.__getitem__, reverse=True)
    clear = by_size[:1] + [time_s for time_s in by_size[1:] if sides[time_s] >= _SMALLEST_PX]
    is_own = element.kind not in ON_POSTS
    lessons.frames.update(_spread(clear, _FRAMES_OF_OWN if is_own else _FRAMES_OF_A_SIGN))
    if name := _type_taught(element):
        for number, time_s in enumerate(_spread(clear, _CROPS)):
            lessons.crops[time_s].append((_crop_path(crops / name, element, number), boxes[time_s]))


def _spread(items: Sequence[_Item], most: int) -> Iterator[_Item]:
    count = min(most, len(items))
    return (items[number * len(items) // count] for number in range(count))


def _crop_path(folder: Path, element: Element, number: int) -> Path:
    return folder / f"{file_name(element.id)}-{number}.png"


def _write_pass(film: Film, fid: int, lessons: _Lessons, coco: "_Coco") -> None:
    for time_s, picture in film.pictures(sorted({*lessons.frames, *lessons.crops})):
        for path, corners in lessons.crops[time_s]:
            _save(path, cv2.imencode(".png", cut(picture, corners, NAMER_MARGIN))[1].tobytes())
        if time_s in lessons.frames:
            name = f"{fid:04}-{file_name(Path(film.mapped.source).stem)}-{time_s:09.3f}.jpg"
            _save(coco.path.with_name(name), cv2.imencode(".jpg", picture, _JPEG)[1].tobytes())
            coco.add(name, picture.shape[1], len(picture), lessons.boxes[time_s])


def _finish_crops(extract: Extract, chosen: list[Element], folder: Path) -> int:
    """A sign with no footage has the one crop that the survey keeps. Returns how many there are."""
    unsure = 0
    for element in chosen:
        if name := _type_taught(element):
            first = _crop_path(folder / name, element, 0)
            kept = extract.survey.layers.crop(element.id)
            if not first.exists() and kept and (picture := as_classifier_sees(kept)):
                _save(first, picture)
            unsure += name == NOT_A_SIGN != element.label and first.exists()
    if unsure:
        extract.warn(
            f"{unsure} rejected signs are counter-examples, in {TRAINING_CROPS}/{NOT_A_SIGN}."
            " Delete any there that are real signs."
        )
    counts = Counter(path.parent.name for path in folder.glob("*/*.png"))
    set_aside_few(extract, folder, counts)
    return counts.total()


def _save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


class _Coco:
    def __init__(self, path: Path) -> None:
        self.path, self.images, self._boxes = path, list[dict[str, Any]](), list[dict[str, Any]]()
        self._kinds: dict[str, int] = {}

    def add(self, name: str, width: int, height: int, boxes: list[tuple[Element, Corners]]) -> None:
        """A rejected element has no box. A doubted one is a crowd, which trainers pass over."""
        image = len(self.images) + 1
        self.images.append({"id": image, "file_name": name, "width": width, "height": height})
        for element, (x1, y1, x2, y2) in boxes:
            is_twin = element.review is Review.DOUBTED and element.doubt in _TWINS
            if element.review is not Review.REJECTED and not is_twin:
                self._boxes.append(
                    {
                        "id": len(self._boxes) + 1,
                        "image_id": image,
                        "category_id": self._kinds.setdefault(element.kind, len(self._kinds) + 1),
                        "bbox": [round(value, 1) for value in (x1, y1, x2 - x1, y2 - y1)],
                        "area": round((x2 - x1) * (y2 - y1), 1),
                        "iscrowd": int(element.review is Review.DOUBTED),
                        "attributes": {
                            "element": element.id,
                            "label": element.label,
                            "review": str(element.review),
                        },
                    }
                )

    def write(self) -> None:
        kinds = [
            {"id": number, "name": kind, "supercategory": SHIPPED if kind in ON_POSTS else "own"}
            for kind, number in self._kinds.items()
        ]
        whole = {"images": self.images, "categories": kinds, "annotations": self._boxes}
        _save(self.path, json.dumps(whole).encode())
