"""damagenet's scores on held-out pictures, with one figure for each of the conditions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from ...pipelines.monitor import Stopwatch
from ...pipelines.perception.metrics import mask_iou
from ...pipelines.perception.perceiver import Perceiver
from .augment import Picture, read
from .conditions import CONDITIONS, Spoil
from .damage_sets import Marked, classes_of
from .damage_task import SOUND
from .datasets import Scene
from .networks import DAMAGES

_LEAST_PATCH_PX = 30
_LEAST_COVER = 0.25  # of a patch, by the other mask, for it to count as matched


def damage_scores(
    perceiver: Perceiver, held_out: list[Marked], streets: list[Scene]
) -> dict[str, Any]:
    """The masks are filled from the outlines that would be mapped."""
    scores: dict[str, Any] = {"conditions": list(CONDITIONS)}
    for source in sorted({frame.source for frame in held_out}):
        frames = [frame for frame in held_out if frame.source == source]
        figures = defaultdict(list)
        for spoil in CONDITIONS.values():
            pairs = [(_found(perceiver, frame, spoil), classes_of(frame)) for frame in frames]
            for what, figure in _figures(pairs):
                figures[what].append(round(float(figure), 3))
        patches = {
            f"{name}s": sum(len(_covers(true == value, true > 0)) for _, true in pairs)
            for value, name in enumerate(DAMAGES[1:], 1)
        }
        scores[source] = {"pictures": len(frames), **patches, **figures}
    sound = [read(scene.path) for scene in streets if scene.source in SOUND]
    scores["streets_taken_to_be_sound"] = {
        "pictures": len(sound),
        "patches_a_picture": [
            round(sum(len(_outlines(perceiver, spoil(p))) for p in sound) / len(sound), 2)
            for spoil in CONDITIONS.values()
        ],
    }
    return scores


def _outlines(perceiver: Perceiver, picture: Picture) -> list[tuple[int, Picture]]:
    boxes = perceiver.look(picture, ["damagenet.damage"], Stopwatch()).boxes
    return [(DAMAGES.index(box.kind), np.array(box.outline)) for box in boxes if box.outline]


def _found(perceiver: Perceiver, frame: Marked, spoil: Spoil) -> Picture:
    picture, found = np.asarray(cv2.imread(str(frame.path))), np.zeros_like(classes_of(frame))
    for value, outline in reversed(_outlines(perceiver, spoil(picture))):  # potholes on top
        points = np.rint(outline * len(found) / len(picture) - 0.5).astype(np.int32)
        cv2.fillPoly(found, [points], (value,))
    return found


def _figures(pairs: list[tuple[Picture, Picture]]) -> Iterator[tuple[str, float]]:
    for value, name in enumerate(DAMAGES[1:], 1):
        yield f"{name}_iou", mask_iou(pairs, (value,))
        for what, ordered in (("precision", pairs), ("recall", [pair[::-1] for pair in pairs])):
            covers = [c for own, other in ordered for c in _covers(own == value, other == value)]
            yield f"{name}_{what}", sum(c >= _LEAST_COVER for c in covers) / max(len(covers), 1)


def _covers(own: Picture, other: Picture) -> list[float]:
    """For each patch of `own`, the share of it that `other` covers."""
    count, patches = cv2.connectedComponents(own.astype(np.uint8))
    areas, shared = (np.bincount(patches[mask], minlength=count) for mask in (own, own & other))
    large = areas >= _LEAST_PATCH_PX
    return list(shared[large] / areas[large])
