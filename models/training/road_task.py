"""What roadnet learns from: crops of street scenes with things pasted in, and the loss."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ...pipelines.records import Corners
from .augment import Picture, colour, log_uniform, read, shade, through_camera
from .datasets import Scene
from .faces import Props, blend, decoy, paste
from .fitting import as_batch
from .networks import DETECT_STRIDE, SEGMENT_STRIDE
from .surfaces import target_path

WIDTH, HEIGHT, BATCH = 256, 192, 16
SMALLEST_SIGN_PX = 7
SURFACE_WEIGHTS = (1.0, 1.0, 2.0, 2.0)  # thin classes are easily given up


@dataclass(frozen=True)
class Use:
    """How a source is sampled."""

    share: float
    width_px: tuple[int, int]  # the range that the whole picture is scaled to
    background: float  # how far a place with no box is trusted to hold no sign


USES = {
    "gtsdb": Use(0.56, (480, 1400), 1.0),
    "street-signs": Use(0.07, (130, 420), 0.1),
    "indonesia": Use(0.07, (110, 420), 0.3),
    "rtk": Use(0.08, (330, 700), 0.5),
    "cracks": Use(0.05, (260, 700), 1.0),
    "austin": Use(0.08, (480, 1100), 0.3),
    "roads": Use(0.09, (300, 800), 0.1),
}


@dataclass
class Crop:
    picture: Picture
    surface: Picture | None  # shares of road, kerb and paint
    background: float
    signs: list[Corners] = field(default_factory=list)
    doubtful: list[Corners] = field(default_factory=list)
    lookalikes: list[Corners] = field(default_factory=list)


class RoadTask:
    def __init__(self, scenes: list[Scene], props: Props, work: Path) -> None:
        self._scenes = [[s for s in scenes if s.source == source] for source in USES]
        self._props, self._work = props, work
        self._named = [face for face in props.faces if face.label and "--" in face.label]

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        crops = [self.sample(rng) for _ in range(BATCH)]
        outputs = network(as_batch(crop.picture for crop in crops))
        return {**_detection_loss(outputs, crops), "surface": _surface_loss(outputs, crops)}

    def pictures(self, rng: Generator) -> list[Picture]:
        return [self.sample(rng).picture for _ in range(BATCH)]

    def sample(self, rng: Generator) -> Crop:
        pool = self._scenes[rng.choice(len(USES), p=[use.share for use in USES.values()])]
        crop = self._cut(rng, pool[rng.integers(len(pool))])
        if crop.surface is not None and rng.random() < 0.25:
            _add_vehicle(rng, crop, self._props.vehicles[rng.integers(len(self._props.vehicles))])
        if crop.surface is not None and rng.random() < 0.06:
            _add_bonnet(rng, crop)
        for _ in range(rng.choice([0, 0, 1, 2, 3, 4])):
            self._add_sign(rng, crop)
        if rng.random() < 0.3:
            crop.picture = shade(rng, crop.picture)
        if rng.random() < 0.05:
            place = (int(rng.integers(WIDTH - 60)), int(rng.integers(HEIGHT)))
            cv2.putText(crop.picture, f"{rng.random() * 99:.7f}", place, 0, 0.5, (255,) * 3, 1)
        crop.picture = through_camera(rng, crop.picture)
        return crop

    def _cut(self, rng: Generator, scene: Scene) -> Crop:
        picture, use = read(scene.path), USES[scene.source]
        matrix = _view(rng, scene, picture)
        crop = Crop(_warp(picture, matrix), None, use.background)
        if (path := target_path(self._work, scene)).exists():
            shares = read(path)
            scale = np.array(
                [picture.shape[1] / shares.shape[1], picture.shape[0] / shares.shape[0]]
            )
            shift = matrix[:, 2] + matrix[:, :2] @ (scale - 1) / 2
            crop.surface = _warp(shares, np.c_[matrix[:, :2] * scale, shift])
        crop.signs = [_moved(sign.corners, matrix) for sign in scene.signs]
        crop.doubtful = [_moved(corners, matrix) for corners in scene.doubtful]
        crop.lookalikes = [_moved(corners, matrix) for corners in scene.lookalikes]
        return crop

    def _add_sign(self, rng: Generator, crop: Crop) -> None:
        size = log_uniform(rng, 9, 80 if rng.random() < 0.4 else 32)
        x, y = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
        if crop.signs and rng.random() < 0.25:  # on the same pole
            x1, y1, x2, y2 = crop.signs[-1]
            size = max(x2 - x1, 9) * rng.uniform(0.85, 1.1)
            x, y = (x1 + x2) / 2, y2 + 0.56 * size if rng.random() < 0.5 else y1 - 0.56 * size
        room = (x - size / 2, y - size / 2, x + size / 2, y + size / 2)
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT) or any(_touch(room, s) for s in crop.signs):
            return
        if crop.surface is not None and crop.surface[int(y), int(x)].sum() > 127:
            return
        if rng.random() < 0.25:
            face = decoy(rng, self._props, crop.picture[: int(rng.integers(20, 190))])
            crop.lookalikes.append(paste(rng, crop.picture, face, (x, y), size))
        else:
            faces = self._named if rng.random() < 0.7 else self._props.faces
            face = faces[rng.integers(len(faces))].picture
            crop.signs.append(paste(rng, crop.picture, face, (x, y), size))


def _view(rng: Generator, scene: Scene, picture: Picture) -> Picture:
    """An affine map from the picture to a crop, often aimed at a sign or a lookalike."""
    size = np.array(picture.shape[1::-1], float)
    scale = log_uniform(rng, *USES[scene.source].width_px) / size[0]
    stretch, angle = log_uniform(rng, 0.85, 1.2), rng.normal(0, 0.04)
    cos, sin = np.cos(angle), np.sin(angle)
    scales = np.diag([scale * stretch * rng.choice([-1, 1]), scale / stretch])
    linear = np.array([[cos, -sin], [sin, cos]]) @ scales
    half = np.array([WIDTH, HEIGHT]) / 2
    reach = half / np.abs(np.diag(scales))
    aims = [sign.corners for sign in scene.signs] if rng.random() < 0.6 else scene.lookalikes
    if aims and rng.random() < 0.55:
        corners = np.reshape(aims[rng.integers(len(aims))], (2, 2))
        centre = corners.mean(axis=0) + reach * rng.uniform(-0.9, 0.9, 2)
    else:
        centre = size * [rng.uniform(0, 1), rng.uniform(0, 1) ** 0.5]  # most road is low down
    slack = np.abs(size / 2 - reach)
    centre = np.clip(centre, size / 2 - slack, size / 2 + slack)
    return np.column_stack([linear, half - linear @ centre])


def _warp(picture: Picture, matrix: Picture) -> Picture:
    return np.asarray(cv2.warpAffine(picture, matrix, (WIDTH, HEIGHT)))


def _moved(corners: Corners, matrix: Picture) -> Corners:
    """Boxes count from a pixel's corner, and warps from its centre."""
    x1, y1, x2, y2 = corners
    x, y = matrix @ [(x1 + x2 - 1) / 2, (y1 + y2 - 1) / 2, 1] + 0.5
    half_x, half_y = np.abs(np.diag(matrix)) * [(x2 - x1) / 2, (y2 - y1) / 2]
    return (x - half_x, y - half_y, x + half_x, y + half_y)


def _touch(a: Corners, b: Corners) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _add_vehicle(rng: Generator, crop: Crop, vehicle: Picture) -> None:
    """A close one, often cut off by the crop's edge, with its box's corners rounded away."""
    assert crop.surface is not None
    width = int(min(log_uniform(rng, 70, 380), 3 * vehicle.shape[1]))
    height = min(int(width * vehicle.shape[0] / vehicle.shape[1] * rng.uniform(0.7, 1.1)), 400) + 2
    left, top = (
        int(rng.uniform(0, WIDTH) - width / 2),
        int(rng.uniform(0.3, 1) * HEIGHT - height / 2),
    )
    if any(_touch((left, top, left + width, top + height), sign) for sign in crop.signs):
        return
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    cover = (np.clip(8 * (1 - x**4 - y**4), 0, 1) * 255).astype(np.uint8)
    body = cv2.resize(vehicle[:, :: rng.choice([-1, 1])], (width, height))
    blend(
        crop.picture,
        np.dstack([cv2.convertScaleAbs(body, alpha=rng.uniform(0.7, 2)), cover]),
        left,
        top,
    )
    blend(crop.surface, np.dstack([body * 0, cover]), left, top)


def _add_bonnet(rng: Generator, crop: Crop) -> None:
    """A glossy curve along the bottom, which mirrors the scene and is never road."""
    assert crop.surface is not None
    inside = np.zeros((HEIGHT, WIDTH), np.uint8)
    axes = (int(rng.integers(WIDTH, 3 * WIDTH)), int(rng.integers(15, 60)))
    cv2.ellipse(inside, (int(rng.integers(WIDTH)), HEIGHT), axes, 0, 0, 360, (1,), -1)
    gloss = rng.uniform(0.1, 0.5)
    paint = np.array(colour(rng)) * rng.uniform(0, 0.7) * (1 - gloss)
    crop.picture[inside > 0] = cv2.blur(crop.picture[::-1], (9, 5))[inside > 0] * gloss + paint
    crop.surface[inside > 0] = 0
    crop.signs = [box for box in crop.signs if box[3] < HEIGHT - axes[1]]


def _detection_targets(crop: Crop) -> Picture:
    """Per cell: heat, weight as background, the box (dx, dy, log w, log h) and its weight."""
    rows, columns = np.mgrid[: HEIGHT // DETECT_STRIDE, : WIDTH // DETECT_STRIDE] + 0.5
    targets = np.zeros((7, *rows.shape), np.float32)
    targets[1] = crop.background
    for boxes, weight in ((crop.lookalikes, 1.5), (crop.doubtful, 0.0)):
        for corners in boxes:
            targets[1][_cells(corners)] = weight
    for corners in crop.signs:
        x1, y1, x2, y2 = np.divide(corners, DETECT_STRIDE)
        x, y, width, height = (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1
        usable = SMALLEST_SIGN_PX < max(width, height) * DETECT_STRIDE < HEIGHT
        usable = usable and 0 <= x < rows.shape[1] and 0 <= y < rows.shape[0]
        targets[1][_cells(corners)] = usable
        if not usable:
            continue
        dx, dy = x - columns, y - rows
        spread_x, spread_y = max(width / 6, 0.45), max(height / 6, 0.45)
        heat = 0.999 * np.exp(-((dx / spread_x) ** 2 + (dy / spread_y) ** 2) / 2)
        heat[int(y), int(x)] = 1
        mine = (heat > targets[0]) & (heat > 0.05)
        sizes = [np.full_like(dx, np.log(max(side, 0.1))) for side in (width, height)]
        targets[2:, mine] = np.stack([dx, dy, *sizes, heat / max(heat[mine].sum(), 1)])[:, mine]
        targets[0] = np.maximum(targets[0], heat)
    return targets


def _cells(corners: Corners) -> tuple[slice, slice]:
    x1, y1, x2, y2 = np.divide(corners, DETECT_STRIDE)
    return (
        slice(max(int(y1), 0), max(int(np.ceil(y2)), 0)),
        slice(max(int(x1), 0), max(int(np.ceil(x2)), 0)),
    )


def _detection_loss(outputs: dict[str, Tensor], crops: list[Crop]) -> dict[str, Tensor]:
    """The penalty-reduced focal loss of CenterNet (Zhou et al. 2019), and L1 on the box."""
    targets = torch.from_numpy(np.stack([_detection_targets(crop) for crop in crops]))
    heat, background, box, box_weight = targets.split([1, 1, 4, 1], dim=1)  # type: ignore[no-untyped-call]
    logits, centres = outputs["heat"], heat == 1
    score, count = logits.sigmoid(), centres.sum().clamp(min=BATCH / 2)
    missed = -functional.logsigmoid(logits) * (1 - score) ** 2 * centres
    false = -functional.logsigmoid(-logits) * score**2 * (1 - heat) ** 4 * background
    size = box[:, 2:].exp().clamp(min=1)  # a shift matters in proportion to the box
    error = (outputs["box"] - box).abs() / torch.cat([size / 2, torch.ones_like(size)], dim=1)
    return {"heat": (missed + false).sum() / count, "box": (error * box_weight).sum() / count}


def _surface_loss(outputs: dict[str, Tensor], crops: list[Crop]) -> Tensor:
    """Cross-entropy against each cell's shares, plus a Dice term that keeps thin paint."""
    size = (WIDTH // SEGMENT_STRIDE, HEIGHT // SEGMENT_STRIDE)
    known = {at: crop.surface for at, crop in enumerate(crops) if crop.surface is not None}
    if not known:
        return outputs["surface"].sum() * 0
    shares = as_batch(cv2.resize(s, size, interpolation=cv2.INTER_AREA) for s in known.values())
    shares = torch.cat([(1 - shares.sum(dim=1, keepdim=True)).clamp(min=0), shares], dim=1)
    logits = outputs["surface"][list(known)]
    entropy = functional.cross_entropy(logits, shares, weight=torch.tensor(SURFACE_WEIGHTS))
    found, true = logits.softmax(dim=1)[:, -1], shares[:, -1]
    dice = 1 - (2 * (found * true).sum() + 1) / ((found**2).sum() + (true**2).sum() + 1)
    return 4 * entropy + 0.5 * dice
