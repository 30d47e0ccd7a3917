"""A model that looks at whole frames of one size."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import cv2

from ..types import Array, Box
from .heads import Findings, Form, Head, HeadSetup, make_head
from .sessions import Configured
from .tensors import Feed, Floats


class Inputs:
    """The frame models' inputs. Those that match are one array, and each size is resized once."""

    def __init__(self) -> None:
        self._feeds: dict[Hashable, Feed] = {}

    def shared(self, part: tuple[int, ...], feed: Feed) -> Feed:
        return self._feeds.setdefault((part, feed.picture.shape, feed.key), feed)

    @staticmethod
    def show(picture: Array, models: Iterable["FrameModel"]) -> None:
        resized: dict[Hashable, Array] = {}
        for feed, view in {model.feed: model.view for model in models}.items():
            first = resized.setdefault((view.part, view.filled), feed.picture)
            if first is feed.picture:
                left, top, right, bottom = view.part
                cv2.resize(picture[top:bottom, left:right], view.filled, dst=feed.picture)
            else:
                feed.picture[...] = first
            feed.convert()


class FrameModel:
    def __init__(self, model: Configured, frame: tuple[int, int], inputs: Inputs) -> None:
        self._model, self._card = model, model.carded.card
        self.view = model.view(frame)
        self.session = model.open(frame)
        self.cores = tuple(model.own.cores or ())
        feed = Feed(self.session, self._card.input, self.view.filled)
        self.feed = inputs.shared(self.view.part, feed)
        self.session.bind({self._card.input.name: self.feed.tensor})
        carded = self._card.branches
        self._outputs = {n: Floats(self.session, carded[n].outputs) for n in model.branches}
        self.heads = {name: self._head(model, name) for name in model.branches}

    def move_to(self, top: int) -> None:
        """It then looks at as many rows as before, from this one down."""
        if (first := self.view.rows[0]) != top:
            self.view = replace(self.view, rows=(top, top + self.view.rows[1] - first))
            self.heads = {name: self._head(self._model, name) for name in self.heads}

    def run(self, branches: Iterable[str]) -> None:
        self.session.run([out for name in branches for out in self._card.branches[name].outputs])

    def read(self, branch: str, into: Findings) -> None:
        known, forms = len(into.boxes), self._card.branches[branch].elements
        self._outputs[branch].refresh()
        self.heads[branch].read(into)
        into.boxes[known:] = [_formed(box, forms.get(box.kind)) for box in into.boxes[known:]]

    def _head(self, model: Configured, name: str) -> Head:
        branch = self._card.branches[name]
        setup = HeadSetup(
            self._outputs[name].arrays,
            branch.numbered,
            self.view,
            model.branches[name].min_score,
            branch.classes,
            (branch.layout or self._card.input.layout) == "nchw",
            branch.elements,
            branch.options,
        )
        try:
            return make_head(branch.head, setup)
        except ValueError as error:
            shapes = ", ".join("x".join(map(str, output.shape)) for output in setup.outputs)
            cause = f"the outputs ({shapes}) and settings don't suit a {branch.head} head"
            raise model.carded.mismatch(f"branches.{name}", cause, f"It needs {error}.") from error


def _formed(box: Box, form: Form | None) -> Box:
    if form is None:
        return box
    if form.shape == "area" or form.flat:
        return replace(box, on_road="area" if form.shape == "area" else "point")
    return replace(box, outline=())
