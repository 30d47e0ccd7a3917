"""Road, kerb and paint targets: people's labels for RTK, a teacher model's for the rest."""

from pathlib import Path

import cv2
import numpy as np
from loguru import logger

from ...pipelines.files import replacing
from .augment import Picture
from .datasets import Scene
from .teachers import Teacher

TEACHER = "teacher/road-segmentation-adas-0001.xml"
TEACHER_SIZE = (896, 512)
UNTAUGHT = ("indonesia",)  # Its close-ups show no road.
RTK_PAINT, RTK_BACKGROUND = 4, 0


def target_path(work: Path, scene: Scene) -> Path:
    """A picture whose three channels are the shares of road, kerb and paint, from 0 to 255."""
    return work / "surfaces" / f"{scene.key}.png"


def prepare(data: Path, work: Path, scenes: list[Scene]) -> None:
    """Writes the targets that are still missing."""
    (work / "surfaces").mkdir(parents=True, exist_ok=True)
    wanted = [scene for scene in scenes if scene.source not in UNTAUGHT]
    missing = [scene for scene in wanted if not target_path(work, scene).exists()]
    if not missing:
        return
    logger.info("Labelling the road in {} pictures", len(missing))
    teacher = Teacher(data / TEACHER)
    for scene in missing:
        shares = _from_rtk(scene) if scene.source == "rtk" else _from_teacher(teacher, scene)
        with replacing(target_path(work, scene)) as staged:
            cv2.imwrite(str(staged), shares)


def _from_teacher(teacher: Teacher, scene: Scene) -> Picture:
    """An upright photo is widened with its mirror images, since the teacher's shape is fixed."""
    picture, (width, height) = np.asarray(cv2.imread(str(scene.path))), TEACHER_SIZE
    upright = picture.shape[1] < picture.shape[0]
    side = (width - height * picture.shape[1] // picture.shape[0]) // 2 if upright else 0
    picture = cv2.resize(picture, (width - 2 * side, height))
    picture = cv2.copyMakeBorder(picture, 0, 0, side, side, cv2.BORDER_REFLECT)
    shares = (teacher(picture)[1:].transpose(1, 2, 0) * 255).round().astype(np.uint8)
    return _without_dull_paint(picture, shares)[:, side : width - side]


def _without_dull_paint(picture: Picture, shares: Picture) -> Picture:
    """The teacher takes seams and ruts for paint. Paint is brighter than the road beside it."""
    light = cv2.GaussianBlur(picture[..., 1:].max(axis=2), (3, 3), 0).astype(np.float32)
    road = (shares[..., 0] > 127).astype(np.float32)
    nearby = cv2.blur(light * road, (41, 15)) / (cv2.blur(road, (41, 15)) + 1e-6)
    bright = cv2.dilate((light > 1.15 * nearby + 3).astype(np.uint8), np.ones((3, 5), np.uint8)) > 0
    dull = np.where(bright, 0, shares[..., 2])
    return np.dstack([cv2.add(shares[..., 0], dull), shares[..., 1], shares[..., 2] - dull])


def _from_rtk(scene: Scene) -> Picture:
    path = scene.path.parents[1] / "labels" / scene.path.name
    classes = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    paint = classes == RTK_PAINT
    road = (classes != RTK_BACKGROUND) & ~paint
    return np.dstack([road, np.zeros_like(road), paint]).astype(np.uint8) * np.uint8(255)
