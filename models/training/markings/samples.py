"""Training samples: drawn roads as the mosaic would show them, and the right answers."""

from pathlib import Path
from typing import NamedTuple

import cv2
from numpy.random import Generator

from ..augment import Picture
from .junctions import some_plan
from .mosaic import Mosaic
from .patch import CHANNELS, STYLES
from .plan import Line, resampled
from .scenery import lay_out
from .targets import Targets, mirrored, targets_of
from .textures import Textures, load_textures

CLASSES = [CHANNELS.index(name) for name in ("road", "kerb", "paint")]
FROM_THE_PICTURE = [CHANNELS.index(name) for name in ("blue", "green", "red", "disagreement")]
_COLOURS = [STYLES.index(name) for name in ("yellow", "blue")]


class Sample(NamedTuple):
    channels: Picture
    targets: Targets


def drawn(rng: Generator, textures: Textures) -> Sample:
    plan = some_plan(rng)
    outlines = [plan.on_patch(outline) for outline in plan.road_outlines()]
    mosaic = Mosaic(rng, plan, lay_out(rng, plan, outlines, textures), textures)
    edges = [Line("road_edge", resampled(outline)) for outline in outlines]
    return Sample(mosaic.channels, targets_of(plan, edges, mosaic))


def drawn_by_worker(rng: Generator, data: Path, work: Path) -> Sample:
    cv2.setNumThreads(1)
    return drawn(rng, load_textures(data, work, held_out=False))


def varied(rng: Generator, sample: Sample) -> Sample:
    """Returns it mirrored or not, and now and then without some of its channels."""
    channels, targets = sample.channels.copy(), {n: t.copy() for n, t in sample.targets.items()}
    if (choice := rng.random()) < 0.04:  # A survey may have logged the classes and no picture.
        channels[..., FROM_THE_PICTURE] = 0
        targets["style"][_COLOURS] = 0
    elif choice < 0.35:  # The imitated classes are trusted too much if they are always there.
        channels[..., CLASSES] = 0
    if rng.random() < 0.5:
        return Sample(cv2.flip(channels, 1), mirrored(targets))
    return Sample(channels, targets)
