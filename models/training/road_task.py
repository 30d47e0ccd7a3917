"""What roadnet learns from: crops of street scenes with things pasted in."""

from pathlib import Path

from numpy.random import Generator
from torch import Tensor, nn

from . import road_crops
from .augment import Picture, log_uniform, one_of, read, shade, through_camera
from .datasets import Scene
from .drawn_lights import blank_box, drawn_light, stray_lamps
from .faces import Face, Props, decoy, paste
from .fitting import as_batch
from .ground import Ground
from .obstacles import add_caption
from .road_crops import HEIGHT, USES, WIDTH, Crop, at_box, at_kerb
from .road_loss import detection_loss, surface_loss
from .surface_task import change_road, has_kerbs
from .surfaces import target_path

BATCH = 16
_TOWNS = ("gtsdb", "seoul", "austin")


class RoadTask:
    def __init__(self, scenes: list[Scene], props: Props, work: Path) -> None:
        self._scenes = [[s for s in scenes if s.source == source] for source in USES]
        self._props, self._work = props, work
        self._named = [face.picture for face in props.faces if face.label and "--" in face.label]
        self._diamonds = [face.picture for face in props.faces if _is_diamond(face)]
        towns = [scene for scene in scenes if scene.source in _TOWNS]
        self._lights = [(s, [box]) for s in towns for box in s.lights]
        self._lights += [(s, [box]) for s, [box] in self._lights if s.source == "gtsdb"] * 2
        self._false_lights = [(s, [box]) for s in towns for box in s.false_lights]
        self._kerbed = [s for s in towns if s.source != "austin" and has_kerbs(s, work)]

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        crops = [self.sample(rng) for _ in range(BATCH)]
        outputs = network(as_batch(crop.picture for crop in crops))
        return {
            **detection_loss(outputs, crops),
            "surface": surface_loss(outputs["surface"], crops),
        }

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng).picture for _ in range(BATCH)]

    def sample(self, rng: Generator) -> Crop:
        crop = self._cut(rng)
        if crop.surface is not None:
            change_road(rng, crop, self._props.vehicles, self._named)
        for _ in range(one_of(rng, (0, 0, 1, 2, 3, 4))):
            self._add_sign(rng, crop)
        for _ in range(one_of(rng, (0, 0, 0, 0, 1, 2))):
            self._add_light(rng, crop)
        if rng.random() < (0.3 if Ground.fits(crop) else 0.1):
            crop.picture = shade(rng, crop.picture)
        if rng.random() < 0.05:
            add_caption(rng, crop)
        crop.picture = through_camera(rng, crop.picture)
        return crop

    def _cut(self, rng: Generator) -> Crop:
        """Often aimed at a kerb, a light, a sign or a lookalike."""
        choice = rng.random()
        if choice < 0.17:
            scene = one_of(rng, self._kerbed)
            aim: Picture | None = at_kerb(rng, scene, read(target_path(self._work, scene)))
        elif choice < 0.34:
            false = choice < 0.26 and self._false_lights
            scene, boxes = one_of(rng, self._false_lights if false else self._lights)
            aim = at_box(rng, boxes)
        else:
            source = rng.choice(len(USES), p=[use.share for use in USES.values()])
            scene = one_of(rng, self._scenes[source])
            signs = [sign.corners for sign in scene.signs]
            boxes = signs if rng.random() < 0.65 else scene.lookalikes + scene.lights
            aim = at_box(rng, boxes) if rng.random() < 0.6 else None
        path = target_path(self._work, scene)
        return road_crops.cut(rng, scene, read(path) if path.exists() else None, aim)

    def _add_sign(self, rng: Generator, crop: Crop) -> None:
        size = log_uniform(rng, 8.5, 80 if rng.random() < 0.35 else 28)
        x, y = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
        if crop.signs and rng.random() < 0.25:  # on the same pole
            x1, y1, x2, y2 = crop.signs[-1]
            size = max(x2 - x1, 9) * rng.uniform(0.85, 1.1)
            x, y = (x1 + x2) / 2, y2 + 0.56 * size if rng.random() < 0.5 else y1 - 0.56 * size
        if not _has_room(crop, x, y, size):
            return
        if rng.random() < 0.22:
            face = decoy(rng, self._props, crop.picture[: int(rng.integers(20, 190))])
            crop.lookalikes.append(paste(rng, crop.picture, face, (x, y), size))
        else:
            crop.signs.append(paste(rng, crop.picture, self._face(rng), (x, y), size))

    def _face(self, rng: Generator) -> Picture:
        choice = rng.random()
        if choice < 0.4:
            return one_of(rng, self._props.real_signs)
        if choice < 0.88:
            return one_of(rng, self._diamonds if choice < 0.55 else self._named)
        return one_of(rng, self._props.faces).picture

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


def _has_room(crop: Crop, x: float, y: float, size: float) -> bool:
    """Inside the crop, off the road, and clear of the signs and lights that are there."""
    if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
        return False
    on_road = crop.surface is not None and crop.surface[int(y), int(x)].sum() > 127
    return not on_road and crop.is_free((x - size / 2, y - size / 2, x + size / 2, y + size / 2))


def _is_diamond(face: Face) -> bool:
    """The American kind of warning: unlike a triangle, it leaves its bottom corners empty."""
    cover = face.picture[..., 3]
    return (face.label or "").startswith("warning--") and not cover[-6, cover.shape[1] // 5]
