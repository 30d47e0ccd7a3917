"""A model that reads patches of the road from above."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import scipy  # It loads each of its parts at first use.

from ..mapping.markings.model import ANSWERS, DIRECTIONS, OUTPUTS
from ..mapping.surface.mosaic import CHANNELS
from ..settings import MARKINGS_MODEL, Settings
from ..types import Array
from .sessions import Configured
from .tensors import Floats

_SPACING_SHARES = (0.2, 0.5)  # They bound the step between patches, as shares of their length.


class MarkingsReader:
    """It is the mapper's `MarkingsModel`."""

    def __init__(self, model: Configured) -> None:
        card, mismatch = model.carded.card, model.carded.mismatch
        (name, branch), *others = card.branches.items()
        described, how = card.input, model.branches[name]
        if not described.channels:
            raise mismatch(
                "input", "a markings model needs its channels", f"List them: {CHANNELS}."
            )
        if {*described.mean} != {0} or len(described.scale) > 1:
            raise mismatch("input", "a markings model takes levels", "Give one scale, and no mean.")
        self.size, self.pixel_m = (described.width, described.height), described.pixel_m
        least_m, most_m = (share * described.height * self.pixel_m for share in _SPACING_SHARES)
        self.every_m, self.min_score = min(max(how.every_m, least_m), most_m), how.min_score
        self.kinds, self.sha256 = frozenset(branch.numbered.values()), model.carded.sha256
        self.session, self._thread = model.open(self.size), ThreadPoolExecutor(1, "markings")
        tensor = self.session.inputs[described.name]
        self._input = tensor[0] if described.layout == "nhwc" else tensor[0].transpose(1, 2, 0)
        steps = self.session.quantisation.get(described.name)
        self._levels = described.pixels.table(1, tensor.dtype, steps)[:, 0]
        self._channels = [CHANNELS.index(n) if n in CHANNELS else None for n in described.channels]
        self._outputs = Floats(self.session, branch.outputs)
        last = 1 if (branch.layout or described.layout) == "nchw" else -1
        self._maps = [np.moveaxis(output, last, -1) for output in self._outputs.arrays]
        counts = [len(labels) for labels in OUTPUTS.values()]
        cells = {output.shape[:-1] for output in self._maps}
        is_fit = len(cells) == 1 and len(cells.pop()) == 3
        if others or not is_fit or [output.shape[-1] for output in self._maps] != counts:
            cause = f"a markings model has one branch, with maps of {counts} channels, all one size"
            raise mismatch("branches", cause, f"Give its outputs for {', '.join(OUTPUTS)}.")

    def start(self, patch: Array) -> Callable[[], Array]:
        return self._thread.submit(self._read, patch).result

    def _read(self, patch: Array) -> Array:
        levels = patch if self._levels.dtype == np.uint8 else self._levels.take(patch)
        if self._channels == list(range(len(CHANNELS))):
            self._input[...] = levels
        else:
            for at, own in enumerate(self._channels):
                self._input[..., at] = self._levels[0] if own is None else levels[..., own]
        self.session.run()
        self._outputs.refresh()
        answers: Array = np.concatenate(self._maps, axis=-1)[0]
        logits = answers[..., : len(ANSWERS) - len(DIRECTIONS)]
        scipy.special.expit(logits, out=logits)
        return answers


def open_markings(settings: Settings) -> MarkingsReader | None:
    """Opens it alone, to map a log with. The other models' files needn't be there."""
    if not (own := settings.models.get(MARKINGS_MODEL)) or not own.enabled:
        return None
    model = Configured.load(MARKINGS_MODEL, own, settings.engine)
    return MarkingsReader(model) if model.carded.card.is_from_above and model.branches else None
