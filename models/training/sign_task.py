"""What signnet learns from: real crops, rendered faces on real scenery, and lookalikes."""

from collections import defaultdict

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ...pipelines.perception import crops
from ...pipelines.types import NOT_A_SIGN, UNKNOWN, Corners
from . import grafts
from .augment import Picture, log_uniform, one_of, read, shade, through_camera
from .datasets import Scene
from .drawn_lights import blank_box, drawn_light
from .faces import Props, decoy, paste
from .fitting import as_batch
from .layouts import Layout, layout_of
from .networks import CROP_PX
from .sign_crops import cut, jittered, resolution, turned
from .vocabulary import FAMILIES, LABELS, LIGHT, mirrored, mirrored_drawing

BATCH = 128
_LEAST_TRUSTED = 5  # real pictures of a type; a lone one is often mislabelled
_GRAFTED = {"ring": 0.55, "triangle": 0.55, "diamond": 0.25}  # few diamonds are real
_ROWS = {label: row for row, label in enumerate(LABELS)}


class SignTask:
    def __init__(self, scenes: list[Scene], props: Props) -> None:
        real, rendered = defaultdict(list), defaultdict(list)
        for scene in scenes:
            for sign in scene.signs:
                if sign.label:
                    real[sign.label].append((scene, sign.corners))
        for face in props.faces:
            if face.label:
                rendered[face.label].append(layout_of(face.picture))
        self._rendered_odds = _running_odds([_need(layouts) for layouts in rendered.values()])
        _add_other_frames(rendered)
        self._hosts = grafts.hosts(scenes)
        self._real = [(label, own) for label, own in real.items() if len(own) >= _LEAST_TRUSTED]
        self._rendered = list(rendered.items())
        self._unknown = rendered[UNKNOWN]
        self._real_odds = _running_odds([len(examples) for _, examples in self._real])
        self._streets = [s for s in scenes if s.source in ("gtsdb", "rtk", "austin", "seoul")]
        self._lookalikes = [(s, corners) for s in scenes for corners in s.lookalikes]
        self._false_lights = [(s, corners) for s in scenes for corners in s.false_lights]
        lights: dict[str, list[tuple[Scene, Corners]]] = defaultdict(list)
        for scene in scenes:
            lights[scene.source] += [(scene, corners) for corners in scene.lights]
        self._lights = [own for own in lights.values() if own]
        self._light_odds = _running_odds([len(own) for own in self._lights])
        self._props = props

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        pictures, labels = zip(*(self.sample(rng) for _ in range(BATCH)), strict=True)
        logits = network(as_batch(pictures))["logits"].flatten(1)
        truth = torch.tensor([_ROWS[label] for label in labels])
        return {"name": functional.cross_entropy(logits, truth, label_smoothing=0.02)}

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng)[0] for _ in range(BATCH)]

    def legible_faces(self, rng: Generator, each: int) -> list[tuple[Picture, str]]:
        """Crops of every rendered type, through the camera but at full resolution."""
        examples = []
        for label, layouts in self._rendered * each:
            scenery, face = self._scenery(rng), one_of(rng, layouts).restyled(rng)
            corners = jittered(rng, paste(rng, scenery, face, (40, 40), 56))
            examples.append((through_camera(rng, cut(scenery, corners, CROP_PX)), label))
        return examples

    def sample(self, rng: Generator) -> tuple[Picture, str]:
        choice = rng.random()
        if choice < 0.28:
            crop, label = self._real_sign(rng)
        elif choice < 0.75:
            crop, label = self._drawn_sign(rng)
        elif choice < 0.77:
            crop, label = self._drawn(rng, one_of(rng, self._unknown)), UNKNOWN
        elif choice < 0.82:
            crop, label = self._light(rng), LIGHT
        else:
            crop, label = self._no_sign(rng), NOT_A_SIGN
        return _seen(rng, crop), label

    def _drawn_sign(self, rng: Generator) -> tuple[Picture, str]:
        label, layouts = self._rendered[np.searchsorted(self._rendered_odds, rng.random())]
        crop = self._drawn(rng, one_of(rng, layouts))
        if (other := mirrored_drawing(label)) and rng.random() < 0.3:
            return cv2.flip(crop, 1), other
        return crop, label

    def _drawn(self, rng: Generator, layout: Layout) -> Picture:
        if layout.frame in self._hosts and rng.random() < _GRAFTED[layout.frame]:
            picture = one_of(rng, self._hosts[layout.frame]).grafted(rng, layout)
            size = CROP_PX if rng.random() < 0.8 else resolution(rng)
            return turned(rng, cut(picture, jittered(rng, grafts.CORNERS), size))
        return self._on_scenery(rng, layout.restyled(rng))

    def _real_sign(self, rng: Generator) -> tuple[Picture, str]:
        label, examples = self._real[np.searchsorted(self._real_odds, rng.random())]
        crop = _real_crop(rng, *one_of(rng, examples))
        if (other := mirrored(label)) and rng.random() < 0.4:
            return cv2.flip(crop, 1), other
        return crop, label

    def _light(self, rng: Generator) -> Picture:
        choice = rng.random()
        if choice < 0.3:
            return self._on_scenery(rng, drawn_light(rng))
        if choice < 0.45:
            return self._on_scenery(rng, one_of(rng, self._props.real_lights))
        lights = self._lights[np.searchsorted(self._light_odds, rng.random())]
        return _either_way(rng, _real_crop(rng, *one_of(rng, lights)))

    def _no_sign(self, rng: Generator) -> Picture:
        choice = rng.random()
        if choice < 0.03:
            return self._on_scenery(rng, blank_box(rng))
        if choice < 0.33 and self._false_lights:
            return _either_way(rng, _real_crop(rng, *one_of(rng, self._false_lights)))
        if choice < 0.66 and self._lookalikes:
            return _real_crop(rng, *one_of(rng, self._lookalikes))
        if choice < 0.76:
            return _part_of(rng, one_of(rng, self._props.vehicles))
        if choice < 0.9:
            return self._on_scenery(rng, decoy(rng, self._props, self._scenery(rng)))
        return cut(self._scenery(rng), (8, 8, 72, 72), resolution(rng))

    def _scenery(self, rng: Generator) -> Picture:
        """An 80x80 patch that holds no known sign."""
        while True:
            scene = one_of(rng, self._streets)
            picture, side = read(scene.path), int(log_uniform(rng, 24, 200))
            x, y = rng.integers(picture.shape[1] - side), rng.integers(picture.shape[0] - side)
            taken = [sign.corners for sign in scene.signs] + scene.doubtful
            if not any(
                x < x2 and x1 < x + side and y < y2 and y1 < y + side for x1, y1, x2, y2 in taken
            ):
                return np.asarray(cv2.resize(picture[y : y + side, x : x + side], (80, 80)))

    def _on_scenery(self, rng: Generator, face: Picture) -> Picture:
        scenery = self._scenery(rng)
        corners = paste(rng, scenery, face, (40, 40), 56)
        if rng.random() < 0.2:  # another sign or a plate on the same pole
            size, side = rng.uniform(28, 56), rng.choice([-1, 1])
            centre = (40, (corners[3] if side > 0 else corners[1]) + side * (size / 2 + 1))
            paste(rng, scenery, one_of(rng, self._props.faces).picture, centre, size, pole=0)
        if rng.random() < 0.2:  # a lens that resolves less than the sensor, as most video's does
            scenery = cv2.GaussianBlur(scenery, (0, 0), rng.uniform(1, 2.4))
        return cut(scenery, jittered(rng, corners), max(resolution(rng), resolution(rng)))


def _need(layouts: list[Layout]) -> int:
    """A type whose frame many share is told by its pictogram alone, which takes longer to learn."""
    return len(layouts) * (4 if any(layout.frame for layout in layouts) else 1)


def _add_other_frames(rendered: dict[str, list[Layout]]) -> None:
    """A warning that both conventions have gets each of its pictograms in the other's frame."""
    plain = {layout.frame: layout for layout in reversed(rendered["warning--other-danger"])}
    other = {"triangle": plain["diamond"], "diamond": plain["triangle"]}
    for label in {*FAMILIES["vienna"]} & {*FAMILIES["mutcd"]} & {*rendered}:
        if label.startswith("warning--"):
            own = [layout for layout in rendered[label] if layout.frame in other]
            moved = (other[str(layout.frame)].with_pictogram_of(layout) for layout in own)
            rendered[label] += filter(None, moved)


def _seen(rng: Generator, crop: Picture) -> Picture:
    """The network's input, through the weather and a camera."""
    if rng.random() < 0.1:
        crop = shade(rng, crop, most_across=6)
    if rng.random() < 0.1:  # a branch or a pole in front
        start, end = rng.integers(0, len(crop), (2, 2)).tolist()
        cv2.line(crop, start, end, (int(rng.integers(160)),) * 3, max(len(crop) // 16, 1))
    if rng.random() < 0.88:
        crop = through_camera(rng, crop)
    return crops.stretch(crops.resized(crop, (CROP_PX, CROP_PX)))


def _running_odds(counts: list[int]) -> Picture:
    """Cumulative. A type with more examples is drawn more often, but far from in proportion."""
    odds = np.sqrt(counts).cumsum()
    return np.asarray(odds / odds[-1])


def _either_way(rng: Generator, crop: Picture) -> Picture:
    return cv2.flip(crop, 1) if rng.random() < 0.5 else crop


def _part_of(rng: Generator, vehicle: Picture) -> Picture:
    """A patch of a wheel's or a lamp's size, from the lower part."""
    height, width = vehicle.shape[:2]
    half = height * rng.uniform(0.08, 0.22)
    x, y = width * rng.uniform(0.05, 0.95), height * rng.uniform(0.35, 0.9)
    return cut(
        vehicle, (x - half * rng.uniform(0.6, 1), y - half, x + half, y + half), resolution(rng)
    )


def _real_crop(rng: Generator, scene: Scene, corners: Corners) -> Picture:
    picture = read(scene.path)
    size = CROP_PX if scene.source == "gtsrb" and rng.random() < 0.7 else resolution(rng)
    if scene.source == "gtsrb" and rng.random() < 0.3:  # with the wide border that it came with
        corners = (0, 0, picture.shape[1], picture.shape[0])
    crop = cut(picture, jittered(rng, corners), size)
    if rng.random() < 0.6:  # many are very dark, and the camera's noise would drown them
        crop = crops.stretch(crop)
    return turned(rng, crop)
