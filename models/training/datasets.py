"""Readers for the public data sets, each split into training and validation."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

import cv2
import yaml

from ...pipelines.perception.metrics import overlap
from ...pipelines.types import Corners
from .signs.vocabulary import GTSRB, INDONESIA, INDONESIA_UNSEEN, STREET_SIGNS

GTSDB_FIRST_TEST_FRAME = 600
COUNTRIES = {
    **dict.fromkeys(("gtsdb", "gtsrb"), "DE"),
    **dict.fromkeys(("driveai", "udacity", "austin"), "US"),
    **dict.fromkeys(("rtk", "cracks"), "BR"),
    **dict.fromkeys(("street-signs", "roads"), "mixed"),
    "indonesia": "ID",
    "seoul": "KR",
    "bits": "IN",
}
ABROAD = (
    "seoul",
    "driveai",
    "udacity",
    "austin",
    "rtk",
    "bits",
)  # signnet learns no sign of theirs.
_MODEL_LABELS = Path(__file__).with_name("boxes.csv")
_NO_SIGNS = ("doubtful", "lookalikes", "lights", "doubtful_lights", "false_lights")


@dataclass(frozen=True)
class Sign:
    """A boxed sign. Its label is None where the source doesn't say which type it is."""

    corners: Corners
    label: str | None


@dataclass
class Scene:
    """A picture and what is known of it."""

    source: str
    path: Path
    held_out: bool
    signs: list[Sign] = field(default_factory=list)
    doubtful: list[Corners] = field(default_factory=list)  # neither rewarded nor penalised
    lookalikes: list[Corners] = field(default_factory=list)  # taken for signs, but aren't
    lights: list[Corners] = field(default_factory=list)
    doubtful_lights: list[Corners] = field(default_factory=list)
    false_lights: list[Corners] = field(default_factory=list)  # taken for lights, but aren't
    obstacles: list[Corners] = field(default_factory=list)  # vehicles and people

    @property
    def key(self) -> str:
        return f"{self.source}-{self.path.stem}"


def scenes(data: Path) -> list[Scene]:
    """Returns every street picture that the recipe uses, with the boxes that its set lacks."""
    boxed = [*_street_signs(data), *_indonesia(data, INDONESIA)]
    by_key = {scene.key: scene for scene in (*from_vehicles(data), *_further(data), *boxed)}
    with _MODEL_LABELS.open(newline="") as file:
        for row in csv.DictReader(file):
            if scene := by_key.get(row["picture"]):
                x1, y1, x2, y2 = (float(row[name]) for name in ("x1", "y1", "x2", "y2"))
                _add_model_label(scene, (x1, y1, x2, y2), row["shows"])
    return list(by_key.values())


def _add_model_label(scene: Scene, corners: Corners, shows: str) -> None:
    """`shows` is a type, `signs` for any other sign, or another of the scene's lists."""
    if shows in _NO_SIGNS:
        getattr(scene, shows).append(corners)
    else:
        scene.signs = [sign for sign in scene.signs if overlap(sign.corners, corners) < 0.8]
        scene.signs.append(Sign(corners, None if shows == "signs" else shows))


def from_vehicles(data: Path) -> list[Scene]:
    """Returns those that look along a road."""
    return [
        *_gtsdb(data),
        *rtk(data),
        *_video_frames("cracks", sorted((data / "cracks/Dataset").glob("*/*_RAW.jpg"))[::6]),
        *_video_frames("austin", sorted((data / "austin/img").glob("*.jpg"))[::4]),
        *_roads(data),
        *_seoul(data),
    ]


def _further(data: Path) -> list[Scene]:
    """Returns more streets, with kerbs and shade. markingnet doesn't need them."""
    driveai = data.glob("driveai/Convolutional Neural Networks/Week3/*/images/0*.jpg")
    udacity = data.glob("udacity/Driving/testing/center/*.jpg")
    bits = sorted(data.glob("bits/datasets/*/images/*.jpg"), key=lambda path: path.name)
    return [
        *_video_frames("driveai", sorted(driveai)),
        *_video_frames("udacity", sorted(udacity)[::14]),
        *_video_frames("bits", bits),
    ]


def for_naming(scenes: list[Scene]) -> list[Scene]:
    """Returns them without the types of the signs abroad, which are kept to calibrate on."""
    return [
        replace(scene, signs=[Sign(sign.corners, None) for sign in scene.signs])
        if scene.source in ABROAD
        else scene
        for scene in scenes
    ]


def rtk(data: Path) -> Iterator[Scene]:
    return _video_frames("rtk", sorted((data / "rtk/data/images").glob("*.png")))


def gtsrb(data: Path, every_nth_track: int = 15) -> list[Scene]:
    """GTSRB's training crops. A track's 30 crops show one sign, so whole tracks are held out."""
    with (data / "gtsrb/Train.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    crops = []
    for row in rows:
        path = data / "gtsrb" / row["Path"]
        x1, y1, x2, y2 = (float(row[f"Roi.{key}"]) for key in ("X1", "Y1", "X2", "Y2"))
        sign = Sign((x1, y1, x2 + 1, y2 + 1), GTSRB[int(row["ClassId"])])
        track = int(path.stem.split("_")[1])
        crops.append(Scene("gtsrb", path, track % every_nth_track == 3, [sign]))
    return crops


def unlearnt_signs(data: Path) -> list[Scene]:
    """Returns real signs of countries, or of types, that signnet knows only from drawings."""
    abroad = (scene for scene in scenes(data) if scene.source in ABROAD)
    found = (*abroad, *_indonesia(data, INDONESIA_UNSEEN))
    return [scene for scene in found if any(sign.label for sign in scene.signs)]


def _gtsdb(data: Path) -> Iterator[Scene]:
    signs: dict[int, list[Sign]] = defaultdict(list)  # a frame may take up several lines
    for line in (data / "gtsdb-labels/gt_train.txt").read_text().split():
        name, *cells = line.split(";")
        for at in range(0, len(cells), 5):
            x1, y1, x2, y2, kind = map(int, cells[at : at + 5])
            signs[int(Path(name).stem)].append(Sign((x1, y1, x2 + 1, y2 + 1), GTSRB[kind]))
    for number, boxed in signs.items():
        if number < GTSDB_FIRST_TEST_FRAME:
            yield Scene("gtsdb", data / f"gtsdb/images/{number:05}.jpg", number % 10 == 5, boxed)


def _street_signs(data: Path) -> Iterator[Scene]:
    for number, path in enumerate(sorted((data / "street-signs/annotations").glob("*.xml"))):
        picture = data / f"street-signs/images/{path.stem}.png"
        scene = Scene("street-signs", picture, number // 10 % 10 == 5)
        for node in ElementTree.parse(path).iter("object"):
            keys = ("xmin", "ymin", "xmax", "ymax")
            x1, y1, x2, y2 = (float(node.findtext(f"bndbox/{key}", "")) for key in keys)
            _add(scene, (x1, y1, x2, y2), node.findtext("name", ""), STREET_SIGNS)
        yield scene


def _indonesia(data: Path, labels: dict[str, str]) -> Iterator[Scene]:
    folder = data / "indonesia/road-signs-2"
    names = yaml.safe_load((folder / "data.yaml").read_text())["names"]
    for path in sorted(folder.glob("*/images/*.jpg")):
        scene = Scene("indonesia", path, path.parents[1].name == "test")
        for kind, corners in _yolo_boxes(path):
            _add(scene, corners, names[kind], labels)
        yield scene


def _seoul(data: Path) -> Iterator[Scene]:
    paths = sorted((data / "seoul/Dataset/train/images").glob("*.jpg"))
    for scene in _video_frames("seoul", paths):
        scene.lights = [corners for _, corners in _yolo_boxes(scene.path)]
        yield scene


def _yolo_boxes(path: Path) -> Iterator[tuple[int, Corners]]:
    height, width = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE).shape  # type: ignore[union-attr]
    for line in (path.parents[1] / f"labels/{path.stem}.txt").read_text().splitlines():
        kind, x, y, w, h = map(float, line.split()[:5])
        x, y, w, h = x * width, y * height, w * width / 2, h * height / 2
        yield int(kind), (x - w, y - h, x + w, y + h)


def _add(scene: Scene, corners: Corners, name: str, labels: dict[str, str]) -> None:
    if name.endswith("light"):
        scene.lights.append(corners)
    else:
        scene.signs.append(Sign(corners, labels.get(name)))


def _video_frames(source: str, paths: list[Path]) -> Iterator[Scene]:
    """Neighbouring frames look alike, so blocks are held out."""
    for number, path in enumerate(paths):
        yield Scene(source, path, number // 15 % 10 == 5)


def _roads(data: Path) -> Iterator[Scene]:
    """The set's `train` part holds only darkened and rotated copies, so the other two are used."""
    for part in ("valid", "test"):
        for path in sorted((data / "roads/Dataset" / part).glob("*.jpg")):
            yield Scene("roads", path, part == "test")
