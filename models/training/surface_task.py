"""What roadnet's segmentation learns from, alone: kerbs, shade, grey pictures and obstacles."""

from pathlib import Path

import cv2
import torch
from numpy.random import Generator
from torch import Tensor, nn

from . import road_crops
from .augment import Picture, one_of, read, shade, through_camera
from .datasets import Scene
from .fitting import as_batch
from .ground import Ground
from .networks import RoadNet
from .obstacles import add_bonnet, add_caption, add_person, add_vehicle
from .road_crops import Crop, at_box, at_kerb
from .road_loss import surface_loss
from .stencils import stencil
from .surfaces import target_path

BATCH = 16
_SHARES = {
    "gtsdb": 0.42,
    "rtk": 0.08,
    "cracks": 0.02,
    "austin": 0.07,
    "roads": 0.04,
    "seoul": 0.07,
    "driveai": 0.1,
    "udacity": 0.11,
    "bits": 0.09,
}
_LEAST_KERB_SHARE = 0.007  # of a picture, for it to count as a street with kerbs
_LEAST_AIMED_WIDTH_PX = 60


class SurfaceTask:
    """Leaves the detector's layers as they are, and so its boxes."""

    def __init__(
        self, scenes: list[Scene], vehicles: list[Picture], faces: list[Picture], work: Path
    ) -> None:
        self._scenes = [[s for s in scenes if s.source == source] for source in _SHARES]
        self._vehicles, self._faces, self._work = vehicles, faces, work
        towns = (s for s in scenes if s.source in ("gtsdb", "seoul", "driveai", "bits"))
        self._kerbed = [scene for scene in towns if has_kerbs(scene, work)]
        self._obstacles = [
            (scene, box)
            for scene in scenes
            for box in scene.obstacles
            if scene.source in _SHARES and box[2] - box[0] > _LEAST_AIMED_WIDTH_PX
        ]

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        assert isinstance(network, RoadNet)
        crops = [self.sample(rng) for _ in range(BATCH)]
        network.detector().eval()
        with torch.no_grad():
            features = network.trunk(as_batch(crop.picture for crop in crops))
        return {"surface": surface_loss(network.segment(*features), crops)}

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng).picture for _ in range(BATCH)]

    def sample(self, rng: Generator) -> Crop:
        crop = self._cut(rng)
        change_road(rng, crop, self._vehicles, self._faces)
        if rng.random() < (0.35 if Ground.fits(crop) else 0.1):
            crop.picture = shade(rng, crop.picture)
        if rng.random() < 0.08:
            add_caption(rng, crop)
        if rng.random() < 0.18:  # Pasted obstacles are blurred, and blur mustn't give one away.
            crop.picture = cv2.blur(
                crop.picture, (int(rng.integers(3, 14)), int(rng.integers(1, 6)))
            )
        crop.picture = through_camera(rng, crop.picture)
        if rng.random() < 0.15:
            grey = cv2.cvtColor(crop.picture, cv2.COLOR_BGR2GRAY)
            crop.picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
        return crop

    def _cut(self, rng: Generator) -> Crop:
        """Often aims at a kerb or an obstacle."""
        choice, aim = rng.random(), None
        if choice < 0.25:
            scene = one_of(rng, self._kerbed)
            aim = at_kerb(rng, scene, read(target_path(self._work, scene)))
        elif choice < 0.55:
            scene, box = one_of(rng, self._obstacles)
            aim = at_box(rng, [box])
        else:
            scene = one_of(rng, self._scenes[rng.choice(len(_SHARES), p=list(_SHARES.values()))])
        return road_crops.cut(rng, scene, read(target_path(self._work, scene)), aim)


def has_kerbs(scene: Scene, work: Path) -> bool:
    kerbs = read(target_path(work, scene))[::8, ::8, 1] > 127
    return bool(kerbs.mean() > _LEAST_KERB_SHARE)


def change_road(rng: Generator, crop: Crop, vehicles: list[Picture], faces: list[Picture]) -> None:
    """Draws on a crop's road, and stands things on it. `faces` become painted symbols."""
    if Ground.fits(crop) and rng.random() < 0.6:
        _draw_on(rng, Ground(rng, crop), faces)
    for _ in range(one_of(rng, (0, 0, 0, 0, 0, 0, 1, 2))):
        add_person(rng, crop, one_of(rng, vehicles))
    if rng.random() < 0.22:
        add_vehicle(rng, crop, one_of(rng, vehicles))
    if rng.random() < 0.06:
        add_bonnet(rng, crop)


def _draw_on(rng: Generator, ground: Ground, faces: list[Picture]) -> None:
    if rng.random() < 0.35:
        ground.add_surfacing()
    if rng.random() < 0.5:
        ground.add_symbol(stencil(rng, faces))
    for _ in range(lines := one_of(rng, (0, 0, 1, 2))):
        ground.add_paint()
    if rng.random() < (0.2 if lines else 0.7):
        ground.add_pavement()
