"""A model that names a crop, or says that it is no sign."""

from dataclasses import replace

import numpy as np

from ..catalogue.regions import is_foreign
from ..types import NOT_A_SIGN, UNKNOWN, Array, Box, kind_named
from . import crops
from .sessions import Configured
from .tensors import Feed, Floats

_MOST_NAMES = 3
_LEAST_PROBABILITY = 0.02
_FOREIGN_PRIOR = 0.05
_SCORES: tuple[dict[str, str], ...] = ({}, {"scores": "logits"}, {"scores": "probabilities"})


class Classifier:
    def __init__(self, model: Configured, region: str | None) -> None:
        card, mismatch = model.carded.card, model.carded.mismatch
        (name, branch), *others = card.branches.items()
        self.kind, self._labels, self._input = kind_named(branch.kind), branch.numbered, card.input
        self.checks = {kind_named(n): at for at, n in self._labels.items() if n in branch.checks}
        self._no_sign = [at for at, label in self._labels.items() if label == NOT_A_SIGN][:1]
        self._size = (self._input.width, self._input.height)
        self.session = model.open(self._size)
        self.feed = Feed(self.session, self._input, self._size)
        self._output = Floats(self.session, branch.outputs[:1])
        self._scores = self._output.arrays[0].reshape(-1)
        count = len(self._scores)
        if others or max(self._labels) >= count or branch.classes not in (None, count):
            cause = f"a classifier needs a model of its own, and labels for its {count} scores"
            raise mismatch("branches", cause, "Check the head's type and the labels.")
        if branch.options not in _SCORES:
            remedy = "Give scores: logits, or scores: probabilities."
            raise mismatch(f"branches.{name}.options", "a classifier has one option", remedy)
        self._are_logits = branch.options != _SCORES[-1]
        self._probabilities = np.empty_like(self._scores)
        abroad = (
            n
            for n, label in self._labels.items()
            if region and is_foreign(label, region, card.families)
        )
        self._foreign = np.fromiter(abroad, int)

    def named(self, picture: Array, box: Box) -> Box:
        """The box with its likeliest names, and its score cut by the chance that it is no sign."""
        crop = crops.cut(picture, box.corners, self._input.margin)
        crops.resized(crop, self._size, into=self.feed.picture)
        if self._input.stretch:
            crops.stretch(self.feed.picture)
        self.feed.convert()
        self.session.run()
        self._output.refresh()
        chances = self._weighed()
        if box.kind in self.checks:
            return replace(box, score=round(box.score * float(chances[self.checks[box.kind]]), 3))
        for row in self.checks.values():  # What it checks is no sign.
            chances[self._no_sign] += chances[row]
            chances[row] = 0
        likely = np.flatnonzero(chances >= _LEAST_PROBABILITY).tolist()
        best = sorted(likely, key=lambda at: -chances[at])[:_MOST_NAMES]
        names = tuple((self._labels.get(at, UNKNOWN), round(float(chances[at]), 3)) for at in best)
        score = box.score * (1 - dict(names).get(NOT_A_SIGN, 0))
        return replace(box, score=round(score, 3), names=names)

    def _weighed(self) -> Array:
        """What is left of another region's names goes to none, so such a sign is `unknown`."""
        scores, probabilities = self._scores, self._probabilities
        probabilities[:] = np.exp(scores - scores.max()) if self._are_logits else scores
        total = 1.0 if self._are_logits else probabilities.sum()
        probabilities[self._foreign] *= _FOREIGN_PRIOR
        probabilities *= total / max(probabilities.sum(), np.finfo(np.float32).tiny)
        probabilities[self._foreign] = 0
        return probabilities
