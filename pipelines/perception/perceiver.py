"""The configured models, working together on a frame."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..records import Array, Box, Observation
from ..settings import Settings
from ..timing import Stopwatch
from . import crops
from .cards import CardedModel
from .flow import Flow
from .frame_model import FrameModel, enabled_branches
from .heads import Findings, Segmentation
from .namer import Namer

_LEAST_NAMED_SCORE = 0.1  # a box that the namer has cut below this isn't worth logging


class Perceiver:
    """Branches are known here as `model.branch`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.models = {
            n: CardedModel(own.card) for n, own in settings.models.items() if own.enabled
        }
        self.every_m: dict[str, float] = {}
        self._namers: dict[str, Namer] = {}
        for name, model in self.models.items():
            own = settings.models[name]
            if not model.names_crops:
                branches = enabled_branches(model, own).items()
                self.every_m |= {f"{name}.{branch}": how.every_m for branch, how in branches}
            elif enabled_branches(model, own):
                namer = Namer(model, own, settings.engine)
                self._namers[namer.kind] = namer
        self._frame_models: dict[str, FrameModel] = {}
        self._frame, self._flow = (0, 0), Flow((16, 16))

    def require_frame_model(self) -> None:
        if not self.every_m:
            raise InputError("models", "no model that looks at frames is enabled", "Enable one.")

    def prepare(self, frame: tuple[int, int]) -> None:
        """Opens the sessions for frames of this width and height, unless they are open."""
        if frame == self._frame:
            return
        self._frame_models.clear()
        for name, model in self.models.items():
            if not model.names_crops:
                own = self._settings.models[name]
                self._frame_models[name] = FrameModel(model, own, self._settings.engine, frame)
        self._frame, self._flow = frame, Flow(frame)

    def observe(
        self, picture: Array, time_s: float, branches: Collection[str], watch: Stopwatch
    ) -> Observation:
        """One frame of a video."""
        found = self.look(picture, branches, watch)
        with watch.timing("crops"):
            boxes = tuple(replace(b, crop=crops.as_jpeg(picture, b.corners)) for b in found.boxes)
        with watch.timing("flow"):
            flow = self._flow.follow(picture, found.paint)
        return Observation(time_s, tuple(branches), boxes, found.paint, found.edges, flow)

    def look(self, picture: Array, branches: Collection[str], watch: Stopwatch) -> Findings:
        self.prepare((picture.shape[1], picture.shape[0]))
        found = Findings()
        for name, model in self._frame_models.items():
            if not (due := [branch for branch in model.heads if f"{name}.{branch}" in branches]):
                continue
            with watch.timing("resize"):
                model.show(picture)
            with watch.timing(name):
                model.run(due)
            with watch.timing("heads"):
                for branch in due:
                    model.heads[branch].read(found)
        with watch.timing("naming"):
            named = (self.named(picture, box) for box in found.boxes)
            found.boxes = [box for box in named if box.score >= _LEAST_NAMED_SCORE]
        return found

    def named(self, picture: Array, box: Box) -> Box:
        namer = self._namers.get(box.kind)
        return namer.named(picture, box) if namer else box

    def mask(self) -> Array:
        """The last picture's classes. Where models disagree, the later class wins."""
        mask = np.zeros(self._frame[::-1], np.uint8)
        for model in self._frame_models.values():
            for head in model.heads.values():
                if isinstance(head, Segmentation):
                    np.maximum(mask, head.mask(), out=mask)
        return mask
