"""Runs one round's models over the training pictures, to label what their authors didn't.

The sets box only some types of sign. Of the other detections, the namer sorts out true signs,
which stop being penalised, from lookalikes, which the next round sees more often.
"""

import json
from dataclasses import replace
from pathlib import Path

from ...pipelines.records import NOT_A_SIGN, UNKNOWN, Box, Corners
from ...pipelines.timing import Stopwatch
from .augment import read
from .datasets import Scene, Sign
from .product import perceiver_of
from .scoring import overlap

MINED = ("gtsdb", "street-signs", "rtk", "austin", "roads")
_FILE = "mined.json"
_LEAST_SCORE = 0.22


def mine(scenes: list[Scene], round_folder: Path) -> None:
    if (round_folder / _FILE).exists():
        return
    finder, namer = (perceiver_of(round_folder, name) for name in ("roadnet", "signnet"))
    mined: dict[str, list[tuple[str, Corners]]] = {}
    for scene in sorted((s for s in scenes if s.source in MINED), key=lambda s: read(s.path).shape):
        picture, known = read(scene.path), [s.corners for s in scene.signs] + scene.lookalikes
        found = finder.look(picture, ["roadnet.detect"], Stopwatch()).boxes
        boxes = (box for box in found if box.score >= _LEAST_SCORE)
        new = (box for box in boxes if all(overlap(box.corners, other) < 0.02 for other in known))
        mined[scene.key] = [(_verdict(scene, b, namer.named(picture, b)), b.corners) for b in new]
    part = round_folder / "mined.part"
    part.write_text(json.dumps(mined))
    part.replace(round_folder / _FILE)


def with_mined(scenes: list[Scene], round_folders: list[Path]) -> list[Scene]:
    """Signs come from the latest round. Lookalikes add up, since a good round finds few."""
    rounds = [json.loads((folder / _FILE).read_text()) for folder in round_folders]
    labelled = []
    for scene in scenes:
        found: dict[str, list[Corners]] = {"sign": [], "doubtful": [], "lookalike": []}
        for mined in reversed(rounds):
            judged = [corners for boxes in found.values() for corners in boxes]
            for verdict, corners in mined.get(scene.key, []):
                if all(overlap(corners, other) < 0.1 for other in judged):
                    found[verdict].append(tuple(corners))
        signs = scene.signs + [Sign(corners, None) for corners in found["sign"]]
        lookalikes = scene.lookalikes + found["lookalike"]
        labelled.append(
            replace(scene, signs=signs, doubtful=found["doubtful"], lookalikes=lookalikes)
        )
    return labelled


def _verdict(scene: Scene, found: Box, named: Box) -> str:
    name, odds = named.names[0] if named.names else (UNKNOWN, 0.0)
    if name == NOT_A_SIGN:  # the surer the detector, the surer the namer has to be
        return "lookalike" if odds > found.score + 0.2 or odds > 0.95 else "doubtful"
    by_day = scene.source != "austin"  # at night, lamps pass for round signs
    if name != UNKNOWN and odds > 0.9 and found.score > 0.3 and by_day:
        return "sign"
    full_of_signs = scene.source == "street-signs" and dict(named.names).get(NOT_A_SIGN, 0) < 0.1
    return "doubtful" if odds > 0.7 or found.score > 0.55 or full_of_signs else "lookalike"
