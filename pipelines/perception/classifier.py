"""A model that names a crop, or says that it is no sign."""

import numpy as np

from ..catalogue.regions import is_foreign
from ..types import NOT_A_SIGN, UNKNOWN, Array, Corners, kind_named
from . import crops
from .sessions import Configured
from .tensors import Feed, Floats

_LEAST_PROBABILITY = 1e-5
_FOREIGN_PRIOR = 0.05
_SCORES: tuple[dict[str, str], ...] = ({}, {"scores": "logits"}, {"scores": "probabilities"})


class Classifier:
    def __init__(self, model: Configured, region: str | None) -> None:
        card, mismatch = model.carded.card, model.carded.mismatch
        (name, branch), *others = card.branches.items()
        self.kind, self._labels, self._input = kind_named(branch.kind), branch.numbered, card.input
        self.checks = {kind_named(n): at for at, n in self._labels.items() if n in branch.checks}
        no_signs = (at for at, label in self._labels.items() if label == NOT_A_SIGN)
        self._false = [*no_signs, *self.checks.values()]  # What it checks is no sign.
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
        abroad = (
            at
            for at, label in self._labels.items()
            if region and is_foreign(label.partition("/")[0], region, card.families)
        )
        self._foreign = np.fromiter(abroad, int)
        self._names = [self._labels.get(at, UNKNOWN) for at in range(count)]
        for at in self._foreign.tolist():
            self._names[at] = f"{self._names[at].partition('--')[0]}--{UNKNOWN}"

    def probabilities(self, picture: Array, corners: Corners) -> Array:
        """Returns one for each class. Those of another region's types are weighed down."""
        crop = crops.cut(picture, corners, self._input.margin)
        crops.resized(crop, self._size, into=self.feed.picture)
        if self._input.stretch:
            crops.stretch(self.feed.picture)
        self.feed.convert()
        self.session.run()
        self._output.refresh()
        scores = self._scores
        probabilities = np.exp(scores - scores.max()) if self._are_logits else scores.copy()
        total = 1.0 if self._are_logits else probabilities.sum()
        probabilities[self._foreign] *= _FOREIGN_PRIOR
        return np.asarray(probabilities * total / max(probabilities.sum(), np.finfo("f").tiny))

    def truth(self, probabilities: Array, kind: str) -> float:
        """Returns the probability that the crop shows a thing of this kind at all."""
        if kind in self.checks:
            return float(probabilities[self.checks[kind]])
        return max(1 - float(probabilities[self._false].sum()), 0.0)

    def chances(self, probabilities: Array) -> dict[str, float]:
        """Returns each label's, given that it is a sign. Another region's go to `unknown`."""
        given = probabilities / max(self.truth(probabilities, self.kind), _LEAST_PROBABILITY)
        given[self._false] = 0
        chances: dict[str, float] = {}
        likely = np.flatnonzero(given >= _LEAST_PROBABILITY)
        for at, chance in zip(likely.tolist(), given[likely].tolist(), strict=True):
            chances[self._names[at]] = chances.get(self._names[at], 0.0) + chance
        return chances
