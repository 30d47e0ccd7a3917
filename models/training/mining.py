"""Runs one round's models over the training pictures, to label what their authors didn't.

The sets box only some types of sign. Of the other detections, the classifier sorts out true signs,
which stop being penalised, from lookalikes, which the next round sees more often. YOLOX picks out
the false lights likewise.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...pipelines.files import replacing
from ...pipelines.monitor import Stopwatch
from ...pipelines.perception.metrics import overlap
from ...pipelines.perception.perceiver import Perceiver
from ...pipelines.types import NOT_A_SIGN, UNKNOWN, Box, Corners
from . import lights
from .augment import read
from .datasets import Scene, Sign
from .product import perceiver_of
from .teachers import Yolox

MINED = ("gtsdb", "street-signs", "rtk", "austin", "roads", "seoul")
_FULL_OF_SIGNS = ("street-signs", "seoul")
_MINED_FOR_LIGHTS = ("gtsdb", "austin", "seoul")
_FILE = "mined.json"
_LEAST_SCORE = 0.22
_LEAST_LIGHT_SCORE, _MOST_LIGHTS, _TEACHERS_DOUBT = 0.25, 4, 0.15
_LEAST_NAMED_ODDS, _LEAST_NAMED_PX = 0.85, 20
_LIGHT_VERDICTS = ("doubtful_light", "false_light")

Mined = tuple[str, Corners, str | None]  # the verdict, the box and the sign's label


def mine(scenes: list[Scene], round_folder: Path, data: Path) -> None:
    if (round_folder / _FILE).exists():
        return
    finder, classifier = (perceiver_of(round_folder, name) for name in ("roadnet", "signnet"))
    teacher, mined = Yolox(data), {}
    for scene in sorted((s for s in scenes if s.source in MINED), key=lambda s: read(s.path).shape):
        found = finder.look(read(scene.path), ["roadnet.detect"], Stopwatch()).boxes
        boxes = [box for box in found if box.score >= _LEAST_SCORE]
        mined[scene.key] = [*_signs(scene, boxes, classifier), *_lights(scene, boxes, teacher)]
    with replacing(round_folder / _FILE) as staged:
        staged.write_text(json.dumps(mined))


def with_mined(scenes: list[Scene], round_folders: list[Path]) -> list[Scene]:
    """The latest verdict on a place stands. Lookalikes add up, since a good round finds few."""
    rounds = [json.loads((folder / _FILE).read_text()) for folder in round_folders]
    labelled = []
    for scene in scenes:
        standing: list[Mined] = []
        for mined in reversed(rounds):
            standing += [new for new in mined.get(scene.key, []) if _is_new(new, standing)]
        labelled.append(_with_verdicts(scene, standing))
    return labelled


def _is_new(mined: Mined, standing: list[Mined]) -> bool:
    is_light = mined[0] in _LIGHT_VERDICTS
    rivals = [box for verdict, box, _ in standing if (verdict in _LIGHT_VERDICTS) == is_light]
    return _is_clear(mined[1], rivals, 0.1)


def _with_verdicts(scene: Scene, standing: list[Mined]) -> Scene:
    found: dict[str, list[Corners]] = defaultdict(list)
    for verdict, (x1, y1, x2, y2), _ in standing:
        found[verdict].append((x1, y1, x2, y2))
    labels = [label for verdict, _, label in standing if verdict == "sign"]
    boxed = [sign for sign in scene.signs if sign.corners not in found["sign"]]
    return replace(
        scene,
        signs=boxed + list(map(Sign, found["sign"], labels)),
        doubtful=found["doubtful"],
        lookalikes=found["lookalike"],
        doubtful_lights=scene.doubtful_lights + found["doubtful_light"],
        false_lights=found["false_light"],
    )


def _signs(scene: Scene, boxes: list[Box], classifier: Perceiver) -> Iterator[Mined]:
    """Names the boxed signs that have no type, and judges the detections that have no box."""
    picture, known = read(scene.path), [sign.corners for sign in scene.signs] + scene.lights
    for sign in scene.signs:
        if not sign.label and (
            label := _label(classifier.named(picture, Box(sign.corners, "sign", 1)))
        ):
            yield "sign", sign.corners, label
    for box in boxes:
        if box.kind == "sign" and _is_clear(box.corners, known, 0.02):
            named = classifier.named(picture, box)
            label = _label(named) if scene.source != "roads" else None  # its signs look pasted in
            yield _verdict(scene, box, named), box.corners, label


def _label(named: Box) -> str | None:
    """The name, if it is sure enough to be learnt from."""
    x1, y1, x2, y2 = named.corners
    if named.label in (UNKNOWN, NOT_A_SIGN) or min(x2 - x1, y2 - y1) < _LEAST_NAMED_PX:
        return None
    return named.label if named.names[0][1] > _LEAST_NAMED_ODDS else None


def _verdict(scene: Scene, found: Box, named: Box) -> str:
    """A foreign sign taken for a lookalike would teach both networks to miss it, so doubt wins."""
    name, odds = named.names[0] if named.names else (UNKNOWN, 0.0)
    by_day = scene.source != "austin"  # at night, lamps pass for round signs
    if name not in (UNKNOWN, NOT_A_SIGN) and odds > 0.85 and found.score > 0.3 and by_day:
        return "sign"
    no_sign = dict(named.names).get(NOT_A_SIGN, 0)
    if scene.source in _FULL_OF_SIGNS:
        return "lookalike" if no_sign > 0.93 and found.score < 0.4 else "doubtful"
    return "lookalike" if no_sign > min(found.score + 0.15, 0.95) else "doubtful"


def _lights(scene: Scene, boxes: list[Box], teacher: Yolox) -> Iterator[Mined]:
    """The teacher is slow, so it judges only the likeliest few. Its search passed the rest over."""
    if scene.source not in _MINED_FOR_LIGHTS:
        return
    found = [box for box in boxes if box.kind == "traffic_light" and box.score > _LEAST_LIGHT_SCORE]
    new = [box for box in found if _is_clear(box.corners, scene.lights, 0.02)]
    new.sort(key=lambda box: -box.score)
    for box in new[_MOST_LIGHTS:]:
        if _is_clear(box.corners, scene.doubtful_lights, 0.02):
            yield "false_light", box.corners, None
    for box in new[:_MOST_LIGHTS]:
        _, score = lights.close_look(teacher, read(scene.path), box.corners)
        yield "false_light" if score < _TEACHERS_DOUBT else "doubtful_light", box.corners, None


def _is_clear(corners: Corners, others: list[Corners], most_overlap: float) -> bool:
    return all(overlap(corners, other) < most_overlap for other in others)
