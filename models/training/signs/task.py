"""signnet's training samples: real crops, faces on real scenery, and lookalikes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ....pipelines.perception import crops
from ....pipelines.types import NOT_A_SIGN, Corners
from ..augment import Picture, log_uniform, one_of, read
from ..datasets import Scene
from ..drawn_lights import blank_box, drawn_light
from ..faces import Face, Props
from ..fitting import as_batch
from ..networks import CROP_PX, SignNet
from . import boards, grafts, numbered
from .cutting import SCENERY_PX, as_seen, cut, jittered, on_scenery, resolution, turned
from .layouts import Layout, layout_of
from .lookalikes import lookalike
from .vocabulary import LABELS, LIGHT, RARE, mirrored, mirrored_drawing

BATCH = 128
_GRAFTED = {"ring": 0.45, "triangle": 0.45, "diamond": 0.2}  # Few real diamonds are at hand.
_ROWS = {label: row for row, label in enumerate(LABELS)}
_STREETS = ("gtsdb", "rtk", "austin", "seoul", "driveai", "bits")
_DRAWN = numbered.DRAWN | boards.DRAWN
_DRAWN_WEIGHTS = {  # by the start of the label
    "regulatory--maximum-speed-limit": 4,
    "regulatory--weight-limit": 14,
    "regulatory--height-limit": 8,
    "regulatory--width-limit": 6,
    "information--general-directions": 24,
    "information--street-name": 6,
    "complementary--texts": 7,
    "regulatory--unknown": 4,
    "warning--unknown": 4,
    "regulatory--speed-limit-zone": 3,
    "regulatory--end-of-speed-limit-zone": 3,
    "regulatory--texts": 4,
    "warning--texts": 4,
    "complementary--maximum-speed-limit": 0.7,
    "information--minimum-speed": 0.6,
    "": 1.6,
}


class SignTask:
    """Leaves the network's early layers as ImageNet made them, so they can't adapt to drawings."""

    def __init__(self, scenes: list[Scene], props: Props) -> None:
        real, faces = defaultdict(list), defaultdict(list)
        for scene in scenes:
            for sign in scene.signs:
                if sign.label:
                    real[sign.label].append((scene, sign.corners))
        for face in props.faces:
            faces[face.label].append(face)
        layouts = {label: [layout_of(f.picture) for f in own] for label, own in faces.items()}
        shares = {label: _shares(own) for label, own in faces.items()}
        _add_other_frames(layouts)
        self._layouts = [(label, layout) for label, own in layouts.items() for layout in own]
        self._face_odds = _running_odds(
            weight
            for label, own in layouts.items()
            for weight in _weights(label, own, shares[label])
        )
        self._real = list(real.items())
        # GTSRB has thirty crops of each of its signs, and the other sets have one.
        signs = (sum(0.1 if s.source == "gtsrb" else 1 for s, _ in own) for _, own in self._real)
        self._real_odds = _running_odds(count**0.6 for count in signs)
        self._drawn_odds = _running_odds(map(_drawn_weight, _DRAWN))
        self._hosts, self._props = grafts.hosts(scenes), props
        self._streets = [scene for scene in scenes if scene.source in _STREETS]
        self._lookalikes = [(s, corners) for s in scenes for corners in s.lookalikes]
        # A track is judged by its largest crops, so large lookalikes matter most.
        sides = (max(x2 - x1, y2 - y1) for _, (x1, y1, x2, y2) in self._lookalikes)
        self._lookalike_odds = _running_odds(min(side, 45) ** 2 for side in sides)
        self._false_lights = [(s, corners) for s in scenes for corners in s.false_lights]
        lights: dict[str, list[tuple[Scene, Corners]]] = defaultdict(list)
        for scene in scenes:
            lights[scene.source] += [(scene, corners) for corners in scene.lights]
        self._lights = [own for own in lights.values() if own]
        self._light_odds = _running_odds(len(own) ** 0.5 for own in self._lights)

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        assert isinstance(network, SignNet)
        network.early.eval()
        pictures, labels = zip(*(self.sample(rng) for _ in range(BATCH)), strict=True)
        device = network.logits.weight.device
        logits = network(as_batch(pictures, device))["logits"].flatten(1)
        truth = torch.tensor([_ROWS[label] for label in labels], device=device)
        return {"name": functional.cross_entropy(logits, truth, label_smoothing=0.03)}

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng)[0] for _ in range(BATCH)]

    def sample(self, rng: Generator) -> tuple[Picture, str]:
        choice = rng.random()
        if choice < 0.27:
            crop, label = self._real_sign(rng)
        elif choice < 0.68:
            crop, label = self._face(rng)
        elif choice < 0.81:
            crop, label = self._drawn(rng)
        elif choice < 0.83:
            crop, label = self._light(rng), LIGHT
        else:
            crop, label = self._no_sign(rng), NOT_A_SIGN
        return as_seen(rng, crop), label

    def _face(self, rng: Generator) -> tuple[Picture, str]:
        label, layout = self._layouts[np.searchsorted(self._face_odds, rng.random())]
        if layout.frame == "ring" and label.startswith("regulatory--no-") and rng.random() < 0.2:
            # Some countries strike out what their ring forbids, and others don't.
            layout, label = layout.barred(rng), label.removesuffix("/plain")
            crop = self._on_scenery(rng, layout.restyled(rng))
        else:
            crop = self._placed(rng, layout)
        if (other := mirrored_drawing(label)) and rng.random() < 0.3:
            return cv2.flip(crop, 1), other
        return crop, label

    def _drawn(self, rng: Generator) -> tuple[Picture, str]:
        label = list(_DRAWN)[np.searchsorted(self._drawn_odds, rng.random())]
        face = _DRAWN[label](rng).picture
        is_framed = not face[0, 0, 3] and label.startswith(("regulatory--", "warning--"))
        if is_framed and rng.random() < 0.6:
            return self._placed(rng, layout_of(face)), label
        return self._on_scenery(rng, face), label

    def _placed(self, rng: Generator, layout: Layout) -> Picture:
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
        if choice < 0.25:
            return self._on_scenery(rng, drawn_light(rng))
        if choice < 0.4:
            return self._on_scenery(rng, one_of(rng, self._props.real_lights))
        lights = self._lights[np.searchsorted(self._light_odds, rng.random())]
        return _either_way(rng, _real_crop(rng, *one_of(rng, lights)))

    def _no_sign(self, rng: Generator) -> Picture:
        choice = rng.random()
        if choice < 0.02:
            return self._on_scenery(rng, blank_box(rng))
        if choice < 0.09 and self._false_lights:
            return _either_way(rng, _real_crop(rng, *one_of(rng, self._false_lights)))
        if choice < 0.74:
            real = self._lookalikes[np.searchsorted(self._lookalike_odds, rng.random())]
            return _either_way(rng, _real_crop(rng, *real))
        if choice < 0.8:
            return _part_of(rng, one_of(rng, self._props.vehicles))
        if choice < 0.97:
            return self._on_scenery(rng, lookalike(rng, self._props, self._scenery(rng)))
        return cut(self._scenery(rng), (10, 10, 90, 90), resolution(rng))

    def _scenery(self, rng: Generator) -> Picture:
        """Returns a square patch that holds no known sign."""
        while True:
            scene = one_of(rng, self._streets)
            picture, side = read(scene.path), int(log_uniform(rng, 24, 200))
            x, y = rng.integers(picture.shape[1] - side), rng.integers(picture.shape[0] - side)
            taken = [sign.corners for sign in scene.signs] + scene.doubtful
            if not any(
                x < x2 and x1 < x + side and y < y2 and y1 < y + side for x1, y1, x2, y2 in taken
            ):
                return crops.resized(picture[y : y + side, x : x + side], (SCENERY_PX,) * 2)

    def _on_scenery(self, rng: Generator, face: Picture) -> Picture:
        neighbour = one_of(rng, self._props.faces).picture if rng.random() < 0.25 else None
        return on_scenery(rng, face, self._scenery(rng), neighbour)


def _shares(faces: list[Face]) -> list[float]:
    """A country's first face is its usual one, and its others share as much again."""
    counts, seen = Counter(face.country for face in faces), set()
    common = 1 + len(counts.keys() - {None}) / 4  # A type that many countries have is met often.
    shares = []
    for face in faces:
        if face.country is None:
            shares.append(common * 0.8 / counts[None] ** 0.4)
        else:
            shares.append(common / counts[face.country] ** (0.7 * (face.country in seen)))
        seen.add(face.country)
    return shares


def _weights(label: str, layouts: list[Layout], shares: list[float]) -> Iterator[float]:
    """A pictogram in a shared frame takes longer to learn. The last layouts may be composed."""
    composed = [min(shares) / 3] * (len(layouts) - len(shares))
    for layout, share in zip(layouts, shares + composed, strict=True):
        yield share * (1.8 if layout.frame else 1) * (0.7 if label in RARE else 1)


def _drawn_weight(label: str) -> float:
    return next(weight for start, weight in _DRAWN_WEIGHTS.items() if label.startswith(start))


def _add_other_frames(layouts: dict[str, list[Layout]]) -> None:
    """A warning that both conventions have gets each of its pictograms in the other's frame."""
    plain = {layout.frame: layout for layout in reversed(layouts["warning--other-danger"])}
    other = {"triangle": plain["diamond"], "diamond": plain["triangle"]}
    for label, own in layouts.items():
        framed = [layout for layout in own if layout.frame in other]
        if label.startswith("warning--") and len({layout.frame for layout in framed}) > 1:
            moved = (other[str(layout.frame)].with_pictogram_of(layout) for layout in framed)
            own.extend(filter(None, moved))


def _running_odds(weights: Iterable[float]) -> Picture:
    odds = np.cumsum(list(weights))
    return np.asarray(odds / odds[-1])


def _either_way(rng: Generator, crop: Picture) -> Picture:
    return cv2.flip(crop, 1) if rng.random() < 0.5 else crop


def _part_of(rng: Generator, vehicle: Picture) -> Picture:
    """Returns a patch of a wheel's, a lamp's or a window's size."""
    height, width = vehicle.shape[:2]
    half = height * rng.uniform(0.08, 0.25)
    x, y = width * rng.uniform(0.05, 0.95), height * rng.uniform(0.15, 0.9)
    wide = half * log_uniform(rng, 0.6, 2)
    return cut(vehicle, (x - wide, y - half, x + wide, y + half), resolution(rng))


def _real_crop(rng: Generator, scene: Scene, corners: Corners) -> Picture:
    picture = read(scene.path)
    size = CROP_PX if rng.random() < 0.75 else resolution(rng)
    if scene.source == "gtsrb" and rng.random() < 0.3:  # It keeps the border that it came with.
        corners = (0, 0, picture.shape[1], picture.shape[0])
    crop = cut(picture, jittered(rng, corners), size)
    if rng.random() < 0.6:  # Many are very dark, and the camera's noise would drown them.
        crop = crops.stretch(crop)
    return turned(rng, crop)
