"""A carded model's accuracy on a folder of pictures, by what its heads make of its outputs."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from ...engine import Model, Session
from ...engine.tools.samples import Sample
from ..errors import InputError
from ..settings import BranchSettings
from ..sources.photos.pictures import read_picture
from ..sources.tables.rows import read_rows
from ..types import Array, Box, Corners, kind_named
from . import crops
from .classifier import Classifier
from .frame_model import FrameModel, Inputs
from .heads import Findings, Segmentation
from .heads.segmentation import CLASSES
from .metrics import average_precision, mask_iou
from .sessions import Configured
from .tensors import Feed
from .verdicts import verdict

_LEAST_SCORE, _SURE_SCORE = 0.1, 0.4  # of a box that is judged, and of one that is taken for true
_FEWEST_PIXELS = 50  # The IoU of a class with fewer jumps with every pixel.
_MASK_STEP = 2  # every second pixel each way is enough, and a quarter of the memory


@dataclass
class _Answers:
    """By the picture's name."""

    boxes: dict[str, list[Box]] = field(default_factory=dict)
    masks: dict[str, Array] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _CardedPicture:
    path: Path
    model: Configured

    @property
    def name(self) -> str:
        return self.path.name

    def fill(self, session: Session) -> None:
        described = self.model.carded.card.input
        whole = session.inputs[described.name].shape
        height, width = whole[1:3] if described.layout == "nhwc" else whole[2:]
        feed = Feed(session, described, (width, height))
        crops.resized(read_picture(self.path), (width, height), into=feed.picture)
        if described.stretch:
            crops.stretch(feed.picture)
        feed.convert()


class Accuracy:
    """AP50 for each kind of box, IoU for each class of a map, and the share of crops named right.

    The truth is the folder's boxes.csv, masks/ or labels.csv. For what it lacks, the truth is the
    answers of the first model that is scored.
    """

    def __init__(self, model: Configured, folder: Path, pictures: Sequence[Path]) -> None:
        heads = {name: branch.head for name, branch in model.carded.card.branches.items()}
        boxing = (name for name, head in heads.items() if head != "segmentation")
        branches = {name: BranchSettings(min_score=_LEAST_SCORE) for name in boxing}
        self._model = replace(model, own=model.own.model_copy(update={"branches": branches}))
        self._folder, self._pictures, self._truth = folder, pictures, _read_truth(folder, pictures)
        self._labelled, self._first = copy.copy(self._truth), True
        self._classes: dict[str, list[int]] = {}

    @property
    def samples(self) -> list[Sample]:
        return [_CardedPicture(path, self._model) for path in self._pictures]

    def __call__(self, model: Model) -> dict[str, float]:
        found, truth = self._answers(model), self._truth
        if self._first:
            sure = {
                n: [b for b in boxes if b.score >= _SURE_SCORE] for n, boxes in found.boxes.items()
            }
            truth.boxes, self._first = truth.boxes or sure, False
            truth.masks, truth.names = truth.masks or found.masks, truth.names or found.names
        scores = self._box_scores(found) | self._mask_scores(found)
        if named := [found.names[n] == name for n, name in truth.names.items() if n in found.names]:
            scores[f"named right{_against(self._labelled.names)}"] = float(np.mean(named))
        if not scores:
            cause = "the model finds nothing in these pictures, so there is no accuracy to keep"
            raise InputError(self._folder, cause, "Give pictures like those that it will see.")
        return scores

    def _box_scores(self, found: _Answers) -> dict[str, float]:
        kinds = sorted({box.kind for boxes in self._truth.boxes.values() for box in boxes})
        return {
            f"{kind} AP50{_against(self._labelled.boxes)}": average_precision(
                (
                    [box for box in boxes if box.kind == kind],
                    [box.corners for box in self._truth.boxes.get(name, ()) if box.kind == kind],
                )
                for name, boxes in found.boxes.items()
            )
            for kind in (kinds if found.boxes else ())
        }

    def _mask_scores(self, found: _Answers) -> dict[str, float]:
        pairs = [
            (mask, self._truth.masks[n])
            for n, mask in found.masks.items()
            if n in self._truth.masks
        ]
        if any(mask.shape != true.shape for mask, true in pairs):
            cause = "a mask isn't the size of its picture"
            remedy = "Give masks as `roadcap detect` writes them."
            raise InputError(self._folder / "masks", cause, remedy)
        return {
            f"{label} IoU{_against(self._labelled.masks)}": float(mask_iou(pairs, values))
            for label, values in self._classes.items()
            if sum(np.isin(true, values).sum() for _, true in pairs) >= _FEWEST_PIXELS
        }

    def _answers(self, model: Model) -> _Answers:
        carded, found = copy.copy(self._model.carded), _Answers()
        carded.model = model
        configured, opened = replace(self._model, carded=carded), None
        classifier = Classifier(configured, None) if carded.card.names_crops else None
        for path in self._pictures:
            picture = read_picture(path)
            frame = picture.shape[1], picture.shape[0]
            if classifier:
                scores = classifier.probabilities(picture, (0, 0, *frame))
                truth = classifier.truth(scores, classifier.kind)
                said = verdict(classifier.chances(scores), [], truth, None)
                found.names[path.name] = Box((0, 0, *frame), "", 1, verdict=said).label
                continue
            if opened is None or opened.view.frame != frame:
                opened = FrameModel(configured, frame, Inputs())
            self._look(opened, picture, path.name, found)
        return found

    def _look(self, model: FrameModel, picture: Array, name: str, into: _Answers) -> None:
        Inputs.show(picture, [model])
        model.run(model.heads)
        for branch, head in model.heads.items():
            model.read(branch, findings := Findings())
            if not isinstance(head, Segmentation):
                into.boxes.setdefault(name, []).extend(findings.boxes)
                continue
            labels = CLASSES if self._labelled.masks else head.labels
            mask = head.mask() if self._labelled.masks else head.winners()
            into.masks[name] = mask[::_MASK_STEP, ::_MASK_STEP].copy()
            self._classes = {n: [at] for at, n in enumerate(labels) if n not in ("", "other")}
            if "road" in self._classes:  # paint is road too
                self._classes["road"] += self._classes.get("paint", [])


def _against(labelled: object) -> str:
    return "" if labelled else " against the float model"


def _read_truth(folder: Path, pictures: Sequence[Path]) -> _Answers:
    truth = _Answers(defaultdict(list))
    if (path := folder / "boxes.csv").exists():
        for row in read_rows(path, "file of boxes", ("image", "x1", "y1", "x2", "y2")):
            corners: Corners = (
                row.number("x1"),
                row.number("y1"),
                row.number("x2"),
                row.number("y2"),
            )
            kind = kind_named(row.text("kind")) or "sign"
            truth.boxes[row.text("image")].append(Box(corners, kind, 1))
    if (path := folder / "labels.csv").exists():
        rows = read_rows(path, "file of labels", ("image", "label"))
        truth.names = {row.text("image"): row.text("label") for row in rows}
    for picture in pictures:
        if (path := folder / "masks" / f"{picture.stem}.png").exists():
            mask = cv2.extractChannel(read_picture(path), 0)
            truth.masks[picture.name] = mask[::_MASK_STEP, ::_MASK_STEP].copy()
    return truth
