"""What roadnet learns from: crops of street scenes with things pasted in."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from . import road_crops
from .augment import Picture, log_uniform, one_of, read, shade, through_camera
from .datasets import Scene
from .drawn_lights import blank_box, drawn_light, stray_lamps
from .faces import Face, Props, paste
from .fitting import as_batch
from .ground import Ground
from .obstacles import add_caption
from .road_changes import change_road
from .road_crops import HEIGHT, USES, WIDTH, Crop, at_box, at_kerb
from .road_loss import detection_loss, surface_loss
from .signs import boards
from .signs.lookalikes import lookalike
from .signs.vocabulary import GTSRB, RARE
from .surfaces import target_path

BATCH = 16
_TOWNS = ("gtsdb", "seoul", "driveai", "austin")
_KERBED = ("gtsdb", "seoul", "driveai", "bits")
_LEAST_KERB_SHARE = 0.007  # of a picture, for it to count as a street with kerbs
_LEAST_AIMED_WIDTH_PX = 60
_DRAWN_FACES = 1200  # of boards, and of other written signs


class RoadTask:
    def __init__(self, scenes: list[Scene], props: Props, work: Path) -> None:
        self._scenes = [[s for s in scenes if s.source == source] for source in USES]
        self._props, self._work, rng = props, work, np.random.default_rng(0)
        self._faces = [face.picture for face in props.faces if face.label not in RARE]
        self._diamonds = [face.picture for face in props.faces if _is_diamond(face)]
        self._boards = [boards.direction_board(rng).picture for _ in range(_DRAWN_FACES)]
        written = [*boards.DRAWN.values(), *[boards.street_name, boards.text_plate] * 6]
        self._written = [one_of(rng, written)(rng).picture for _ in range(_DRAWN_FACES)]
        towns = [scene for scene in scenes if scene.source in _TOWNS]
        self._kerbed = [s for s in scenes if s.source in _KERBED and _has_kerbs(s, work)]
        self._aims = {  # with the share of the crops that each is aimed at
            0.08: [(s, box) for s in towns for box in s.lights * (1 + 2 * (s.source == "gtsdb"))],
            0.05: [(s, box) for s in towns for box in s.false_lights],
            0.11: [(s, x.corners) for s in towns for x in s.signs if x.label not in GTSRB],
            0.12: [
                (scene, box)
                for scene in scenes
                for box in scene.obstacles
                if box[2] - box[0] > _LEAST_AIMED_WIDTH_PX
            ],
        }

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        crops = [self.sample(rng) for _ in range(BATCH)]
        device = next(network.parameters()).device
        outputs = network(as_batch((crop.picture for crop in crops), device))
        outputs = {name: output.cpu() for name, output in outputs.items()}
        return {
            **detection_loss(outputs, crops),
            "surface": surface_loss(outputs["surface"], crops),
        }

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng).picture for _ in range(BATCH)]

    def sample(self, rng: Generator) -> Crop:
        crop = self._cut(rng)
        if crop.surface is not None:
            change_road(rng, crop, self._props.vehicles, self._faces)
        if rng.random() < 0.3:
            self._add_board(rng, crop)
        for _ in range(one_of(rng, (0, 0, 1, 2, 3, 4))):
            self._add_sign(rng, crop)
        for _ in range(one_of(rng, (0, 0, 0, 0, 1, 2))):
            self._add_light(rng, crop)
        if rng.random() < (0.35 if Ground.fits(crop) else 0.15):
            crop.picture = shade(rng, crop.picture)
        if rng.random() < 0.06:
            add_caption(rng, crop)
        if rng.random() < 0.1:  # Pasted things are blurred, and blur mustn't give one away.
            crop.picture = cv2.blur(crop.picture, rng.integers((3, 1), (9, 4)).tolist())
        crop.picture = through_camera(rng, crop.picture)
        if rng.random() < 0.11:
            grey = cv2.cvtColor(crop.picture, cv2.COLOR_BGR2GRAY)
            crop.picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
        return crop

    def _cut(self, rng: Generator) -> Crop:
        scene, aim = self._aimed(rng)
        path = target_path(self._work, scene)
        return road_crops.cut(rng, scene, read(path) if path.exists() else None, aim)

    def _aimed(self, rng: Generator) -> tuple[Scene, Picture | None]:
        """Often aims at a kerb, a light, an obstacle, a sign or a lookalike."""
        choice = rng.random()
        for share, aims in self._aims.items():
            if (choice := choice - share) < 0 and aims:
                scene, box = one_of(rng, aims)
                return scene, at_box(rng, [box])
        if choice < 0.16:
            scene = one_of(rng, self._kerbed)
            return scene, at_kerb(rng, scene, read(target_path(self._work, scene)))
        source = rng.choice(len(USES), p=[use.share for use in USES.values()])
        scene = one_of(rng, self._scenes[source])
        signs = [sign.corners for sign in scene.signs]
        boxes = signs if rng.random() < 0.65 else scene.lookalikes + scene.lights
        return scene, at_box(rng, boxes) if rng.random() < 0.7 else None

    def _add_board(self, rng: Generator, crop: Crop) -> None:
        size, x, y = log_uniform(rng, 20, 230), rng.uniform(0, WIDTH), rng.uniform(0, 0.8 * HEIGHT)
        if _has_room(crop, x, y, size):
            self._paste(rng, crop, one_of(rng, self._boards), (x, y), size, 0.4)

    def _add_sign(self, rng: Generator, crop: Crop) -> None:
        face = self._face(rng)
        size = log_uniform(rng, 8.5, 80 if rng.random() < 0.35 else 28)
        size *= (max(face.shape[:2]) / min(face.shape[:2])) ** 0.5
        x, y, pole = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), 0.7
        if crop.signs and rng.random() < 0.3:  # It is on the same pole.
            (x1, y1, x2, y2), pole = crop.signs[-1], 0.0
            size = min(max(x2 - x1, 9), 60) * rng.uniform(0.85, 1.1)
            reach = 0.58 * size * len(face) / max(face.shape[:2])
            x, y = (x1 + x2) / 2, y2 + reach if rng.random() < 0.7 else y1 - reach
        if _has_room(crop, x, y, size * len(face) / max(face.shape[:2])):
            self._paste(rng, crop, face, (x, y), size, pole)

    def _paste(
        self,
        rng: Generator,
        crop: Crop,
        face: Picture,
        centre: tuple[float, float],
        size: float,
        pole: float,
    ) -> None:
        """Now and then a lookalike takes the sign's place."""
        if rng.random() < 0.2:
            face = lookalike(rng, self._props, crop.picture[: int(rng.integers(20, 190))])
            crop.lookalikes.append(paste(rng, crop.picture, face, centre, size, pole))
        else:
            crop.signs.append(paste(rng, crop.picture, face, centre, size, pole))

    def _face(self, rng: Generator) -> Picture:
        kinds = (self._props.real_signs, self._diamonds, self._faces, self._written)
        return one_of(rng, kinds[rng.choice(len(kinds), p=(0.3, 0.1, 0.36, 0.24))])

    def _add_light(self, rng: Generator, crop: Crop) -> None:
        size, choice = log_uniform(rng, 13, 75), rng.random()
        x, y = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
        if not _has_room(crop, x, y, size):
            return
        if choice < 0.12:
            stray_lamps(rng, crop.picture, (int(x), int(y)), int(size / 9) + 1)
            return
        if choice < 0.24:
            crop.false_lights.append(paste(rng, crop.picture, blank_box(rng), (x, y), size))
            return
        light = drawn_light(rng) if choice < 0.58 else one_of(rng, self._props.real_lights)
        corners = paste(rng, crop.picture, light, (x, y), size, pole=0.6, least_light=0.7)
        crop.lights.append(corners)


def _has_kerbs(scene: Scene, work: Path) -> bool:
    kerbs = read(target_path(work, scene))[::8, ::8, 1] > 127
    return bool(kerbs.mean() > _LEAST_KERB_SHARE)


def _has_room(crop: Crop, x: float, y: float, size: float) -> bool:
    """Inside the crop, off the road, and clear of the signs and lights that are there."""
    if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
        return False
    on_road = crop.surface is not None and crop.surface[int(y), int(x)].sum() > 127
    return not on_road and crop.is_free((x - size / 2, y - size / 2, x + size / 2, y + size / 2))


def _is_diamond(face: Face) -> bool:
    """The American kind of warning: unlike a triangle, it leaves its bottom corners empty."""
    cover = face.picture[..., 3]
    return face.label.startswith("warning--") and not cover[-6, cover.shape[1] // 5]
