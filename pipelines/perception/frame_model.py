"""A model that looks at whole frames of one size."""

import math
from collections.abc import Iterable

import cv2

from ..records import Array
from ..settings import BranchSettings, EngineSettings, ModelSettings
from .cards import CardedModel, Input
from .heads import HEADS, Head, View
from .sessions import open_session

_MOST_ENLARGEMENT = 1.5


class FrameModel:
    def __init__(
        self, model: CardedModel, own: ModelSettings, engine: EngineSettings, frame: tuple[int, int]
    ) -> None:
        self.view = _view(model.card.input, own, frame)
        self._session = open_session(model, own, engine, self.view.input)
        self._branches = model.card.branches
        width, height = self.view.filled
        self._tensor = self._session.inputs[model.card.input.name][0, :height, :width]
        self.heads: dict[str, Head] = {}
        for name, settings in enabled_branches(model, own).items():
            branch = self._branches[name]
            outputs = [self._session.outputs[output] for output in branch.outputs]
            try:
                head = HEADS[branch.head](outputs, branch.labels, self.view, settings.min_score)
            except ValueError as error:
                cause, remedy = f"the outputs don't suit a {branch.head} head", f"List {error}."
                raise model.mismatch(f"branches.{name}.outputs", cause, remedy) from error
            self.heads[name] = head

    def show(self, picture: Array) -> None:
        """Resizes a frame straight into the input tensor."""
        cv2.resize(picture[slice(*self.view.rows)], self.view.filled, dst=self._tensor)

    def run(self, branches: Iterable[str]) -> None:
        self._session.run([output for name in branches for output in self._branches[name].outputs])


def enabled_branches(model: CardedModel, own: ModelSettings) -> dict[str, BranchSettings]:
    """A branch that the settings don't mention runs with the defaults."""
    chosen = {name: own.branches.get(name, BranchSettings()) for name in model.card.branches}
    return {name: settings for name, settings in chosen.items() if settings.enabled}


def _view(described: Input, own: ModelSettings, frame: tuple[int, int]) -> View:
    """Keeps the frame's shape: by choosing the input's if the model allows, else by padding."""
    rows = (int(frame[1] * own.skip_top), frame[1] - int(frame[1] * own.skip_bottom))
    seen = (frame[0], rows[1] - rows[0])
    if step := described.multiple:
        pixels = own.pixels or described.width * described.height
        scale = min(math.sqrt(pixels / math.prod(seen)), _MOST_ENLARGEMENT)
        width, height = (max(round(side * scale / step), 1) * step for side in seen)
        return View(frame, rows, (width, height), (width, height))
    scale = min(described.width / seen[0], described.height / seen[1])
    width, height = (max(round(side * scale), 1) for side in seen)
    return View(frame, rows, (width, height), (described.width, described.height))
