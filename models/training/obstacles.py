"""Close vehicles, people, bonnets and captions, pasted over a crop's road."""

import cv2
import numpy as np
from numpy.random import Generator

from .augment import Picture, colour, log_uniform
from .faces import blend
from .road_crops import HEIGHT, WIDTH, Crop


def add_vehicle(rng: Generator, crop: Crop, vehicle: Picture) -> None:
    """A close one, often cut off by the crop's edge, with its box's corners rounded away."""
    width = int(min(log_uniform(rng, 70, 380), 3 * vehicle.shape[1]))
    height = min(int(width * vehicle.shape[0] / vehicle.shape[1] * rng.uniform(0.7, 1.1)), 400) + 2
    left, top = (
        int(rng.uniform(0, WIDTH) - width / 2),
        int(rng.uniform(0.3, 1) * HEIGHT - height / 2),
    )
    if not crop.is_free((left, top, left + width, top + height)):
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
    crop.hide(cover, left, top)


def add_person(rng: Generator, crop: Crop, cloth: Picture) -> None:
    """A walker or a cyclist, who stands on the road and hides no more of it than their outline."""
    assert crop.surface is not None
    rows, columns = np.nonzero(crop.surface[::4, ::4, 0] > 127)
    if not len(rows):
        return
    at, height = rng.integers(len(rows)), int(log_uniform(rng, 36, 200))
    width = int(height * rng.uniform(0.36, 0.5))
    left, top = 4 * int(columns[at]) - width // 2, 4 * int(rows[at]) - height
    if crop.is_free((left, top, left + width, top + height)):
        person = cv2.resize(_person(rng, cloth), (width, height), interpolation=cv2.INTER_AREA)
        blend(crop.picture, person, left, top)
        crop.hide(person[..., 3], left, top)


def _person(rng: Generator, cloth: Picture) -> Picture:
    """BGRA, from behind. `cloth` is any picture: it gives the clothes their folds."""
    figure = np.zeros((160, 64, 4), np.uint8)
    coat, trousers, hair = (
        (*(np.array(colour(rng)) * 0.5 + rng.uniform(0, 127)) * rng.uniform(0.3, 1) ** 3, 255)
        for _ in range(3)
    )
    cycling = rng.random() < 0.6
    if cycling:
        axes = (int(log_uniform(rng, 2, 20)), 32)
        cv2.ellipse(figure, (32, 126), axes, 0, 0, 360, (20, 20, 20, 255), 4)
    for side in (-1, 1):
        knee, foot = 32 + side * rng.integers(5, 15, 2)
        sole = rng.integers(112, 146) if cycling else rng.integers(145, 156)
        leg = np.array([(32 + 7 * side, 76), (knee, (76 + sole) // 2), (foot, sole)])
        cv2.polylines(figure, [leg], False, trousers, 11)
        cv2.line(figure, (32 + 14 * side, 30), (32 + side * int(rng.integers(17, 28)), 70), coat, 8)
    cv2.ellipse(figure, (32, 52), (int(rng.integers(15, 21)), 32), 0, 0, 360, coat, -1)
    cv2.ellipse(figure, (32, 12), (8, 11), 0, 0, 360, hair, -1)
    folds = cv2.resize(cloth, (64, 160))
    figure[..., :3] = cv2.addWeighted(figure[..., :3], 0.9, folds, rng.uniform(0.05, 0.35), 0)
    return figure


def add_bonnet(rng: Generator, crop: Crop) -> None:
    """A glossy curve along the bottom, which mirrors the scene and is never road.

    It isn't taught as an obstacle, or smooth road would be taken for one.
    """
    assert crop.surface is not None
    inside = np.zeros((HEIGHT, WIDTH), np.uint8)
    axes = (int(rng.integers(WIDTH, 3 * WIDTH)), int(rng.integers(15, 60)))
    cv2.ellipse(inside, (int(rng.integers(WIDTH)), HEIGHT), axes, 0, 0, 360, (1,), -1)
    gloss = rng.uniform(0.1, 0.5)
    paint = np.array(colour(rng)) * rng.uniform(0, 0.7) * (1 - gloss)
    crop.picture[inside > 0] = cv2.blur(crop.picture[::-1], (9, 5))[inside > 0] * gloss + paint
    crop.surface[inside > 0] = crop.hidden[inside > 0] = 0
    crop.signs = [box for box in crop.signs if box[3] < HEIGHT - axes[1]]
    crop.lights = [box for box in crop.lights if box[3] < HEIGHT - axes[1]]


def add_caption(rng: Generator, crop: Crop) -> None:
    """The time, speed or place that a dashcam burns into its picture."""
    text = "".join(rng.choice(list("0123456789012 :/.-KMHNEW"), int(rng.integers(6, 26))))
    font, scale, weight = (
        int(rng.choice([0, 1, 2])),
        rng.uniform(0.28, 0.6),
        int(rng.choice([1, 1, 2])),
    )
    (width, height), _ = cv2.getTextSize(text, font, scale, weight)
    left, base = int(rng.integers(-40, WIDTH - 40)), int(HEIGHT * rng.uniform(0.05, 1) ** 0.5)
    if not crop.is_free((left, base - height, left + width, base)):
        return
    ink = (0, 230, 255) if rng.random() < 0.2 else (int(rng.integers(215, 256)),) * 3
    if rng.random() < 0.6:
        cv2.putText(
            crop.picture, text, (left, base), font, scale, (0,) * 3, weight + 1, cv2.LINE_AA
        )
    cv2.putText(crop.picture, text, (left, base), font, scale, ink, weight, cv2.LINE_AA)
    if crop.surface is not None:
        crop.hide(np.full((height + 6, width + 6), 255, np.uint8), left - 3, base - height - 3)
