"""The configured models, working together on a frame."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial

import numpy as np
from loguru import logger

from ...engine import Forecast, ModelError, Stage, forecast
from ...engine.crew import Crew
from ..errors import InputError
from ..monitor import Stopwatch
from ..settings import MARKINGS_MODEL, TEXT_MODELS, BranchSettings, Settings
from ..types import GROUND, Array, Rows
from . import zoom
from .bands import Bands
from .cards import Branch
from .frame_model import FrameModel, Inputs
from .heads import Findings, Segmentation
from .markings import MarkingsReader
from .naming import SignNamer, text_models
from .sessions import Configured

_GROUND_EVERY_M = 3.0  # Frames fall early, so views lie 2 to 3 m apart.


class Perceiver:
    """Branches are known here as `model.branch`. No session is opened until it is needed."""

    def __init__(self, settings: Settings, stills: bool = False) -> None:
        """Stills have no speed, so they get only a zoom that needs none."""
        self._budget_mb, self._region = settings.engine.memory_budget_mb, settings.region
        self._stills = stills
        enabled = ((name, own) for name, own in settings.models.items() if own.enabled)
        loaded = (Configured.load(name, own, settings.engine, stills) for name, own in enabled)
        self.models = {model.name: model for model in loaded if model.branches}
        self._of_crops = [m for m in self.models.values() if m.carded.card.names_crops]
        above = [m for m in self.models.values() if m.carded.card.is_from_above]
        for model in (model for model in above if model.name != MARKINGS_MODEL):
            cause = "one model reads the road from above"
            raise InputError(f"models.{model.name}", cause, f"Set models.{MARKINGS_MODEL}.card.")
        text = text_models(self.models.values())
        self._of_text = text if self._of_crops and len(text) == len(TEXT_MODELS) else []
        others = {model.name for model in self._of_crops + above + text}
        self._of_frames = [m for m in self.models.values() if m.name not in others]
        self._of_road = {
            f"{model.name}.{name}": how
            for model in self._of_frames
            for name, how in model.branches.items()
            if model.carded.card.branches[name].shows_road
        }
        self._from_above = above if self._of_road and not stills else []
        self._markings: MarkingsReader | None = None
        zooms = ((zoom.zoomed(model, stills), model) for model in self._of_frames)
        self._zooms = [(closer, first) for closer, first in zooms if closer and closer.branches]
        self.branches = {
            f"{model.name}.{branch}": how
            for model in (*self._of_frames, *(closer for closer, _ in self._zooms))
            for branch, how in model.branches.items()
        }
        if self._of_road:
            # The ground is sampled as a branch is, and runs those that show the road.
            every_m = max(_GROUND_EVERY_M, min(how.every_m for how in self._of_road.values()))
            from_mps = min(how.from_mps for how in self._of_road.values())
            self.branches[GROUND] = BranchSettings(every_m=every_m, from_mps=from_mps)
        self._namer: SignNamer | None = None
        self._frame_models: dict[str, FrameModel] = {}
        self._bands: dict[str, Bands] = {}
        self.can_wait = True  # If not, a look uses only the bands that `open_bands` has opened.
        self._frame, self._crew = (0, 0), Crew(len(self._of_frames))

    @property
    def stages(self) -> dict[str, tuple[Stage, ...]]:
        """What runs where and why, for each model that is open."""
        opened = {**self._frame_models, MARKINGS_MODEL: self._markings}
        sessions = {name: model.session for name, model in opened.items() if model}
        sessions |= self._namer.sessions if self._namer else {}
        return {
            name: sessions[name].stages for name in (*self.models, *sessions) if name in sessions
        }

    @property
    def hashes(self) -> dict[str, str]:
        return {name: model.carded.sha256 for name, model in self.models.items()}

    def kinds(self, on_road: bool = True) -> frozenset[str]:
        """Returns the kinds of element that it looks for: all, or only those that stand."""
        branches = _branches(self._of_frames + self._from_above * on_road)
        return frozenset(kind for branch in branches for kind in branch.kinds(on_road))

    def markings(self) -> MarkingsReader | None:
        """Opens the model that reads the road from above, if any. One thread may use it."""
        if self._from_above and not self._markings:
            self._markings = MarkingsReader(self._from_above[0])
        return self._markings

    def namer(self) -> SignNamer | None:
        """Opens the models that name crops, if any. One thread may use them."""
        if self._of_crops and not self._namer:
            self._hold_to_budget(self._frame if any(self._frame) else None)
            self._namer = SignNamer(self._of_crops, self._of_text, self._region)
            if not self._stills:
                self._namer.open_reader()
        return self._namer

    def surfaces(self) -> list[Segmentation]:
        """Returns the heads that hold a map of the road, after a look that included GROUND."""
        heads = (
            head
            for name, model in self._frame_models.items()
            for branch, head in model.heads.items()
            if f"{name}.{branch}" in self._of_road
        )
        return [head for head in heads if isinstance(head, Segmentation)]

    def require_frame_model(self) -> None:
        if not self.branches:
            raise InputError("models", "no model that looks at frames is enabled", "Enable one.")

    def forecast(self, frame: tuple[int, int] | None) -> Forecast:
        """Of the memory for frames of this size, or for crops alone. Refuses if over the budget."""
        models = self._of_crops + self._of_text
        if frame:
            models = self._frame_configs(frame) + models + self._from_above
        sessions = {m.name: (m.carded.model, m.arguments(frame or (0, 0))) for m in models}
        return forecast(sessions, self._budget_mb)

    def prepare(self, frame: tuple[int, int]) -> None:
        """Opens the sessions for frames of this width and height, unless they are open."""
        if frame == self._frame:
            return
        self._frame, self._frame_models, inputs = (0, 0), {}, Inputs()
        self._hold_to_budget(frame)
        configs = self._frame_configs(frame)
        self._frame_models = {m.name: FrameModel(m, frame, inputs) for m in configs}
        # A budget is for the sessions that were forecast.
        cropping = (m for m in self._of_frames if m.own.auto_crop and not self._budget_mb)
        self._bands = {m.name: Bands(m, self._frame_models[m.name]) for m in cropping}
        self._frame = frame

    def open_bands(self) -> None:
        """Opens now what a file would open when it is first needed. It may have to compile."""
        for bands in self._bands.values():
            bands.open_all()

    def look(
        self, picture: Array, branches: Collection[str], watch: Stopwatch, rows: Rows | None = None
    ) -> Findings:
        """A model with `auto_crop` may leave out what lies above and below `rows`."""
        self.prepare((picture.shape[1], picture.shape[0]))
        self._frame_models |= {
            name: bands.covering(rows, self.can_wait) for name, bands in self._bands.items()
        }
        models, found = self._frame_models, Findings()
        branches = {*branches, *(self._of_road if GROUND in branches else ())}
        due = {n: [b for b in model.heads if f"{n}.{b}" in branches] for n, model in models.items()}
        due = {name: own for name, own in due.items() if own}
        with watch.timing("resize"):
            Inputs.show(picture, (models[name] for name in due))
        self._run(due, watch)
        with watch.timing("heads"):
            for name, own in due.items():
                into = found if name in self.models else Findings()
                for branch in own:
                    models[name].read(branch, into)
                if into is not found:
                    found.boxes = zoom.joined(found.boxes, into.boxes, models[name].view)
        return found

    def mask(self) -> Array:
        """The last picture's classes. Where models disagree, the later class wins."""
        mask = np.zeros(self._frame[::-1], np.uint8)
        for model in self._frame_models.values():
            for head in model.heads.values():
                if isinstance(head, Segmentation):
                    np.maximum(mask, head.mask(), out=mask)
        return mask

    def _frame_configs(self, frame: tuple[int, int]) -> list[Configured]:
        """The frame models, and then those of their zooms that show more of such a frame."""
        useful = (closer for closer, first in self._zooms if zoom.gains_detail(first.view(frame)))
        return [*self._of_frames, *useful]

    def _hold_to_budget(self, frame: tuple[int, int] | None) -> None:
        """Gives up reading, if that is what it takes."""
        if not self._budget_mb:
            return
        try:
            logger.info(
                "Memory, of a budget of {:g} MB:\n{}", self._budget_mb, self.forecast(frame)
            )
        except ModelError:
            if not self._of_text:
                raise
            self._of_text = []
            self._hold_to_budget(frame)
            logger.warning("No sign is read, since the text models don't fit the memory budget.")

    def _run(self, due: dict[str, list[str]], watch: Stopwatch) -> None:
        """Models that were given different cores run side by side."""

        def run(name: str) -> None:
            with watch.timing(name):
                self._frame_models[name].run(due[name])

        lanes: dict[tuple[int, ...], list[Callable[[], None]]] = defaultdict(list)
        for name in due:
            lanes[self._frame_models[name].cores].append(partial(run, name))
        self._crew.run(list(lanes.values()) or [[]])


def _branches(models: list[Configured]) -> list[Branch]:
    return [model.carded.card.branches[name] for model in models for name in model.branches]
