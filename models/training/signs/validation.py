"""signnet's scores for its card, with the reader, on real crops that it didn't learn from."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....pipelines.perception import crops
from ....pipelines.perception.perceiver import Perceiver
from ....pipelines.types import UNKNOWN, Box, Verdict
from .. import datasets
from ..augment import read
from ..conditions import CONDITIONS
from .vocabulary import LABELS, UNKNOWNS

_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)
_EVERY_NTH_CROP = 5  # A GTSRB track's neighbouring crops are nearly the same.


class _Answer(NamedTuple):
    country: str
    label: str
    verdicts: list[Verdict]  # one for each of the conditions


def sign_scores(perceiver: Perceiver, data: Path) -> dict[str, Any]:
    """Each row has the crops, the share named right in each condition, and the clean misnamed."""
    german = [crop for crop in datasets.gtsrb(data) if crop.held_out][::_EVERY_NTH_CROP]
    scenes = [s for s in datasets.scenes(data) if s.held_out and s.source not in datasets.ABROAD]
    familiar = _answers(perceiver, german + scenes)
    unlearnt = _answers(perceiver, datasets.unlearnt_signs(data))
    tested = {answer.label for answer in familiar + unlearnt}
    untested = {n.partition("/")[0] for n in LABELS if "--" in n and n not in UNKNOWNS} - tested
    return {
        "columns": ["crops", *CONDITIONS, "misnamed"],
        "by_country": {
            "with_real_pictures_in_training": _rows(familiar, lambda answer: answer.country),
            "with_none": _rows(unlearnt, lambda answer: answer.country),
        },
        "by_type": _rows(familiar + unlearnt, lambda answer: answer.label),
        "calibration_with_none": {"columns": ["crops", "stated", "right"], **_by_odds(unlearnt)},
        "never_tested_on_real_pictures": _by_category(sorted(untested)),
    }


def _answers(perceiver: Perceiver, scenes: list[datasets.Scene]) -> list[_Answer]:
    namer, answers = perceiver.namer(), []
    assert namer
    for scene in scenes:
        for sign in (sign for sign in scene.signs if sign.label and sign.label not in UNKNOWNS):
            crop = crops.cut(read(scene.path), sign.corners, crops.NAMER_MARGIN)
            whole = Box((0, 0, crop.shape[1], len(crop)), "sign", 1.0)
            boxes = (namer.of_picture(spoil(crop), whole) for spoil in CONDITIONS.values())
            verdicts = [box.verdict._replace(label=box.label) for box in boxes if box.verdict]
            label = str(sign.label).partition("/")[0]
            answers.append(_Answer(datasets.COUNTRIES[scene.source], label, verdicts))
    return answers


def _rows(answers: list[_Answer], key: Callable[[_Answer], str]) -> dict[str, list[float]]:
    groups = defaultdict(list)
    for answer in answers:
        right = [verdict.label == answer.label for verdict in answer.verdicts]
        is_named = "--" in (answer.verdicts[0].label or UNKNOWN)
        groups[key(answer)].append([*right, is_named and not right[0]])
    return {name: _row(groups[name]) for name in sorted(groups)}


def _by_odds(answers: list[_Answer]) -> dict[str, list[float]]:
    """Returns each band's count, mean stated probability and share that is right."""
    claims = np.array(
        [
            (verdict.probability, answer.label in (verdict.label, verdict.guess))
            for answer in answers
            for verdict in answer.verdicts
        ]
    )
    bands = np.digitize(claims[:, 0], _BANDS[1:-1])
    return {
        f"{low} to {high}": _row(claims[bands == at].tolist())
        for at, (low, high) in enumerate(pairwise(_BANDS))
        if (bands == at).any()
    }


def _row(rights: list[list[bool]]) -> list[float]:
    return [len(rights), *np.mean(rights, axis=0).round(2).tolist()]


def _by_category(labels: list[str]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for label in labels:
        category, _, name = label.partition("--")
        names[category].append(name)
    return dict(names)
