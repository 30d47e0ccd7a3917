"""Opens a carded model as the settings say, and checks that the card is true of it."""

import math
import platform
from dataclasses import dataclass, replace
from typing import Any

from loguru import logger

from ...engine import ModelError, Place, Session
from ...engine.compiler.building import Compiler
from ...engine.compiler.targets import machine_named
from ...engine.setup import Names
from ..errors import did_you_mean
from ..settings import BranchSettings, EngineSettings, ModelSettings
from .cards import CardedModel
from .heads import View

_MOST_ENLARGEMENT = 1.5
_UNTIMED_MACHINE = "aarch64"  # Nothing is known of which backend is the fastest there.


@dataclass(frozen=True)
class Configured:
    name: str
    carded: CardedModel
    own: ModelSettings
    engine: EngineSettings
    window: tuple[float, float, float, float] | None = None  # of a zoom
    stills: bool = False
    band: float = 1.0  # It looks at this share of its rows, in the same detail.

    @classmethod
    def load(
        cls, name: str, own: ModelSettings, engine: EngineSettings, stills: bool = False
    ) -> "Configured":
        carded = CardedModel(own.card, own.file, own.key_file or engine.key_file)
        if carded.card.reads_text and carded.model.format == "onnx" and not own.backend:
            # Few others can run it. Compiled, it takes half the memory.
            compiles = not (stills or engine.backend) and Compiler.found()
            own = own.model_copy(update={"backend": ["native"] * bool(compiles) + ["onnxruntime"]})
        return cls(name, carded, own, engine, stills=stills)

    @property
    def backend(self) -> Names:
        """Unless one is chosen, video is worth compiling for. Stills come in too many shapes."""
        if chosen := self.own.backend or self.engine.backend:
            return chosen
        elsewhere = self.own.device or self.engine.device
        compiles = self.carded.model.format == "tflite" and not (self.stills or elsewhere)
        if compiles and machine_named(platform.machine()) == _UNTIMED_MACHINE:
            return "auto"
        return ["native", "litert"] if compiles else "litert"

    @property
    def branches(self) -> dict[str, BranchSettings]:
        """Those that are enabled. One that the settings don't mention runs with the defaults."""
        chosen = {n: self.own.branches.get(n, BranchSettings()) for n in self.carded.card.branches}
        return {name: settings for name, settings in chosen.items() if settings.enabled}

    def view(self, frame: tuple[int, int]) -> View:
        """Keeps the frame's shape where the card allows: by choosing the input's, or by padding."""
        described, own = self.carded.card.input, self.own
        size = described.width, described.height
        card = self.carded.card
        if card.names_crops or card.reads_text or card.is_from_above:
            return View(size, (0, size[1]), size, size)
        left, top, right, bottom = self.window or (0, own.skip_top, 1, 1 - own.skip_bottom)
        columns = (int(frame[0] * left), math.ceil(frame[0] * right))
        rows = (int(frame[1] * top), math.ceil(frame[1] * bottom))
        seen = (columns[1] - columns[0], rows[1] - rows[0])
        if step := described.multiple:
            pixels = own.pixels or math.prod(size)
            scale = min(math.sqrt(pixels / math.prod(seen)), _MOST_ENLARGEMENT)
            width, height = (max(round(side * scale / step), 1) * step for side in seen)
            band = max(round(self.band * height / step), 1) * step
            rows = rows[0], rows[0] + round(seen[1] * band / height)
            return View(frame, rows, (width, band), (width, band), columns)
        scale = min(size[0] / seen[0], size[1] / seen[1])
        width, height = (max(round(side * scale), 1) for side in seen)
        filled = size if described.fit == "fill" else (width, height)
        return View(frame, rows, filled, size, columns)

    def arguments(self, frame: tuple[int, int]) -> dict[str, Any]:
        """Of its session. The engine's device goes with the engine's backend."""
        card, own, engine = self.carded.card, self.own, self.engine
        outputs = {name: card.branches[name].outputs for name in self.branches}
        places = [Place(b.backend, outputs[name]) for name, b in self.branches.items() if b.backend]
        places += [Place(rule.backend, (), rule.after, rule.operators) for rule in own.place]
        return {
            "backend": self.backend,
            "device": own.device or (None if own.backend else engine.device),
            "threads": own.threads or engine.threads,
            "precision": own.precision or engine.precision,
            "options": engine.options | own.options,
            "cores": own.cores or engine.cores or (),
            "input_shapes": {card.input.name: card.input.shape(self.view(frame).input)},
            "branches": list(outputs.values()),
            "place": places,
        }

    def open(self, frame: tuple[int, int]) -> Session:
        try:
            session = self.carded.model.session(**self.arguments(frame))
        except ModelError:
            self._blame_card()
            raise
        if len(session.inputs) != 1:
            cause = f"the model takes {list(session.inputs)}"
            raise self.carded.mismatch("input", cause, "Give one that takes a picture alone.")
        described, (fed,) = self.carded.card.input, session.inputs.values()
        takes_levels = fed.dtype.kind != "f" and described.name not in session.quantisation
        if takes_levels and ({*described.mean} != {0} or {*described.scale} != {1}):
            cause = f"the model takes plain {fed.dtype} levels"
            raise self.carded.mismatch("input", cause, "Leave out mean and scale.")
        asked = self.own.backend or self.engine.backend or self.arguments(frame)["place"]
        for stage in session.stages:
            level = "WARNING" if stage.fell_back and asked else "INFO"
            logger.log(level, "{}: {}", self.name, stage)
        return session

    def _blame_card(self) -> None:
        """Raises if the card's names or its input's shape are why the model didn't open."""
        card = self.carded.card
        try:
            session = self.carded.model.session(replace(self, stills=True).backend)
        except ModelError:
            return
        with session:
            for name, branch in card.branches.items():
                for output in (name for name in branch.outputs if name not in session.outputs):
                    cause = f"the model has no output '{output}'"
                    remedy = did_you_mean(output, session.outputs)
                    raise self.carded.mismatch(f"branches.{name}.outputs", cause, remedy)
            found = {name: array.shape for name, array in session.inputs.items()}
        said = {card.input.name: card.input.shape((card.input.width, card.input.height))}
        if found != said:
            cause = f"the model takes {found}, and the card says {said}"
            raise self.carded.mismatch("input", cause, "Check its name, size, layout and colour.")
