"""Classifies and reads a sign from its best crops."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..catalogue.legends import is_written
from ..monitor import Stopwatch
from ..settings import CLASSIFIER_MODEL, TEXT_MODELS, Settings
from ..types import NOT_A_SIGN, UNKNOWN, Array, Box, Corners, Verdict
from . import crops
from .classifier import Classifier
from .sessions import Configured
from .text import Line, TextReader
from .verdicts import verdict

# A detector's boxes are far more often false than a classifier's training crops, so its odds of a
# true one are divided by this.
_FALSE_PRIOR = 4.0
_SURELY_FALSE = 0.1  # No further crop is looked at, if the best is this unlikely to be true.
_LEAST_READ_TRUTH = 0.5
_LEAST_READ_PX = 20  # It is the box's longer side.
_SURE_READING = 0.95
_READABLE_PX = 48  # A larger crop names a sign no better.
_LEAST_NAMED_SCORE = 0.1
_REMEMBERED = 2000  # A pass is mapped again from its start when its calibration improves.

Crop = tuple[Array, Corners]  # a picture, and the box in it


class SignNamer:
    """It is the mapper's `SignModel`. Only one thread may use it.

    The text models are large, so they wait for `open_reader`, or for the first legend.
    """

    def __init__(
        self, classifiers: Sequence[Configured], text: Sequence[Configured], region: str | None
    ) -> None:
        self._classifiers = {model.name: Classifier(model, region) for model in classifiers}
        self._text_models, self._region = text if len(text) == len(TEXT_MODELS) else (), region
        self._reader: TextReader | None = None
        self.hashes = {m.name: m.carded.sha256 for m in (*classifiers, *self._text_models)}
        self.sessions = {name: model.session for name, model in self._classifiers.items()}
        self.on_verdict: Callable[[Box, Verdict], None] = lambda box, verdict: None
        self.watch = Stopwatch()
        self._remembered = lru_cache(_REMEMBERED)(self._judge_logged)

    def judges(self, kind: str) -> bool:
        return self._classifier(kind) is not None

    def judge(self, boxes: Sequence[Box]) -> Verdict:
        """Takes logged boxes of one thing, which have their crops, the best first."""
        with self.watch.timing("naming"):
            return self._remembered(tuple(boxes))

    def of_picture(self, picture: Array, box: Box, is_detected: bool = False) -> Box:
        """Returns the box with its verdict, and its score cut by the chance that it is false.

        Unless a detector found it, a person has cut it out, and it is read whatever it seems to be.
        """
        if not self.judges(box.kind):
            return box
        said = self._judge(box.kind, [(picture, box.corners)], is_detected)
        return replace(box, score=round(box.score * said.truth, 3), verdict=said)

    def of_frame(self, picture: Array, boxes: Sequence[Box]) -> list[Box]:
        """As `of_picture`, but leaves out what proves to be nothing."""
        judged = (self.of_picture(picture, box, is_detected=True) for box in boxes)
        return [
            box
            for box in judged
            if not box.verdict or (box.score >= _LEAST_NAMED_SCORE and box.label != NOT_A_SIGN)
        ]

    def open_reader(self) -> TextReader | None:
        if self._text_models and not self._reader:
            self._reader = TextReader(*self._text_models)
            self.sessions |= self._reader.sessions
        return self._reader

    def _classifier(self, kind: str) -> Classifier | None:
        """Returns the last in the settings that names or checks the kind."""
        latest_first = reversed(self._classifiers.values())
        return next((one for one in latest_first if kind in (one.kind, *one.checks)), None)

    def _judge_logged(self, boxes: tuple[Box, ...]) -> Verdict:
        said = self._judge(boxes[0].kind, [crops.decoded(box) for box in boxes], is_detected=True)
        self.on_verdict(boxes[0], said)
        return said

    def _judge(self, kind: str, views: Sequence[Crop], is_detected: bool) -> Verdict:
        classifier = self._classifier(kind)
        assert classifier

        def truth_of(probabilities: Array) -> float:
            own = classifier.truth(probabilities, kind)
            return own / (own + (1 - own) * (_FALSE_PRIOR if is_detected and kind == "sign" else 1))

        each = [classifier.probabilities(*views[0])]
        if truth_of(each[0]) > _SURELY_FALSE:
            each += [classifier.probabilities(*view) for view in views[1:]]
        sides = np.array([_side_px(corners) for _, corners in views[: len(each)]])
        mean = np.average(each, axis=0, weights=np.minimum(sides / _READABLE_PX, 1) ** 3)
        truth = truth_of(mean)
        if kind in classifier.checks:
            return Verdict(round(truth, 3), crops=len(each))
        chances = classifier.chances(mean)
        likeliest = max(chances, key=chances.__getitem__, default=UNKNOWN)
        is_plain = chances.get(likeliest, 0) > 0.5 and not is_written(likeliest)
        reads = kind == "sign" and not is_plain and (truth >= _LEAST_READ_TRUTH or not is_detected)
        readings = self._read(views) if reads else []
        return verdict(chances, readings, truth, self._region)._replace(crops=len(each))

    def _read(self, views: Sequence[Crop]) -> list[list[Line]]:
        """Reads the best crop, and the others too unless that leaves no doubt."""
        signs = [crops.cut(*view, 0.03) for view in views if _side_px(view[1]) >= _LEAST_READ_PX]
        if not (signs and (reader := self.open_reader())):
            return []
        [first] = reader.read(signs[:1])
        is_settled = all(line.score >= _SURE_READING for line in first)
        has_number = any(character.isdigit() for line in first for character in line.text)
        return [first, *reader.read(signs[1 : 1 + has_number] if is_settled else signs[1:])]


def open_namer(settings: Settings) -> SignNamer | None:
    """Opens it alone, to map a log with. The frame models' files needn't be there."""
    classifiers, text = [], []
    for name, own in settings.models.items():
        if own.enabled and name in TEXT_MODELS:
            text.append(Configured.load(name, own, settings.engine))
        elif own.enabled and (name == CLASSIFIER_MODEL or Configured.names_crops(own)):
            classifiers.append(Configured.load(name, own, settings.engine))
    classifiers, text = ([m for m in models if m.branches] for models in (classifiers, text))
    classifiers = [model for model in classifiers if model.carded.card.names_crops]
    if not classifiers:
        return None
    namer = SignNamer(classifiers, text, settings.region)
    namer.open_reader()
    return namer


def _side_px(corners: Corners) -> float:
    x1, y1, x2, y2 = corners
    return max(x2 - x1, y2 - y1, 1.0)
