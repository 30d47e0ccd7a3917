"""A model that names a crop, or says that it is no sign."""

from dataclasses import replace

import numpy as np

from ..records import NOT_A_SIGN, Array, Box
from ..settings import EngineSettings, ModelSettings
from . import crops
from .cards import CardedModel
from .sessions import open_session

_MOST_NAMES, _LEAST_ODDS = 3, 0.02


class Namer:
    def __init__(self, model: CardedModel, own: ModelSettings, engine: EngineSettings) -> None:
        branch, *others = model.card.branches.values()
        self.kind, self._labels, self._input = branch.kind, branch.labels, model.card.input
        self._size = (self._input.width, self._input.height)
        self._session = open_session(model, own, engine, self._size)
        self._tensor = self._session.inputs[self._input.name][0]
        self._logits = self._session.outputs[branch.outputs[0]].reshape(-1)
        if others or len(self._logits) != len(self._labels):
            cause = "a classifier needs a model of its own, with one logit for each label"
            raise model.mismatch("branches", cause, "Check the head's type.")
        self._odds = np.empty_like(self._logits)

    def named(self, picture: Array, box: Box) -> Box:
        """The box with its likeliest names, and its score cut by the odds that it is no sign."""
        crop = crops.cut(picture, box.corners, self._input.margin)
        crops.resized(crop, self._size, into=self._tensor)
        if self._input.stretch:
            crops.stretch(self._tensor)
        self._session.run()
        odds = np.exp(np.subtract(self._logits, self._logits.max(), out=self._odds), out=self._odds)
        odds /= odds.sum()
        best = np.argsort(-odds)[:_MOST_NAMES]
        names = tuple(
            (self._labels[at], round(float(odds[at]), 3)) for at in best if odds[at] >= _LEAST_ODDS
        )
        score = box.score * (1 - dict(names).get(NOT_A_SIGN, 0))
        return replace(box, score=round(score, 3), names=names)
