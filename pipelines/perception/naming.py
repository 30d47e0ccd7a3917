"""Classifies and reads a sign from its best crops."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from weakref import proxy

import numpy as np

from ..catalogue.legends import is_written
from ..errors import InputError
from ..monitor import Stopwatch
from ..settings import CLASSIFIER_MODEL, TEXT_MODELS, ModelSettings, Settings
from ..types import NOT_A_SIGN, UNKNOWN, Array, Box, Corners, Verdict, naming_weight
from . import crops
from .cards import TEXT_HEADS, read_card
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
        # A bound method would make a cycle, which keeps the models until a full collection.
        self._remembered = lru_cache(_REMEMBERED)(partial(SignNamer._judge_logged, proxy(self)))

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
        weights = [naming_weight(_side_px(corners)) for _, corners in views[: len(each)]]
        mean = np.average(each, axis=0, weights=weights)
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


def text_models(models: Iterable[Configured]) -> list[Configured]:
    """Returns the finder and then the reader, as far as they are enabled."""
    by_name = {model.name: model for model in models}
    for name, model in by_name.items():
        heads = [branch.head for branch in model.carded.card.branches.values()]
        wanted = [head for own, head in zip(TEXT_MODELS, TEXT_HEADS, strict=True) if own == name]
        if (wanted or model.carded.card.reads_text) and heads != wanted:
            cause = f"text is read by {' and '.join(TEXT_MODELS)} alone"
            raise InputError(
                f"models.{name}", cause, f"Give them the heads {' and '.join(TEXT_HEADS)}."
            )
    return [by_name[name] for name in TEXT_MODELS if name in by_name]


def open_namer(settings: Settings) -> SignNamer | None:
    """Opens it alone, to map a log with. The frame models' files needn't be there."""
    wanted = ((name, own) for name, own in settings.models.items() if is_for_naming(name, own))
    loaded = (Configured.load(name, own, settings.engine) for name, own in wanted if own.enabled)
    models = [model for model in loaded if model.branches]
    if not (classifiers := [model for model in models if model.carded.card.names_crops]):
        return None
    namer = SignNamer(classifiers, text_models(models), settings.region)
    namer.open_reader()
    return namer


def is_for_naming(name: str, own: ModelSettings) -> bool:
    """A card that has gone is taken for another kind of model's."""
    return name in (CLASSIFIER_MODEL, *TEXT_MODELS) or (
        has_card(own) and read_card(own.card)[0].names_crops
    )


def has_card(own: ModelSettings) -> bool:
    try:
        read_card(own.card)
    except InputError:
        return False
    return True


def _side_px(corners: Corners) -> float:
    x1, y1, x2, y2 = corners
    return max(x2 - x1, y2 - y1, 1.0)
